package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"refit/ui/internal/look"
)

// filter is the typing of a pane's filter, on the status line.
type filter struct{ input look.Input }

func (*filter) scope() scope { return inFilter }

func (m *model) startFilter() { m.open(&filter{look.NewInput(m.active().Filter())}) }

func (f *filter) typed(m *model, key tea.KeyMsg) {
	if f.input.Take(key) {
		m.setFilter(f.input.Text())
	}
}

func (*filter) clear(m *model) {
	m.close()
	m.setFilter("")
}

// clearFilter reports whether the focused pane had one.
func (m *model) clearFilter() bool {
	had := m.active().Filter() != ""
	m.setFilter("")
	return had
}

// setFilter narrows the focused pane, and goes to its best match. Without a filter, the cursor stays on the entry that it found.
func (m *model) setFilter(text string) {
	if m.active().Filter() == text {
		return
	}
	if m.active().SetFilter(text); text != "" {
		m.active().Move(-farthest)
	}
	if m.focus == &m.workloads && text != "" {
		m.active().Move(1) // past "All workloads", which always stays
	}
}
