// Package placement says on which nodes of a list a workload's pods can run, why
// not on the others, and which change to the overlay would fix that.
package placement

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube"
)

// Nodes is an indexed, read-only node list. It is safe for concurrent use. A nil one has no labels, taints or pools.
type Nodes struct {
	all []*node // by name
	// Large clusters repeat a few sets of taints and a few sizes, so each is judged once.
	taintSets []taintSet
	sizes     []corev1.ResourceList
	version   kube.Version
	columns   sync.Map // label key to *column, filled on demand
	poolNames func() map[string]string
}

type node struct {
	name   string
	labels map[string]string
	// The positions of the node, its taint set and its size in Nodes.
	index, taintSet, size int
}

// taintSet is what keeps pods off a node unless they tolerate it.
type taintSet struct {
	taints   []corev1.Taint
	cordoned bool
}

// NewNodes indexes nodes, whose names must differ and which the caller must not change afterwards.
func NewNodes(nodes []corev1.Node) *Nodes {
	list := &Nodes{}
	list.poolNames = sync.OnceValue(list.namePools)
	taintSets, sizes := map[string]int{}, map[string]int{}
	for i := range nodes {
		source := &nodes[i]
		list.version = max(list.version, kube.ParseVersion(source.Status.NodeInfo.KubeletVersion))
		t := taintSet{source.Spec.Taints, source.Spec.Unschedulable}
		size := source.Status.Allocatable
		if len(size) == 0 {
			size = source.Status.Capacity
		}
		list.all = append(list.all, &node{
			name:     source.Name,
			labels:   source.Labels,
			taintSet: intern(&list.taintSets, taintSets, t.key(), t),
			size:     intern(&list.sizes, sizes, sizeKey(size), size),
		})
	}
	slices.SortFunc(list.all, func(a, b *node) int { return strings.Compare(a.name, b.name) })
	for i, n := range list.all {
		n.index = i
	}
	return list
}

// intern returns the position in values of the one known by key, appending value if the key is new.
func intern[T any](values *[]T, positions map[string]int, key string, value T) int {
	position, known := positions[key]
	if !known {
		position = len(*values)
		positions[key] = position
		*values = append(*values, value)
	}
	return position
}

func (t taintSet) key() string {
	key := fmt.Sprint(t.cordoned)
	for _, taint := range t.taints {
		key += " " + taint.ToString()
	}
	return key
}

func sizeKey(size corev1.ResourceList) string {
	var key []byte
	for _, name := range slices.Sorted(maps.Keys(size)) {
		key = fmt.Appendf(key, "%s=%d ", name, amount(name, size[name]))
	}
	return string(key)
}

// Len returns the number of nodes.
func (n *Nodes) Len() int { return len(n.list()) }

func (n *Nodes) list() []*node {
	if n == nil {
		return nil
	}
	return n.all
}

// Version returns that of the newest kubelet, which is never newer than the API server, or 0 if no node states one.
func (n *Nodes) Version() kube.Version { return n.version }

// Topology returns "single" for one node, "external" if no node is of the control plane, and else "ha".
func (n *Nodes) Topology() string {
	switch {
	case n.Len() == 1:
		return "single"
	case !n.hasControlPlane():
		return "external"
	}
	return "ha"
}

func (n *Nodes) hasControlPlane() bool {
	return slices.ContainsFunc(kube.ControlPlaneLabels, func(key string) bool { return len(n.column(key).values) > 0 })
}

// Labels returns the sorted values that the nodes have for each label key.
func (n *Nodes) Labels() map[string][]string {
	labels := map[string][]string{}
	for _, node := range n.list() {
		for key, value := range node.labels {
			labels[key] = append(labels[key], value)
		}
	}
	for key, values := range labels {
		slices.Sort(values)
		labels[key] = slices.Compact(values)
	}
	return labels
}

// Taints returns each taint that a node has, once, sorted by key, value and effect.
func (n *Nodes) Taints() []corev1.Taint {
	var taints []corev1.Taint
	for _, t := range cmp.Or(n, &Nodes{}).taintSets {
		for _, taint := range t.taints {
			taints = append(taints, corev1.Taint{Key: taint.Key, Value: taint.Value, Effect: taint.Effect})
		}
	}
	slices.SortFunc(taints, func(a, b corev1.Taint) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Value, b.Value), cmp.Compare(a.Effect, b.Effect))
	})
	return slices.Compact(taints)
}

func namesOf(nodes []*node) []string {
	var names []string
	for _, n := range nodes {
		names = append(names, n.name)
	}
	return names
}

// filter returns the items that keep accepts, and leaves items as it is.
func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for i, item := range items {
		if keep(item) {
			if kept == nil { // one allocation for a short list, and little waste for a long one
				kept = make([]T, 0, min(len(items)-i, 16))
			}
			kept = append(kept, item)
		}
	}
	return kept
}
