package placement

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube/snapshot"
	"refit/internal/text/textfmt"
)

// Grid is every node against each of one workload's constraints. Its texts are safe to print.
type Grid struct {
	Constraints []Constraint
	// Rows has the nodes by name.
	Rows []GridRow
}

// Constraint is one thing that a pod asks of a node.
type Constraint struct {
	// Setting is the overlay's key for it, such as nodeSelector or tolerations, or "" for the room beside other pods.
	Setting string
	// Title is short, such as pool=infra or 2Gi memory.
	Title string
	// IsLabel is set if it is about one label, whose value is what a cell has found.
	IsLabel bool
}

// GridRow is one node, with a cell for each constraint.
type GridRow struct {
	Node  string
	Cells []Cell
}

// Cell is one node under one constraint.
type Cell struct {
	Passes bool
	// Found is what the node has, such as a label's value or its allocatable, or what stands in the way. It may be "".
	Found string
	// IsTaken is set for a resource of which the node has enough, but other pods leave too little.
	IsTaken bool
}

// Passes reports whether the node meets every constraint.
func (r GridRow) Passes() bool {
	return !slices.ContainsFunc(r.Cells, func(c Cell) bool { return !c.Passes })
}

// Grid judges each node by each constraint, for a first pod. Unless now is zero, a last
// column says what other pods leave of the nodes that pass the rest.
func (v Verdict) Grid(now Now) Grid {
	s := v.alone
	g := Grid{Rows: make([]GridRow, s.nodes.Len())}
	add := func(setting, title string, judge func(*node) (bool, string)) {
		g.Constraints = append(g.Constraints, Constraint{Setting: setting, Title: textfmt.Printable(title)})
		for i, n := range s.nodes.all {
			passes, found := judge(n)
			g.Rows[i] = GridRow{textfmt.Printable(n.name), append(g.Rows[i].Cells, Cell{Passes: passes, Found: textfmt.Printable(found)})}
		}
	}
	addLabel := func(setting, title string, judge func(*node) (bool, string)) {
		add(setting, title, judge)
		g.Constraints[len(g.Constraints)-1].IsLabel = true
	}
	if !s.isScheduled() {
		add("nodeName", s.NodeName, func(n *node) (bool, string) { return n.name == s.NodeName, "" })
	}
	chosen := s.selection()
	for _, r := range chosen.selector {
		addLabel("nodeSelector", r.Key+"="+r.Values[0], func(n *node) (bool, string) { return r.holdsOn(n), n.labels[r.Key] })
	}
	chosen.selector = nil
	if len(chosen.affinity) == 1 {
		for _, r := range chosen.affinity[0] {
			addLabel("affinity", r.String(), func(n *node) (bool, string) { return r.holdsOn(n), n.labels[r.Key] })
		}
	} else {
		add("affinity", "node affinity", func(n *node) (bool, string) { return passesWithout(chosen.mismatches(n, s.nodes)) })
	}
	for _, key := range s.spreadKeys() {
		addLabel("topologySpreadConstraints", "has "+key, hasLabel(key))
	}
	for _, key := range s.affinityKeys() {
		addLabel("affinity", "has "+key, hasLabel(key))
	}
	add("tolerations", "taints", func(n *node) (bool, string) {
		var keys []string
		for _, taint := range s.taints[n.taintSet].untolerated {
			keys = append(keys, taint.Key)
		}
		if keys == nil { // a cordon needs no taint
			keys = s.taints[n.taintSet].reasons
		}
		return passesWithout(slices.Compact(keys))
	})
	columnOf := map[corev1.ResourceName]int{}
	for _, need := range s.needs {
		name := need.Resource
		judge := func(n *node) (bool, string) {
			size := s.nodes.sizes[n.size]
			if has := (Amount{name, amount(name, size[name])}); len(size) > 0 {
				return has.Value >= need.Value, has.String()
			}
			return true, ""
		}
		// Every pod needs a place, which is worth a column only where a node has none.
		if name != corev1.ResourcePods || slices.ContainsFunc(s.nodes.all, func(n *node) bool { passes, _ := judge(n); return !passes }) {
			columnOf[name] = len(g.Constraints)
			add("resources", strings.Replace(need.WithName(), need.String(), need.AsWritten(), 1), judge)
		}
	}
	if now.among != nil && (now.among.knowsPods || len(now.among.groups) > 0) {
		others := s.beside(now.among, func(func(*snapshot.PodTraits) bool) bool { return now.expectsPods }).otherPods
		add("", "other pods", func(n *node) (bool, string) { return others.obstacles[n.index] == "", others.obstacles[n.index] })
		g.markTaken(s.nodes, others.rooms, columnOf)
	}
	return g
}

func (g Grid) markTaken(nodes *Nodes, rooms []room, columnOf map[corev1.ResourceName]int) {
	for i, n := range nodes.all {
		if column, isShown := columnOf[rooms[n.index].scarcest]; isShown && rooms[n.index].pods == 0 {
			g.Rows[i].Cells[column].IsTaken = true
		}
	}
}

func hasLabel(key string) func(*node) (bool, string) {
	return func(n *node) (bool, string) {
		value, has := n.labels[key]
		return has, value
	}
}

func passesWithout(reasons []string) (bool, string) {
	return len(reasons) == 0, strings.Join(reasons, ", ")
}
