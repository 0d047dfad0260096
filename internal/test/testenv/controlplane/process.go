package controlplane

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"refit/internal/test/testenv"
)

const (
	loopback = "127.0.0.1"
	// startTimeout allows for a machine that is busy with other tests.
	startTimeout = 3 * time.Minute
)

type process struct {
	*os.Process
	name, log string
	exited    chan struct{}
}

func (c *ControlPlane) launch(tb testing.TB, name string, flags ...string) {
	tb.Helper()
	command := exec.Command(testenv.Tool(tb, name), flags...)
	log, err := os.Create(c.path(name + ".log"))
	if err != nil {
		tb.Fatal(err)
	}
	defer log.Close()
	// The empty environment keeps out the user's cluster, proxy and ETCD_* settings.
	command.Dir, command.Env, command.Stdout, command.Stderr, command.SysProcAttr = c.dir, []string{}, log, log, endWithParent()
	if err := command.Start(); err != nil {
		tb.Fatal(err)
	}
	p := &process{Process: command.Process, name: name, log: log.Name(), exited: make(chan struct{})}
	c.processes = append(c.processes, p)
	go func() {
		_ = command.Wait() // every exit before stop is a failure, and the log says why
		close(p.exited)
	}()
}

// stop kills what it started. Nothing in the cluster is worth a clean shutdown.
func (c *ControlPlane) stop() {
	for _, p := range slices.Backward(c.processes) {
		_ = p.Kill() // it may have exited
		<-p.exited
	}
	c.processes = nil
}

// await waits until the API server has something at path.
func (c *ControlPlane) await(path string) error {
	for deadline := time.Now().Add(startTimeout); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		for _, p := range c.processes {
			select {
			case <-p.exited:
				return fmt.Errorf("%s exited; %s", p.name, p.lastLines())
			default:
			}
		}
		if response, err := c.Client.Get(c.URL + path); err == nil {
			response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return nil
			}
		}
	}
	return fmt.Errorf("nothing at %s after %s; %s", path, startTimeout, c.processes[len(c.processes)-1].lastLines())
}

func (p *process) lastLines() string {
	data, err := os.ReadFile(p.log)
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(string(data), "\n")
	return "the log of " + p.name + " ends:\n" + strings.Join(lines[max(0, len(lines)-15):], "\n")
}

// freePorts holds each port until it has them all, so that they differ.
func freePorts(tb testing.TB, count int) []int {
	tb.Helper()
	ports := make([]int, count)
	for i := range ports {
		listener, err := net.Listen("tcp", loopback+":0")
		if err != nil {
			tb.Fatal(err)
		}
		defer listener.Close()
		ports[i] = listener.Addr().(*net.TCPAddr).Port
	}
	return ports
}
