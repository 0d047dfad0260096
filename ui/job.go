package ui

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/bubbles/spinner"
	tea "github.com/charmbracelet/bubbletea"

	"refit/internal/external/source"
	"refit/ui/internal/look"
)

// finished is the end of work in the background: what is left to do with the model.
type finished func(*model)

// spawn does work in the background, which must not touch the model.
func (m *model) spawn(work func() finished) {
	if m.running++; m.running == 1 {
		m.command(m.spinner.Tick)
	}
	m.tasks = append(m.tasks, func() (msg tea.Msg) {
		defer func() {
			if problem := recover(); problem != nil { // it goes on where the guard can catch it
				report := fmt.Sprintf("%v\n\n%s", problem, debug.Stack())
				msg = finished(func(*model) { panic(report) })
			}
		}()
		return work()
	})
}

// slowStep is the message that follows the frame of [model.afterFrame].
type slowStep struct{}

// afterFrame shows that refit is busy, and then takes a step that needs the model and so cannot run in the background.
func (m *model) afterFrame(doing string, step func(*model)) {
	m.status, m.slowStep = look.Accent.Of(doing), step
	m.tasks = append(m.tasks, func() tea.Msg { return slowStep{} })
}

// catchUp takes that step, before any later key or message.
func (m *model) catchUp() {
	if step := m.slowStep; step != nil {
		m.slowStep = nil
		step(m)
	}
}

func (m *model) spin(tick spinner.TickMsg) {
	if m.running > 0 {
		var next tea.Cmd
		m.spinner, next = m.spinner.Update(tick)
		m.command(next)
	}
}

// job is work that the user waits for, and can cancel.
type job struct {
	title  string
	cancel context.CancelFunc
	// failed gets the error, or context.Canceled.
	failed func(*model, error)

	// The work reports its progress from its own goroutine.
	lock               sync.Mutex
	received, expected int64
	url, remark        string
}

// work is what a job does. It returns what to do with the model once it has succeeded.
type work func(ctx context.Context, reader source.Reader) (finished, error)

func (m *model) start(title string, do work) *job {
	// The context outlives a job that succeeds, since a lock may use it later to fetch its release.
	ctx, cancel := context.WithCancel(m.ctx)
	var url string
	if verb, location, _ := strings.Cut(title, " "); source.IsURL(location) { // a title has no room for one
		title, url = verb+" a release", location
	}
	j := &job{title: title, url: url, cancel: cancel, failed: func(m *model, err error) {
		if m.status = look.Faint.Of("cancelled"); ctx.Err() == nil {
			m.status = nil
			m.report(title, err)
		}
	}}
	reader := source.ForUser(nil, j, m.config.Offline)
	reader.Watch = j.watch
	m.open(j)
	m.spawn(func() finished {
		then, err := do(ctx, reader)
		return func(m *model) {
			if !m.remove(j) {
				return
			}
			if m.command(tea.ClearScreen); err != nil { // a credential plugin may have written over the frame
				j.failed(m, err)
			} else {
				then(m)
			}
		}
	})
	return j
}

// remove closes a dialog wherever it is, and reports whether it was open.
func (m *model) remove(d dialog) bool {
	for i, open := range m.dialogs {
		if open == d {
			m.dialogs = append(m.dialogs[:i], m.dialogs[i+1:]...)
			return true
		}
	}
	return false
}

func (j *job) watch(received, expected int64) {
	j.lock.Lock()
	defer j.lock.Unlock()
	j.received, j.expected = received, expected
}

// Write takes the reader's lines about a slow download, or a retry. Each starts with its URL, and the meter has the count of bytes.
func (j *job) Write(line []byte) (int, error) {
	j.lock.Lock()
	defer j.lock.Unlock()
	text, isProgress := strings.CutPrefix(strings.TrimSpace(string(line)), "downloading ")
	url, remark, _ := strings.Cut(text, ": ")
	j.url, j.remark = url, textIf(!isProgress, remark)
	return len(line), nil
}

func (*job) scope() scope { return inJob }

func (j *job) abort(m *model) {
	m.close()
	j.cancel()
	j.failed(m, context.Canceled)
}

func (j *job) draw(m *model, width, _ int) look.Pane {
	j.lock.Lock()
	defer j.lock.Unlock()
	progress := look.Faint.Of("waiting for an answer")
	if j.expected > 0 {
		progress = look.Join(look.Meter(look.Accent, float64(j.received)/float64(j.expected), width/2), look.Plain.F(" %d of %d KiB", j.received>>10, max(j.expected>>10, 1)))
	} else if j.received > 0 {
		progress = look.Plain.F("%d KiB", j.received>>10)
	}
	lines := slices.Concat([]look.Line{nil}, look.Faint.Wrapped(j.url, width-2),
		[]look.Line{look.Join(look.Accent.Of(m.spinner.View()+" "), progress), look.Faint.Of(j.remark).Shortened(width - 2)})
	return look.Pane{Title: look.Heading(j.title, true), Body: look.Indented(2, lines)}
}
