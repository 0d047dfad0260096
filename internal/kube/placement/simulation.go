package placement

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube"
	"refit/internal/text/textfmt"
)

// simulation holds why each node of a list would reject one pod, ignoring other replicas.
type simulation struct {
	*pod
	nodes *Nodes
	// labels is indexed by node, taints by taint set, and rooms by size.
	labels   []*labelCheck
	taints   []taintCheck
	rooms    []room
	eligible []*node
	// mustSurge is set by a verdict, for a Deployment whose rollout starts with an extra pod.
	mustSurge bool
	// otherPods is nil on empty nodes.
	otherPods *otherPods
}

// labelCheck is shared by the nodes that agree on every label that the pod looks at.
type labelCheck struct {
	// selected is set if nodeName, nodeSelector and node affinity all accept the node.
	selected      bool
	hasSpreadKeys bool
	reasons       []string
}

type taintCheck struct {
	untolerated []corev1.Taint
	reasons     []string
}

func newSimulation(w kube.Workload, nodes *Nodes) *simulation {
	p := podOf(w)
	s := &simulation{pod: p, nodes: nodes}
	p.measure()
	s.rooms = roomsFor(p.traits.Requests, nodes.sizes)
	for _, t := range nodes.taintSets {
		s.taints = append(s.taints, p.checkTaints(t))
	}
	s.checkLabels()
	s.eligible = filter(nodes.all, s.isEligible)
	return s
}

func (p *pod) checkTaints(t taintSet) taintCheck {
	check := taintCheck{untolerated: filter(t.taints, p.isBlockedBy)}
	cordon := corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}
	cordoned := t.cordoned && p.isBlockedBy(cordon)
	if cordoned {
		check.reasons = append(check.reasons, "cordoned")
	}
	for _, taint := range check.untolerated {
		if !cordoned || !taint.MatchTaint(&cordon) {
			check.reasons = append(check.reasons, "taint "+textfmt.Printable(taint.ToString())+" is not tolerated")
		}
	}
	return check
}

func (s *simulation) checkLabels() {
	selection := s.selection()
	spreadKeys, affinityKeys := s.spreadKeys(), s.affinityKeys()
	s.labels = make([]*labelCheck, s.nodes.Len())
	for _, group := range s.equivalentNodes(selection.requirements(), slices.Concat(spreadKeys, affinityKeys)) {
		sample := group[0]
		reasons := selection.mismatches(sample, s.nodes)
		if !s.isScheduled() && sample.name != s.NodeName {
			reasons = append(reasons, "nodeName is "+s.NodeName)
		}
		forSpread := missingLabels("topology spread", spreadKeys, sample)
		check := &labelCheck{
			selected:      len(reasons) == 0,
			hasSpreadKeys: len(forSpread) == 0,
			reasons:       makePrintable(slices.Concat(reasons, forSpread, missingLabels("pod affinity", affinityKeys, sample))),
		}
		for _, n := range group {
			s.labels[n.index] = check
		}
	}
}

// equivalentNodes groups the nodes for which the requirements, nodeName and topology keys give the same reasons.
func (s *simulation) equivalentNodes(requirements term, topologyKeys []string) [][]*node {
	var classifiers []classifier
	byPresence := func(key string) classifier {
		c := s.nodes.column(key)
		return func(n *node) int { return min(c.domainOf(n), 0) }
	}
	if !s.isScheduled() {
		classifiers = append(classifiers, byTest(func(n *node) bool { return n.name == s.NodeName }))
	}
	for _, key := range topologyKeys {
		classifiers = append(classifiers, byPresence(key))
	}
	for _, r := range requirements {
		if r.onName || s.nodes.isIdentifier(r.Key) {
			classifiers = append(classifiers, byPresence(r.Key), byTest(r.holdsOn))
		} else {
			classifiers = append(classifiers, s.nodes.column(r.Key).domainOf)
		}
	}
	return splitByAll(s.nodes.all, classifiers)
}

func missingLabels(rule string, keys []string, n *node) []string {
	var reasons []string
	for _, key := range keys {
		if _, has := n.labels[key]; !has {
			reasons = append(reasons, rule+" needs label "+key+" (no such label)")
		}
	}
	return reasons
}

// roomIn returns the room on an eligible node.
func (s *simulation) roomIn(n *node) *room {
	if s.otherPods != nil {
		return &s.otherPods.rooms[n.index]
	}
	return &s.rooms[n.size]
}

func (s *simulation) isSelected(n *node) bool { return s.labels[n.index].selected }

// isTargeted reports whether a DaemonSet makes a pod for n, whether or not it fits.
func (s *simulation) isTargeted(n *node) bool {
	return s.isSelected(n) && len(s.taints[n.taintSet].reasons) == 0
}

// fitsIgnoringTaints reports whether tolerations are all that the pod could lack for n.
func (s *simulation) fitsIgnoringTaints(n *node) bool {
	return len(s.labels[n.index].reasons) == 0 && s.rooms[n.size].pods > 0
}

func (s *simulation) isEligible(n *node) bool { return s.isTargeted(n) && s.fitsIgnoringTaints(n) }

// exclusions groups the other nodes by their reasons, with the nearest misses first.
func (s *simulation) exclusions() []Exclusion {
	type kind struct {
		labels         *labelCheck
		taintSet, size int
	}
	const anySize = -1 // the nodes with room are all alike
	var groups []Exclusion
	byKind, byReasons := map[kind]int{}, map[string]int{}
	// The nodes on which a DaemonSet's pod stays Pending matter most.
	stranded := map[string]bool{}
	for _, n := range s.nodes.all {
		if s.isEligible(n) {
			continue
		}
		k := kind{s.labels[n.index], n.taintSet, n.size}
		if s.rooms[n.size].pods > 0 {
			k.size = anySize
		}
		position, known := byKind[k]
		if !known {
			reasons := slices.Concat(k.labels.reasons, s.taints[k.taintSet].reasons, s.rooms[n.size].shortages)
			position = intern(&groups, byReasons, strings.Join(reasons, "\n"), Exclusion{Reasons: reasons})
			byKind[k] = position
			stranded[n.name] = s.workload.IsDaemonSet() && s.isTargeted(n)
		}
		groups[position].Nodes = append(groups[position].Nodes, n.name)
	}
	distance := func(e Exclusion) int {
		if stranded[e.Nodes[0]] {
			return 0
		}
		return len(e.Reasons)
	}
	slices.SortStableFunc(groups, func(a, b Exclusion) int {
		return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(len(b.Nodes), len(a.Nodes)))
	})
	return groups
}

func makePrintable(texts []string) []string {
	for i, text := range texts {
		texts[i] = textfmt.Printable(text)
	}
	return texts
}
