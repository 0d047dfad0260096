package ui

import (
	"fmt"
	"path/filepath"

	"refit/internal/finding"
	"refit/internal/text/textfmt"
)

func (m *model) save()        { m.saveAnd(func(*model) {}) }
func (m *model) saveAndQuit() { m.saveAnd((*model).leave) }

// saveAnd goes on only if the save succeeds. It asks before it overwrites someone else's change.
func (m *model) saveAnd(then func(*model)) {
	write := func(m *model) {
		if err := m.session.Save(); err != nil {
			m.fail(fmt.Errorf("not saved: %w", err))
			return
		}
		m.drafts.Forget()
		m.status = m.savedNote()
		then(m)
	}
	if !m.session.ChangedOnDisk() {
		write(m)
		return
	}
	m.open(&question{onConflict, "Changed on disk", m.shown().Overlay.Name + " has changed on disk since refit read it.", write})
}

func (m *model) savedNote() line {
	v := m.shown()
	note := join(good.of("✓ "), plain.of("saved "+filepath.Base(v.Overlay.Name)+" and its lock"))
	if n := len(v.Pending()); n > 0 {
		return join(note, warning.f("; %s still to review", textfmt.Count(n, "finding")))
	}
	if n := finding.Count(v.Findings, finding.Error); n > 0 {
		return join(note, bad.f("; %s will stop render", textfmt.Count(n, "error")))
	}
	return note
}

func (m *model) reload() { m.do(m.session.Reload()) }

func (m *model) export() {
	if err := m.shown().CheckExportable(); err != nil {
		showTab(findingsTab)(m)
		m.fail(fmt.Errorf("nothing is exported while %w", err))
		return
	}
	f := newForm(m, m.session.ExportForm(textIf(m.output != "-", m.output)))
	f.apply = func(m *model, f *form) bool {
		summary, err := m.session.Export(f.answers)
		if m.status = join(good.of("✓ "), plain.of(summary)); err != nil {
			f.trial.err = err
			m.fail(err)
		}
		return err == nil
	}
	m.open(f)
}
