package views

import (
	"cmp"
	"slices"

	"refit/internal/kube/release"
	"refit/ui/internal/editing"
)

// Order is how the workloads are sorted.
type Order int

// The orders, as one key goes through them.
const (
	AsReleased Order = iota
	ByMemory
	ByCPU
	ByPods
	ByName
	Orders
)

func (o Order) String() string {
	return [...]string{"as the release has them", "by memory, most first", "by cpu, most first", "by pods, with those that do not fit first", "by name"}[o]
}

// Link is what a click on the order's heading gives.
func (o Order) Link() string { return "sort " + o.String() }

// Sorted returns workloads in the order.
func (o Order) Sorted(v *editing.View, workloads []*release.Workload) []*release.Workload {
	if o == AsReleased {
		return workloads
	}
	weights := make(map[*release.Workload][2]int64, len(workloads))
	for _, w := range workloads {
		switch demand := v.PodDemand(w); o {
		case ByMemory:
			weights[w] = [2]int64(demand[editing.Memory:])
		case ByCPU:
			weights[w] = [2]int64(demand[editing.CPU:])
		case ByPods:
			weights[w] = [2]int64{int64(v.Missing(w)), int64(v.Pods(w))}
		}
	}
	return slices.SortedStableFunc(slices.Values(workloads), func(a, b *release.Workload) int {
		if o == ByName {
			return cmp.Compare(a.ID.Title(), b.ID.Title())
		}
		return cmp.Or(cmp.Compare(weights[b][0], weights[a][0]), cmp.Compare(weights[b][1], weights[a][1]))
	})
}
