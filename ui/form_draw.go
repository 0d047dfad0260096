package ui

import (
	"cmp"
	"errors"
	"slices"

	"refit/ui/internal/editing"
)

const maxOptionsShown = 6

func (f *form) draw(m *model, width, height int) pane {
	fields := f.all()
	labelWidth := 8
	for _, field := range fields {
		labelWidth = min(max(labelWidth, len(cmp.Or(field.Label, field.Name))+2), width/2)
	}
	below := f.feedback(m, width, height/4)
	room := height - len(below)
	choices := f.drawOptions(width-labelWidth-2, min(maxOptionsShown, room-min(len(fields), 3)))
	body := f.fields.window(len(fields), room, func(i int) []line {
		label := cmp.Or(fields[i].Label, fields[i].Name)
		if i != f.fields.cursor {
			value := plain.of(f.answers[fields[i].Name])
			if value == nil {
				value = faint.of(fields[i].Placeholder)
			}
			return []line{join(spaces(2), plain.of(label).column(labelWidth-1), spaces(1), value.shortened(width-labelWidth-2))}
		}
		first := join(accent.of("▸ "), accent.of(label).column(labelWidth-1), spaces(1), f.input.draw(width-labelWidth-2, fields[i].Placeholder))
		return append([]line{first}, hanging(spaces(labelWidth), choices)...)
	})
	return pane{title: heading(f.spec.Title, true), corner: f.fields.position(len(fields)), body: f.withHelp(m, body, below, width, height), hasFocus: true}
}

func (f *form) drawOptions(width, height int) []line {
	options, window := f.options(), f.choices
	textWidth := 0
	for _, option := range options {
		textWidth = min(max(textWidth, len(option.Text)), width/2)
	}
	lines := window.window(len(options), height, func(i int) []line {
		text := plain.of(options[i].Text).shortened(width - 2)
		if text = text.fit(max(text.width(), textWidth)); i == f.choices.cursor {
			return []line{join(accent.of("› "), text.as(accent), faint.of("  "+options[i].Note))}
		}
		return []line{join(faint.of("· "), text, faint.of("  "+options[i].Note))}
	})
	if f.choices.top = window.top; len(lines) < len(options) && len(lines) > 0 {
		lines[len(lines)-1] = spread(lines[len(lines)-1], window.position(len(options)), width+2)
	}
	return lines
}

// feedback reads the edit back, or says what is wrong with it.
func (f *form) feedback(m *model, width, most int) []line {
	t := f.trial
	var blank editing.Blank
	switch {
	case errors.As(t.err, &blank):
		return []line{faint.of("  " + blank.Error())}
	case t.err != nil:
		return atMost(hanging(bad.of("✗ "), bad.wrapped(explain(t.err), width-2)), most)
	}
	var lines []line
	if t.reading != "" {
		fits := line(nil)
		if s := m.subject(); len(s.Chosen) == 1 && t.view != nil && t.view.State != m.session.Now().State {
			fits = badge(s.PlacementOf(s.Chosen[0]))
		}
		lines = atMost(hanging(good.of("→ "), yours.wrapped(t.reading, width-4-fits.width())), most)
		lines[0] = spread(lines[0], fits, width)
	}
	if t.edit.Caveat != "" {
		lines = append(lines, atMost(hanging(warning.of("! "), warning.wrapped(t.edit.Caveat, width-2)), 2)...)
	}
	if t.view != nil {
		if news := t.view.FindingsSince(m.session.Now()); len(news) > 0 {
			lines = append(lines, atMost(findingText(news[0], width), max(most+1-len(lines), 2))...)
		}
	}
	return lines
}

// withHelp puts the feedback under the fields and, where no About pane shows it, the field's help in the room that is left.
func (f *form) withHelp(m *model, body, feedback []line, width, height int) []line {
	if len(body)+len(feedback) < height {
		body = append(body, nil)
	}
	body = append(body, feedback...)
	if m.width >= twoColumns {
		return body
	}
	help := atMost(hanging(spaces(2), faint.wrapped(m.dialog().(docked).help(), width-4)), height-len(body))
	return slices.Concat(body, make([]line, max(height-len(body)-len(help), 0)), help)
}
