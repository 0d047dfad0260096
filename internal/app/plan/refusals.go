package plan

import (
	"slices"
	"strings"

	"refit/internal/config/lock"
	"refit/internal/engine/assess"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/crdschema"
	"refit/internal/kube/live"
	"refit/internal/kube/release"
	"refit/internal/kube/review"
	"refit/internal/kube/validate"
	"refit/internal/yaml/tree"
)

// refusals returns the reasons why the cluster would not take an update.
func refusals(o Object, wanted *tree.Value, outcome live.Outcome) (found []finding.Finding) {
	if !outcome.IsServerSide && !validate.FitsClientSideApply(wanted) {
		found = append(found, assess.TooBig(o.ID))
	}
	if len(o.Changes) == 0 || !o.ID.IsBuiltin() {
		return found
	}
	old := review.Read(o.source, outcome.Before)
	now := review.Read(o.source, outcome.After)
	var fields []string
	for _, refusal := range review.Refusals(o.ID.Kind, old, now) {
		fields = append(fields, refusal.Field)
	}
	if w := o.source.AsWorkload(); w != nil {
		for _, key := range slices.Concat(lock.ImmutableFields(w.In(outcome.Before)).Keys(), lock.ImmutableFields(w.In(outcome.After)).Keys()) {
			if o.changes(tree.Keys("spec", key)) && !slices.Contains(fields, "spec."+key) {
				fields = append(fields, "spec."+key)
			}
		}
	}
	for _, field := range fields {
		f := finding.New(finding.Immutable, o.ID, "the cluster refuses to change this in an object that exists")
		found = append(found, assess.AdviseRecreate(f, o.ID, old, strings.TrimPrefix(field, "spec.")).In(field, finding.Location{}))
	}
	if len(fields) == 0 {
		found = append(found, unboundResize(o)...)
	}
	old.Stored = o.current.Get("status", "storedVersions").Texts()
	if strategy := leftoverStrategy(o.ID, outcome.After); strategy != nil {
		found = append(found, strategy...)
	} else {
		found = append(found, clashes(o.ID, wanted, outcome)...)
	}
	return append(found, review.DroppedStorage(o.ID, old, now)...)
}

// unboundResize reports a new size for a claim that has no volume to grow.
func unboundResize(o Object) []finding.Finding {
	field := tree.Keys("spec", "resources", "requests")
	if !o.ID.HasKind("PersistentVolumeClaim.") || o.current.Get("status", "phase").Text() == "Bound" || !o.changes(field) {
		return nil
	}
	f := finding.New(finding.Immutable, o.ID, "the cluster refuses to resize a claim that is not bound")
	return []finding.Finding{f.WithHint("wait until it is bound, or delete it first").In(field.String(), finding.Location{})}
}

// clashes reports what is invalid only once the apply has merged the wanted object with the edits that stay, such as a probe with two handlers.
func clashes(id kube.ID, wanted *tree.Value, outcome live.Outcome) (found []finding.Finding) {
	// A problem may quote a value.
	if len(outcome.Lingering) == 0 || id.HasKind("Secret.") {
		return nil
	}
	known := slices.Concat(problemsOf(wanted), problemsOf(outcome.Before))
	for _, problem := range problemsOf(outcome.After) {
		if problem.Invalid && !slices.ContainsFunc(known, func(k validate.Problem) bool { return k.Problem == problem.Problem }) {
			f := finding.New(finding.Invalid, id, "with the edits that apply keeps, %s", problem.Problem)
			found = append(found, f.WithHint("undo the edit by hand first, or put it in the overlay").In(problem.Path.String(), finding.Location{}))
		}
	}
	return found
}

func problemsOf(object *tree.Value) []validate.Problem {
	if w, isWorkload := kube.AsWorkload(object); isWorkload {
		return validate.Workload(w, nil)
	}
	return validate.Object(object, nil)
}

// changes reports whether the apply changes a field, or a part of it.
func (o Object) changes(field tree.Path) bool {
	return slices.ContainsFunc(o.Changes, func(c Change) bool { return c.Path.HasPrefix(field) })
}

// leftoverStrategy reports a rollingUpdate that the apply leaves beside another type of strategy.
func leftoverStrategy(id kube.ID, after *tree.Value) []finding.Finding {
	key := map[string]string{"Deployment": "strategy", "StatefulSet": "updateStrategy"}[id.Kind]
	strategy := after.Get("spec", key)
	if kind := strategy.Get("type").Text(); kind != "RollingUpdate" && strategy.Get("rollingUpdate") != nil {
		f := finding.New(finding.Immutable, id, "apply leaves the live rollingUpdate in place, and the cluster refuses that beside %s", kind)
		return []finding.Finding{assess.AdviseSwitch(f, id, key, kind).In("spec."+key+".type", finding.Location{})}
	}
	return nil
}

func creationFindings(id kube.ID, wanted *tree.Value) []finding.Finding {
	if validate.FitsClientSideApply(wanted) {
		return nil
	}
	return []finding.Finding{assess.TooBig(id)}
}

// willServe reports whether the same apply brings the API that an object needs.
func (p planner) willServe(source *release.Object) bool {
	if definition := source.Definition(); definition != nil && !p.result.Outcome(definition.Object).Dropped {
		_, isServed := crdschema.Of(definition.Value(), source.Version())
		return isServed
	}
	const kind = "APIService"
	return p.result.Release.Find(kube.ID{Group: kube.BuiltinGroup(kind), Kind: kind, Name: source.Version() + "." + source.ID.Group}) != nil
}

func notServed(id kube.ID, apiVersion, cluster string) finding.Finding {
	f := finding.New(finding.APIVersionNotServed, id, "%s does not serve this kind in %s", cluster, apiVersion)
	if kube.IsBuiltinGroup(id.Group) {
		return f.WithHint("refit check --cluster says what replaces it")
	}
	return f.WithHint("install its CustomResourceDefinition first, or drop the object")
}
