package ui

import (
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube/release"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
	"refit/ui/internal/views"
)

func findingWords(f finding.Finding) string {
	return strings.Join([]string{string(f.Severity), string(f.Code), f.Target.String(), f.Setting, f.Message()}, " ")
}

func (d *detailPane) found(m *model) []finding.Finding {
	d.findings.Replace(look.Filtered(d.findings.Filter(), m.shown().Findings, findingWords), editing.IsSame)
	return d.findings.Entries
}

func (d *detailPane) currentFinding(m *model) finding.Finding { return d.found(m)[d.findings.Cursor] }

func (d *detailPane) drawFindings(m *model, width, height int) []look.Line {
	found := d.found(m)
	if len(m.shown().Findings) == 0 {
		return []look.Line{look.Good.Of(" ✓ nothing to report")}
	}
	return d.findings.Window(len(found), height, func(i int) []look.Line {
		cursor := look.Off
		if m.focus == d {
			cursor = d.findings.At(i, m.hasFocus(d))
		}
		return append([]look.Line{views.FindingHead(found[i:i+1], cursor, 0, width)}, look.Indented(4, views.Advice(found[i], width-4))...)
	})
}

// jumpToFinding goes to a finding's field or, if it has none, to its object or its line of the overlay.
func (m *model) jumpToFinding() {
	f, v := m.detail.currentFinding(m), m.shown()
	switch workload, object := v.Workload(f.Target), v.Release.Find(f.Target); {
	case workload != nil:
		m.jumpToSetting(workload, f)
	case f.Offers(finding.Retarget):
		m.show(reviewScreen)
	case object != nil:
		m.objects.SetFilter("")
		m.objects.visible(m)
		m.objects.Show(func(o *release.Object) bool { return o == object })
		m.show(objectsScreen)
	case f.Origin.Shared:
		m.status = look.Plain.F("this is about %s, which the overlay extends", f.Location)
	case !f.Origin.IsZero():
		m.detail.turnTo(overlayTab)
		m.detail.pager.GoTo(f.Location.Line - 1)
		m.status = look.Plain.F("line %d of the overlay; E edits it", f.Location.Line)
	default:
		m.status = look.Plain.F("this is about %s, and no field", f.Location)
	}
}

func (m *model) jumpToSetting(workload *release.Workload, f finding.Finding) {
	m.workloads.marked = nil
	m.workloads.SetFilter("")
	m.workloads.visible(m)
	m.workloads.Show(func(w *release.Workload) bool { return w == workload })
	m.show(workloadsScreen)
	if m.settings = (settingsPane{}); slices.Contains(m.subject().Containers(), f.Target.Container) {
		m.settings.container = f.Target.Container
	}
	m.settings.Cursor = max(editing.RowOf(m.settings.visible(m), editing.SettingOf(f)), 0)
	m.focusOn(&m.settings)
}

func (m *model) allowFinding() { m.do(m.shown().Allow(m.detail.currentFinding(m))) }

func noFinding(m *model) string {
	return textIf(len(m.detail.found(m)) == 0, "there is no finding here")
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
	return textIf(m.shown().Nodes() == nil, "this needs a node list; N names one, and C reads a cluster's")
}
