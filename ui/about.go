package ui

import (
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/ui/internal/editing"
)

// aboutPane explains what the cursor is on. Where there is no room for it, the status line and the help stand in.
type aboutPane struct{}

func (aboutPane) draw(m *model, width, height int) pane {
	return pane{title: strong.of("About"), body: hanging(spaces(1), atMost(m.about(width-1), height))}
}

func (m *model) about(width int) []line {
	if form, isOpen := m.dialog().(docked); isOpen {
		return paragraphs(form.help(), width)
	}
	gap := []line{nil}
	row := m.settings.current(m)
	if m.focus != &m.settings || row == nil {
		return slices.Concat(paragraphs(m.aboutSubject(), width), gap, legend())
	}
	lines := strong.wrapped(row.Label, width)
	if row.Vendor != "" {
		lines = append(lines, hanging(faint.of("vendor "), plain.wrapped(row.Vendor, width-7))...)
	}
	if row.Yours != "" {
		lines = append(lines, hanging(faint.of("yours  "), toneOf(row.Source).wrapped(row.Yours+"\nfrom "+row.Origin(), width-7))...)
	}
	if row.Finding != nil {
		lines = slices.Concat(lines, gap, findingText(*row.Finding, width))
	}
	return slices.Concat(lines, gap, paragraphs(row.Help(), width))
}

func paragraphs(text string, width int) (lines []line) {
	for paragraph := range strings.SplitSeq(text, "\n") {
		if wrapped := plain.wrapped(paragraph, width); lines == nil {
			lines = wrapped
		} else if wrapped != nil {
			lines = append(append(lines, nil), wrapped...)
		}
	}
	return lines
}

func findingLine(f finding.Finding) line {
	return join(markOf(f.Severity), plain.of(" "+strings.Join(f.Clauses(), "; ")))
}

func findingText(f finding.Finding, width int) []line {
	return hanging(join(markOf(f.Severity), spaces(1)), plain.wrapped(strings.Join(f.Clauses(), "; "), width-2))
}

func legend() []line {
	return []line{
		join(sourceMark(editing.Own), faint.of(" set by this rule")),
		join(sourceMark(editing.Inherited), faint.of(" from all, the base or a shared file")),
		join(sourceMark(editing.Derived), faint.of(" changed by an intent or patch")),
		join(bad.of("✗"), faint.of(" error  "), warning.of("!"), faint.of(" warning")),
		join(good.of("2/2"), faint.of(" pods that fit/pods wanted")),
	}
}

func (m *model) aboutSubject() string {
	s := m.subject()
	switch {
	case len(s.Workloads()) == 0:
		return "This release has no workloads. E opens the overlay, for rules on other objects."
	case s.IsAll() && s.SparesDaemonSets():
		return "Every workload, future ones too. Placement leaves DaemonSets out; D changes it."
	case s.IsAll():
		return "Every workload, future ones too. Placement includes DaemonSets; D changes it."
	case len(s.Chosen) > 1:
		return "Edits go to all " + s.In("").Name() + "; shown is " + s.Chosen[0].ID.Title()
	}
	id := s.Chosen[0].ID
	return id.Kind + " " + id.Name + textIf(id.Namespace != "", " in the namespace "+id.Namespace)
}

// cursorNote is the most useful single line about what the cursor is on.
func (m *model) cursorNote() line {
	s, row := m.subject(), m.settings.current(m)
	if m.focus != &m.settings || row == nil {
		if broken := m.fixSubject().Fixable(); len(broken) > 0 {
			return join(accent.of("f"), plain.f(" fixes %s: %s", broken[0].ID.Title(), s.FixFor(broken[0]).Summary))
		}
		if found := s.FindingsAbout(m.workloads.current(s.View)); len(found) > 0 && m.focus == &m.workloads {
			return findingLine(found[0])
		}
		if m.width >= twoColumns {
			return nil
		}
		return faint.of(m.aboutSubject())
	}
	switch help, _, _ := strings.Cut(row.Help(), "\n"); {
	case row.Finding != nil:
		return findingLine(*row.Finding)
	case m.width >= twoColumns:
		return nil
	case row.Source == editing.Inherited || row.Source == editing.Derived:
		return join(sourceMark(row.Source), plain.f(" from %s: %s", row.Origin(), row.Yours))
	default:
		return faint.of(help)
	}
}
