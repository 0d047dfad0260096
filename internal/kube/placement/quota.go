package placement

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"refit/internal/text/textfmt"
)

// quota limits the replicas in each domain, which is the nodes that share a value of one label.
// A spread allows skew more than its emptiest domain has; an anti-affinity allows one.
type quota struct {
	key string
	*column
	skew int
	// spread is nil for an anti-affinity.
	spread *corev1.TopologySpreadConstraint
	// counted is the domains among which a spread looks for the emptiest.
	counted []int
}

// quotas returns the rules that count at least the replicas within least, those with the fewest domains first.
func (s *survey) quotas(least reach) []*quota {
	var quotas []*quota
	for _, t := range s.podAntiAffinity() {
		if s.reachOfTerm(t) >= least {
			quotas = append(quotas, &quota{key: t.TopologyKey, column: s.nodes.column(t.TopologyKey), skew: 1})
		}
	}
	for _, c := range s.spreads() {
		// A DaemonSet's pod gets an affinity for its one node, which leaves nothing to spread over.
		if s.reachOfSpread(c) >= least && (!s.workload.IsDaemonSet() || !honorsAffinity(c)) {
			quotas = append(quotas, s.spreadQuota(c))
		}
	}
	slices.SortStableFunc(quotas, func(a, b *quota) int { return cmp.Compare(len(a.values), len(b.values)) })
	return quotas
}

func honorsAffinity(c corev1.TopologySpreadConstraint) bool {
	return ptr.Deref(c.NodeAffinityPolicy, "") != corev1.NodeInclusionPolicyIgnore
}

func honorsTaints(c corev1.TopologySpreadConstraint) bool {
	return ptr.Deref(c.NodeTaintsPolicy, "") == corev1.NodeInclusionPolicyHonor
}

func (s *survey) spreadQuota(c corev1.TopologySpreadConstraint) *quota {
	q := &quota{key: c.TopologyKey, column: s.nodes.column(c.TopologyKey), skew: max(int(c.MaxSkew), 1), spread: &c}
	byAffinity, byTaints := honorsAffinity(c), honorsTaints(c)
	seen := make([]bool, len(q.values))
	for _, n := range s.nodes.all {
		ignored := !s.labels[n.index].hasSpreadKeys ||
			byAffinity && !s.isSelected(n) ||
			byTaints && len(s.taints[n.tainting].untolerated) > 0
		if domain := q.domainOf(n); !ignored && !seen[domain] {
			seen[domain] = true
			q.counted = append(q.counted, domain)
		}
	}
	return q
}

// lacksDomains reports whether minDomains makes the spread take its emptiest domain to have no pod.
func (q *quota) lacksDomains() bool { return len(q.counted) < int(ptr.Deref(q.spread.MinDomains, 1)) }

// tally counts the pods placed under a quota.
type tally struct {
	*quota
	pods map[int]int // by domain
	// floor is the count of a spread's emptiest domain, and above[k] the number of domains with more than k pods.
	floor int
	above map[int]int
	// refused is set if the quota stood in the way of the latest pod.
	refused bool
}

func (t *tally) admits(domain int) bool {
	admitted := domain == noDomain || t.pods[domain] < t.floor+t.skew
	t.refused = t.refused || !admitted
	return admitted
}

func (t *tally) add(domain int) {
	t.above[t.pods[domain]]++
	t.pods[domain]++
	if t.spread != nil && !t.lacksDomains() && t.above[t.floor] == len(t.counted) {
		t.floor++
	}
}

// explain says why the quota admits no more pods.
func (t *tally) explain() string {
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
