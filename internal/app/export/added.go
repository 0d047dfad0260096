package export

import (
	"slices"
	"strings"

	"refit/internal/engine"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/yaml/yamledit"
)

// addedTo returns the objects that the overlay adds, as they come out.
func addedTo(result *engine.Result) (added []object) {
	for _, document := range result.Release.Documents() {
		if document.File.Own {
			added = append(added, objectsIn(result, document)...)
		}
	}
	return added
}

// aroundBase divides added objects between the two sides of a base, which kustomize cannot cut in two.
func aroundBase(added []object, base *release.Release) (before, after []object) {
	hasNamespace := slices.ContainsFunc(base.Objects(), func(o *release.Object) bool { return o.ID.HasKind("Namespace.") })
	for _, o := range added {
		if stageOf(o.value) < kube.WorkloadStage && (!hasNamespace || kube.IsClusterScoped(identityOf(o.value).Kind)) {
			before = append(before, o)
		} else {
			after = append(after, o)
		}
	}
	return before, after
}

// streamOf writes objects for kustomize, in their own words where it reads those as kubectl does.
func streamOf(objects []object) string {
	var stream strings.Builder
	for _, o := range objects {
		text := o.text
		if yamledit.IsJSON(text) || !kustomizeReads(text, o.value) {
			text = yamledit.Format(o.value)
		}
		stream.WriteString("---\n" + strings.TrimSuffix(text, "\n") + "\n")
	}
	return stream.String()
}
