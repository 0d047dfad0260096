package ui

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"refit/internal/text/textfmt"
	"refit/ui/internal/editing"
)

const (
	columns   = len(editing.Columns)
	cellWidth = 13
)

// grid is a form laid out as a table: a row for each container, with totals.
type grid struct {
	*form
	rows   []editing.GridRow
	window list
}

func (m *model) openGrid(column int) {
	spec := m.subject().Grid(column)
	if len(spec.Rows) == 0 {
		m.status = warning.of("this workload has no containers")
		return
	}
	m.open(&grid{form: newForm(m, spec.Form), rows: spec.Rows})
}

func (*grid) scope() scope { return inGrid }

func (g *grid) help() string {
	return "Type over a cell, such as 250m or 2 for cpu, and 256Mi or 1Gi for memory. A blank cell keeps the vendor's value.\n" + g.form.help()
}

// sideways moves in the text while a cell is being typed, and else to the next cell.
func (g *grid) sideways(m *model, direction int) {
	at := g.input.editor.Position() + direction
	switch {
	case g.input.isFresh || at < 0 || at > len([]rune(g.input.editor.Value())):
		g.step(direction)
	case direction < 0:
		g.typed(m, tea.KeyMsg{Type: tea.KeyLeft})
	default:
		g.typed(m, tea.KeyMsg{Type: tea.KeyRight})
	}
}

func (g *grid) draw(m *model, width, height int) pane {
	v := m.shown()
	cell := min(cellWidth, (width-14)/columns)
	table := gridTable{label: min(width-columns*cell, 44), cell: cell}
	var headings [columns]string
	for i, column := range editing.Columns {
		headings[i] = column.Heading
	}
	total, pods := v.ReleaseDemand()
	totals := table.row(faint, "release, "+textfmt.Count(pods, "pod"), total.Texts())
	below := g.feedback(m, width, 2)
	if len(below) == 0 {
		below = []line{g.cellNote()}
	}
	g.window.cursor = g.fields.cursor / columns
	rows := g.window.window(len(g.rows), height-2-len(below), func(i int) []line { return g.drawRow(v, table, i) })
	body := slices.Concat([]line{table.row(faint, "", headings)}, rows, []line{totals})
	return pane{title: heading(g.spec.Title, true), corner: g.window.position(len(g.rows)), body: g.withHelp(m, body, below, width, height), hasFocus: true}
}

// cellNote keeps the vendor's value in view while the user types over it.
func (g *grid) cellNote() line {
	row, field := g.rows[g.fields.cursor/columns], g.field()
	if row.Workload == nil {
		return faint.f("  the %s of every container, future ones too", field.Label)
	}
	return faint.f("  the vendor's %s for %s is %s", field.Label, row.Label, cmp.Or(field.Placeholder, "not set"))
}

// drawRow draws a container, under its workload's name if it is the first, and over its pod's total if it is the last.
func (g *grid) drawRow(v *editing.View, table gridTable, i int) (lines []line) {
	row := g.rows[i]
	isOneOfMany := g.rows[0].Workload != g.rows[len(g.rows)-1].Workload
	if row.Workload != nil && isOneOfMany && (i == 0 || g.rows[i-1].Workload != row.Workload) {
		lines = append(lines, strong.of(" "+row.Workload.ID.Title()))
	}
	cells := pointed(plain.of(" "+row.Label).column(table.label-2), 0, i == g.window.cursor, false).fit(table.label)
	for j, field := range g.all()[i*columns : (i+1)*columns] {
		var text line
		fallback, isInherited := row.Fallback(v, j)
		switch answer := g.answers[field.Name]; {
		case i*columns+j == g.fields.cursor:
			text = join(accent.of("["), g.input.draw(table.cell-3, fallback), accent.of("]"))
		case answer != "":
			text = join(sourceMark(editing.Own), yours.of(answer))
		case isInherited:
			text = join(sourceMark(editing.Inherited), inherited.of(cmp.Or(fallback, "–")))
		default:
			text = plain.of(" " + cmp.Or(fallback, "–"))
		}
		cells = join(cells, text.fit(table.cell))
	}
	lines = append(lines, cells)
	if row.Workload != nil && (i == len(g.rows)-1 || g.rows[i+1].Workload != row.Workload) {
		lines = append(lines, table.row(faint, "per pod", v.PodDemand(row.Workload).Texts()))
	}
	return lines
}

// gridTable holds the widths of the columns.
type gridTable struct{ label, cell int }

func (t gridTable) row(style tone, label string, texts [columns]string) line {
	row := style.of(textIf(label != "", "  Σ "+label)).fit(t.label)
	for _, text := range texts {
		row = join(row, style.of(" "+cmp.Or(text, "–")).fit(t.cell))
	}
	return row
}
