package placement

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"refit/internal/text/textfmt"
)

// domainLimit limits the replicas in each domain, which is the nodes that share a value of one label.
// A spread allows skew more than its emptiest domain has; an anti-affinity allows one.
type domainLimit struct {
	key string
	*column
	skew int
	// spread is nil for an anti-affinity.
	spread *corev1.TopologySpreadConstraint
	// counted is the domains among which a spread looks for the emptiest.
	counted []int
	// running holds the other pods that a spread counts, by domain.
	running map[int]int
}

// isOnePerNode reports whether the limit is an anti-affinity whose domains are single nodes.
func (q *domainLimit) isOnePerNode() bool { return q.spread == nil && !q.isShared }

// domainLimits returns the rules that count at least the replicas within minScope, those with the fewest domains first.
func (s *simulation) domainLimits(minScope selectorScope) []*domainLimit {
	var domainLimits []*domainLimit
	for _, t := range s.podAntiAffinity() {
		if s.scopeOfTerm(t) >= minScope {
			domainLimits = append(domainLimits, &domainLimit{key: t.TopologyKey, column: s.nodes.column(t.TopologyKey), skew: 1})
		}
	}
	for _, c := range s.spreads() {
		// A DaemonSet's pod gets an affinity for its one node, which leaves nothing to spread over.
		if s.scopeOfSpread(c) >= minScope && (!s.workload.IsDaemonSet() || !honorsAffinity(c)) {
			domainLimits = append(domainLimits, s.spreadLimit(c))
		}
	}
	slices.SortStableFunc(domainLimits, func(a, b *domainLimit) int { return cmp.Compare(len(a.values), len(b.values)) })
	return domainLimits
}

func honorsAffinity(c corev1.TopologySpreadConstraint) bool {
	return ptr.Deref(c.NodeAffinityPolicy, "") != corev1.NodeInclusionPolicyIgnore
}

func honorsTaints(c corev1.TopologySpreadConstraint) bool {
	return ptr.Deref(c.NodeTaintsPolicy, "") == corev1.NodeInclusionPolicyHonor
}

func (s *simulation) spreadLimit(c corev1.TopologySpreadConstraint) *domainLimit {
	q := &domainLimit{key: c.TopologyKey, column: s.nodes.column(c.TopologyKey), skew: max(int(c.MaxSkew), 1), spread: &c}
	byAffinity, byTaints := honorsAffinity(c), honorsTaints(c)
	seen := make([]bool, len(q.values))
	isIgnored := func(n *node) bool {
		return !s.labels[n.index].hasSpreadKeys || byAffinity && !s.isSelected(n) || byTaints && len(s.taints[n.taintSet].untolerated) > 0
	}
	for _, n := range s.nodes.all {
		if domain := q.domainOf(n); !isIgnored(n) && !seen[domain] {
			seen[domain] = true
			q.counted = append(q.counted, domain)
		}
	}
	if s.otherPods == nil {
		return q
	}
	q.running = map[int]int{}
	counts := s.countedBy(c)
	for _, g := range filter(s.otherPods.groups, func(g *podGroup) bool { return counts(g.PodTraits) }) {
		for _, n := range g.nodes {
			if !isIgnored(n) {
				q.running[q.domainOf(n)]++
			}
		}
	}
	return q
}

// lacksDomains reports whether minDomains makes the spread take its emptiest domain to have no pod.
func (q *domainLimit) lacksDomains() bool {
	return len(q.counted) < int(ptr.Deref(q.spread.MinDomains, 1))
}

// domainCounter counts the pods placed under a domain limit.
type domainCounter struct {
	*domainLimit
	pods map[int]int // by domain
	// floor is the count of a spread's emptiest domain, and above[k] the number of domains with more than k pods.
	floor int
	above map[int]int
	// refused is set if the limit blocked the latest pod.
	refused bool
}

func (q *domainLimit) counter() *domainCounter {
	t := &domainCounter{domainLimit: q, pods: map[int]int{}, above: map[int]int{}}
	for domain, pods := range q.running {
		for range pods {
			t.add(domain)
		}
	}
	return t
}

func (t *domainCounter) admits(domain int) bool {
	admitted := domain == noDomain || t.pods[domain] < t.floor+t.skew
	t.refused = t.refused || !admitted
	return admitted
}

func (t *domainCounter) add(domain int) {
	t.above[t.pods[domain]]++
	t.pods[domain]++
	if t.spread != nil && !t.lacksDomains() && t.above[t.floor] == len(t.counted) {
		t.floor++
	}
}

// explain says why the limit admits no more pods.
func (t *domainCounter) explain() string {
	if t.spread == nil {
		return "anti-affinity allows one pod per " + t.key
	}
	text := fmt.Sprintf("the spread allows %s per %s", textfmt.Count(t.floor+t.skew, "pod"), t.key)
	if t.lacksDomains() {
		return fmt.Sprintf("%s, as it finds %s and minDomains is %d", text, textfmt.Count(len(t.counted), "domain"), *t.spread.MinDomains)
	}
	var emptiest []string
	for _, domain := range t.counted {
		if t.pods[domain] == t.floor {
			emptiest = append(emptiest, t.values[domain])
		}
	}
	slices.Sort(emptiest)
	return fmt.Sprintf("%s, as maxSkew is %d and it counts %s on %s",
		text, t.skew, textfmt.Count(t.floor, "pod"), textfmt.Join(emptiest, "and", namedNodes))
}
