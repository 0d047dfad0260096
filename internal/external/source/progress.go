package source

import (
	"context"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"refit/internal/text/textfmt"
)

// A download counts as slow after firstReport. Later reports are rarer, since each takes a line of a log.
const (
	firstReport = time.Second
	nextReport  = 3 * time.Second
)

// progressMeter counts the bytes of a download, and cancels one that stalls or takes too long.
type progressMeter struct {
	received, expected atomic.Int64
	timeout            time.Duration
	stall, deadline    *time.Timer
	watch              func(received, expected int64)
}

func startProgressMeter(timeout time.Duration, cancel context.CancelCauseFunc) *progressMeter {
	cancelAfter := func(wait time.Duration, problem string) *time.Timer {
		return time.AfterFunc(wait, func() { cancel(fmt.Errorf("timed out: %s %v; %s", problem, wait, downloadHint)) })
	}
	return &progressMeter{
		timeout:  timeout,
		stall:    cancelAfter(timeout, "the server sent nothing for"),
		deadline: cancelAfter(maxDownloadTime, "the download has not ended after"),
	}
}

func (m *progressMeter) stop() {
	m.stall.Stop()
	m.deadline.Stop()
}

// expect notes that the body begins, with its size or a negative number.
func (m *progressMeter) expect(size int64) {
	m.expected.Store(size)
	m.stall.Reset(m.timeout)
}

func (m *progressMeter) Write(data []byte) (int, error) {
	if received := m.received.Add(int64(len(data))); m.watch != nil {
		m.watch(received, m.expected.Load())
	}
	m.stall.Reset(m.timeout)
	return len(data), nil
}

func (m *progressMeter) String() string {
	text := formatSize(m.received.Load())
	if expected := m.expected.Load(); expected > 0 {
		text += " of " + formatSize(expected)
	}
	return text
}

// report writes progress to w until stop is called.
func (m *progressMeter) report(w io.Writer, name string) (stop func()) {
	done := make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for wait := firstReport; ; wait = nextReport {
			select {
			case <-done:
				return
			case <-time.After(wait):
				fmt.Fprintf(w, "downloading %s: %s\n", textfmt.Printable(name), m)
			}
		}
	})
	return func() {
		close(done)
		reporter.Wait()
	}
}

func formatSize(bytes int64) string {
	switch {
	case bytes >= 1<<20:
		return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
	case bytes >= 1<<10:
		return fmt.Sprintf("%d KiB", bytes>>10)
	}
	return textfmt.Count(int(bytes), "byte")
}
