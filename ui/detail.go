package ui

import (
	"slices"
	"strconv"

	"refit/internal/finding"
	"refit/internal/kube/release"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
	"refit/ui/internal/views"
)

type tab int

const (
	diffTab tab = iota
	nodesTab
	findingsTab
	overlayTab
	yamlTab
)

var tabNames = [...]string{"Diff", "Nodes", "Findings", "Overlay", "YAML"}

// detailPane shows what comes of the edits, in one of several tabs. The findings are a list, and the others text.
type detailPane struct {
	tab      tab
	cameFrom focusable
	findings look.Rows[finding.Finding]
	pager    look.Pager
	textOf   textKey
}

// textKey is all that a text depends on, besides what its pane is about.
type textKey struct {
	view          *editing.View
	width, height int
}

func (d *detailPane) scopes() []scope {
	if d.tab == findingsTab {
		return []scope{inFindings, inDetail}
	}
	return []scope{inDetail}
}

func (d *detailPane) scroller(m *model) look.Scroller {
	if d.tab == findingsTab {
		return d.findings.Holding(len(d.found(m)))
	}
	return &d.pager
}

// restart goes back to the top of a text that is about the selection.
func (d *detailPane) restart() {
	if d.textOf = (textKey{}); d.tab != overlayTab {
		d.pager.SetFilter(d.pager.Filter())
	}
}

func (d *detailPane) turnTo(t tab) {
	if t != d.tab {
		*d = detailPane{tab: t, cameFrom: d.cameFrom}
	}
}

// selectedObjects returns those that the diff is of. For all workloads it is the whole release.
func (m *model) selectedObjects() (objects []*release.Object) {
	form := m.docked()
	switch object, has := m.objects.current(m); {
	case form != nil && form.asForm().spec.IsWide || m.screen == workloadsScreen && m.subject().IsAll():
		return m.shown().Release.Objects()
	case m.screen == objectsScreen && has:
		return []*release.Object{object.Object}
	case m.screen == objectsScreen:
		return nil
	}
	for _, w := range m.subject().Chosen {
		if objects = append(objects, w.Object); m.shown().BudgetOf(w) != nil {
			objects = append(objects, m.shown().BudgetOf(w))
		}
	}
	return objects
}

func (d *detailPane) text(m *model, width, height int) look.Text {
	s, objects := m.subject(), m.selectedObjects()
	switch {
	case d.tab == overlayTab:
		return views.YAML(s.Overlay.Text(), width)
	case d.tab == diffTab:
		return views.Diff(s.View, objects, width, height)
	case d.tab == nodesTab && m.screen == workloadsScreen:
		return views.Nodes(s, textIf(m.docked() == nil, s.FixWords()), width)
	case len(objects) == 0 || m.screen == workloadsScreen && s.IsAll():
		return views.Notice("pick one workload or object to see it here", width)
	case d.tab == yamlTab && !s.Outcome(objects[0]).Dropped:
		return views.YAML(editing.Object{View: s.View, Object: objects[0]}.Text(), width)
	case d.tab == yamlTab:
		return views.Notice("this object is dropped", width)
	case len(objects[0].Workloads) == 0:
		return views.Notice("this object runs no pods", width)
	}
	return views.Nodes(editing.Subject{View: s.View, Chosen: slices.Clone(objects[0].Workloads)}, "", width)
}

func (d *detailPane) draw(m *model, width, height int) look.Pane {
	p := look.Pane{HasFocus: m.hasFocus(d)}
	var note look.Line
	switch key := (textKey{m.shown(), width, height}); {
	case height == 0:
	case d.tab == findingsTab:
		p.Body = d.drawFindings(m, width, height)
		note, p.Corner = d.findings.FilterNote(len(d.found(m)), len(m.shown().Findings)), d.findings.Position()
	default:
		if key != d.textOf && d.tab == diffTab && d.pager.Filter() == "" {
			d.pager.Reveal(d.text(m, width, height), height, views.Change)
		} else if key != d.textOf {
			d.pager.Show(d.text(m, width, height))
		}
		d.textOf, p.Body = key, d.pager.View(width, height)
		note, p.Corner = d.pager.FilterNote(), d.pager.Position()
	}
	p.Title, p.Corner = d.tabs(m, p.HasFocus), look.Separated(look.Spaces(2), note, p.Corner)
	if p.Title.Width()+note.Width()+5 > width || d != &m.detail {
		p.Title = d.tabLabel(m, d.tab, p.HasFocus)
	} else if p.Title.Width()+p.Corner.Width()+5 > width {
		p.Corner = note
	}
	return p
}

func (d *detailPane) tabs(m *model, hasFocus bool) look.Line {
	var labels []look.Line
	for t := range tab(len(tabNames)) {
		labels = append(labels, d.tabLabel(m, t, hasFocus))
	}
	return look.Separated(look.Spaces(2), labels...)
}

func (d *detailPane) tabLabel(m *model, t tab, hasFocus bool) look.Line {
	var count look.Line
	switch t {
	case diffTab:
		count = views.Stat(m.shown().Stat())
	case findingsTab:
		count = views.Counts(m.shown().Findings)
	}
	if d != &m.detail {
		return look.Separated(look.Spaces(1), look.Strong.Of(tabNames[t]), count)
	}
	return look.Tab(strconv.Itoa(int(t)+1), tabNames[t], count, t == d.tab, hasFocus)
}

func showTab(t tab) func(*model) {
	return func(m *model) {
		isFromReview := m.screen == reviewScreen
		if !slices.Contains(m.panes(), focusable(&m.detail)) {
			m.show(workloadsScreen)
		}
		m.detail.turnTo(t)
		if m.focusOn(&m.detail); isFromReview {
			m.detail.cameFrom = &m.review
		}
	}
}

func turnTab(direction int) func(*model) {
	return func(m *model) { m.detail.turnTo(tab((int(m.detail.tab) + direction + len(tabNames)) % len(tabNames))) }
}

func (m *model) leaveDetail() {
	switch {
	case m.clearFilter():
	case m.detail.cameFrom != &m.review:
		m.focusOn(m.detail.cameFrom)
	case nothingToReview(m) == "":
		m.show(reviewScreen)
	default:
		m.show(workloadsScreen)
	}
}
