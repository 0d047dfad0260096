package release

import (
	"slices"
	"strings"

	"refit/internal/yaml/tree"
)

// EmbeddedPod is a pod spec inside a custom resource, somewhere other than spec.template.
type EmbeddedPod struct {
	Object *Object
	Path   tree.Path
	Spec   *tree.Value
}

// EmbeddedPods returns the pod specs that workload rules cannot reach.
func (r *Release) EmbeddedPods() []EmbeddedPod {
	var pods []EmbeddedPod
	for _, object := range r.objects {
		isBuiltin := object.Layout != nil && object.Layout.Builtin != ""
		if isBuiltin || !mayHoldPods(object.ID.Kind, object.Document.Body) {
			continue
		}
		object.Value().Walk(func(path tree.Path, value *tree.Value) bool {
			first := value.Get("containers").Item(0)
			if first.Get("image") == nil && first.Get("name") == nil {
				return true
			}
			if object.Layout == nil || !slices.Equal(path, object.Layout.Template.Key("spec")) {
				pods = append(pods, EmbeddedPod{Object: object, Path: slices.Clone(path), Spec: value})
			}
			return false
		})
	}
	return pods
}

// MayNameImages reports whether an object that is no workload could hold image references,
// as an operator's ConfigMap or custom resource does.
func (o *Object) MayNameImages() bool {
	isCustom := strings.Contains(o.Group, ".") && !strings.HasSuffix(o.Group, ".k8s.io")
	return o.Layout == nil && (o.ID.Kind == "ConfigMap" || isCustom)
}
