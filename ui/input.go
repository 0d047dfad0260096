package ui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// typist is a dialog in which letters are text.
type typist interface {
	typed(m *model, key tea.KeyMsg)
}

// separate undoes Bubble Tea's merging of fast typing: jjj is three keys, and Esc before a key is not Alt.
func (m *model) separate(msg tea.KeyMsg) (keys []tea.KeyMsg) {
	if msg.Type == tea.KeyRunes && len(msg.Runes) == 0 { // a paste of an empty clipboard
		return nil
	}
	_, isTyping := m.dialog().(typist)
	isWordEdit := isTyping && (msg.Type == tea.KeyBackspace || msg.Type == tea.KeyRunes && strings.ContainsRune("bfd", msg.Runes[0]))
	isOneByte := msg.Type == tea.KeyRunes || msg.Type == tea.KeySpace || msg.Type >= 0
	if msg.Alt && isOneByte && !isWordEdit {
		keys, msg.Alt = append(keys, tea.KeyMsg{Type: tea.KeyEsc}), false
	}
	if msg.Type != tea.KeyRunes || msg.Paste || msg.Alt {
		return append(keys, msg)
	}
	for _, r := range msg.Runes {
		keys = append(keys, tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
	return keys
}

func (m *model) press(key tea.KeyMsg) {
	m.catchUp()
	m.status = nil
	t, isTyping := m.dialog().(typist)
	switch b := m.keys.find(m.scopes(), key); {
	case b != nil:
		m.perform(b)
	case m.isTooSmall():
	case isTyping:
		t.typed(m, key)
	case key.Paste:
		m.status = caution("pasted text goes into a field; open one first")
	}
	m.followSelection()
}

func (m *model) perform(b *binding) {
	if reason := b.whyNot(m); reason != "" {
		m.status = caution(reason)
		return
	}
	b.run(m)
}

// scopes returns those whose keys work now, innermost first.
func (m *model) scopes() []scope {
	d := m.dialog()
	_, isTyping := d.(typist)
	_, isList := d.(scrolling)
	switch {
	case m.isTooSmall():
		return []scope{anywhere}
	case d == nil:
		return append(append(m.focus.scopes(), m.screen.scopes()...), inLists, anywhere)
	case isList && !isTyping:
		return []scope{d.scope(), inLists, anywhere}
	case d.scope() == inLines:
		return []scope{inLines, inForm, anywhere}
	}
	return []scope{d.scope(), anywhere}
}
