package ui

import (
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
	"refit/ui/internal/views"
)

// workloadsPane is the overview: "All workloads", which is the nil entry, and then each one.
type workloadsPane struct {
	look.Rows[*release.Workload]
	order  views.Order
	marked []kube.ID

	rowsOf  listKey
	table   views.Overview
	tableOf textKey
}

// listKey is all that the entries of a list depend on.
type listKey struct {
	view   *editing.View
	filter string
	order  views.Order
}

func (*workloadsPane) scopes() []scope { return []scope{inWorkloads} }

func (w *workloadsPane) scroller(m *model) look.Scroller { return w.Holding(len(w.visible(m))) }

func (w *workloadsPane) visible(m *model) []*release.Workload {
	v := m.shown()
	if key := (listKey{v, w.Filter(), w.order}); key != w.rowsOf {
		found := look.Filtered(w.Filter(), w.order.Sorted(v, v.Release.Slots()), func(o *release.Workload) string {
			return o.ID.Name + " " + o.ID.Component + " " + o.ID.String()
		})
		isAnother := w.rowsOf.view == nil || w.rowsOf.view.Release != v.Release
		w.Replace(append([]*release.Workload{nil}, found...), func(a, b *release.Workload) bool {
			return a == b || isAnother && a != nil && b != nil && a.ID == b.ID
		})
		w.rowsOf = key
	}
	return w.Entries
}

// start puts the cursor on the first workload with an error, or else on the first.
func (w *workloadsPane) start(m *model) {
	w.scroller(m).Move(1)
	w.Show(func(o *release.Workload) bool { return finding.Fails(m.shown().FindingsAbout(o), false) })
}

// current returns the workload under the cursor, or nil for all.
func (w *workloadsPane) current(m *model) *release.Workload { return w.visible(m)[w.Cursor] }

// chosen returns the marked workloads, with the one under the cursor first, or else just that. None means all.
func (w *workloadsPane) chosen(m *model) []*release.Workload {
	current := w.current(m)
	if current == nil {
		return nil
	}
	var marked []*release.Workload
	for _, id := range w.marked {
		if one := m.shown().Workload(id); one != nil {
			marked = append(marked, one)
		}
	}
	if marked == nil {
		return []*release.Workload{current}
	}
	at := max(slices.Index(marked, current), 0)
	return slices.Concat(marked[at:], marked[:at])
}

// pools returns as many lines of totals as a table of a height can spare, under an empty one where there is room.
func (*workloadsPane) pools(m *model, width, height int) []look.Line {
	lines := views.Pools(m.shown(), width)
	most := 1
	if m.height >= 30 {
		most = 3
	}
	if height < 5 || len(lines) == 0 {
		return nil
	}
	if lines = lines[:min(len(lines), most, max(height/4, 1))]; m.height >= 30 {
		return append([]look.Line{nil}, lines...)
	}
	return lines
}

func (w *workloadsPane) wanted(m *model, width int) int {
	return len(m.shown().Release.Slots()) + 2 + len(w.pools(m, width, m.height))
}

func (w *workloadsPane) draw(m *model, width, height int) look.Pane {
	v, visible, p := m.shown(), w.visible(m), look.Pane{HasFocus: m.hasFocus(w)}
	if len(v.Release.Slots()) == 0 {
		p.Body = []look.Line{look.Faint.Of("   no workloads in this release; O lists its objects")}
		return p
	}
	if key := (textKey{view: v, width: width}); key != w.tableOf {
		w.table, w.tableOf = views.NewOverview(v, width), key
	}
	table, pools := w.table, w.pools(m, width, height)
	if height > 1 {
		p.Body, p.ListTop = []look.Line{table.Head(w.order)}, 1
	}
	p.Body = look.Footed(append(p.Body, w.Window(len(visible), height-p.ListTop-len(pools), func(i int) []look.Line {
		if visible[i] == nil {
			return []look.Line{table.All(w.At(i, p.HasFocus))}
		}
		return []look.Line{table.Row(visible[i], w.At(i, p.HasFocus), slices.Contains(w.marked, visible[i].ID))}
	})...), pools, height)
	if p.Title = w.FilterNote(len(visible)-1, len(v.Release.Slots())); len(w.marked) > 0 {
		p.Title = look.Separated(look.Spaces(2), p.Title, look.Accent.F("%d marked", len(w.marked)))
	}
	if height > 1 {
		p.Corner = w.Position()
	}
	return p
}

func (w *workloadsPane) note(m *model) look.Line {
	s := m.subject()
	if words := m.fixSubject().FixWords(); words != "" && (m.detail.tab != nodesTab || !m.subject().HasPendingPods()) {
		fix := look.Join(look.Accent.Of("f "), look.Plain.Of(words))
		if found := s.FindingsAbout(w.current(m)); len(found) > 0 && m.focus == w {
			if why := look.Join(views.SeverityMark(found[0].Severity), look.Plain.Of(" "+found[0].Problem), look.Spaces(3)); why.Width()+fix.Width() < m.width {
				return look.Join(why, fix)
			}
		}
		return fix
	}
	if found := s.FindingsAbout(w.current(m)); len(found) > 0 && m.focus == w && (found[0].Code != finding.Unschedulable || m.detail.tab != nodesTab) {
		return views.FindingLine(found[0], m.width-1)
	}
	switch {
	case len(s.Workloads()) == 0:
		return nil
	case s.IsAll() && !s.HasOtherKinds():
		return look.Faint.Of("Every workload, future ones too.")
	case s.IsAll() && s.SparesDaemonSets():
		return look.Faint.Of("Every workload, future ones too. Placement leaves DaemonSets out; D changes it.")
	case s.IsAll():
		return look.Faint.Of("Every workload, future ones too. Placement includes DaemonSets; D changes it.")
	case len(s.Chosen) > 1:
		return look.Faint.Of("Edits go to all " + s.In("").Name() + "; shown is " + s.Chosen[0].ID.Title())
	}
	id := s.Chosen[0].ID
	return look.Faint.Of(id.Kind + " " + id.Title() + textIf(id.Namespace != "", " in the namespace "+id.Namespace))
}

func (m *model) toggleMark() {
	w := &m.workloads
	id := w.current(m).ID
	if at := slices.Index(w.marked, id); at >= 0 {
		w.marked = slices.Delete(w.marked, at, at+1)
	} else {
		w.marked = append(w.marked, id)
	}
}

func (m *model) clearWorkloads() {
	if !m.clearFilter() {
		m.workloads.marked = nil
	}
}

func (m *model) sortNext() { m.sortBy((m.workloads.order + 1) % views.Orders) }

// sortBy also goes to the first workload, which is the one that a sort is for.
func (m *model) sortBy(order views.Order) {
	m.workloads.order, m.status = order, look.Faint.Of("sorted "+order.String())
	m.workloads.scroller(m).Move(-farthest)
	m.workloads.Move(1)
}

func (m *model) toggleDaemonSets() { m.do(m.shown().ToggleDaemonSets()) }

func onAllWorkloads(m *model) string {
	return textIf(m.subject().IsAll(), "this row stands for every workload already")
}

func notOnAllWorkloads(m *model) string {
	return textIf(!m.subject().IsAll() || noWorkloads(m) != "", `this is for the row "All workloads"`)
}

func noWorkloads(m *model) string {
	return textIf(len(m.shown().Release.Slots()) == 0, "this release has no workloads")
}
