package assess

import (
	"strings"

	"refit/internal/engine/edit"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/placement"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// Placement is where one workload's pods can run.
type Placement struct {
	Target  kube.ID
	Profile string
	placement.Verdict
	// Fix is set if something is amiss that a change to the overlay would put right.
	Fix *placement.Fix

	// isUnused is set for a vendor's DaemonSet that selects no node, such as one for Windows.
	isUnused bool
}

func simulate(c *Context, w *Workload) *Placement {
	nodes, admitted := c.Cluster.Nodes, c.Plan.AsAdmitted(w.Result)
	p := &Placement{Target: w.ID, Profile: c.Profile, Verdict: placement.Simulate(admitted, nodes)}
	p.isUnused = w.Result.IsDaemonSet() && p.Wanted == 0 && placement.Simulate(c.Plan.AsAdmitted(w.Vendor), nodes).Wanted == 0
	if unseen := w.Source.Slot.Row.Unseen; unseen != "" {
		p.Unjudged = append(p.Unjudged, "its operator adds "+unseen)
	} else if w.Source.Slot.IsComponent() {
		p.Unjudged = append(p.Unjudged, "its operator may add containers and constraints")
	}
	if !p.isUnused && (p.isUnschedulable(w) || p.Deadlock != "" || len(p.Windows) > 0) {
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
func checkPlacement(c *Context, w *Workload) (found []finding.Finding) {
	p := w.Placement
	if p == nil {
		return nil
	}
	add := func(f finding.Finding, about string) {
		if p.Fix != nil {
			f.Fix, f.Hint = p.Fix.Rule, "to fix it, "+p.Fix.Summary
		}
		if f = f.At(about, w.placementOrigin(c)); f.Origin.IsZero() {
			f.Location = w.Locate(w.Vendor.PodPath())
		}
		found = append(found, f)
	}
	switch {
	case p.isUnused:
		add(unschedulable(w.ID, p.Verdict).As(finding.Note), "")
		return found
	case p.isUnschedulable(w):
		add(unschedulable(w.ID, p.Verdict), "")
	case p.Deadlock != "":
		add(finding.New(finding.Suspect, w.ID, "%s", p.Deadlock), "strategy")
	}
	if len(p.Windows) > 0 {
		add(finding.New(finding.Suspect, w.ID, "it has no OS constraint, so it can land on Windows (%s)", textfmt.Join(p.Windows, "and", 3)), "nodeSelector")
	}
	return found
}

func unschedulable(target kube.ID, verdict placement.Verdict) finding.Finding {
	clauses := verdict.Clauses()
	f := finding.New(finding.Unschedulable, target, "%s", clauses[0])
	f.Details = clauses[1:]
	return f
}

// checkClasses asks a live cluster for the classes that the release does not bring itself.
func checkClasses(c *Context, w *Workload) (found []finding.Finding) {
	if !w.IsChecked || c.Cluster == nil || c.Cluster.HasClass == nil {
		return nil
	}
	for _, kind := range []string{"PriorityClass", "RuntimeClass"} {
		field := strings.ToLower(kind[:1]) + kind[1:] + "Name"
		name := w.Result.Pod().Get(field).Text()
		if name == "" || c.neighbours.HasClass(kind, name) {
			continue
		}
		if has, unknown := c.Cluster.HasClass(kind, name); unknown != "" {
			found = append(found, w.blame(c, finding.New(finding.PassedOver, w.ID, "%s %q is not checked: %s", kind, name, unknown), w.Result.PodPath(field)))
		} else if !has {
			f := finding.New(finding.Suspect, w.ID, "%s has no %s %q, so no pod can be created", c.Cluster.Name, kind, name)
			found = append(found, w.blame(c, f.WithHint("create the class, or name another"), w.Result.PodPath(field)))
		}
	}
	return found
}
