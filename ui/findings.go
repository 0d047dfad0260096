package ui

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube/release"
	"refit/ui/internal/editing"
)

func (d *detailPane) findings(m *model) []finding.Finding {
	return filtered(&d.list, m.shown().Findings, func(f finding.Finding) string {
		return strings.Join([]string{string(f.Severity), string(f.Code), f.Target.String(), f.Setting, f.Message()}, " ")
	})
}

func (d *detailPane) currentFinding(m *model) finding.Finding {
	found := d.findings(m)
	return found[min(d.cursor, len(found)-1)]
}

func findingHead(f finding.Finding, width int) line {
	code, name := join(markOf(f.Severity), strong.of(" "+string(f.Code)+"  ")), plain.of(editing.ShortName(f.Target))
	setting := faint.of(textIf(f.Setting != "", "  "+f.Setting)).shortened(max(width/3, width-code.width()-name.width()))
	return join(code, name.shortened(width-code.width()-setting.width()), setting)
}

// adviceLines starts each clause of a finding on a line of its own.
func adviceLines(f finding.Finding, width int) (lines []line) {
	clauses := f.Clauses()
	if f.Origin.Shared {
		clauses = append(clauses, fmt.Sprintf("the rule is at %s:%d", f.Location.File, f.Location.Line))
	}
	for _, clause := range clauses {
		lines = append(lines, hanging(faint.of(" · "), plain.wrapped(clause, width-3))...)
	}
	return lines
}

func (d *detailPane) drawFindings(m *model, width, height int) []line {
	found := d.findings(m)
	if len(m.shown().Findings) == 0 {
		return []line{good.of(" ✓ nothing to report")}
	}
	return d.window(len(found), height, func(i int) []line {
		head := pointed(findingHead(found[i], width-1), width, i == d.cursor && m.focus == d, m.hasFocus(d))
		return append([]line{head}, adviceLines(found[i], width)...)
	})
}

// jumpToFinding goes to a finding's field or, if it has none, to its line of the overlay.
func (m *model) jumpToFinding() {
	f, v := m.detail.currentFinding(m), m.shown()
	object := v.Workload(f.Target)
	switch {
	case object != nil:
		m.workloads.marked, m.workloads.filter = nil, ""
		m.workloads.show(v, object)
		if m.settings = (settingsPane{}); slices.Contains(m.subject().Containers(), f.Target.Container) {
			m.settings.container = f.Target.Container
		}
		m.settings.cursor = max(editing.RowOf(m.settings.all(m), editing.SettingOf(f)), 0)
		m.focusOn(&m.settings)
	case f.Offers(finding.Retarget):
		m.open(&review{})
	case f.Origin.Shared:
		m.status = plain.f("this is about %s, which the overlay extends", f.Location)
	case !f.Origin.IsZero():
		m.detail.turnTo(overlayTab)
		m.detail.cursor, m.status = f.Location.Line-1, plain.f("line %d of the overlay; E edits it", f.Location.Line)
	default:
		m.status = plain.f("this is about %s, and no field", f.Location)
	}
}

func (m *model) allowFinding() { m.do(m.shown().Allow(m.detail.currentFinding(m))) }

func noFinding(m *model) string {
	return textIf(len(m.detail.findings(m)) == 0, "there is no finding here")
}

func cannotAllow(m *model) string {
	if reason := noFinding(m); reason != "" {
		return reason
	}
	return textIf(!m.detail.currentFinding(m).CanBeAllowed(), "this error cannot be allowed")
}

// fixSubject is the workload of the finding under the cursor, or else the subject.
func (m *model) fixSubject() editing.Subject {
	s := m.subject()
	if m.focus == &m.detail && m.detail.tab == findingsTab && noFinding(m) == "" {
		if object := s.Workload(m.detail.currentFinding(m).Target); object != nil {
			s.Chosen = []*release.Workload{object}
		}
	}
	return s
}

func (m *model) fix() { m.do(m.fixSubject().Fix()) }

func noFix(m *model) string {
	if reason := noNodes(m); reason != "" {
		return reason
	}
	return textIf(len(m.fixSubject().Fixable()) == 0, "there is no fix to take here")
}

func noNodes(m *model) string {
	return textIf(m.shown().Cluster == nil, "this needs a node list; N names one, or start refit with --cluster")
}
