package placement

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube/apitypes"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// NodeGroup is nodes that an autoscaler can start.
type NodeGroup struct {
	// name includes what kind of group it is.
	name string
	// offers is what holds for the labels of its nodes. Of the keys that it omits, they have only the well-known ones.
	offers      term
	isKarpenter bool
	taints      []corev1.Taint
	// size is one node's allocatable, or empty if that is not known.
	size corev1.ResourceList
	// max counts the nodes that are there too.
	max int
	// left is what remains under a NodePool's limits.
	left map[corev1.ResourceName]int64
}

// NewNodeGroup returns a group whose nodes are all alike. A negative maxNodes stands for none.
func NewNodeGroup(name string, labels map[string]string, taints []corev1.Taint, allocatable corev1.ResourceList, maxNodes int) NodeGroup {
	if maxNodes < 0 {
		maxNodes = unlimited
	}
	return NodeGroup{name: "pool " + name, offers: equalsAll(labels), taints: taints, size: allocatable, max: maxNodes}
}

// KarpenterGroups reads NodePools. It leaves out those with replicas, which start no node for a pod.
func KarpenterGroups(nodePools []*tree.Value) (groups []NodeGroup) {
	for _, pool := range nodePools {
		name, template := pool.Get("metadata", "name").Text(), pool.Get("spec", "template")
		if !pool.Get("spec", "replicas").IsUnset() {
			continue
		}
		var labels map[string]string
		var requirements []corev1.NodeSelectorRequirement
		var limits, used corev1.ResourceList
		g := NodeGroup{name: "NodePool " + name, isKarpenter: true, max: unlimited, left: map[corev1.ResourceName]int64{}}
		apitypes.Decode(template.Get("metadata", "labels").With("karpenter.sh/nodepool", tree.NewString(name)), &labels)
		apitypes.Decode(template.Get("spec", "requirements"), &requirements)
		apitypes.Decode(template.Get("spec", "taints"), &g.taints)
		apitypes.Decode(pool.Get("spec", "limits"), &limits)
		apitypes.Decode(pool.Get("status", "resources"), &used)
		g.offers = equalsAll(labels)
		for _, r := range requirements {
			g.offers = append(g.offers, newRequirement(withoutOrEqual(r), false))
		}
		for resource, limit := range limits {
			g.left[resource] = amount(resource, limit) - amount(resource, used[resource])
		}
		groups = append(groups, g)
	}
	return groups
}

// withoutOrEqual turns Karpenter's own operators, Gte and Lte, into those of Kubernetes.
func withoutOrEqual(r corev1.NodeSelectorRequirement) corev1.NodeSelectorRequirement {
	step := map[corev1.NodeSelectorOperator]int{"Gte": -1, "Lte": 1}[r.Operator]
	if bound, err := strconv.Atoi(strings.Join(r.Values, " ")); err == nil && step != 0 {
		r.Operator, r.Values = r.Operator[:2], []string{strconv.Itoa(bound + step)}
	}
	return r
}

// wellKnownLabels are those that every cloud's nodes get, each with its older names.
var wellKnownLabels = [][]string{
	osLabels, archLabels,
	{corev1.LabelTopologyZone, corev1.LabelFailureDomainBetaZone, "topology.ebs.csi.aws.com/zone"},
	{corev1.LabelTopologyRegion, corev1.LabelFailureDomainBetaRegion},
	{corev1.LabelInstanceTypeStable, corev1.LabelInstanceType},
}

// karpenterPrefixes start the labels that Karpenter and its cloud providers set by the instance that they pick.
var karpenterPrefixes = []string{
	"karpenter.", "topology.k8s.aws/", corev1.LabelWindowsBuild,
	"eks.amazonaws.com/instance-", "eks.amazonaws.com/compute-type", "kubernetes.azure.com/sku-",
}

// synonyms returns every name of a label, and whether it is well known.
func synonyms(key string) ([]string, bool) {
	if i := slices.IndexFunc(wellKnownLabels, func(names []string) bool { return slices.Contains(names, key) }); i >= 0 {
		return wellKnownLabels[i], true
	}
	return []string{key}, false
}

// values returns the values of a label that a new node can have and that meet wanted, where anyOther
// stands for all that neither names. It also reports whether a node without the label can do.
func (g NodeGroup) values(key string, wanted term) (values []string, canLack bool) {
	names, isOpen := synonyms(key)
	offered := g.offers.about(names...)
	both := slices.Concat(offered, wanted.about(names...))
	candidates := withAdjacentNumbers(both.distinctValues())
	isOpen = isOpen || g.isKarpenter && slices.ContainsFunc(karpenterPrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
	switch {
	case len(offered) > 0:
	case key == corev1.LabelHostname:
		candidates = []string{anyOther}
	case names[0] == corev1.LabelOSStable && !g.isKarpenter:
		candidates = []string{string(corev1.Linux)}
	case !isOpen:
		candidates = nil
	}
	for _, value := range candidates {
		sample := &node{labels: map[string]string{}}
		for _, name := range names {
			sample.labels[name] = value
		}
		if both.holdsOn(sample) {
			values = append(values, value)
		}
	}
	return values, both.holdsOn(&node{})
}

// WhoCouldStart says which groups could start nodes for so many more of the pods, or returns "".
// For a DaemonSet it says which groups' nodes would get a pod.
func (v Verdict) WhoCouldStart(groups []NodeGroup, missing int) string {
	if v.alone.workload.IsDaemonSet() && v.Wanted > 0 {
		return "" // its pods are each for a node that is there
	}
	if names, pods := v.alone.newRoom(groups); pods >= max(missing, 1) {
		return couldStart(names)
	}
	return ""
}

func couldStart(groups []string) string {
	return textfmt.Printable(textfmt.Join(groups, "or", namedNodes)) + " could start a node for it"
}

func (s *simulation) mayUseNewNodes() bool {
	return s.isScheduled() && s.blocker() == "" && !slices.Contains(s.affinityKeys(), corev1.LabelHostname)
}

// newRoom returns the groups whose new nodes would take the pod, and for how many pods at most.
func (s *simulation) newRoom(groups []NodeGroup) (names []string, pods int) {
	if len(groups) == 0 || !s.mayUseNewNodes() {
		return nil, 0
	}
	alternatives := s.selection().alternatives()
	for _, g := range groups {
		most := 0
		for _, wanted := range alternatives {
			most = max(most, min(s.roomByLabels(g, wanted), s.roomBySize(g)))
		}
		if most > 0 && !slices.ContainsFunc(g.taints, s.isBlockedBy) {
			names, pods = append(names, g.name), int(min(int64(pods)+int64(most), unlimited))
		}
	}
	return names, pods
}

func (t term) allowsNewName() bool {
	return term(filter(t, func(r requirement) bool { return r.onName })).holdsOn(&node{name: anyOther})
}

// unmetLabels returns those that no node of the group has as the pod needs them.
func (s *simulation) unmetLabels(g NodeGroup, wanted term) []string {
	topologyKeys := slices.Concat(s.spreadKeys(), s.affinityKeys())
	keys := slices.Concat(wanted.keys(), topologyKeys)
	slices.Sort(keys)
	return filter(slices.Compact(keys), func(key string) bool {
		values, canLack := g.values(key, wanted)
		return len(values) == 0 && (!canLack || slices.Contains(topologyKeys, key))
	})
}

// roomByLabels returns 0 if no node of the group meets wanted, and else how many pods the anti-affinity lets onto new ones.
func (s *simulation) roomByLabels(g NodeGroup, wanted term) int {
	if !wanted.allowsNewName() || len(s.unmetLabels(g, wanted)) > 0 {
		return 0
	}
	pods := unlimited
	for _, t := range s.podAntiAffinity() {
		values, _ := g.values(t.TopologyKey, wanted)
		if s.scopeOfTerm(t) < selectsRevision || len(values) == 0 || slices.Contains(values, anyOther) {
			continue
		}
		// A domain that has room for a replica gets no second one from a new node.
		taken, column := map[string]bool{}, s.nodes.column(t.TopologyKey)
		for _, n := range s.eligible {
			if domain := column.domainOf(n); domain != noDomain {
				taken[column.values[domain]] = true
			}
		}
		pods = min(pods, len(filter(values, func(value string) bool { return !taken[value] })))
	}
	return pods
}

func (s *simulation) roomBySize(g NodeGroup) int {
	// Every node has these, so a size that leaves one out does not rule it out.
	requests := maps.Clone(s.traits.Requests)
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage, corev1.ResourcePods} {
		if _, isStated := g.size[name]; !isStated {
			delete(requests, name)
		}
	}
	perNode := roomsFor(requests, []corev1.ResourceList{g.size})[0].pods
	if s.hostPort() != 0 || slices.ContainsFunc(s.podAntiAffinity(), func(t corev1.PodAffinityTerm) bool {
		return t.TopologyKey == corev1.LabelHostname && s.scopeOfTerm(t) >= selectsRevision
	}) {
		perNode = min(perNode, 1)
	}
	pods := min(int64(perNode)*int64(g.nodesLeft(s.nodes)), unlimited)
	for name, left := range g.left {
		if needed := s.needs.of(name); needed > 0 {
			pods = min(pods, max(left, 0)/needed)
		} else if left <= 0 && (name == corev1.ResourceCPU || name == corev1.ResourceMemory || name == "nodes") {
			return 0
		}
	}
	return int(pods)
}

// nodesLeft returns how many more nodes the group may start.
func (g NodeGroup) nodesLeft(present *Nodes) int {
	if g.max < unlimited && len(g.offers) > 0 {
		return max(g.max-len(filter(present.all, g.offers.holdsOn)), 0)
	}
	return g.max
}
