package validate

import (
	"fmt"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/text/suggest"
	"refit/internal/yaml/tree"
)

// schemaOf returns the part of a workload whose type is known, and that type.
func schemaOf(w kube.Workload) (tree.Path, reflect.Type) {
	if w.Builtin == "" {
		return w.Template, reflect.TypeFor[corev1.PodTemplateSpec]()
	}
	return nil, apitypes.TypeOfKind(w.Builtin)
}

// workloadSchemaProblems returns the parts of a workload that the server cannot decode.
func workloadSchemaProblems(w kube.Workload) []Problem {
	path, t := schemaOf(w)
	if w.Builtin == "" {
		return slices.DeleteFunc(schemaProblems(w.Value, path, t), func(p Problem) bool {
			return p.UnknownField && mayExtendTemplate(p.Path[len(w.Template):])
		})
	}
	object := w.Value
	if defaultsSelector(object) {
		object = object.Set(tree.Keys("spec", "rollbackTo"), nil).Set(tree.Keys("spec", "templateGeneration"), nil)
	}
	return schemaProblems(object, path, t)
}

// mayExtendTemplate reports whether an unknown field of a pod template could be a custom
// resource's own, as Knative's containerConcurrency is, and not a misspelling.
func mayExtendTemplate(path tree.Path) bool {
	if len(path) == 2 && path[0].Key == "spec" {
		return suggest.Nearest(path[1].Key, apitypes.Names(reflect.TypeFor[corev1.PodSpec]())) == ""
	}
	return len(path) == 1
}

func objectSchemaProblems(object *tree.Value) []Problem {
	t := apitypes.TypeOf(object)
	if t == nil {
		return schemaProblems(object, tree.Keys("metadata"), apitypes.Child(reflect.TypeFor[corev1.Pod](), "metadata"))
	}
	problems := schemaProblems(object, nil, t)
	for i, problem := range problems {
		switch section := problem.Path[0].Key; {
		case t != reflect.TypeFor[corev1.Secret]():
		case section == "data":
			problems[i].Problem, problems[i].Hint = secretProblem(problem.Path, "base64"), "encode it, or move it to stringData"
			problems[i].culprit = ""
		case section == "stringData":
			problems[i].Problem, problems[i].Hint = secretProblem(problem.Path, "a string"), "put it in quotes"
			problems[i].culprit = ""
		}
	}
	return problems
}

// secretProblem replaces a message that would quote a Secret's data.
func secretProblem(path tree.Path, wanted string) string {
	if len(path) == 1 {
		return fmt.Sprintf("%s is not a map in which each value is %s", path[0].Key, wanted)
	}
	return fmt.Sprintf("the value of %q is not %s", path[1].Key, wanted)
}

func schemaProblems(object *tree.Value, path tree.Path, t reflect.Type) []Problem {
	var problems []Problem
	for _, m := range apitypes.Check(object.At(path), t) {
		problem := Problem{Invalid: true, UnknownField: m.UnknownField, Path: path.Join(m.Path), Problem: m.Problem, Hint: m.Hint}
		if problem.culprit = object.At(problem.Path).Text(); m.UnknownField {
			problem.culprit = m.Path[len(m.Path)-1].Key
		}
		problems = append(problems, problem)
	}
	return problems
}
