package placement

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// occupancy is the nodes with some pods on them. It is immutable.
type occupancy struct {
	// knowsPods is unset if the nodes may hold any number of other pods.
	knowsPods  bool
	namespaces namespaces
	// free is indexed by node, for each resource that the release asks for. It is negative on an overcommitted node.
	free   map[corev1.ResourceName][]int64
	groups []*podGroup
	// exclusive holds the groups with a host port or an anti-affinity, which are few.
	exclusive []*podGroup
}

// emptyNodes starts an occupancy for the given resources. pods may be nil.
func emptyNodes(nodes *Nodes, pods *Pods, resources []corev1.ResourceName) *occupancy {
	o := &occupancy{knowsPods: pods != nil, free: map[corev1.ResourceName][]int64{}}
	if pods != nil {
		o.namespaces = pods.namespaces
	}
	for _, name := range resources {
		bySize := make([]int64, len(nodes.sizes))
		for i, size := range nodes.sizes {
			bySize[i] = unbounded
			if len(size) > 0 {
				bySize[i] = max(amount(name, size[name]), 0)
			}
		}
		free := make([]int64, nodes.Len())
		for i, n := range nodes.all {
			free[i] = bySize[n.size]
		}
		o.free[name] = free
	}
	return o
}

// with returns o with more pods.
func (o *occupancy) with(groups ...*podGroup) *occupancy {
	next := &occupancy{o.knowsPods, o.namespaces, maps.Clone(o.free), slices.Concat(o.groups, groups), slices.Clip(o.exclusive)}
	for name, free := range o.free {
		free = slices.Clone(free)
		for _, g := range groups {
			taken := g.requests[name]
			for _, n := range g.nodes {
				if free[n.index] != unbounded && free[n.index] >= 0 {
					free[n.index] -= taken
				}
			}
		}
		next.free[name] = free
	}
	for _, g := range groups {
		if len(g.HostPorts)+len(g.avoids) > 0 {
			next.exclusive = append(next.exclusive, g)
		}
	}
	return next
}

// freeOn sums what is left of a resource on some nodes, and also returns the most on any one.
func (o *occupancy) freeOn(nodes []*node, name corev1.ResourceName) (sum, most int64) {
	free := o.free[name]
	for _, n := range nodes {
		sum, most = plus(sum, max(free[n.index], 0), 1), max(most, free[n.index])
	}
	return sum, most
}
