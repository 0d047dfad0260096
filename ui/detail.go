package ui

import (
	"refit/internal/finding"
	"refit/internal/kube/release"
	"refit/ui/internal/editing"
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

// detailPane shows what comes of the edits, in one of several tabs.
type detailPane struct {
	list
	tab      tab
	cameFrom focusable

	text   []line
	textOf textKey
	// changes are those of the last diff that was shown, which was of changesOf.
	changes   []drawnChange
	changesOf *release.Workload
}

// textKey is all that a tab's text depends on.
type textKey struct {
	view          *editing.View
	first         *release.Workload
	chosen, width int
	tab           tab
}

func (d *detailPane) scopes() []scope {
	if d.tab == findingsTab {
		return []scope{inFindings, inDetail}
	}
	return []scope{inDetail}
}

func (d *detailPane) entries(m *model) (*list, int) {
	if d.tab == findingsTab {
		return &d.list, len(d.findings(m))
	}
	return &d.list, len(d.lines(m, d.textOf.width))
}

// lines returns the text of any tab but the findings.
func (d *detailPane) lines(m *model, width int) []line {
	s := m.subject()
	key := textKey{view: s.View, chosen: len(s.Chosen), width: max(width, minWidth/2), tab: d.tab}
	if !s.IsAll() {
		key.first = s.Chosen[0]
	}
	if key != d.textOf {
		d.text, d.textOf = d.write(s, key), key
	}
	return filtered(&d.list, d.text, line.String)
}

func (d *detailPane) write(s editing.Subject, key textKey) []line {
	switch d.tab {
	case nodesTab:
		return nodesText(s, key.width)
	case overlayTab:
		return overlayText(s, key.width)
	case yamlTab:
		return yamlText(s, key.width)
	}
	diff := drawDiff(s, key.width)
	if d.filter == "" {
		d.revealChange(diff, key)
	}
	d.changes, d.changesOf = diff.changes, key.first
	return diff.lines
}

// revealChange scrolls a diff to where it departs from the one before or, if it is newly shown, to its first change.
func (d *detailPane) revealChange(diff drawnDiff, key textKey) {
	at := -1
	if key.first == d.changesOf {
		at = diff.departure(d.changes)
	}
	if at < 0 && (key.first != d.textOf.first || key.tab != d.textOf.tab) {
		at = diff.departure(nil)
	}
	if at >= 0 && (at < d.cursor || at >= d.cursor+d.page/2) {
		d.cursor = at - max(d.page/4, 1)
	}
}

func (d *detailPane) draw(m *model, width, height int) pane {
	p := pane{hasFocus: m.hasFocus(d)}
	var count, all int
	if d.tab == findingsTab {
		count, all = len(d.findings(m)), len(m.shown().Findings)
		p.body = d.drawFindings(m, width, height)
	} else {
		d.page = height
		lines := d.lines(m, width)
		count, all, p.body = len(lines), len(d.text), d.scroll(lines, height)
	}
	p.title, p.corner = join(tabs(m.shown(), d.tab, p.hasFocus), d.filterNote(count, all)), d.position(count)
	if p.title.width()+p.corner.width()+8 > width {
		p.corner = nil
	}
	return p
}

func tabs(v *editing.View, shown tab, hasFocus bool) (title line) {
	for i, name := range tabNames {
		label := join(faint.f("%d ", i+1), plain.of(name))
		if tab(i) == shown && hasFocus {
			label = heading(label.String(), true)
		} else if tab(i) == shown {
			label = strong.of("[" + label.String() + "]")
		}
		if title = join(title, spaces(min(i, 1)*2), label); tab(i) != findingsTab {
			continue
		}
		for _, severity := range []finding.Severity{finding.Error, finding.Warning} {
			if n := finding.Count(v.Findings, severity); n > 0 {
				mark := markOf(severity)
				title = join(title, spaces(1), mark, mark[0].tone.f("%d", n))
			}
		}
	}
	return title
}

func (d *detailPane) turnTo(t tab) {
	if t != d.tab {
		d.tab, d.list = t, list{}
	}
}

func showTab(t tab) func(*model) {
	return func(m *model) {
		m.detail.turnTo(t)
		m.focusOn(&m.detail)
	}
}

func turnTab(direction int) func(*model) {
	return func(m *model) { m.detail.turnTo(tab((int(m.detail.tab) + direction + len(tabNames)) % len(tabNames))) }
}

func (m *model) leaveDetail() {
	if !m.clearFilter() {
		m.focusOn(m.detail.cameFrom)
	}
}
