package placement

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube"
)

// Pool is the nodes that share a label.
type Pool struct {
	Key, Value string
	Nodes      []string
	// Taints are those that keep pods off all of the nodes, apart from cordons and node conditions.
	Taints []corev1.Taint
}

// Pools returns each set of nodes that one label tells from the rest, under its shortest
// label. The tainted ones come first, since someone has set them aside.
func (n *Nodes) Pools() []Pool {
	members := map[label][]*node{}
	for _, node := range n.list() {
		for key, value := range node.labels {
			if key != corev1.LabelHostname {
				members[label{key, value}] = append(members[label{key, value}], node)
			}
		}
	}
	var pools []Pool
	for shared, nodes := range members {
		if len(nodes) < n.Len() {
			pools = append(pools, Pool{Key: shared.key, Value: shared.value, Nodes: namesOf(nodes), Taints: n.sharedTaints(nodes)})
		}
	}
	pools = withoutSideRoles(pools)
	slices.SortFunc(pools, func(a, b Pool) int {
		return cmp.Or(cmp.Compare(min(len(b.Taints), 1), min(len(a.Taints), 1)), cmp.Compare(len(a.Key), len(b.Key)), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Value, b.Value))
	})
	seen := map[string]bool{}
	return filter(pools, func(p Pool) bool {
		nodes := strings.Join(p.Nodes, " ")
		isNew := !seen[nodes]
		seen[nodes] = true
		return isNew
	})
}

// withoutSideRoles leaves out a role such as etcd or master where just the control plane has it.
func withoutSideRoles(pools []Pool) []Pool {
	key := kube.ControlPlaneLabels[0]
	controlPlanes := filter(pools, func(p Pool) bool { return p.Key == key })
	return slices.DeleteFunc(pools, func(p Pool) bool {
		return p.Key != key && strings.HasPrefix(p.Key, kube.RolePrefix) &&
			slices.ContainsFunc(controlPlanes, func(other Pool) bool { return slices.Equal(other.Nodes, p.Nodes) })
	})
}

func (n *Nodes) sharedTaints(nodes []*node) []corev1.Taint {
	return filter(n.taintSets[nodes[0].taintSet].taints, func(taint corev1.Taint) bool {
		lacks := func(other *node) bool {
			return !slices.ContainsFunc(n.taintSets[other.taintSet].taints, func(t corev1.Taint) bool { return t.ToString() == taint.ToString() })
		}
		return taint.Effect != corev1.TaintEffectPreferNoSchedule && !strings.HasPrefix(taint.Key, "node.kubernetes.io/") && !slices.ContainsFunc(nodes, lacks)
	})
}

// namePools returns the label of each pool, by the names of its nodes.
func (n *Nodes) namePools() map[string]string {
	names := map[string]string{}
	for _, pool := range n.Pools() {
		names[strings.Join(pool.Nodes, " ")] = strings.TrimSuffix(pool.Key+"="+pool.Value, "=")
	}
	return names
}
