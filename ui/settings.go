package ui

import (
	"cmp"
	"slices"
	"strings"

	"refit/ui/internal/editing"
	"refit/ui/internal/look"
	"refit/ui/internal/views"
)

// settingsPane shows the vendor's values beside the user's. Without the focus, it leaves out what nobody sets.
type settingsPane struct {
	look.Rows[editing.Row]
	// container is the one that the user has opened, or "".
	container string

	all      []editing.Row
	brief    []editing.Row
	rowsOf   editing.Subject
	filtered *string
}

func (*settingsPane) scopes() []scope { return []scope{inSettings} }

func (s *settingsPane) scroller(m *model) look.Scroller { return s.Holding(len(s.visible(m))) }

func (s *settingsPane) visible(m *model) []editing.Row {
	subject := m.subject()
	isStale := subject.View != s.rowsOf.View || subject.Container != s.rowsOf.Container || !slices.Equal(subject.Chosen, s.rowsOf.Chosen)
	if isStale {
		if s.all, s.brief, s.rowsOf = nil, nil, subject; len(subject.Workloads()) > 0 {
			s.all = subject.Rows()
		}
	}
	if isStale || s.filtered == nil || *s.filtered != s.Filter() {
		// The rows stay in their groups, so a whole word does not come first.
		fits := func(r editing.Row) bool {
			return len(look.Filtered(s.Filter(), []editing.Row{r}, func(r editing.Row) string {
				return strings.Join([]string{r.Group, r.Label, r.Vendor, r.Yours, textIf(r.Container != "", "resources requests limits")}, " ")
			})) > 0
		}
		s.filtered = new(s.Filter())
		s.Replace(slices.DeleteFunc(slices.Clone(s.all), func(r editing.Row) bool { return !fits(r) }), func(a, b editing.Row) bool {
			return !isStale && a.Label == b.Label && a.Vendor == b.Vendor && a.Yours == b.Yours
		})
	}
	return s.Entries
}

func (s *settingsPane) current(m *model) *editing.Row {
	if rows := s.visible(m); len(rows) > 0 {
		return &rows[s.Cursor]
	}
	return nil
}

// show moves the cursor to the first row that fits, if there is one.
func (s *settingsPane) show(m *model, fits func(editing.Row) bool) {
	s.visible(m)
	s.Show(fits)
}

// helpLines is how many the help of a row gets under the rows, in a pane that is high enough.
const helpLines = 5

func (s *settingsPane) draw(m *model, width, height int) look.Pane {
	rows, p := s.visible(m), look.Pane{HasFocus: m.hasFocus(s)}
	p.Title = look.Separated(look.Spaces(2), look.Heading(m.subject().Name(), p.HasFocus), s.FilterNote(len(rows), len(s.all)))
	if m.focus != s {
		p.Body = s.summary(m, width)
		if legend := look.Indented(1, views.Legend()); len(p.Body) > height {
			p.Corner = look.Faint.F("↓ %d more", len(p.Body)-height)
		} else if len(p.Body)+len(legend) < height {
			p.Body = look.Footed(p.Body, legend, height)
		}
		return p
	}
	var help []look.Line
	room := height - 1
	if row := s.current(m); row != nil && m.isWide() && height >= 4*helpLines {
		help, room = look.Indented(1, look.AtMost(look.Faint.Wrapped(row.Help(), width-1), helpLines-1)), room-helpLines
	}
	table := views.NewSettings(rows, width)
	p.Body, p.ListTop = look.Footed(append([]look.Line{table.Head()}, s.Window(len(rows), room, func(i int) (lines []look.Line) {
		if i == 0 || rows[i].Group != rows[i-1].Group {
			lines = append(lines, look.Strong.Of(" "+rows[i].Group))
		}
		return append(lines, table.Lines(rows[i], i == 0 || i == s.Cursor || rows[i].Label != rows[i-1].Label, s.At(i, p.HasFocus))...)
	})...), help, height), 1
	p.Corner = s.Position()
	return p
}

// summary lists the rows that someone sets.
func (s *settingsPane) summary(m *model, width int) []look.Line {
	if s.visible(m); s.brief == nil {
		s.brief = m.subject().Summary(s.Entries)
	}
	if len(s.brief) == 0 {
		return []look.Line{look.Faint.If(noWorkloads(m) == "", "   nothing is set yet; enter lists every setting")}
	}
	table := views.NewSettings(s.brief, width)
	lines := []look.Line{table.Head()}
	for i, r := range s.brief {
		lines = append(lines, table.Lines(table.Brief(r), i == 0 || r.Label != s.brief[i-1].Label, look.Off)...)
	}
	return lines
}

func (s *settingsPane) note(m *model) look.Line {
	switch row := s.current(m); {
	case row == nil:
		return nil
	case row.Finding != nil:
		return views.FindingLine(*row.Finding, m.width-1)
	case row.Source == editing.Inherited || row.Source == editing.Derived:
		return look.Join(views.SourceMark(row.Source), look.Plain.F(" from %s: %s", row.Origin(), row.Yours))
	default:
		help, _, _ := strings.Cut(row.Help(), "\n")
		return look.Faint.If(!m.isWide(), help)
	}
}

func (m *model) editRow() {
	row := *m.settings.current(m)
	column, isInGrid := editing.ColumnOf(row)
	switch {
	case row.Container != "":
		m.settings = settingsPane{container: row.Container}
	case isInGrid:
		m.openGrid(column)
	default:
		m.openForm(m.subject().FormFor(row))
	}
}

func (m *model) addToRow() {
	if row := *m.settings.current(m); row.HasParts() {
		m.openForm(m.subject().FormToAdd(row))
	} else {
		m.pickSetting()
	}
}

func (m *model) removeRow() { m.do(m.subject().Remove(*m.settings.current(m))) }
func (m *model) resetRow()  { m.do(m.subject().Reset(*m.settings.current(m))) }

func (m *model) leaveSettings() {
	switch container := m.settings.container; {
	case m.clearFilter():
	case container != "":
		m.settings = settingsPane{}
		m.settings.show(m, func(r editing.Row) bool { return r.Container == container })
	default:
		m.focusOn(&m.workloads)
	}
}

func noRow(m *model) string { return textIf(m.settings.current(m) == nil, "there is no setting here") }

func nothingToRemove(m *model) string {
	row := m.settings.current(m)
	return cmp.Or(noRow(m), textIf(row != nil && (row.IsEmpty() && !m.subject().IsAll() || row.Yours == editing.Removed), "there is nothing here to remove"))
}

func nothingToReset(m *model) string {
	row := m.settings.current(m)
	return cmp.Or(noRow(m), textIf(row != nil && row.Source == editing.Vendor, "this is the vendor's value already"))
}
