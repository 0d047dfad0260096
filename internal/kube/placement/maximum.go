package placement

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/text/textfmt"
)

// reach is a workload's pods with the nodes and the node groups that they can use. set has a bit for each of those.
type reach struct {
	demand
	groups []NodeGroup
	set    *big.Int
}

// judgeAtMaximum finds workloads that could each get a new node, and together need more than the node groups may start.
func (t *together) judgeAtMaximum() {
	if !slices.ContainsFunc(t.Groups, func(g NodeGroup) bool { return g.max < unlimited || len(g.left) > 0 }) {
		return
	}
	all, isJudged, scratch := t.reaches(), map[string]bool{}, new(big.Int)
	for _, widest := range all {
		key := string(widest.set.Bytes())
		if len(widest.groups) == 0 || isJudged[key] || len(isJudged) == maxRegions {
			continue
		}
		isJudged[key] = true
		var demands []demand
		for _, other := range all {
			if scratch.AndNot(other.set, widest.set).Sign() == 0 {
				demands = append(demands, other.demand)
			}
		}
		isAmong := func(s Shortage) bool {
			return slices.ContainsFunc(demands, func(d demand) bool { return d.workload == s.Workload })
		}
		if len(demands) < 2 || slices.ContainsFunc(t.Shortages, func(s Shortage) bool { return s.Relief == "" && isAmong(s) }) {
			continue
		}
		if s, found := t.shortageAtMaximum(widest, demands); found {
			t.Shortages = append(slices.DeleteFunc(t.Shortages, isAmong), s)
		}
	}
}

// reaches leaves out the workloads that are unschedulable by themselves.
func (t *together) reaches() (all []reach) {
	for i, w := range t.Workloads {
		if !w.alone.isLongRunning || w.alone.workload.IsDaemonSet() || w.Wanted == 0 || w.Fits < w.Wanted && w.WhoCouldStart(t.Groups, w.Wanted-w.Fits) == "" {
			continue
		}
		r := reach{demand: demand{i, w.Wanted, w.alone.eligible}, set: new(big.Int)}
		for j, g := range t.Groups {
			if _, pods := w.alone.newRoom([]NodeGroup{g}); pods > 0 {
				r.groups = append(r.groups, g)
				r.set.SetBit(r.set, t.Nodes.Len()+j, 1)
			}
		}
		for _, n := range slices.Backward(r.nodes) {
			r.set.SetBit(r.set, n.index, 1)
		}
		all = append(all, r)
	}
	return all
}

func (t *together) shortageAtMaximum(r reach, demands []demand) (Shortage, bool) {
	o := cmp.Or(t.afterPreemption(t.highestPriority(demands)), t.settled)
	for _, name := range slices.Sorted(maps.Keys(o.free)) {
		share := func(d demand) int64 { return plus(0, t.Workloads[d.workload].alone.needs.of(name), d.pods) }
		causes := filter(demands, func(d demand) bool { return share(d) > 0 })
		var asked, added int64
		var names []string
		for _, d := range causes {
			asked = plus(asked, share(d), 1)
		}
		for _, g := range r.groups {
			added, names = plus(added, g.mostOf(name, t.Nodes), 1), append(names, g.name)
		}
		if free, _ := o.freeOn(r.nodes, name); asked > plus(free, added, 1) {
			slices.SortStableFunc(causes, func(a, b demand) int { return cmp.Compare(share(b), share(a)) })
			problem := fmt.Sprintf("together, the workloads ask for %s; their nodes have %s for them, and %s may add only %s",
				Amount{name, asked}.WithName(), Amount{name, free}, textfmt.Join(names, "and", namedNodes), Amount{name, added})
			return Shortage{
				Workload: causes[0].workload, Problem: textfmt.Printable(problem), Details: t.namesOfCauses(causes),
				Fix: "ask for less, or raise the autoscaler's limit",
			}, true
		}
	}
	return Shortage{}, false
}

// mostOf returns how much of a resource the group's new nodes can have in all, which may be unbounded.
func (g NodeGroup) mostOf(name corev1.ResourceName, present *Nodes) int64 {
	most := int64(unbounded)
	if size, isStated := g.size[name]; isStated && g.max < unlimited {
		most = plus(0, max(amount(name, size), 0), g.nodesLeft(present))
	}
	if left, isLimited := g.left[name]; isLimited {
		most = min(most, max(left, 0))
	}
	return most
}
