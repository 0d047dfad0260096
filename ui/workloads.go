package ui

import (
	"cmp"
	"slices"

	"refit/internal/finding"
	"refit/internal/kube/release"
	"refit/ui/internal/editing"
)

// workloadsPane lists "All workloads", and then each one.
type workloadsPane struct {
	list
	marked []*release.Workload
}

func (*workloadsPane) scopes() []scope { return []scope{inWorkloads} }

func (w *workloadsPane) entries(m *model) (*list, int) { return &w.list, len(w.visible(m.shown())) + 1 }

func (w *workloadsPane) visible(v *editing.View) []*release.Workload {
	return filtered(&w.list, v.Release.Slots(), func(o *release.Workload) string { return o.ID.String() })
}

// start puts the cursor on the first workload with an error, or else on the first.
func (w *workloadsPane) start(v *editing.View) {
	w.cursor = 1 + max(slices.IndexFunc(w.visible(v), func(o *release.Workload) bool { return finding.Fails(v.FindingsAbout(o), false) }), 0)
}

// show moves the cursor to a workload, or for nil to all.
func (w *workloadsPane) show(v *editing.View, object *release.Workload) {
	w.cursor = 1 + slices.Index(w.visible(v), object)
}

// current returns the workload under the cursor, or nil for all.
func (w *workloadsPane) current(v *editing.View) *release.Workload {
	visible := w.visible(v)
	if at := min(w.cursor, len(visible)); at > 0 {
		return visible[at-1]
	}
	return nil
}

// chosen returns the marked workloads, or else the one under the cursor. None means all.
func (w *workloadsPane) chosen(v *editing.View) []*release.Workload {
	current := w.current(v)
	switch at := slices.Index(w.marked, current); {
	case current == nil:
		return nil
	case len(w.marked) == 0:
		return []*release.Workload{current}
	case at > 0:
		return slices.Concat(w.marked[at:], w.marked[:at])
	}
	return w.marked
}

func (w *workloadsPane) draw(m *model, width, height int) pane {
	v, hasFocus := m.shown(), m.hasFocus(w)
	visible := w.visible(v)
	hasLongName := slices.ContainsFunc(visible, func(o *release.Workload) bool { return len(o.ID.Title()) > width-roomForPlace })
	body := w.window(len(visible)+1, height, func(i int) []line {
		text := allWorkloadsLine(v, width-1)
		if i > 0 {
			text = w.line(v, visible[i-1], width-1, !hasLongName)
		}
		return []line{pointed(text, width, i == w.cursor, hasFocus)}
	})
	title := join(heading("Workloads", hasFocus), w.filterNote(len(visible), len(v.Release.Slots())))
	if len(w.marked) > 0 {
		title = join(title, accent.f(" %d marked", len(w.marked)))
	}
	return pane{title: title, corner: w.position(len(visible) + 1), body: body, hasFocus: hasFocus}
}

func allWorkloadsLine(v *editing.View, width int) line {
	name := join(sourceMark(editing.Subject{View: v}.Source()), strong.of(" All workloads"))
	if len(v.Release.Slots()) == 0 {
		return faint.of("  no workloads in this release")
	}
	return spread(name, faint.of(textIf(!v.SparesDaemonSets(), "DaemonSets too")), width)
}

// roomForPlace is what a row takes beside its name when it spells out kind and namespace.
const roomForPlace = 44

// shortKinds are kubectl's.
var shortKinds = map[string]string{"Deployment": "deploy", "DaemonSet": "ds", "StatefulSet": "sts", "ReplicaSet": "rs", "ReplicationController": "rc", "CronJob": "cj"}

func (w *workloadsPane) line(v *editing.View, object *release.Workload, width int, withPlace bool) line {
	mark, name := sourceMark(v.SourceOf(object)), plain.of(" "+object.ID.Title())
	if slices.Contains(w.marked, object) {
		name = accent.of(" [x] " + object.ID.Title())
	}
	state := badge(v.PlacementOf(object))
	isNews := func(f finding.Finding) bool { return f.Severity != finding.Note && f.Code != finding.Unschedulable }
	if found := v.FindingsAbout(object); v.Outcome(object.Object).Dropped {
		state = faint.of("dropped")
	} else if i := slices.IndexFunc(found, isNews); i >= 0 {
		state = join(markOf(found[i].Severity), spaces(min(len(state), 1)), state)
	}
	stateWidth := max(state.width(), 1)
	if v.Cluster != nil {
		stateWidth = max(stateWidth, 7)
	}
	place := faint.of(" " + cmp.Or(shortKinds[object.ID.Kind], object.ID.Kind)).fit(7)
	if withPlace {
		place = join(faint.of(" "+object.ID.Kind).column(13), faint.of(" "+object.ID.Namespace).column(19))
	}
	return join(mark, name.column(width-2-place.width()-stateWidth), place, spaces(1+stateWidth-state.width()), state)
}

func (m *model) toggleMark() {
	w := &m.workloads
	current := w.current(m.shown())
	if at := slices.Index(w.marked, current); at >= 0 {
		w.marked = slices.Concat(w.marked[:at], w.marked[at+1:])
	} else {
		w.marked = append(w.marked, current)
	}
	m.changeSubject()
}

func (m *model) clearWorkloads() {
	if !m.clearFilter() {
		m.workloads.marked = nil
	}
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
