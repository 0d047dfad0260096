// Package validate gives the verdict of a Kubernetes API server of a given version on an object,
// and points out what the server accepts although it cannot be meant.
package validate

import (
	"slices"

	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

// Problem is one thing that is wrong with an object.
type Problem struct {
	// Invalid is set when the API server refuses the object. Otherwise the object is
	// suspect: accepted, but surely not meant, or no Pod can be created from it.
	Invalid bool
	// UnknownField is set when Path ends in a field that Kubernetes does not have.
	UnknownField bool
	// IsNewer is set if a later version has that field.
	IsNewer bool
	// HasPlaceholder is set when the key or value at fault holds ${NAME}, $(NAME) or {{NAME}}, which something may yet fill in.
	HasPlaceholder bool
	// Path leads from the object to the field at fault, which may be a missing one.
	Path tree.Path
	// Problem quotes the values at fault but not their place, so it stays the same when they move.
	Problem, Hint string
	// Brief, if set, is Problem for a list of several that have one hint.
	Brief string

	// culprit is the text at fault: the key and value at Path, unless the rule names another.
	culprit string
}

// Workload returns every problem of w, in a fixed order. A custom resource is judged by its pod template.
func Workload(w kube.Workload, release *Context) []Problem {
	path, t := schemaOf(w)
	kept, gated := dropGated(w.Value, path, t, release.Version())
	return inspect(kept, release.Version(), append(workloadSchemaProblems(w), gated...), func(root *field) {
		if w.Builtin != "" {
			checkIdentity(root)
			checkController(w, root)
		}
		p := newPod(w, root)
		p.check()
		p.checkAdmission(release)
	})
}

// Edit returns the problems that lie in changing a workload, and not in the result alone.
func Edit(before, after kube.Workload, release *Context) []Problem {
	return append(brokenReferences(before, after), inspect(after.Value, release.Version(), nil, func(root *field) {
		checkRescaling(before, after, root.at("spec", "replicas"), release)
		if selector := root.at("spec", "selector"); after.Builtin == "" && unmetBy(selector.Value, before.PodLabels()) == nil {
			checkSelectsOwnPods(selector, root.follow(after.Template).at("metadata", "labels"))
		}
	})...)
}

// Object returns the problems of an object that is not a workload.
func Object(object *tree.Value, release *Context) []Problem {
	kept, gated := dropGated(object, nil, apitypes.TypeOf(object), release.Version())
	return inspect(kept, release.Version(), append(objectSchemaProblems(object), gated...), func(root *field) {
		checkIdentity(root)
		checkByKind(root)
	})
}

// inspect returns the schema problems, and what rules find in the parts of object that have the right type.
func inspect(object *tree.Value, version kube.Version, schemaProblems []Problem, rules func(root *field)) []Problem {
	root := newRoot(object, version)
	rules(root)
	problems := schemaProblems
	for _, problem := range root.finish() {
		if !slices.ContainsFunc(schemaProblems, func(schemaProblem Problem) bool { return problem.Path.HasPrefix(schemaProblem.Path) }) {
			problems = append(problems, problem)
		}
	}
	return foldPlaceholders(problems)
}
