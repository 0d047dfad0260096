package slot

import (
	"slices"
	"strings"

	"refit/internal/yaml/tree"
)

// Overrides returns the parts of an object that, by the slot's row, take precedence over one of its settings.
func (s *Slot) Overrides(setting string, object *tree.Value) (places []tree.Path) {
	for text := range strings.SplitSeq(strings.ReplaceAll(s.Row.OverriddenBy[setting], "{}", s.word), "|") {
		pattern := s.at.join(strings.TrimSpace(text))
		var prefix string
		if last := &pattern[len(pattern)-1]; strings.HasSuffix(last.key, wildcard) {
			prefix, last.key = strings.TrimSuffix(last.key, wildcard), wildcard
		}
		for _, m := range pattern.expand(object) {
			if strings.HasPrefix(m.at[len(m.at)-1].key, prefix) && !m.at.get(object).IsEmpty() {
				places = append(places, m.at.resolve(object))
			}
		}
	}
	return places
}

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
