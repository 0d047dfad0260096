package leftbehind

import (
	"sync"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// Release holds the other objects of the edited release. Each kind is read when a check first needs it.
// It is safe for concurrent use.
type Release struct {
	claims, services, autoscalers index
}

// index returns the objects that are filed under a key.
type index func() map[string][]*tree.Value

// NewRelease takes a function that returns the edited objects of a kind, which is written as for [kube.ID.HasKind].
func NewRelease(objects func(kind string) []*tree.Value) *Release {
	indexBy := func(kind string, key tree.Path) index {
		return sync.OnceValue(func() map[string][]*tree.Value {
			filed := map[string][]*tree.Value{}
			for _, object := range objects(kind) {
				name := object.At(key).Text()
				filed[name] = append(filed[name], object)
			}
			return filed
		})
	}
	return &Release{
		claims:      indexBy("PersistentVolumeClaim.", tree.Keys("metadata", "name")),
		services:    indexBy("Service.", tree.Keys("metadata", "name")),
		autoscalers: indexBy("VerticalPodAutoscaler.autoscaling.k8s.io", tree.Keys("spec", "targetRef", "name")),
	}
}

// find returns the objects under a key that are in a namespace.
func (i index) find(namespace, key string) (found []*tree.Value) {
	for _, object := range i()[key] {
		if kube.MayShareNamespace(kube.IDOf(object).Namespace, namespace) {
			found = append(found, object)
		}
	}
	return found
}

// Selects reports whether a Service sends traffic to pods with these labels.
func Selects(service, labels *tree.Value) bool {
	selector := service.Get("spec", "selector").Fields()
	for _, wanted := range selector {
		if !tree.Equal(wanted.Value, labels.Get(wanted.Key)) {
			return false
		}
	}
	return len(selector) > 0
}
