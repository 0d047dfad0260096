package ui

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"refit/internal/text/textfmt"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
	"refit/ui/internal/views"
)

const (
	columns   = len(editing.Columns)
	cellWidth = 13
	// labelMargin is for the cursor and the mark.
	labelMargin = look.PointWidth + 1
)

// grid is a form laid out as a table: a row for each container, with totals.
type grid struct {
	*form
	rows   []editing.GridRow
	window look.List
	// prefix is what most workloads' names start with, and is left out.
	prefix string
	// label is the width that the first column needs.
	label int
}

func (m *model) openGrid(column int) {
	spec := m.subject().Grid(column)
	if !slices.ContainsFunc(spec.Rows, func(r editing.GridRow) bool { return r.Workload != nil }) {
		m.status = caution("there is no container here that takes resources")
		return
	}
	var names []string
	for _, w := range m.subject().Workloads() {
		names = append(names, w.ID.Title())
	}
	g := &grid{form: newForm(m, spec.Form, nil), rows: spec.Rows, prefix: views.SharedPrefix(names)}
	widest := look.Plain.Of(totalsLabel(m.shown())).Width()
	for i := range g.rows {
		widest = max(widest, g.labelOf(i).Width())
	}
	g.label = widest + labelMargin
	m.open(g)
}

func totalsLabel(v *editing.View) string { return "Σ release, " + textfmt.Count(v.Sums().Pods, "pod") }

func (*grid) scope() scope               { return inGrid }
func (*grid) hint(*model, string) string { return "" }

func (g *grid) help() string {
	return "Type over a cell: 250m or 2 for cpu, 256Mi or 1Gi for memory. 50% scales what a container has, and <=1Gi lowers it only if it is more. " +
		"?64Mi is a default, for where there is no value. A blank cell keeps the vendor's value.\n" + g.form.help()
}

// sideways moves in the text while a cell is being typed, and else to the next cell.
func (g *grid) sideways(m *model, direction int) {
	switch {
	case !g.input.CanMove(direction):
		g.step(direction)
	case direction < 0:
		g.typed(m, tea.KeyMsg{Type: tea.KeyLeft})
	default:
		g.typed(m, tea.KeyMsg{Type: tea.KeyRight})
	}
}

// moveRow stops at either end.
func (g *grid) moveRow(delta int) {
	row := max(min(g.fields.Cursor/columns+delta, len(g.rows)-1), 0)
	g.enter(row*columns + g.fields.Cursor%columns)
}

func (g *grid) draw(m *model, width, height int) look.Pane {
	v, cell := m.shown(), min(cellWidth, max((width-g.label)/columns, cellWidth-1), (width-14)/columns)
	table := gridTable{label: min(width-columns*cell, max(g.label, 24)), cell: cell}
	below := g.feedback(m, width, 2)
	if len(below) == 0 {
		below = []look.Line{g.cellNote()}
	}
	below = append(below, look.Faint.Of("   "+editing.FormulaHelp))
	g.window.Cursor = g.fields.Cursor / columns
	room := max(height-2-len(below), 1)
	rows := g.window.Window(len(g.rows), room, func(i int) []look.Line { return g.drawRow(v, table, i, room) })
	head := table.row(look.Faint, "", func(i int) string { return editing.Columns[i].Heading })
	totals := table.row(look.Strong, totalsLabel(v), v.Sums().Total.Text)
	body := withHelp(slices.Concat([]look.Line{head}, rows, []look.Line{totals}), below, "", width, height)
	return look.Pane{Title: look.Heading(g.spec.Title, true), Corner: g.window.Position(), Body: body, HasFocus: true}
}

// cellNote keeps the vendor's value in view while the user types over it.
func (g *grid) cellNote() look.Line {
	row, field := g.rows[g.fields.Cursor/columns], g.field()
	if row.Workload == nil {
		return look.Faint.F("   the %s of every container below", field.Label)
	}
	return look.Faint.F("   the vendor's %s for %s is %s", field.Label, row.Label, cmp.Or(field.Placeholder, "not set"))
}

// ends reports whether a row is the first of its workload, and whether the last.
func (g *grid) ends(i int) (isFirst, isLast bool) {
	w := g.rows[i].Workload
	return i == 0 || g.rows[i-1].Workload != w, i == len(g.rows)-1 || g.rows[i+1].Workload != w
}

func (g *grid) isOfMany() bool { return g.rows[0].Workload == nil }

// labelOf calls a row by its container or, among several workloads, a lone container by its workload.
func (g *grid) labelOf(i int) look.Line {
	row := g.rows[i]
	switch isFirst, isLast := g.ends(i); {
	case row.Workload == nil:
		return look.Strong.Of(row.Label)
	case !g.isOfMany():
		return look.Plain.Of(row.Label)
	case isFirst && isLast:
		return views.WithoutPrefix(row.Workload.ID.Title(), g.prefix)
	}
	return look.Join(look.Faint.Of("  › "), look.Plain.Of(row.Label))
}

// drawRow draws a container. Of several, the first is under its workload's name and the last over its pod's total.
// A label that is too long for its column gets a line of its own.
func (g *grid) drawRow(v *editing.View, table gridTable, i, room int) (lines []look.Line) {
	row, label := g.rows[i], g.labelOf(i)
	isFirst, isLast := g.ends(i)
	if g.isOfMany() && isFirst && !isLast && room > 1 {
		lines = append(lines, look.Join(look.Spaces(3), views.WithoutPrefix(row.Workload.ID.Title(), g.prefix)))
	}
	if label.Width() > table.label-labelMargin && room > len(lines)+1 {
		lines, label = append(lines, look.Join(look.Spaces(3), label)), look.Faint.Of("    └")
	}
	var cells look.Line
	for j := range columns {
		cells = look.Join(cells, g.drawCell(v, i, j, table.cell).Fit(table.cell))
	}
	lines = append(lines, g.window.At(i, false).Point(look.Spaces(1), label.Column(table.label-labelMargin), cells))
	if row.Workload != nil && isLast && !isFirst {
		lines = append(lines, table.row(look.Faint, textIf(g.isOfMany(), "  ")+"Σ per pod", v.PodDemand(row.Workload).Text))
	}
	return lines
}

func (g *grid) drawCell(v *editing.View, row, column, width int) look.Line {
	at := row*columns + column
	fallback, source := g.rows[row].Fallback(v, column)
	switch answer := g.answers[g.all()[at].Name]; {
	case at == g.fields.Cursor:
		return look.Join(look.Accent.Of("["), g.input.Draw(width-3, fallback), look.Accent.Of("]"))
	case answer != "" && (answer != g.spec.Answers[g.all()[at].Name] || answer == fallback || source == editing.Vendor || answer[0] == '?'):
		return look.Join(views.SourceMark(editing.Own), look.Yours.Of(answer))
	case source != editing.Vendor:
		return look.Join(views.SourceMark(source), look.Inherited.Of(cmp.Or(fallback, "–")))
	case fallback == "" || fallback == editing.AsLimit:
		return look.Faint.Of(" " + cmp.Or(fallback, "–"))
	}
	return look.Plain.Of(" " + fallback)
}

// gridTable holds the widths of the columns.
type gridTable struct{ label, cell int }

func (t gridTable) row(tone look.Tone, label string, text func(column int) string) look.Line {
	row := tone.Of("   " + label).Fit(t.label)
	for i := range columns {
		row = look.Join(row, tone.Of(" "+cmp.Or(text(i), "–")).Fit(t.cell))
	}
	return row
}
