package engine

import (
	"slices"

	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/placement"
	"refit/internal/kube/validate"
	"refit/internal/yaml/tree"
)

// judgeWorkload says what Kubernetes, and the cluster if one is known, will make of the result.
func (e *objectEdit) judgeWorkload(vendor kube.Workload, p *pass) {
	result := p.Workload
	problems := e.problemsOf(result)
	vendors := func() []validate.Problem { return validate.Workload(vendor, e.neighbours()) }
	if result.Value != vendor.Value || len(e.steps) > 0 {
		problems = append(problems, validate.Edit(vendor, result, e.neighbours())...)
	}
	e.reportProblems(problems, vendors)
	if result.Value != vendor.Value {
		e.judgeReach(vendor, p)
		e.judgeUpdate(vendor, result)
		e.judgeServices(vendor, result)
	}
	if e.Cluster != nil {
		e.judgePlacement(vendor, result)
		e.judgeClasses(result)
	}
}

// problemsOf judges an edited workload by the kind that it has now, which a patch may have changed.
func (e *objectEdit) problemsOf(result kube.Workload) []validate.Problem {
	if result.Value.Get("kind").Text() == result.ID.Kind {
		return validate.Workload(result, e.neighbours())
	}
	if other, isWorkload := kube.AsWorkload(result.Value); isWorkload {
		return validate.Workload(other, e.neighbours())
	}
	return validate.Object(result.Value)
}

func (e *objectEdit) judgeObject() {
	e.reportProblems(validate.Object(e.value), func() []validate.Problem { return validate.Object(e.vendor) })
}

// reportProblems tells the overlay's faults from those that the vendor's file has too.
func (e *objectEdit) reportProblems(problems []validate.Problem, vendors func() []validate.Problem) {
	if len(problems) == 0 {
		return
	}
	inherited := vendors()
	for _, problem := range problems {
		f := finding.New(finding.Suspect, e.object.ID, "%s; %s", problem.Problem, problem.Hint)
		if problem.Invalid {
			f.Code, f.Severity = finding.Invalid, finding.Error
		}
		f = e.blame(f, problem.Path)
		isSame := func(old validate.Problem) bool {
			return old.Problem == problem.Problem && e.isSamePlace(old.Path, problem.Path)
		}
		if i := slices.IndexFunc(inherited, isSame); i >= 0 {
			f.Severity, f.Origin, f.Location = finding.Warning, nil, e.object.Location(inherited[i].Path)
			f.Message = "in the vendor's file: " + f.Message
			inherited = slices.Delete(inherited, i, i+1)
		}
		e.add(f)
	}
}

// isSamePlace ignores positions in lists, which removals shift, but not which container is meant.
func (e *objectEdit) isSamePlace(inVendor, inResult tree.Path) bool {
	if !slices.EqualFunc(inVendor, inResult, func(a, b tree.Step) bool { return a.Key == b.Key }) {
		return false
	}
	if e.object.Layout == nil {
		return true
	}
	_, before := setting.Owner(e.object.As(e.vendor), inVendor)
	_, after := setting.Owner(e.object.As(e.value), inResult)
	return before == after
}

// judgeReach reports an edit that lets pods onto more platforms, or a DaemonSet onto fewer nodes.
func (e *objectEdit) judgeReach(vendor kube.Workload, p *pass) {
	for _, widening := range widened(vendor, p.Workload) {
		e.add(finding.New(finding.PlatformWidened, vendor.ID, "%s; if the images are built for that, add allow: [%s] to the rule",
			widening, finding.PlatformWidened).
			At("", e.placementOrigin()))
	}
	if p.narrowedBy == nil {
		return
	}
	if how := placement.Narrowed(vendor, p.Workload, e.nodes()); how != "" {
		e.add(finding.New(finding.DaemonSetNarrowed, vendor.ID, "this rule %s, and a storage or network plugin must run everywhere; "+
			"add except: [%s], or allow: [%s]", how, vendor.ID.Name, finding.DaemonSetNarrowed).At("", p.narrowedBy.Path))
	}
}

// widened skips the costly comparison for the usual edit, which only adds selector keys.
func widened(vendor, result kube.Workload) []string {
	old, now := vendor.Pod().Get("nodeSelector").Fields(), result.Pod().Get("nodeSelector").Fields()
	onlyAdds := len(now) >= len(old) && slices.Equal(old, now[:len(old)])
	if onlyAdds && tree.Equal(vendor.Pod().Get("affinity"), result.Pod().Get("affinity")) {
		return nil
	}
	return placement.Widened(vendor, result)
}
