package slot

import (
	"slices"
	"strings"

	"refit/internal/yaml/tree"
)

// ReplicaBounds returns the block that has the component's minReplicas or maxReplicas, and its key if it is an autoscaler's.
// That lies beside the replicas, or one level up under the component's name, as in envoyHpa.
func (s *Slot) ReplicaBounds(object *tree.Value) (bounds *tree.Value, autoscaler string) {
	at := s.InObject(object, tree.Keys("spec", "replicas"))
	block, parent := object.At(at[:max(len(at)-1, 0)]), object.At(at[:max(len(at)-2, 0)])
	isOfAnother := func(f tree.Field) bool { return !strings.HasPrefix(f.Key, s.Component) }
	for _, f := range slices.Concat(block.Fields(), slices.DeleteFunc(slices.Clone(parent.Fields()), isOfAnother)) {
		isAutoscaler := hasWord(f.Key, "hpa") || strings.Contains(strings.ToLower(f.Key), "autoscal")
		hasBounds := !f.Value.Get("minReplicas").IsUnset() || !f.Value.Get("maxReplicas").IsUnset()
		if isAutoscaler && hasBounds && f.Value.Get("enabled").Text() != "false" {
			return f.Value, f.Key
		}
	}
	return block, ""
}
