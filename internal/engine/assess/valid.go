package assess

import (
	"cmp"
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/validate"
)

// checkValidWorkload says what the API server and its admission plugins will make of a workload.
func checkValidWorkload(c *Context, w *Workload) (found []finding.Finding) {
	isAsShipped := w.Result.Value == w.Vendor.Value && len(c.changed) == 0
	if isAsShipped && !w.IsChecked && !c.History.Differs() {
		return nil
	}
	var all []validate.Problem
	if isAsShipped && c.neighbours == c.asShipped {
		all = w.vendorProblems(c)
	} else {
		all = problemsOf(w.Vendor, w.Result, c.neighbours)
	}
	if len(all) == 0 {
		return nil
	}
	inherited := newInheritance(w.vendorProblems(c), w.isSameField)
	surroundings := w.surroundingsOrigin(c)
	for _, problem := range all {
		f := w.blame(c, findingOf(w.ID, problem), problem.Path)
		f.IsUpToOperator = w.Source.Slot.IsComponent() && w.isUpToOperator(problem)
		if path, isVendors := inherited.take(problem); !isVendors {
			found = appendFolded(found, w.blameSurroundings(c, f, problem), problem, surroundings)
		} else if w.IsChecked {
			found = append(found, inherit(w.Object.Source, f, w.Locate(path)))
		} else if severity := w.severityAsNews(c, problem); severity != "" {
			found = append(found, inVendorsFile(f, w.Locate(path)).As(severity))
		}
	}
	return found
}

// appendFolded makes one finding of those for one target that a change to the surroundings causes, and
// that one step fixes, as a stricter Pod Security level does for several fields.
func appendFolded(found []finding.Finding, f finding.Finding, problem validate.Problem, surroundings finding.Origin) []finding.Finding {
	i := slices.IndexFunc(found, func(first finding.Finding) bool {
		return first.Origin.Equal(f.Origin) && first.Target == f.Target && first.Code == f.Code && first.Hint == f.Hint
	})
	if i < 0 || surroundings.IsZero() || !f.Origin.Equal(surroundings) {
		return append(found, f)
	}
	found[i] = found[i].WithDetail("also %s", cmp.Or(problem.Brief, problem.Problem))
	return found
}

// blameSurroundings points f at a neighbour's patch or a namespace's move, if the workload's own edits do not cause its problem.
func (w *Workload) blameSurroundings(c *Context, f finding.Finding, problem validate.Problem) finding.Finding {
	origin := w.surroundingsOrigin(c)
	if origin.IsZero() {
		return f
	}
	own := problemsOf(w.Vendor, w.Unmoved, c.asShipped)
	if _, isOwn := newInheritance(own, slices.Equal).take(problem); !isOwn {
		f.Origin = origin
	}
	return f
}

func (w *Workload) vendorProblems(c *Context) []validate.Problem {
	original, key := w.Object.original, judged{w.Source, c.Kubernetes}
	problems, known := original.problems[key]
	if !known {
		problems = validate.Workload(w.Vendor, c.asShipped)
		if original.problems == nil {
			original.problems = map[judged][]validate.Problem{}
		}
		original.problems[key] = problems
	}
	return problems
}

// problemsOf validates an edit, and its result as the kind that it has now, which a patch may have changed.
func problemsOf(vendor, result kube.Workload, neighbours *validate.Context) []validate.Problem {
	ofEdit := validate.Edit(vendor, result, neighbours)
	if result.ID.Component != "" || result.Value.Get("kind").Text() == result.ID.Kind {
		return append(validate.Workload(result, neighbours), ofEdit...)
	}
	if other, isWorkload := kube.AsWorkload(result.Value); isWorkload {
		return append(validate.Workload(other, neighbours), ofEdit...)
	}
	return append(validate.Object(result.Value, neighbours), ofEdit...)
}

// checkValidObject validates a patched or added object that is no workload.
func checkValidObject(c *Context, o *Object) (found []finding.Finding) {
	if o.Source.AsWorkload() != nil || o.Unmoved == o.Vendor && !o.Source.IsOwn() {
		return nil
	}
	inherited := newInheritance(validate.Object(o.Vendor, c.asShipped), hasSameKeys)
	for _, problem := range validate.Object(o.Result, c.neighbours) {
		f := o.blamePatch(c, findingOf(o.ID, problem), problem.Path)
		f.Setting = problem.Path.String()
		if path, isVendors := inherited.take(problem); isVendors {
			f = inherit(o.Source, f, o.Locate(path))
		}
		found = append(found, f)
	}
	return found
}

func findingOf(target kube.ID, problem validate.Problem) finding.Finding {
	code := finding.Suspect
	if problem.Invalid {
		code = finding.Invalid
	}
	return finding.New(code, target, "%s", problem.Problem).WithHint("%s", problem.Hint)
}
