package ui

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"refit/ui/internal/editing"
	"refit/ui/internal/look"
	"refit/ui/internal/views"
)

const maxOptionsShown = 8

func (f *form) draw(m *model, width, height int) look.Pane {
	fields := f.all()
	// The path of a nested field is long and seldom needed, so it moves only its own value to the right.
	column := 8
	for _, field := range fields {
		if label := cmp.Or(field.Label, field.Name); !strings.Contains(label, ".") {
			column = max(column, len(label)+2)
		}
	}
	below := f.feedback(m, width, max(height/4, 1))
	room := height - len(below)
	body := f.fields.Window(len(fields), room, func(i int) []look.Line {
		label := cmp.Or(fields[i].Label, fields[i].Name)
		labelWidth := min(max(column, len(label)+2), width*3/5)
		valueWidth := width - labelWidth - 3
		if i != f.fields.Cursor {
			value := look.Plain.Of(strings.Join(strings.Fields(f.answers[fields[i].Name]), " "))
			if value == nil {
				value = look.Faint.Of(fields[i].Placeholder)
			}
			tone := look.Plain
			if strings.Contains(label, ".") && f.answers[fields[i].Name] == "" {
				tone = look.Faint
			}
			return []look.Line{look.Join(look.Spaces(3), tone.Of(label).Column(labelWidth-1), look.Spaces(1), value.Shortened(valueWidth))}
		}
		head := look.Join(look.Accent.Of("▸  "), look.Accent.Of(label).Column(labelWidth-1), look.Spaces(1))
		if f.area != nil {
			return look.Hanging(head, f.area.Draw(valueWidth, max(height-len(fields)-max(height/4, 1), 1)))
		}
		choices := f.drawOptions(valueWidth, min(maxOptionsShown, room-min(len(fields), 3)))
		return append([]look.Line{look.Join(head, f.input.Draw(valueWidth, fields[i].Placeholder))}, look.Indented(labelWidth+1, choices)...)
	})
	return look.Pane{Title: look.Heading(f.spec.Title, true), Corner: f.fields.Position(), Body: withHelp(body, below, f.help(), width, height), HasFocus: true}
}

func (f *form) drawOptions(width, height int) []look.Line {
	options, chosen := f.options(), f.choices.Cursor
	textWidth := 0
	for _, option := range options {
		textWidth = min(max(textWidth, len(option.Text)), width/2)
	}
	lines := f.choices.Window(len(options), height, func(i int) []look.Line {
		text, note := look.Plain.Of(options[i].Text).Shortened(width-2), look.Faint.Of("  "+options[i].Note)
		if text = text.Fit(max(text.Width(), textWidth)); i == chosen {
			return []look.Line{look.Join(look.Accent.Of("› "), text.As(look.Accent), note)}
		}
		return []look.Line{look.Join(look.Faint.Of("· "), text, note)}
	})
	if f.choices.Cursor = chosen; len(lines) < len(options) && len(lines) > 0 {
		lines[len(lines)-1] = look.Spread(lines[len(lines)-1], f.choices.Position(), width+2)
	}
	return lines
}

// feedback reads the edit back, or says what is wrong with it.
func (f *form) feedback(m *model, width, most int) []look.Line {
	t := f.trial
	if _, isBlank := errors.AsType[editing.Blank](t.err); isBlank || t.err != nil && f.isPartOfPath() {
		return nil
	} else if t.err != nil {
		return look.AtMost(look.Bad.Marked(look.Bad.Of(" ✗ "), explain(t.err), width), most)
	}
	var fits look.Line
	isChanged := t.view != nil && t.view.State != m.session.Now().State
	if isChanged && m.screen == workloadsScreen && len(m.subject().Chosen) == 1 {
		fits = views.Badge(t.view, m.subject().Chosen[0])
	}
	lines := look.AtMost(look.Yours.Marked(look.Good.Of(" → "), t.reading, width-2-fits.Width()), most)
	if len(lines) > 0 {
		lines[0] = look.Spread(lines[0], fits, width)
	}
	lines = append(lines, look.AtMost(look.Plain.Marked(look.Warning.Of(" ! "), t.edit.Caveat, width), 2)...)
	if isChanged {
		if news := t.view.FindingsSince(m.session.Now()); len(news) > 0 {
			room := max(most+1-len(lines), 2)
			lines = append(lines, look.Indented(1, look.AtMost(views.News(news, (room-1)*(width-1)).Wrapped(width-1), room))...)
		} else if notes := t.view.PassedOverSince(m.session.Now()); len(notes) > 0 {
			lines = append(lines, look.AtMost(look.Plain.Marked(look.Warning.Of(" ! "), views.PassedOver(notes), width), maxStatusLines)...)
		}
	}
	return lines
}

// isPartOfPath reports whether the typed text is on its way to a file, and so not wrong yet.
func (f *form) isPartOfPath() bool {
	if f.field().Complete == nil {
		return false
	}
	options := f.options()
	return len(options) > 0 && !slices.ContainsFunc(options, func(o editing.Option) bool { return o.Text == f.input.Text() })
}

// maxHelp is how many characters of help a form shows. F1 has the rest.
const maxHelp = 240

// startOf returns as many of a help's sentences as fit maxHelp, and at least one.
func startOf(help string) string {
	if len(help) <= maxHelp {
		return help
	}
	flat := strings.ReplaceAll(help, "\n", " ") + " "
	end := max(strings.LastIndex(flat[:maxHelp], ". "), strings.Index(flat, ". "))
	if end < 0 {
		return help
	}
	return help[:end+1]
}

// withHelp puts the feedback under the fields, and the start of the field's help in the room that is left.
func withHelp(body, feedback []look.Line, help string, width, height int) []look.Line {
	if len(feedback) > 0 && len(body)+len(feedback) < height {
		body = append(body, nil)
	}
	body = slices.Concat(body, feedback)
	return look.Spaced(body, look.AtMost(look.Indented(3, look.Faint.Wrapped(startOf(help), width-5)), height-len(body)-1))
}
