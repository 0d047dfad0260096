//go:build linux

package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// command is a program and its arguments. Its output is thrown away.
type command []string

type measurement struct {
	wall      time.Duration
	megabytes int64
}

func (m measurement) String() string {
	return fmt.Sprintf("%.1f ms", float64(m.wall)/float64(time.Millisecond))
}

func (m measurement) over(other measurement) float64 { return float64(m.wall) / float64(other.wall) }

func (c command) run(folder string) (measurement, error) {
	var stderr strings.Builder
	process := exec.Command(c[0], c[1:]...)
	process.Dir, process.Stderr = folder, &stderr
	start := time.Now()
	if err := process.Run(); err != nil {
		return measurement{}, fmt.Errorf("%s: %w\n%s", strings.Join(c, " "), err, stderr.String())
	}
	usage := process.ProcessState.SysUsage().(*syscall.Rusage)
	return measurement{time.Since(start), usage.Maxrss * 1024 / 1e6}, nil
}

// race runs the commands in turns, so that a busy machine slows them alike, for at least
// five rounds and three seconds. It gives each one's median time and highest memory.
func race(folder string, commands ...command) ([]measurement, error) {
	times := make([][]time.Duration, len(commands))
	results := make([]measurement, len(commands))
	for round, start := 0, time.Now(); round < 5 || time.Since(start) < 3*time.Second; round++ {
		for i, c := range commands {
			m, err := c.run(folder)
			if err != nil {
				return nil, err
			}
			times[i], results[i].megabytes = append(times[i], m.wall), max(results[i].megabytes, m.megabytes)
		}
	}
	for i := range results {
		slices.Sort(times[i])
		results[i].wall = times[i][len(times[i])/2]
	}
	return results, nil
}
