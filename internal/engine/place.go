package engine

import (
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/placement"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

func (e *objectEdit) judgePlacement(vendor, result kube.Workload) {
	verdict := placement.Simulate(result, e.Cluster.Nodes)
	e.Verdict = &verdict
	var found []finding.Finding
	switch {
	case result.IsDaemonSet() && verdict.Wanted == 0 && placement.Simulate(vendor, e.Cluster.Nodes).Wanted == 0:
		e.add(e.aboutPlacement(finding.New(finding.Unschedulable, result.ID, "%s", verdict.Explain()).As(finding.Note)))
		return
	case verdict.Fits < verdict.Wanted, result.IsDaemonSet() && verdict.Wanted == 0:
		found = append(found, finding.New(finding.Unschedulable, result.ID, "%s", verdict.Explain()))
	case verdict.Deadlock != "":
		found = append(found, finding.New(finding.Suspect, result.ID, "%s", verdict.Deadlock).At("strategy", nil))
	}
	if len(verdict.Windows) > 0 {
		f := finding.New(finding.Suspect, result.ID, "it has no OS constraint, so it can land on Windows (%s)", textfmt.Join(verdict.Windows, "and", 3))
		found = append(found, f.At("nodeSelector", nil))
	}
	if len(found) == 0 {
		return
	}
	if fix, ok := placement.Suggest(result, e.Cluster.Nodes, func(rule *tree.Value) (kube.Workload, bool) { return tryFragment(result, rule) }); ok {
		e.Fix = &fix
	}
	for _, f := range found {
		if e.Fix != nil {
			f.Fix, f.Message = e.Fix.Rule, f.Message+"; to fix it, "+e.Fix.Summary
		}
		e.add(e.aboutPlacement(f))
	}
}

func (e *objectEdit) aboutPlacement(f finding.Finding) finding.Finding {
	if f.Origin = e.placementOrigin(); f.Origin == nil {
		f.Location = e.object.Location(e.object.Layout.Template.Key("spec"))
	}
	return f
}

// judgeClasses asks a live cluster for the classes that the release does not bring itself.
func (e *objectEdit) judgeClasses(w kube.Workload) {
	for _, kind := range []string{"PriorityClass", "RuntimeClass"} {
		field := strings.ToLower(kind[:1]) + kind[1:] + "Name"
		name := w.Pod().Get(field).Text()
		isShipped := slices.Contains(idsOf(e.byName[name]), kube.ID{Kind: kind, Name: name})
		if name == "" || isShipped || e.Cluster.HasClass == nil {
			continue
		}
		if has, unknown := e.Cluster.HasClass(kind, name); unknown != "" {
			e.add(e.blame(finding.New(finding.PassedOver, w.ID, "%s %q is not checked: %s", kind, name, unknown), w.PodPath(field)))
		} else if !has {
			f := finding.New(finding.Suspect, w.ID, "%s has no %s %q, so no pod can be created; create the class, or name another",
				e.Cluster.Name, kind, name)
			e.add(e.blame(f, w.PodPath(field)))
		}
	}
}
