package assess

import (
	"slices"

	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/text/textfmt"
)

// checkAdded reports the workloads and containers that are new since the lock.
func checkAdded(c *Context, r *Release) (found []finding.Finding) {
	for _, s := range r.Summaries {
		for _, l := range s.newAt {
			if _, isRenamed := c.History.FormerID(l.id); isRenamed {
				continue
			}
			noun, isReached := "workload", c.Matches.Reaches(s.Source)
			if l.id.Component != "" {
				noun, isReached = "component", len(c.Matches.RulesOf(c.Release.FindWorkload(l.id))) > 0
			}
			if l.id.Container != "" {
				reaches := func(m match.ContainerMatch) bool { return m.Container == l.id && !m.Excepted }
				noun, isReached = "container", slices.ContainsFunc(s.containers, reaches)
			}
			f := finding.New(finding.Added, l.id, "this %s is new, and no rule reaches it", noun).WithHint("add one if it needs your settings")
			if isReached {
				f = finding.New(finding.Added, l.id, "this %s is new, and your rules reach it", noun).As(finding.Note)
			}
			if l.id.Component != "" && !slices.ContainsFunc(s.Source.Workloads, func(w *release.Workload) bool { return len(c.Matches.RulesOf(w)) > 0 }) {
				f.Severity = finding.Note // the overlay leaves this object to its operator
			}
			found = append(found, f.WithActions(finding.TakeNote).In("", l.location))
		}
	}
	if n := len(c.Release.Components()); n > 0 && c.History.Differs() && !c.History.KnowsComponents() && c.History.LockedFacts() != nil {
		f := finding.New(finding.PassedOver, kube.ID{},
			"the lock has no components, so the release's %s are not compared with it", textfmt.Count(n, "component"))
		found = append(found, f.WithHint("refit upgrade records them"))
	}
	return found
}

// checkRemoved reports the workloads and containers that are gone, unless a rule's miss says so already.
func checkRemoved(c *Context, r *Release) (found []finding.Finding) {
	unmatched := slices.Concat(c.History.Unmatched, c.Dropped)
	if len(unmatched) == 0 {
		return nil
	}
	isMissed := map[kube.ID]bool{}
	for _, f := range slices.Concat(r.misses, objectFindings(c, r)) {
		isMissed[f.Former] = true
	}
	for _, gone := range unmatched {
		if isMissed[gone.From] || gone.From.Container == "" && c.isWithheld(gone.From) {
			continue
		}
		f := finding.New(finding.Removed, gone.From, "this container is gone").WithActions(finding.TakeNote)
		f.Former = gone.From
		switch {
		case gone.From.Container != "":
		case gone.From.Component != "":
			f.Problem = "this component is gone"
		default:
			f.Problem = "this workload is gone"
			if advised, isLeft := r.withLeftoverWorkload(c, f, "delete it", gone.From); isLeft {
				f = advised
				f.Problem += ", but stays in the cluster"
			}
		}
		found = append(found, r.withSharedName(c, f))
	}
	return found
}
