package setting

import (
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/validate"
	"refit/internal/yaml/tree"
)

// filler writes defaults into a workload, and leaves out those that would spoil it.
type filler struct {
	*Editor
	context   Context
	all, used []Default
}

// fill tries the defaults together, since some are valid only with each other. Failing that, it
// tries each setting of each container, and then each key.
func (f *filler) fill(defaults []Default) {
	if len(defaults) == 0 {
		return
	}
	trial, used := f.withDefaults(defaults)
	objection := f.objection(trial, f.context)
	first := defaults[0]
	isElsewhere := func(d Default) bool { return d.Container != first.Container || d.Path.Setting != first.Path.Setting }
	switch {
	case objection == "" || len(defaults) == 1 && f.isFaultyAnywhere(first, objection):
		*f.Editor, f.used = *trial, append(f.used, used...)
	case len(defaults) == 1:
		f.begin(first.Path.String(), Source{Origin: first.Origin})
		f.report(finding.PassedOver, first.Container, "the default is left out, since with it "+objection, "")
	case slices.ContainsFunc(defaults, isElsewhere):
		f.fill(slices.DeleteFunc(slices.Clone(defaults), isElsewhere))
		f.fill(slices.DeleteFunc(slices.Clone(defaults), func(d Default) bool { return !isElsewhere(d) }))
	default:
		for i := range defaults {
			f.fill(defaults[i : i+1])
		}
	}
}

// withDefaults returns a copy of the editor after the defaults, and those that took nothing away.
func (e *Editor) withDefaults(defaults []Default) (trial *Editor, used []Default) {
	trial = e.clone()
	for _, d := range defaults {
		before, s := trial.Workload, d.Path.Setting
		trial.begin(d.Path.String(), Source{Origin: d.Origin})
		trial.set(s, d.Container, d.Path.With(nil, d.Value))
		// One side of a union would replace the other, as rollingUpdate would a type of Recreate.
		old, now := s.Read(before, d.Container), s.Read(trial.Workload, d.Container)
		if s.Shape == Tree && slices.ContainsFunc(s.Leaves(old), func(p Path) bool { return !tree.Equal(p.In(old), p.In(now)) }) {
			trial.Workload = before
			continue
		}
		used = append(used, d)
	}
	return trial, used
}

func (e *Editor) clone() *Editor {
	clone := *e
	clone.Findings = slices.Clip(e.Findings)
	return &clone
}

// objection returns the first thing that is wrong with a clone of e, and not with e itself, or "".
func (e *Editor) objection(trial *Editor, context Context) string {
	for _, f := range trial.Findings[len(e.Findings):] {
		if f.Severity != finding.Note {
			return f.Problem
		}
	}
	var known []validate.Problem
	for i, problem := range context.Validate(e.Workload, trial.Workload) {
		if i == 0 {
			known = context.Validate(e.Workload, e.Workload)
		}
		j := slices.IndexFunc(known, func(old validate.Problem) bool { return old.Problem == problem.Problem })
		if j < 0 {
			return problem.Problem
		}
		known = slices.Delete(known, j, j+1)
	}
	return ""
}

// isFaultyAnywhere reports whether a blank workload has the same problem with these defaults. That is a
// mistake in the overlay, which validation must report, and no conflict with the vendor to pass over.
func (f *filler) isFaultyAnywhere(d Default, problem string) bool {
	blank, _ := kube.AsWorkload(tree.NewStringMap("apiVersion", "apps/v1", "kind", "Deployment"))
	blank = blank.Set(blank.PodPath("containers"), tree.NewList(tree.NewStringMap("name", string(d.Container))))
	trial, _ := Edit(blank).withDefaults(slices.DeleteFunc(slices.Clone(f.all), func(other Default) bool {
		// Kinds differ in their strategies, so a blank Deployment proves nothing about one.
		return other.Container != d.Container || other.Path.Key == "strategy"
	}))
	return slices.ContainsFunc(f.context.Validate(trial.Workload, trial.Workload), func(p validate.Problem) bool { return p.Problem == problem })
}
