package ui

import (
	"errors"
	"fmt"
	"io"
	"slices"

	tea "github.com/charmbracelet/bubbletea"
)

func (m *model) isUnsaved() bool { return m.session != nil && m.session.IsUnsaved() }

// hasTyping reports whether an open form holds an edit that is not applied yet.
func (m *model) hasTyping() bool { return m.docked() != nil && m.docked().asForm().hasTyping() }

func (m *model) quit() {
	switch {
	case m.hasTyping():
		m.open(&question{answers: onQuit, title: "Unsaved edits", text: "What you have typed is not applied, and not saved."})
	case m.isUnsaved():
		m.open(&question{answers: onQuit, title: "Unsaved edits", text: "Your edits to " + m.shown().Overlay.Name + " are not saved."})
	default:
		m.leave()
	}
}

// interrupt is Ctrl-C. It never prints a manifest, and leaves the draft for the next start.
func (m *model) interrupt() {
	isAsking := m.dialog() != nil && m.dialog().scope() == onQuit
	switch hasEdits := m.isUnsaved() || m.hasTyping(); {
	case hasEdits && !isAsking:
		m.quit()
	case hasEdits || m.config.Output == "-" || m.session == nil && m.dialog() != nil && m.dialog().scope() == inJob:
		m.stop(errors.New("interrupted"))
	default:
		m.leave()
	}
}

// applyTyping applies an open form, and reports whether nothing that was typed is left over.
func (m *model) applyTyping() bool {
	if !m.hasTyping() {
		return true
	}
	form := m.docked()
	m.dialogs = m.dialogs[:slices.Index(m.dialogs, dialog(form))+1]
	return form.asForm().submit(m)
}

func (m *model) saveAndQuit() {
	if m.applyTyping() {
		m.saveAnd((*model).leave)
	}
}

func (m *model) printAndQuit() {
	if m.applyTyping() {
		m.leave()
	}
}

// discard reports whether the session is back at what was last saved.
func (m *model) discard() bool {
	if err := m.session.Discard(); err != nil {
		m.fail(err)
		return false
	}
	m.drafts.Forget()
	return true
}

func (m *model) discardAndQuit() {
	if m.discard() {
		m.leave()
	}
}

// whenSaved does something that leaves the overlay, once its edits are saved or given up.
func (m *model) whenSaved(then func(*model)) {
	if !m.isUnsaved() {
		then(m)
		return
	}
	m.open(&question{
		answers: onLeaving, title: "Unsaved edits", text: "Your edits to " + m.shown().Overlay.Name + " are not saved.",
		then: func(m *model) { m.saveAnd(then) },
		otherwise: func(m *model) {
			if m.discard() {
				then(m)
			}
		},
	})
}

func (m *model) leave() {
	m.hasLeft = true
	m.command(tea.Quit)
}

// stop ends the program for a reason. What a form holds goes into the draft, if it is valid.
func (m *model) stop(reason error) {
	m.applyTyping()
	m.stopped = reason
	m.leave()
}

func notPiping(m *model) string { return textIf(m.config.Output != "-", "this is for refit -o -") }

// findingsError ends a run with the exit status for error findings.
type findingsError struct{ error }

func (findingsError) ExitStatus() int { return 1 }

func (m *model) printManifest(stdout io.Writer) error {
	if m.config.Output != "-" {
		return nil
	}
	if m.session == nil {
		return errors.New("no manifest is printed, since no release was opened")
	}
	v := m.session.Now()
	if err := v.CheckExportable(); err != nil {
		return findingsError{fmt.Errorf("no manifest is printed, since %w; the first: %s", err, v.Findings[0].Message())}
	}
	_, err := io.WriteString(stdout, v.Manifest())
	return err
}
