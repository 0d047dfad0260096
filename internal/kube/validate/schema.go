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

// referenceMinor is the minor version of Kubernetes whose verdicts this package gives.
const referenceMinor = 34

var version = fmt.Sprintf("Kubernetes 1.%d", referenceMinor)

// newerFields holds, by Go type, the fields that k8s.io/api has and the reference version has not.
var newerFields = map[string][]string{
	"ClusterTrustBundleProjection":  {"user"},
	"ConfigMapVolumeSource":         {"defaultUser"},
	"DownwardAPIVolumeFile":         {"user"},
	"DownwardAPIVolumeSource":       {"defaultUser"},
	"EmptyDirVolumeSource":          {"mode"},
	"GRPCAction":                    {"mode"},
	"HTTPGetAction":                 {"protocol"},
	"JobSpec":                       {"scheduling"},
	"KeyToPath":                     {"user"},
	"PodCertificateProjection":      {"userAnnotations", "user"},
	"PodSpec":                       {"schedulingGroup", "evictionResponders"},
	"ProjectedVolumeSource":         {"defaultUser"},
	"SecretVolumeSource":            {"defaultUser"},
	"ServiceAccountTokenProjection": {"user"},
	"VolumeMount":                   {"bindMountOptions"},
}

// checkNoNewerFields refuses the fields of f, a value of the named Go type, that came after the reference version.
func checkNoNewerFields(f *field, goType string) {
	for _, key := range newerFields[goType] {
		if f.Get(key) != nil {
			f.at(key).refuse(fmt.Sprintf("field %q is newer than %s", key, version), "remove it")
			f.run.problems[len(f.run.problems)-1].UnknownField = true
		}
	}
}

// checkGated points out a field that the server silently drops, since its feature gate is off.
func checkGated(f *field, gate string) {
	if f.isSet() {
		f.suspect(fmt.Sprintf("%s drops %s unless the feature gate %s is on", version, f.name(), gate), "remove it, or turn the gate on")
	}
}

// workloadSchemaProblems returns the parts of a workload that the server cannot decode.
func workloadSchemaProblems(w kube.Workload) []Problem {
	if w.Builtin == "" {
		return slices.DeleteFunc(schemaProblems(w.Value, w.Template, reflect.TypeFor[corev1.PodTemplateSpec]()), func(p Problem) bool {
			return p.UnknownField && mayExtendTemplate(p.Path[len(w.Template):])
		})
	}
	object := w.Value
	if defaultsSelector(object) {
		object = object.Set(tree.Keys("spec", "rollbackTo"), nil).Set(tree.Keys("spec", "templateGeneration"), nil)
	}
	return schemaProblems(object, nil, apitypes.TypeOfKind(w.Builtin))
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
		case section == "stringData":
			problems[i].Problem, problems[i].Hint = secretProblem(problem.Path, "a string"), "put it in quotes"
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
		problems = append(problems, Problem{
			Invalid: true, UnknownField: m.UnknownField, Path: path.Join(m.Path), Problem: m.Problem, Hint: m.Hint,
		})
	}
	return problems
}
