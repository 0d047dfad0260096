package ui

import (
	"slices"
	"strings"

	"refit/ui/internal/editing"
	"refit/ui/internal/look"
	"refit/ui/internal/views"
)

// help lists the keys of the screen that it was opened on, and explains what the cursor was on.
type help struct {
	pager         look.Pager
	width, length int
	scopes        []scope
	// field is the help of a form's field, and row the setting under the cursor, where there is one.
	field string
	row   *editing.Row
}

func (m *model) showHelp() {
	h := &help{scopes: m.scopes()}
	if form, isInForm := m.dialog().(docked); isInForm {
		h.field = form.help()
	} else if m.dialog() == nil && m.focus == &m.settings {
		h.row = m.settings.current(m)
	}
	m.open(h)
}

func (*help) scope() scope                    { return inHelp }
func (h *help) scroller(*model) look.Scroller { return &h.pager }

func (h *help) draw(m *model, width, height int) look.Pane {
	if width != h.width {
		lines := look.Indented(1, h.lines(m, width-1))
		h.width, h.length = width, len(lines)
		h.pager.Show(views.Lines(lines...))
	}
	body := h.pager.View(width, min(height, h.length))
	return look.Pane{Title: look.Heading("Help", true), Corner: h.pager.Position(), Body: body}
}

func (h *help) hint(_ *model, hint string) string {
	return textIf(hint == "scroll" && h.pager.Position() == nil, hidden)
}

// twoColumns is the width from which the help has them.
const twoColumns = 130

// lines gives the longest section a column of its own, where there is room for two.
func (h *help) lines(m *model, width int) []look.Line {
	if width < twoColumns {
		return look.Spaced(h.sections(m, width)...)
	}
	const gap = 3
	column := (width - gap) / 2
	sections, longest := h.sections(m, column), 0
	for i := range sections {
		if len(sections[i]) > len(sections[longest]) {
			longest = i
		}
	}
	return look.Beside(look.Spaced(slices.Concat(sections[:longest], sections[longest+1:])...), column+gap, sections[longest])
}

func (h *help) sections(m *model, width int) [][]look.Line {
	const keysWidth = 16
	sections := [][]look.Line{look.Plain.Paragraphs(h.field, width)}
	for _, s := range h.scopes {
		section := []look.Line{look.Strong.Of(string(s))}
		for _, b := range m.keys.in(s) {
			section = append(section, look.Plain.Marked(look.Accent.Of(strings.Join(b.keyNames(), " ")).Fit(keysWidth), b.help, width)...)
		}
		sections = append(sections, section)
	}
	if h.row != nil {
		sections = slices.Insert(sections, 2, views.AboutRow(*h.row, width))
	}
	return append(sections, views.Legend())
}
