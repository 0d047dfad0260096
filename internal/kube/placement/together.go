package placement

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube/snapshot"
)

// Workload is one of a release's workloads, with its verdict on empty nodes.
type Workload struct {
	Verdict
	// Preempts is the priority below which its pods evict others.
	Preempts int32
}

// NeverPreempts is below every priority.
const NeverPreempts = math.MinInt32

// Release is the workloads that are to run together, and where.
type Release struct {
	// Workloads were simulated on Nodes.
	Workloads []Workload
	// IsPartial is set if the release has more workloads than these.
	IsPartial bool
	Nodes     *Nodes
	// Pods is nil if the running pods are not known.
	Pods   *Pods
	Groups []NodeGroup
	// Earlier, unless zero, is of a release on the same nodes, pods and groups. It spares work, and never changes the outcome.
	Earlier Outlook
}

// Outlook is how a release fits beside the running pods, less its own, which it replaces.
type Outlook struct {
	// Now has an entry for each workload.
	Now []Now
	// Shortages holds only what is certain: no order of placing the pods finds room for all.
	Shortages []Shortage
	Totals    []Total

	judged []judgement
}

// Now is how one workload fits beside the running pods and the release's DaemonSets.
type Now struct {
	Fits int
	// Limits says why fewer pods fit than on empty nodes.
	Limits []string
	// Deadlock says why the workload's running pods could not be replaced by a rollout, though they could on empty nodes.
	Deadlock string

	among *occupancy
	// expectsPods is set if the workload's affinity or spread depends on pods of the release that have no node yet.
	expectsPods bool
}

// Shortage is pods that fit the empty nodes, and not beside other pods.
type Shortage struct {
	// Workload is the position of the one that lacks room, or asks the most.
	Workload int
	Problem  string
	Details  []string
	// Relief says how room may be made without the user, or is "".
	Relief string
	// Fix says what the user can do, where that is not the usual, or is "".
	Fix string
}

// together is the state of [Release.Judge].
type together struct {
	Release
	Outlook
	// own holds each workload's running pods.
	own [][]*podGroup
	// empty has no pods, others has those that stay, and settled the release's DaemonSets too.
	empty, others, settled *occupancy
	// fitting holds the long-running workloads, other than DaemonSets, that each have room.
	fitting []demand
	// readOtherWorkloads is set once the judgement of a workload has read the labels of the others.
	readOtherWorkloads bool
}

// Judge places the release's DaemonSets, and then judges each other workload, and all of them as a set.
func (r Release) Judge() Outlook {
	t := &together{Release: r, Outlook: Outlook{Now: make([]Now, len(r.Workloads)), judged: make([]judgement, len(r.Workloads))}}
	t.fitting = make([]demand, 0, len(r.Workloads))
	resources := amounts{corev1.ResourceCPU: 1, corev1.ResourceMemory: 1, corev1.ResourcePods: 1}
	var daemonSets, others []int
	for i, w := range r.Workloads {
		for _, need := range w.alone.needs {
			resources[need.Resource] = 1
		}
		if w.alone.workload.IsDaemonSet() {
			daemonSets = append(daemonSets, i)
		} else {
			others = append(others, i)
		}
	}
	var staying []*podGroup
	t.own, staying = r.Pods.byOwner(r.Workloads)
	t.empty = emptyNodes(r.Nodes, r.Pods, slices.Collect(maps.Keys(resources)))
	t.others = t.empty.with(staying...)
	t.settled = t.others
	slices.SortStableFunc(daemonSets, func(a, b int) int { return cmp.Compare(r.Workloads[b].Preempts, r.Workloads[a].Preempts) })
	for _, i := range daemonSets {
		t.record(i, t.judge(i))
	}
	isAsBefore := slices.EqualFunc(r.Earlier.judged, r.Workloads, judgement.keepsSameNeighbours)
	for _, i := range others {
		if isAsBefore && r.Earlier.judged[i].of == r.Workloads[i].asJudged() && !r.Earlier.judged[i].dependsOnOthers {
			t.record(i, r.Earlier.judged[i])
		} else {
			t.record(i, t.judge(i))
		}
	}
	t.judgeAsSet()
	t.judgeAtMaximum()
	t.Totals = t.totals()
	return t.Outlook
}

func (t *together) neighbours() string {
	switch {
	case t.Pods == nil:
		return "the release's DaemonSets"
	case t.settled == t.others:
		return "the running pods"
	}
	return "the running pods and the release's DaemonSets"
}

func (t *together) expectedBeside(i int) expected {
	return func(test func(*snapshot.PodTraits) bool) bool {
		t.readOtherWorkloads = true
		for j, w := range t.Workloads {
			// What labels an operator gives its pods is not known.
			if j != i && (w.alone.workload.Builtin == "" || test(w.alone.traits)) {
				return true
			}
		}
		return t.IsPartial
	}
}

// mostThatFit is a count of pods that no order of placing exceeds. Filling domains in turn reaches the
// most under one rule, but not under two that cross, nor under a spread that counts other pods to come.
func (t *together) mostThatFit(i int, s *simulation) int {
	wanted, limits := t.Workloads[i].Wanted, s.domainLimits(selectsRevision)
	overDomains := filter(limits, func(q *domainLimit) bool { return !q.isOnePerNode() })
	isExact := len(overDomains) == 0 || len(overDomains) == 1 && (overDomains[0].spread == nil || !t.expectedBeside(i)(s.countedBy(*overDomains[0].spread)))
	if isExact {
		return s.packAll(wanted).fits
	}
	relaxed, _ := s.packer(filter(limits, (*domainLimit).isOnePerNode)).fill(s.eligible, wanted)
	return relaxed.fits
}

// relief says what would make room for a workload of which only some pods fit.
func (t *together) relief(i, fits int) string {
	w := t.Workloads[i]
	if starts := w.WhoCouldStart(t.Groups, w.Wanted-fits); starts != "" {
		return starts
	}
	if cleared := t.afterPreemption(w.Preempts); cleared != nil && t.mostThatFit(i, w.alone.beside(cleared, t.expectedBeside(i))) >= w.Wanted {
		return reliefByPreemption
	}
	return ""
}

const reliefByPreemption = "the scheduler can make room by evicting pods of lower priority"

// afterPreemption returns the nodes without the running pods below a priority, or nil if there are none.
func (t *together) afterPreemption(priority int32) *occupancy {
	kept := filter(t.others.groups, func(g *podGroup) bool { return g.Priority >= priority })
	if len(kept) == len(t.others.groups) {
		return nil
	}
	return t.empty.with(append(kept, t.settled.groups[len(t.others.groups):]...)...)
}

// deadlock says why a running Deployment could not start its first new pod, or returns "".
func (t *together) deadlock(i int, s *simulation) string {
	w, running := t.Workloads[i], 0
	for _, g := range t.own[i] {
		running += len(g.nodes)
	}
	hasSpareNode := len(s.eligible) > running && len(s.podAntiAffinity())+len(s.spreads()) == 0
	if !s.mustSurge || w.Deadlock != "" || running != w.Wanted || hasSpareNode {
		return ""
	}
	surged := w.alone.beside(t.settled.with(t.own[i]...), t.expectedBeside(i))
	mayPreempt := slices.ContainsFunc(t.others.groups, func(g *podGroup) bool { return g.Priority < w.Preempts })
	if t.mostThatFit(i, surged) > 0 || mayPreempt || w.WhoCouldStart(t.Groups, 1) != "" {
		return ""
	}
	return fmt.Sprintf("a rollout would stall: maxUnavailable comes to 0 of %d and no extra pod fits beside %s", w.Wanted, t.neighbours())
}
