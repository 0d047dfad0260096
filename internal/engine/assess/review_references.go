package assess

import (
	"refit/internal/kube/reference"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// referencesTo returns an object's references to some names. It spares a CRD's parse, since its facts have its only one.
func referencesTo(names map[string]bool, object *release.Object, parse func() *tree.Value) []reference.Reference {
	if len(names) == 0 || object.ID.HasKind("CustomResourceDefinition.apiextensions.k8s.io") {
		return nil
	}
	return reference.In(parse(), func(name string) bool { return names[name] })
}
