package ui

import (
	"fmt"
	"os"
	"path/filepath"

	"refit/internal/finding"
	"refit/internal/text/textfmt"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
)

func (m *model) save() { m.saveAnd(func(*model) {}) }

// saveAnd goes on only if the save succeeds. It asks before it overwrites someone else's change, and offers another place if it fails.
func (m *model) saveAnd(then func(*model)) {
	write := func(m *model) {
		if err := m.session.Save(); err != nil {
			m.saveElsewhere("Not saved", err.Error()+".\n", then)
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
	m.open(&question{answers: onConflict, title: "Changed on disk", text: m.shown().Overlay.Name + " has changed on disk since refit read it.", then: write})
}

func (m *model) saveAs() { m.saveElsewhere("Save as", "", func(*model) {}) }

func (m *model) saveElsewhere(title, why string, then func(*model)) {
	field := editing.PathField("path", ".", why+"The overlay and its lock are saved here, and the editing goes on from there. Paths in the overlay are rewritten to suit.")
	pathOf := func(a editing.Answers) string {
		path := editing.ExpandHome(a["path"])
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return filepath.Join(path, filepath.Base(m.shown().Overlay.Name))
		}
		return path
	}
	m.ask(editing.Asking(title, "save", field, func(a editing.Answers) string { return "write " + pathOf(a) }), func(m *model, a editing.Answers) error {
		session, err := m.session.SaveAs(pathOf(a))
		if err != nil {
			return err
		}
		m.drafts.Forget()
		m.begin(session)
		m.status = m.savedNote()
		then(m)
		return nil
	})
}

func (m *model) savedNote() look.Line {
	v := m.shown()
	note := done("saved " + filepath.Base(v.Overlay.Name) + " and its lock")
	if n := len(v.Pending()); n > 0 {
		return look.Join(note, look.Strong.F("; %s still to review", textfmt.Count(n, "finding")))
	}
	if n := finding.Count(v.Findings, finding.Error); n > 0 {
		return look.Join(note, look.Bad.F("; %s will stop render", textfmt.Count(n, "error")))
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
	m.ask(m.session.ExportForm(textIf(m.config.Output != "-", m.config.Output)), func(m *model, a editing.Answers) error {
		summary, err := m.session.Export(a)
		m.status = done(summary)
		return err
	})
}
