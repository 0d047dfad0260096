package placement

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/text/textfmt"
)

// maxRegions bounds the sets of nodes that are summed up, since each is compared with all others.
const maxRegions = 256

// demand is a workload's pods, and the nodes that they can use.
type demand struct {
	workload, pods int
	nodes          []*node
}

// region is a set of nodes, with the demands that can use no other.
type region struct {
	set     *big.Int
	nodes   []*node
	demands []demand
}

// regionsOf returns one region for each set of nodes that a demand can use, the smallest first.
// withUnions adds each one's union with those that it overlaps.
func (n *Nodes) regionsOf(demands []demand, withUnions bool) []region {
	var exact []region
	positions := map[string]int{}
	at := 0
	for i, d := range demands {
		if i == 0 || !slices.Equal(d.nodes, demands[i-1].nodes) { // most neighbours can use the same nodes
			set := new(big.Int)
			for _, node := range slices.Backward(d.nodes) {
				set.SetBit(set, node.index, 1)
			}
			at = intern(&exact, positions, string(set.Bytes()), region{set: set})
		}
		exact[at].demands = append(exact[at].demands, d)
	}
	slices.SortStableFunc(exact, func(a, b region) int { return len(b.demands) - len(a.demands) })
	regions, scratch := slices.Clone(exact[:min(len(exact), maxRegions)]), new(big.Int)
	for _, r := range regions {
		union := new(big.Int)
		for _, other := range exact {
			if withUnions && scratch.And(r.set, other.set).Sign() != 0 {
				union.Or(union, other.set)
			}
		}
		intern(&regions, positions, string(union.Bytes()), region{set: union})
	}
	for i := range regions {
		r := &regions[i]
		r.nodes, r.demands = filter(n.all, func(n *node) bool { return r.set.Bit(n.index) == 1 }), nil
		for _, other := range exact {
			if scratch.AndNot(other.set, r.set).Sign() == 0 {
				r.demands = append(r.demands, other.demands...)
			}
		}
	}
	slices.SortStableFunc(regions, func(a, b region) int { return len(a.nodes) - len(b.nodes) })
	return filter(regions, func(r region) bool { return len(r.nodes) > 0 })
}

// judgeAsSet finds workloads that each have room, and cannot all have it. It searches no placement,
// since the scheduler may find another: it counts what any placement would need.
func (t *together) judgeAsSet() {
	isReported := map[int]bool{}
	report := func(demands []demand) {
		for _, r := range t.Nodes.regionsOf(demands, true) {
			r.demands = slices.DeleteFunc(r.demands, func(d demand) bool { return isReported[d.workload] })
			problem, causes := t.overflow(r, t.settled)
			if problem == "" {
				continue
			}
			for _, d := range causes {
				isReported[d.workload] = true
			}
			t.Shortages = append(t.Shortages, t.shortageOf(r, problem, causes))
		}
	}
	// What no new node would help with comes first, so that a note does not hide it.
	if len(t.Groups) > 0 {
		report(filter(t.fitting, func(d demand) bool { return t.Workloads[d.workload].WhoCouldStart(t.Groups, 1) == "" }))
	}
	report(t.fitting)
}

func (t *together) shortageOf(r region, problem string, causes []demand) Shortage {
	s := Shortage{Workload: causes[0].workload, Problem: textfmt.Printable(problem), Details: t.namesOfCauses(causes)}
	if s.Relief = t.reliefByNewNodes(r); s.Relief != "" {
		return s
	}
	if cleared := t.afterPreemption(t.highestPriority(causes)); cleared != nil {
		// Evictions also open the nodes that have no room at all.
		for i, d := range r.demands {
			r.demands[i].nodes = t.Workloads[d.workload].alone.eligible
		}
		if !slices.ContainsFunc(t.Nodes.regionsOf(r.demands, true), func(wider region) bool {
			problem, _ := t.overflow(wider, cleared)
			return problem != ""
		}) {
			s.Relief = reliefByPreemption
		}
	}
	return s
}

func (t *together) namesOfCauses(causes []demand) []string {
	names := make([]string, len(causes))
	for i, d := range causes[:min(len(causes), namedValues+1)] { // the rest are only counted
		names[i] = fmt.Sprintf("%s (%s)", t.Workloads[d.workload].alone.workload.ID.Name, textfmt.Count(d.pods, "pod"))
	}
	return []string{textfmt.Printable("the workloads are " + textfmt.Join(names, "and", namedValues))}
}

func (t *together) highestPriority(demands []demand) int32 {
	priority := int32(NeverPreempts)
	for _, d := range demands {
		priority = max(priority, t.Workloads[d.workload].Preempts)
	}
	return priority
}

// reliefByNewNodes says which node groups could take enough of a region's pods, or returns "".
func (t *together) reliefByNewNodes(r region) (relief string) {
	if len(t.Groups) == 0 {
		return ""
	}
	r.demands = slices.Clone(r.demands)
	for i, d := range r.demands {
		if names, pods := t.Workloads[d.workload].alone.newRoom(t.Groups); pods > 0 {
			r.demands[i].pods, relief = max(d.pods-pods, 0), cmp.Or(relief, couldStart(names))
		}
	}
	if problem, _ := t.overflow(r, t.settled); problem != "" {
		return ""
	}
	return relief
}

// overflow says why a region cannot hold its demands, and returns those at fault with the largest first.
func (t *together) overflow(r region, o *occupancy) (string, []demand) {
	if len(r.demands) < 2 {
		return "", nil
	}
	for _, name := range slices.Sorted(maps.Keys(o.free)) {
		if problem, causes := t.overflowOf(name, r, o); problem != "" {
			return problem, causes
		}
	}
	return t.overflowOfExclusives(r)
}

func (t *together) overflowOf(name corev1.ResourceName, r region, o *occupancy) (string, []demand) {
	sizes := make([]int64, len(t.Workloads))
	for _, d := range r.demands {
		sizes[d.workload] = t.Workloads[d.workload].alone.needs.of(name)
	}
	size := func(d demand) int64 { return sizes[d.workload] }
	demands, asked := slices.DeleteFunc(slices.Clone(r.demands), func(d demand) bool { return size(d) <= 0 }), int64(0)
	for _, d := range demands {
		asked = plus(asked, size(d), d.pods)
	}
	free, _ := o.freeOn(r.nodes, name)
	if free == unbounded {
		return "", nil
	}
	if asked > free {
		slices.SortStableFunc(demands, func(a, b demand) int { return cmp.Compare(plus(0, size(b), b.pods), plus(0, size(a), a.pods)) })
		return fmt.Sprintf("%s each fit, but together ask for %s, and %s is free on %s%s", textfmt.Count(len(demands), "workload"),
			Amount{name, asked}.WithName(), Amount{name, free}, t.describe(r), t.besideWhat()), demands
	}
	// Each pod of at least some size takes a place of that size.
	slices.SortStableFunc(demands, func(a, b demand) int { return cmp.Compare(size(b), size(a)) })
	var pods int64
	for i, d := range demands {
		if pods += int64(d.pods); i+1 < len(demands) && size(demands[i+1]) == size(d) {
			continue
		}
		var places int64
		for each, free, j := size(d), o.free[name], 0; j < len(r.nodes) && places < pods; j++ {
			places += max(free[r.nodes[j].index], 0) / each
		}
		if places < pods {
			return fmt.Sprintf("%s each fit, but together have %d pods of %s or more, and there is room for %d on %s%s", textfmt.Count(i+1, "workload"),
				pods, Amount{name, size(d)}.WithName(), places, t.describe(r), t.besideWhat()), demands[:i+1]
		}
	}
	return "", nil
}

func (t *together) besideWhat() string {
	if t.Pods == nil && t.settled == t.others {
		return ""
	}
	return ", beside " + t.neighbours()
}

// exclusive is something that only one pod in a domain can have: a host port, or the labels that an anti-affinity selects.
type exclusive struct{ what, scope, topologyKey string }

func (s *simulation) exclusives() (all []exclusive) {
	for _, port := range s.traits.HostPorts {
		all = append(all, exclusive{what: fmt.Sprintf("host port %d", port.HostPort), scope: string(port.Protocol) + port.HostIP})
	}
	for i, term := range s.termsOf(s.podAntiAffinity()) {
		// The value of a matchLabelKeys is not known, and differs between workloads.
		if source := s.podAntiAffinity()[i]; s.scopeOfTerm(source) == selectsAllRevisions && len(source.MatchLabelKeys) == 0 {
			all = append(all, exclusive{"anti-affinity with " + term.pods.String(), s.namespace(), term.key})
		}
	}
	slices.SortFunc(all, compareExclusives)
	return slices.Compact(all)
}

func compareExclusives(a, b exclusive) int {
	return cmp.Or(strings.Compare(a.what, b.what), strings.Compare(a.scope, b.scope), strings.Compare(a.topologyKey, b.topologyKey))
}

func (t *together) overflowOfExclusives(r region) (string, []demand) {
	rivals := map[exclusive][]demand{}
	for _, d := range r.demands {
		for _, e := range t.judged[d.workload].exclusives {
			rivals[e] = append(rivals[e], d)
		}
	}
	for _, e := range slices.SortedFunc(maps.Keys(rivals), compareExclusives) {
		if len(rivals[e]) < 2 {
			continue
		}
		pods, places := 0, len(r.nodes)
		for _, d := range rivals[e] {
			pods += d.pods
		}
		if e.topologyKey != "" {
			column := t.Nodes.column(e.topologyKey)
			if places = len(split(r.nodes, column.domainOf)); slices.ContainsFunc(r.nodes, func(n *node) bool { return column.domainOf(n) == noDomain }) {
				continue
			}
		}
		if pods > places {
			return fmt.Sprintf("%s each fit, but together have %d pods with %s, which allows %d on %s",
				textfmt.Count(len(rivals[e]), "workload"), pods, e.what, places, t.describe(r)), rivals[e]
		}
	}
	return "", nil
}
