package assess

import (
	"refit/internal/engine/edit"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/placement"
	"refit/internal/kube/release"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// Placement is where one workload's pods can run.
type Placement struct {
	Source  *release.Workload
	Target  kube.ID
	Profile string
	placement.Verdict
	// Fix is set if something is amiss that a change to the overlay would put right.
	Fix *placement.Fix
	// CouldStart says which autoscaler would start a node for the pods that do not fit, or is "".
	CouldStart string
	// NearMiss says why not even the nearest autoscaler would, or is "".
	NearMiss string
	// Now is how the pods fit beside the release's DaemonSets and, if KnowsPods is set, the running pods.
	Now       placement.Now
	KnowsPods bool

	// isUnused is set for a vendor's DaemonSet that selects no node, such as one for Windows.
	isUnused  bool
	namespace string
	preempts  int32
	// origin is the rule that places the pods, and location is the pod in the release, for where there is none.
	origin   finding.Origin
	location finding.Location
}

// about points a finding at what places the pods.
func (p *Placement) about(f finding.Finding, setting string) finding.Finding {
	if p.origin.IsZero() {
		return f.In(setting, p.location)
	}
	return f.At(setting, p.origin)
}

func simulate(c *Context, w *Workload) *Placement {
	nodes, admitted := c.Cluster.Nodes, c.Plan.AsAdmitted(w.Result)
	p := &Placement{Source: w.Source, Target: w.ID, Profile: c.Profile, Verdict: placement.Simulate(admitted, nodes)}
	p.isUnused = w.Result.IsDaemonSet() && p.Wanted == 0 && placement.Simulate(c.Plan.AsAdmitted(w.Vendor), nodes).Wanted == 0
	if unseen := w.Source.Slot.Row.Unseen; unseen != "" {
		p.NotSimulated = append(p.NotSimulated, "its operator adds "+unseen)
	} else if w.Source.Slot.IsComponent() {
		p.NotSimulated = append(p.NotSimulated, "its operator may add containers and constraints")
	}
	p.namespace, p.preempts = w.Result.ID.Namespace, c.neighbours.Preempts(w.Result)
	if p.origin = w.placementOrigin(c); p.origin.IsZero() {
		p.location = w.Locate(w.Vendor.PodPath())
	}
	if !p.isUnused && (p.isUnschedulable(w) || p.Deadlock != "") {
		p.CouldStart = p.WhoCouldStart(c.groups, p.Wanted-p.Fits)
	}
	if !p.isUnused && p.CouldStart == "" && p.isUnschedulable(w) {
		p.NearMiss = p.WhyNoneStarts(c.groups)
	}
	if !p.isUnused && p.CouldStart == "" && (p.isUnschedulable(w) || p.Deadlock != "" || len(p.Windows) > 0) {
		try := func(rule *tree.Value) (kube.Workload, bool) {
			tried, ok := edit.TryFragment(w.Result, rule)
			return c.Plan.AsAdmitted(tried), ok
		}
		if fix, found := placement.Suggest(admitted, nodes, try); found {
			p.Fix = &fix
		}
	}
	return p
}

func (p *Placement) isUnschedulable(w *Workload) bool {
	return p.Fits < p.Wanted || w.Result.IsDaemonSet() && p.Wanted == 0
}

// checkPlacement reports pods that find no node, cannot be rolled out again, or may land on Windows.
func checkPlacement(_ *Context, w *Workload) (found []finding.Finding) {
	p := w.Placement
	if p == nil {
		return nil
	}
	add := func(f finding.Finding, about string) {
		if p.Fix != nil {
			f.Fix, f.Hint = p.Fix.Rule, "to fix it, "+p.Fix.Summary
		}
		found = append(found, p.about(f, about))
	}
	switch {
	case p.CouldStart != "" && p.Deadlock != "": // the extra pod gets a node
	case p.CouldStart != "":
		add(finding.New(finding.Unschedulable, w.ID, "%s", p.Clauses()[0]).WithDetail("%s", p.CouldStart).As(finding.Note), "")
	case p.isUnused:
		add(unschedulable(w.ID, p.Verdict).As(finding.Note), "")
		return found
	case p.NearMiss != "":
		add(unschedulable(w.ID, p.Verdict).WithDetail("%s", p.NearMiss), "")
	case p.isUnschedulable(w):
		add(unschedulable(w.ID, p.Verdict), "")
	case p.Deadlock != "":
		add(finding.New(finding.Suspect, w.ID, "%s", p.Deadlock).WithHint("%s", placement.RolloutFix), "strategy")
	}
	if len(p.Windows) > 0 {
		nodes := textfmt.Join(p.Windows, "and", 3)
		add(finding.New(finding.Suspect, w.ID, "it has no OS constraint, so it can land on Windows (%s)", nodes), "nodeSelector")
	}
	return found
}

func unschedulable(target kube.ID, verdict placement.Verdict) finding.Finding {
	clauses := verdict.Clauses()
	f := finding.New(finding.Unschedulable, target, "%s", clauses[0])
	f.Details = clauses[1:]
	return f
}
