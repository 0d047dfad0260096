package ui

import (
	"fmt"
	"time"

	"refit/ui/internal/look"
)

func (m *model) undo() { m.stepHistory("undid: ", m.session.Undo) }
func (m *model) redo() { m.stepHistory("redid: ", m.session.Redo) }

func (m *model) stepHistory(verb string, step func() (string, error)) {
	label, err := step()
	if err != nil {
		m.status = caution(err.Error())
		return
	}
	m.status = look.Join(look.Accent.Of(verb), look.Plain.Of(label))
	m.keepDraft()
}

func nothingToUndo(m *model) string { return textIf(!m.session.CanUndo(), "nothing to undo") }

func (m *model) keepDraft() {
	if m.session.IsUnsaved() {
		m.drafts.Keep(m.session.Draft())
	} else {
		m.drafts.Forget()
	}
}

// closeDrafts waits for the last draft to be written, and returns why it was not.
func (m *model) closeDrafts() error {
	if m.drafts == nil {
		return nil
	}
	drafts := m.drafts
	m.drafts = nil
	return drafts.Close()
}

func (m *model) offerDraft() {
	draft, overlay := m.drafts.Find(), m.shown().Overlay
	if draft == nil || draft.Overlay == overlay.Text() && draft.Lock == "" {
		return
	}
	text := fmt.Sprintf("refit stopped with unsaved edits to %s, last changed on %s.", overlay.Name, draft.Time.Local().Format(time.DateTime))
	if draft.Saved != overlay.Text() {
		text += " They started from another version of the overlay, and would replace this one; undo takes that back."
	}
	m.open(&question{answers: onDraft, title: "Unsaved edits found", text: text, then: func(m *model) {
		if m.do(m.session.Restore(draft)) && len(m.shown().Pending()) == 0 {
			m.show(workloadsScreen)
		}
	}})
}
