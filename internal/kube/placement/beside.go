package placement

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"refit/internal/kube/snapshot"
	"refit/internal/text/textfmt"
)

// otherPods is what a simulation knows of the pods around its own. Empty nodes have none.
type otherPods struct {
	*occupancy
	// rooms and obstacles are indexed by node, and cover the nodes that are eligible when empty.
	rooms     []room
	obstacles []string
	// isAnchored is set if other pods can satisfy the pod's affinity, so that its first replica does not pick the domain.
	isAnchored bool
}

// expected reports whether some other pod of the release, whose node is not known, passes a test.
type expected func(test func(*snapshot.PodTraits) bool) bool

// beside returns the simulation on nodes that hold other pods.
func (s *simulation) beside(o *occupancy, isExpected expected) *simulation {
	crowded := *s
	c := &otherPods{occupancy: o, rooms: make([]room, s.nodes.Len()), obstacles: make([]string, s.nodes.Len())}
	crowded.otherPods = c
	for _, n := range s.eligible {
		c.rooms[n.index].pods = unlimited
	}
	for _, need := range s.needs {
		name, needed := need.Resource, need.Value
		free, obstacle := o.free[name], ""
		if name == corev1.ResourcePods {
			obstacle = "as many pods as allocatable allows"
		}
		for _, n := range s.eligible {
			if r, pods := &c.rooms[n.index], max(free[n.index], 0)/needed; pods < int64(r.pods) && free[n.index] != unbounded {
				if r.pods, r.scarcest = int(pods), name; pods == 0 {
					if obstacle == "" {
						obstacle = "too little free " + textfmt.Printable(string(name)) + " for " + need.String()
					}
					c.obstacles[n.index] = obstacle
				}
			}
		}
	}
	crowded.applyHostPorts()
	if s.isScheduled() {
		crowded.applyAntiAffinity()
		crowded.applyAffinity(isExpected)
		crowded.applySpreadsOfOthers(isExpected)
	}
	crowded.eligible = filter(s.eligible, func(n *node) bool { return c.obstacles[n.index] == "" })
	return &crowded
}

func (s *simulation) applyHostPorts() {
	for _, g := range s.otherPods.exclusive {
		for _, port := range s.traits.HostPorts {
			if slices.ContainsFunc(g.HostPorts, func(taken corev1.ContainerPort) bool {
				return taken.HostPort == port.HostPort && taken.Protocol == port.Protocol && (taken.HostIP == port.HostIP || taken.HostIP == "" || port.HostIP == "")
			}) {
				obstacle := fmt.Sprintf("host port %d is taken by %s", port.HostPort, g)
				for _, n := range g.nodes {
					s.otherPods.obstacles[n.index] = obstacle
				}
			}
		}
	}
}

func (g *podGroup) String() string {
	owner := g.Owner
	if higher := g.ownersOwner(); higher.Name != "" {
		owner = higher
	}
	return textfmt.Printable(owner.Kind + "/" + g.Namespace + "/" + owner.Name)
}

// antiAffinityBlockers returns the pods that keep this one out of a domain, by topology key. Their anti-affinity does so as well as its own.
func (s *simulation) antiAffinityBlockers() map[string]map[int]*podGroup {
	c, blockers := s.otherPods, map[string]map[int]*podGroup{}
	block := func(key string, g *podGroup) {
		if blockers[key] == nil {
			blockers[key] = map[int]*podGroup{}
		}
		for column, i := s.nodes.column(key), 0; i < len(g.nodes); i++ {
			if domain := column.domainOf(g.nodes[i]); domain != noDomain {
				blockers[key][domain] = g
			}
		}
	}
	for _, t := range s.termsOf(s.podAntiAffinity()) {
		for _, g := range c.groups {
			if t.matches(g.PodTraits, c.namespaces) {
				block(t.key, g)
			}
		}
	}
	for _, g := range c.exclusive {
		for _, t := range g.avoids {
			if t.matches(s.traits, c.namespaces) {
				block(t.key, g)
			}
		}
	}
	return blockers
}

func (s *simulation) applyAntiAffinity() {
	if len(s.otherPods.groups) == 0 {
		return
	}
	c, blockers := s.otherPods, s.antiAffinityBlockers()
	for _, key := range slices.Sorted(maps.Keys(blockers)) {
		column, texts := s.nodes.column(key), map[*podGroup]string{}
		for _, n := range s.eligible {
			if g := blockers[key][column.domainOf(n)]; g != nil {
				if texts[g] == "" {
					texts[g] = "anti-affinity with " + g.String()
				}
				c.obstacles[n.index] = texts[g]
			}
		}
	}
}

// applyAffinity keeps the pod in the domains that have a pod which matches all of its terms.
func (s *simulation) applyAffinity(isExpected expected) {
	c, terms := s.otherPods, s.termsOf(s.podAffinity())
	attracts := func(pod *snapshot.PodTraits) bool {
		return !slices.ContainsFunc(terms, func(t parsedTerm) bool { return !t.matches(pod, c.namespaces) })
	}
	if c.isAnchored = len(terms) == 0 || !c.knowsPods || isExpected(attracts); c.isAnchored {
		return
	}
	anchors := filter(c.groups, func(g *podGroup) bool { return attracts(g.PodTraits) })
	var lacking []*node
	for _, key := range s.affinityKeys() {
		column, has := s.nodes.column(key), map[int]bool{}
		for _, g := range anchors {
			for _, n := range g.nodes {
				has[column.domainOf(n)] = true
				c.isAnchored = c.isAnchored || column.domainOf(n) != noDomain
			}
		}
		lacking = append(lacking, filter(s.eligible, func(n *node) bool { return !has[column.domainOf(n)] })...)
	}
	if c.isAnchored || !attracts(s.traits) {
		for _, n := range lacking {
			c.obstacles[n.index] = "no pod near it matches the pod affinity"
		}
	}
}

// applySpreadsOfOthers applies the spreads that do not count the pod's fellow replicas, and so never change.
func (s *simulation) applySpreadsOfOthers(isExpected expected) {
	for _, spread := range s.spreads() {
		scope := s.scopeOfSpread(spread)
		if scope >= selectsRevision || s.workload.IsDaemonSet() || isExpected(s.countedBy(spread)) {
			continue
		}
		counter, obstacle := s.spreadLimit(spread).counter(), "the spread over "+textfmt.Printable(spread.TopologyKey)+" has too many pods there"
		if scope == selectsOthers {
			counter.skew++ // the pod itself adds nothing
		}
		for _, n := range s.eligible {
			if !counter.admits(counter.domainOf(n)) {
				s.otherPods.obstacles[n.index] = obstacle
			}
		}
	}
}

// countedBy returns a test for the pods that a spread counts.
func (p *pod) countedBy(spread corev1.TopologySpreadConstraint) func(*snapshot.PodTraits) bool {
	selector, namespace := selectorOf(p.withLabelKeys(spread.LabelSelector, spread.MatchLabelKeys, nil)), p.namespace()
	return func(pod *snapshot.PodTraits) bool {
		return pod.Namespace == namespace && pod.Deleted == nil && !selector.Empty() && selector.Matches(labels.Set(pod.Labels))
	}
}

// explainObstacles groups the nodes that other pods close to this one, the largest group first.
func (s *simulation) explainObstacles(nodes []*node) []string {
	var groups []Exclusion
	positions := map[string]int{}
	for _, n := range nodes {
		if obstacle := s.otherPods.obstacles[n.index]; obstacle != "" {
			i := intern(&groups, positions, obstacle, Exclusion{Reasons: []string{obstacle}})
			groups[i].Nodes = append(groups[i].Nodes, n.name)
		}
	}
	slices.SortStableFunc(groups, func(a, b Exclusion) int { return len(b.Nodes) - len(a.Nodes) })
	return explainExclusions(groups)
}
