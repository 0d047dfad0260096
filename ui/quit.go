package ui

import (
	"errors"
	"fmt"
	"io"

	tea "github.com/charmbracelet/bubbletea"
)

func (m *model) quit() {
	if !m.session.IsUnsaved() {
		m.leave()
		return
	}
	m.open(&question{answers: onQuit, title: "Unsaved edits", text: "Your edits to " + m.shown().Overlay.Name + " are not saved."})
}

// interrupt is Ctrl-C. It never prints a manifest, and leaves the draft for the next start.
func (m *model) interrupt() {
	isAsking := m.dialog() != nil && m.dialog().scope() == onQuit
	switch {
	case m.session.IsUnsaved() && !isAsking:
		m.quit()
	case m.session.IsUnsaved() || m.output == "-":
		m.stop(errors.New("interrupted"))
	default:
		m.leave()
	}
}

func (m *model) discardAndQuit() {
	if err := m.session.Discard(); err != nil {
		m.fail(err)
		return
	}
	m.drafts.Forget()
	m.leave()
}

func (m *model) leave() { m.hasLeft, m.next = true, tea.Quit }

func (m *model) stop(reason error) {
	m.stopped = reason
	m.leave()
}

func notPiping(m *model) string { return textIf(m.output != "-", "this is for refit -o -") }

// findingsError ends a run with the exit status for error findings.
type findingsError struct{ error }

func (findingsError) ExitStatus() int { return 1 }

func (m *model) printManifest(stdout io.Writer) error {
	if m.output != "-" {
		return nil
	}
	v := m.session.Now()
	if err := v.CheckExportable(); err != nil {
		return findingsError{fmt.Errorf("no manifest is printed, since %w; the first: %s", err, v.Findings[0].Message())}
	}
	_, err := io.WriteString(stdout, v.Manifest())
	return err
}
