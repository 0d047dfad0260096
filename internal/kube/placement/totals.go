package placement

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/text/textfmt"
)

// Total sums up a pool, which is the nodes that some workload selects and tolerates. Pools may overlap.
type Total struct {
	// Name is a label that the nodes share, if one tells them from the rest.
	Name  string
	Nodes []string
	// Resources has cpu, memory and pods, and then any other that is asked for. Nodes that state no size leave it empty.
	Resources []ResourceTotal
}

// ResourceTotal is one resource of a pool.
type ResourceTotal struct {
	Name corev1.ResourceName
	// Asked is the requests of the release's long-running pods that can run nowhere else, and of its DaemonSets there.
	Asked Amount
	// Free is Allocatable less the running pods, other than the release's own.
	Free, Allocatable Amount
	// Largest is the most that one more pod can request, once the release's DaemonSets are placed.
	Largest Amount
}

func (t *together) totals() (totals []Total) {
	demands := make([]demand, 0, len(t.Workloads))
	for i := range t.judged {
		if targeted := t.judged[i].targeted; len(targeted) > 0 {
			demands = append(demands, demand{i, t.Workloads[i].Wanted, targeted})
		}
	}
	isDaemonSet := func(d demand) bool { return t.judged[d.workload].isDaemonSet }
	daemonSets := filter(demands, isDaemonSet)
	for _, r := range t.Nodes.regionsOf(demands, false) {
		there := slices.DeleteFunc(slices.Clone(r.demands), isDaemonSet)
		for _, d := range daemonSets {
			d.pods = len(filter(d.nodes, func(n *node) bool { return r.set.Bit(n.index) == 1 }))
			there = append(there, d)
		}
		asked := amounts{}
		for _, d := range there {
			for _, need := range t.Workloads[d.workload].alone.needs {
				asked[need.Resource] = plus(asked[need.Resource], need.Value, d.pods)
			}
		}
		totals = append(totals, Total{Name: t.poolName(r), Nodes: namesOf(r.nodes), Resources: t.resourceTotals(r.nodes, asked)})
	}
	return totals
}

func (t *together) resourceTotals(nodes []*node, asked amounts) (totals []ResourceTotal) {
	names := []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourcePods}
	names = append(names, filter(slices.Sorted(maps.Keys(asked)), func(name corev1.ResourceName) bool { return asked[name] > 0 && !slices.Contains(names, name) })...)
	places := t.settled.free[corev1.ResourcePods]
	open := filter(nodes, func(n *node) bool { return places[n.index] > 0 })
	for _, name := range names {
		allocatable, _ := t.empty.freeOn(nodes, name)
		if allocatable == unbounded {
			return nil
		}
		free, _ := t.others.freeOn(nodes, name)
		_, largest := t.settled.freeOn(open, name)
		if name == corev1.ResourcePods {
			largest = min(largest, 1)
		}
		totals = append(totals, ResourceTotal{name, Amount{name, asked[name]}, Amount{name, free}, Amount{name, allocatable}, Amount{name, largest}})
	}
	return totals
}

// poolName prefers the label that a workload picks the nodes by.
func (t *together) poolName(r region) string {
	if len(r.nodes) == t.Nodes.Len() {
		return "all nodes"
	}
	var selector []label
	for _, d := range r.demands {
		if len(d.nodes) != len(r.nodes) || slices.Equal(selector, t.Workloads[d.workload].alone.poolLabels) {
			continue
		}
		selector = t.Workloads[d.workload].alone.poolLabels
		for _, l := range selector {
			if slices.Equal(r.nodes, filter(t.Nodes.all, func(n *node) bool { value, has := n.labels[l.key]; return has && value == l.value })) {
				return textfmt.Printable(strings.TrimSuffix(l.key+"="+l.value, "="))
			}
		}
	}
	names := namesOf(r.nodes)
	if name := t.Nodes.poolNames()[strings.Join(names, " ")]; name != "" {
		return textfmt.Printable(name)
	}
	return textfmt.Printable(textfmt.Join(names, "and", namedNodes))
}

// describe names a region's nodes in a sentence.
func (t *together) describe(r region) string {
	switch name := t.poolName(r); {
	case len(r.nodes) == 1:
		return r.nodes[0].name
	case strings.HasPrefix(name, r.nodes[0].name):
		return name
	case len(r.nodes) == t.Nodes.Len():
		return "all " + textfmt.Count(len(r.nodes), "node")
	default:
		return "the " + textfmt.Count(len(r.nodes), "node") + " with " + name
	}
}
