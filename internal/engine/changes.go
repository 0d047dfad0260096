package engine

import (
	"slices"
	"strings"

	"refit/internal/config/setting"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// Change is one of the vendor's changes to an image, or to a scheduling or resource setting.
type Change struct {
	Target  kube.ID
	Setting string
	// Old and New are in words, and "" where there is nothing.
	Old, New string
}

// changesOf lists how a workload differs from its locked self.
func (h *history) changesOf(w kube.Workload) []Change {
	locked := h.locked[w.ID]
	if locked == nil {
		return nil
	}
	targets := []kube.ID{w.ID}
	for _, container := range w.Containers() {
		targets = append(targets, w.ID.In(container.Name))
	}
	var changes []Change
	for _, target := range targets {
		for _, s := range setting.All(target.Container != "") {
			old, recorded := locked.Value(setting.ContainerName(h.lockedAs(target).Container), setting.Path{Setting: s})
			if recorded && (s.IsSchedulingOrResources() || s.Shape == setting.Image) {
				changes = append(changes, changesBetween(target, s, old, s.Read(w, setting.ContainerName(target.Container)))...)
			}
		}
	}
	return changes
}

func changesBetween(target kube.ID, s *setting.Setting, old, now *tree.Value) (changes []Change) {
	if tree.Equal(old, now) {
		return nil
	}
	if s.Shape == setting.KeyedList || s.Shape == setting.Affinity {
		was, is := s.Describe(old), s.Describe(now)
		if distance(was, is) == 0 {
			return nil
		}
		return []Change{{target, s.Key, strings.Join(difference(was, is), "; "), strings.Join(difference(is, was), "; ")}}
	}
	show := func(value *tree.Value) string {
		if value == nil {
			return ""
		}
		return setting.Show(value)
	}
	for _, leaf := range append(s.Leaves(old), s.Leaves(now)...) {
		change := Change{target, leaf.String(), show(leaf.In(old)), show(leaf.In(now))}
		if !sameValue(leaf, leaf.In(old), leaf.In(now)) && !slices.Contains(changes, change) {
			changes = append(changes, change)
		}
	}
	return changes
}
