package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"refit/ui/internal/look"
)

// picker is a list that narrows as the user types.
type picker struct {
	list    look.List
	title   string
	choices []choice
	input   look.Input
	// fallback makes a choice of typed text that fits no other. It may be nil.
	fallback func(text string) choice
	// takeSeveral, unless nil, lets Space mark choices, and takes them by their places.
	takeSeveral func(m *model, picked []int)
	marked      []int
}

type choice struct {
	text, note string
	take       func(*model)
}

func newPicker(title string, choices []choice) *picker {
	return &picker{title: title, choices: choices, input: look.NewInput("")}
}

func (m *model) pick(title string, choices []choice) { m.open(newPicker(title, choices)) }

func (*picker) scope() scope                    { return inPicker }
func (p *picker) scroller(*model) look.Scroller { return p.list.Holding(len(p.visible())) }

// visible returns the places of the choices whose own text fits, and then of those whose note does. The fallback's is -1.
func (p *picker) visible() []int {
	all := make([]int, len(p.choices))
	for i := range all {
		all[i] = i
	}
	byText := look.Filtered(p.list.Filter(), all, func(i int) string { return p.choices[i].text })
	byNote := look.Filtered(p.list.Filter(), slices.Clone(all), func(i int) string { return p.choices[i].text + " " + p.choices[i].note })
	if len(byNote) == 0 && p.fallback != nil {
		return []int{-1}
	}
	if p.list.Filter() == "" {
		return all
	}
	return slices.Concat(byText, slices.DeleteFunc(byNote, func(i int) bool { return slices.Contains(byText, i) }))
}

func (p *picker) at(place int) choice {
	if place < 0 {
		return p.fallback(p.list.Filter())
	}
	return p.choices[place]
}

func (p *picker) typed(_ *model, key tea.KeyMsg) {
	if p.input.Take(key) {
		p.list = look.List{}
		p.list.SetFilter(p.input.Text())
	}
}

// mark is Space, which is text in a picker that takes only one choice.
func (p *picker) mark(m *model) {
	visible := p.visible()
	switch {
	case p.takeSeveral == nil:
		p.typed(m, tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}})
	case len(visible) == 0:
	case slices.Contains(p.marked, visible[p.list.Cursor]):
		p.marked = slices.DeleteFunc(p.marked, func(i int) bool { return i == visible[p.list.Cursor] })
	default:
		p.marked = append(p.marked, visible[p.list.Cursor])
	}
}

func (p *picker) take(m *model) {
	picked := p.marked
	if visible := p.visible(); len(picked) == 0 && len(visible) > 0 {
		picked = visible[p.list.Cursor:][:1]
	}
	switch {
	case len(picked) == 0:
	case p.takeSeveral != nil:
		m.close()
		p.takeSeveral(m, picked)
	default:
		m.close()
		p.at(picked[0]).take(m)
	}
}

func (p *picker) hint(_ *model, hint string) string {
	switch {
	case hint == "mark" && p.takeSeveral == nil:
		return hidden
	case hint == "pick" && len(p.marked) > 0:
		return "pick those marked"
	}
	return ""
}

// pickerMargin is for the cursor, the mark, and the gap before a note.
const pickerMargin = look.PointWidth + 2

func (p *picker) widths() (text, note int) {
	for _, c := range p.choices {
		text, note = max(text, look.Plain.Of(c.text).Width()), max(note, look.Plain.Of(c.note).Width())
	}
	return text, note
}

func (p *picker) widest(*model) int {
	text, note := p.widths()
	return max(pickerMargin+text+note, len(p.title)+len("── 10/10 ──"))
}

func (p *picker) draw(_ *model, width, height int) look.Pane {
	visible := p.visible()
	textWidth, noteWidth := p.widths()
	if len(visible) == 1 {
		textWidth = max(textWidth, look.Plain.Of(p.at(visible[0]).text).Width())
	}
	textWidth = min(textWidth, width-pickerMargin-min(noteWidth, width/4))
	rows := min(max(len(p.choices), 1), height-1, 20)
	body := p.list.Window(len(visible), rows, func(i int) []look.Line {
		c := p.at(visible[i])
		mark := look.Accent.If(slices.Contains(p.marked, visible[i]), "✓").Fit(1)
		return []look.Line{p.list.At(i, true).Point(mark, look.Plain.Of(c.text).Column(textWidth), look.Faint.Of(" "+c.note)).Fit(width)}
	})
	if len(visible) == 0 {
		body = []look.Line{look.Faint.Of("   nothing fits")}
	}
	prompt := look.Join(look.Accent.Of(" > "), p.input.Draw(width-3, "type to search"))
	corner := p.list.Position()
	if p.list.Filter() != "" {
		corner = look.Separated(look.Spaces(2), look.Faint.F("%d/%d", len(visible), len(p.choices)), corner)
	}
	return look.Pane{
		Title: look.Heading(p.title, true), Corner: corner, ListTop: 1,
		Body: slices.Concat([]look.Line{prompt}, body, make([]look.Line, rows-len(body))),
	}
}
