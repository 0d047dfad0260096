package ui

import (
	"cmp"
	"slices"
	"strings"

	"refit/ui/internal/editing"
)

// settingsPane shows the vendor's values beside the user's. Without the focus, it leaves out what nobody sets.
type settingsPane struct {
	list
	// container is the one that the user has opened, or "".
	container string

	rows   []editing.Row
	rowsOf editing.Subject
}

func (*settingsPane) scopes() []scope { return []scope{inSettings} }

func (s *settingsPane) entries(m *model) (*list, int) { return &s.list, len(s.visible(m)) }

func (s *settingsPane) all(m *model) []editing.Row {
	subject := m.subject()
	if subject.View != s.rowsOf.View || subject.Container != s.rowsOf.Container || !slices.Equal(subject.Chosen, s.rowsOf.Chosen) {
		if s.rows, s.rowsOf = nil, subject; len(subject.Workloads()) > 0 {
			s.rows = subject.Rows()
		}
	}
	return s.rows
}

func (s *settingsPane) visible(m *model) []editing.Row {
	return filtered(&s.list, s.all(m), func(r editing.Row) string {
		return strings.Join([]string{r.Group, r.Label, r.Vendor, r.Yours, textIf(r.Container != "", "resources requests limits")}, " ")
	})
}

func (s *settingsPane) current(m *model) *editing.Row {
	if rows := s.visible(m); len(rows) > 0 {
		return &rows[min(s.cursor, len(rows)-1)]
	}
	return nil
}

// show moves the cursor to the first row that fits, if there is one.
func (s *settingsPane) show(m *model, fits func(editing.Row) bool) {
	if at := slices.IndexFunc(s.visible(m), fits); at >= 0 {
		s.cursor = at
	}
}

func (s *settingsPane) showRow(m *model, row editing.Row) {
	s.show(m, func(r editing.Row) bool {
		return r.Label == row.Label && r.Vendor == row.Vendor && r.Yours == row.Yours
	})
}

func (s *settingsPane) draw(m *model, width, height int) pane {
	hasFocus := m.hasFocus(s)
	rows := s.visible(m)
	p := pane{title: join(heading(m.subject().Name(), hasFocus), s.filterNote(len(rows), len(s.all(m)))), hasFocus: hasFocus}
	table := newSettingsTable(width)
	if m.focus != s {
		summary := s.summary(m, table)
		if p.body = summary; len(summary) > height && height > 0 {
			p.corner = faint.f("↓ %d more", len(summary)-height)
		}
		return p
	}
	p.body = s.window(len(rows), height-1, func(i int) (lines []line) {
		if i == 0 || rows[i].Group != rows[i-1].Group {
			lines = append(lines, strong.of(" "+rows[i].Group))
		}
		for j, l := range table.lines(rows[i], i == 0 || i == s.cursor || rows[i].Label != rows[i-1].Label) {
			if l = pointed(l, width, i == s.cursor && j == 0, hasFocus); i == s.cursor && hasFocus {
				l = l.fit(width).as(selected)
			}
			lines = append(lines, l)
		}
		return lines
	})
	p.body, p.corner = append([]line{table.head()}, p.body...), s.position(len(rows))
	return p
}

// summary lists the rows that someone sets.
func (s *settingsPane) summary(m *model, table settingsTable) []line {
	lines, label := []line{table.head()}, ""
	for _, r := range s.visible(m) {
		if !r.IsEmpty() || r.Container != "" && !m.subject().IsAll() {
			lines, label = append(lines, hanging(spaces(1), table.lines(r, r.Label != label))...), r.Label
		}
	}
	if len(lines) == 1 {
		return []line{faint.of(textIf(noWorkloads(m) == "", "   nothing is set yet; enter lists every setting"))}
	}
	return lines
}

func (s *settingsPane) summaryHeight(m *model, width int) int {
	return len(s.summary(m, newSettingsTable(width)))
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
