package placement

import (
	"fmt"

	"refit/internal/kube/snapshot"
	"refit/internal/text/textfmt"
)

// judgement is how one workload fares, before all are judged as a set.
type judgement struct {
	of       judgedWorkload
	now      Now
	shortage *Shortage
	// fitsOn is set for one that belongs in [together.fitting].
	fitsOn          *demand
	exclusives      []exclusive
	dependsOnOthers bool
	// targeted holds the nodes that a long-running workload selects and tolerates, for the totals.
	targeted    []*node
	isDaemonSet bool
}

// judgedWorkload is equal for workloads that fare the same.
type judgedWorkload struct {
	alone    *simulation
	preempts int32
}

func (w *Workload) asJudged() judgedWorkload { return judgedWorkload{w.alone, w.Preempts} }

// keepsSameNeighbours reports whether the other workloads have the same pods beside them, now that this one is w.
func (j judgement) keepsSameNeighbours(w Workload) bool {
	if j.of == w.asJudged() {
		return !j.dependsOnOthers || !j.isDaemonSet
	}
	old, now := &j.of.alone.workload, &w.alone.workload
	return old.ID == now.ID && now.Builtin != "" && !now.IsDaemonSet()
}

func (t *together) record(i int, j judgement) {
	t.judged[i], t.Now[i] = j, j.now
	if j.shortage != nil {
		t.Shortages = append(t.Shortages, *j.shortage)
	}
	if j.fitsOn != nil {
		t.fitting = append(t.fitting, *j.fitsOn)
	}
}

// judge also settles the pods of a DaemonSet on their nodes.
func (t *together) judge(i int) (j judgement) {
	w := t.Workloads[i]
	now := Now{among: t.settled}
	t.readOtherWorkloads = false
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
		j.shortage = &Shortage{
			Workload: i, Details: now.Limits, Relief: t.relief(i, now.Fits),
			Problem: fmt.Sprintf("room for %d of %s beside %s", now.Fits, textfmt.Count(w.Wanted, "pod"), t.neighbours()),
		}
		if s.workload.IsDaemonSet() { // a new node would only want another pod
			j.shortage.Fix = "make room on those nodes, ask for less, or give it a higher priority"
		}
	case s.workload.IsDaemonSet():
	case s.isLongRunning:
		j.fitsOn, j.exclusives = &demand{i, w.Wanted, s.eligible}, s.exclusives()
		now.Deadlock = t.deadlock(i, s)
	}
	// With fewer pods than nodes, it is not known which nodes get one.
	if s.workload.IsDaemonSet() && now.Fits == len(s.eligible) {
		t.settled = t.settled.with(&podGroup{PodTraits: s.traits, requests: amountsOf(s.traits.Requests), avoids: s.termsOf(s.podAntiAffinity()), nodes: s.eligible})
	}
	if j.isDaemonSet = s.workload.IsDaemonSet(); s.isLongRunning && w.Wanted > 0 {
		j.targeted = filter(t.Nodes.all, w.alone.isTargeted)
	}
	j.of, j.now, j.dependsOnOthers = w.asJudged(), now, t.readOtherWorkloads
	return j
}
