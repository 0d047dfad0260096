package placement

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"refit/internal/kube"
	"refit/internal/text/textfmt"
)

// Caveat says what verdicts leave out, given whether the running pods are known.
func Caveat(knowsPods bool) string {
	if knowsPods {
		return "placement does not cover volume topology, or what a webhook adds to a pod"
	}
	return "a node list does not show the running pods (--cluster and refit snapshot do), volume topology, or what a webhook adds to a pod"
}

// How many of each a message names before it only counts the rest.
const (
	namedNodes  = 3
	namedGroups = 4
	namedValues = 6
)

// Verdict says where a workload's pods can run. Its sentences are safe to print.
type Verdict struct {
	// Wanted is the replicas, the pods that a Job runs at once, or the nodes that a
	// DaemonSet selects. Fits is how many of them find room.
	Wanted, Fits int
	// Eligible names the nodes that can take a first pod, sorted.
	Eligible []string
	// Excluded holds all other nodes, with the nearest misses first.
	Excluded []Exclusion
	// Limit says why fewer pods fit than are wanted although nodes are eligible.
	Limit string
	// Deadlock says why the pods, which all fit, could not be rolled out again. [RolloutFix] is its fix.
	Deadlock string
	// Windows names the eligible Windows nodes of a pod with no OS constraint.
	Windows []string
	// NotSimulated says what else decides this workload's placement, beyond the [Caveat].
	NotSimulated []string

	alone *simulation
}

// Exclusion is the nodes that cannot take a pod for the same reasons.
type Exclusion struct {
	Nodes   []string
	Reasons []string
}

// Simulate judges w alone on empty nodes.
func Simulate(w kube.Workload, nodes *Nodes) Verdict {
	s := newSimulation(w, nodes)
	v := s.verdict()
	s.shrink()
	v.alone = s
	return v
}

func (s *simulation) verdict() Verdict {
	v := Verdict{Wanted: s.wanted(), Eligible: namesOf(s.eligible), Excluded: s.exclusions(), Windows: namesOf(s.windowsNodes())}
	packed := s.packAll(v.Wanted)
	v.Fits, v.NotSimulated = packed.fits, makePrintable(s.notSimulated(packed.caveat))
	switch {
	case v.Fits == v.Wanted:
		v.Deadlock = textfmt.Printable(s.deadlock(v.Wanted))
	case v.Fits > 0 && v.Fits == len(s.eligible) && s.workload.IsDaemonSet():
		v.Limit = "the DaemonSet also makes a pod for " + textfmt.Count(v.Wanted-v.Fits, "node") + " where it stays Pending"
	case len(s.eligible) > 0:
		v.Limit = textfmt.Printable(packed.limit)
	}
	return v
}

func (s *simulation) wanted() int {
	if s.workload.IsDaemonSet() {
		return len(filter(s.nodes.all, s.isTargeted))
	}
	return s.replicas()
}

// blocker names an error in the pod spec that keeps it Pending whatever the nodes are like.
func (s *simulation) blocker() string {
	if slices.ContainsFunc(s.podAffinity(), func(t corev1.PodAffinityTerm) bool { return t.LabelSelector == nil }) {
		return "a required pod affinity term has no labelSelector, so no pod can satisfy it"
	}
	// The scheduler reads preferences only when it has a choice.
	hasChoice := len(s.eligible) > 1 && !s.workload.IsDaemonSet()
	_, err := nodeaffinity.NewPreferredSchedulingTerms(s.Affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution)
	if err != nil && hasChoice {
		return "the scheduler fails on a malformed term of the preferred node affinity"
	}
	return ""
}

// These two hold only while the running pods are unknown.
const (
	unknownAffinity     = "its required pod affinity depends on where other pods run"
	unknownAntiAffinity = "its required pod anti-affinity depends on where other pods run"
)

// NotSimulatedBesidePods is NotSimulated without what the running pods settle.
func (v Verdict) NotSimulatedBesidePods() []string {
	return filter(v.NotSimulated, func(note string) bool { return note != unknownAffinity && note != unknownAntiAffinity })
}

func (s *simulation) notSimulated(caveat string) []string {
	var notes []string
	note := func(applies bool, text string) {
		if applies {
			notes = append(notes, text)
		}
	}
	note(caveat != "", caveat)
	note(s.affinityScope() == selectsOthers, unknownAffinity)
	note(slices.ContainsFunc(s.podAntiAffinity(), func(t corev1.PodAffinityTerm) bool {
		return t.LabelSelector != nil && s.scopeOfTerm(t) == selectsOthers
	}), unknownAntiAffinity)
	note(s.RuntimeClassName != nil, "its RuntimeClass may add a node selector, tolerations and overhead")
	note(s.isScheduled() && cmp.Or(s.SchedulerName, corev1.DefaultSchedulerName) != corev1.DefaultSchedulerName,
		fmt.Sprintf("it stays Pending unless the scheduler %q runs, whose rules may differ", s.SchedulerName))
	note(len(s.SchedulingGates) > 0, "it stays Pending until its scheduling gates are removed")
	note(len(s.ResourceClaims) > 0, "its resource claims depend on the nodes' devices")
	note(slices.ContainsFunc(s.eligible, func(n *node) bool { return len(s.nodes.sizes[n.size]) == 0 }),
		"its requests are not checked on the nodes that state no allocatable")
	return notes
}

// Clauses words the verdict, with the count of pods first. It stays short however many nodes there are.
func (v Verdict) Clauses() []string {
	parts := []string{v.headline()}
	if v.Limit != "" {
		parts = append(parts, v.Limit)
	}
	if v.Fits < v.Wanted || len(v.Eligible) == 0 {
		parts = append(parts, explainExclusions(v.Excluded)...)
	}
	return makePrintable(parts)
}

func (v Verdict) headline() string {
	eligible := "no node is eligible"
	if len(v.Eligible) > 0 {
		eligible = "eligible: " + textfmt.Join(v.Eligible, "and", namedNodes)
	}
	if v.Wanted == 0 {
		return "no pod is wanted; " + eligible
	}
	return fmt.Sprintf("room for %d of %s; %s", v.Fits, textfmt.Count(v.Wanted, "pod"), eligible)
}

func explainExclusions(groups []Exclusion) []string {
	var parts []string
	rest := 0
	for i, group := range groups {
		if i < namedGroups {
			parts = append(parts, group.String())
		} else {
			rest += len(group.Nodes)
		}
	}
	if rest > 0 {
		parts = append(parts, "other reasons exclude "+textfmt.Count(rest, "more node"))
	}
	return parts
}

// String names the first few nodes, and every reason.
func (e Exclusion) String() string {
	return textfmt.Printable(textfmt.Join(e.Nodes, "and", namedNodes)) + ": " + strings.Join(e.Reasons, ", ")
}
