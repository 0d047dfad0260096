package placement

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube/snapshot"
	"refit/internal/text/textfmt"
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
}

// Outlook is how a release fits beside the running pods, less its own, which it replaces.
type Outlook struct {
	// Now has an entry for each workload.
	Now []Now
	// Shortages holds only what is certain: no order of placing the pods finds room for all.
	Shortages []Shortage
	Totals    []Total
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
	fitting    []demand
	exclusives [][]exclusive
}

// Judge places the release's DaemonSets, and then judges each other workload, and all of them as a set.
func (r Release) Judge() Outlook {
	t := &together{Release: r, Outlook: Outlook{Now: make([]Now, len(r.Workloads))}, exclusives: make([][]exclusive, len(r.Workloads))}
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
	for _, i := range slices.Concat(daemonSets, others) {
		t.judge(i)
	}
	t.judgeAsSet()
	t.judgeAtMaximum()
	t.Totals = t.totals()
	return t.Outlook
}

func (t *together) judge(i int) {
	w := t.Workloads[i]
	now := Now{among: t.settled}
	s := w.alone.beside(t.settled, func(test func(*snapshot.PodTraits) bool) bool {
		isExpected := t.expectedBeside(i)(test)
		now.expectsPods = now.expectsPods || isExpected
		return isExpected
	})
	packed := s.packAll(w.Wanted)
	now.Fits = packed.fits
	if now.Fits < w.Fits {
		if packed.limit != "" && !s.workload.IsDaemonSet() {
			now.Limits = []string{textfmt.Printable(packed.limit)}
		}
		now.Limits = append(now.Limits, s.explainObstacles(w.alone.eligible)...)
	}
	switch {
	case w.Fits < w.Wanted || w.Wanted == 0: // reported as unschedulable
	case now.Fits < w.Wanted && t.mostThatFit(i, s) < w.Wanted:
		t.Shortages = append(t.Shortages, Shortage{
			Workload: i, Details: now.Limits, Relief: t.relief(i, now.Fits),
			Problem: fmt.Sprintf("room for %d of %s beside %s", now.Fits, textfmt.Count(w.Wanted, "pod"), t.neighbours()),
		})
		if s.workload.IsDaemonSet() { // a new node would only want another pod
			t.Shortages[len(t.Shortages)-1].Fix = "make room on those nodes, ask for less, or give it a higher priority"
		}
	case s.workload.IsDaemonSet():
	case s.isLongRunning:
		t.fitting, t.exclusives[i] = append(t.fitting, demand{i, w.Wanted, s.eligible}), s.exclusives()
		now.Deadlock = t.deadlock(i, s)
	}
	// With fewer pods than nodes, it is not known which nodes get one.
	if s.workload.IsDaemonSet() && now.Fits == len(s.eligible) {
		t.settled = t.settled.with(&podGroup{PodTraits: s.traits, requests: amountsOf(s.traits.Requests), avoids: s.termsOf(s.podAntiAffinity()), nodes: s.eligible})
	}
	t.Now[i] = now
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
