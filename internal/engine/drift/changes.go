package drift

import (
	"slices"
	"strings"

	"refit/internal/config/setting"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// Change is one of the vendor's changes to an image, a container's setup, or a scheduling or resource setting.
type Change struct {
	Target  kube.ID
	Setting string
	// Old and New are in words, and "" where there is nothing.
	Old, New string
}

// Changes lists how a workload differs from its locked self.
func (h *History) Changes(w kube.Workload) []Change {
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
		lockedAs := setting.ContainerName(h.LockedAs(target).Container)
		for _, s := range listedSettings(target.Container != "") {
			if old, recorded := locked.Value(lockedAs, setting.Path{Setting: s}); recorded {
				changes = append(changes, changesBetween(target, s, old, s.Read(w, setting.ContainerName(target.Container)))...)
			}
		}
	}
	return changes
}

// listedSettings are those whose values the lock has for every workload or container.
func listedSettings(ofContainer bool) []*setting.Setting {
	settings := setting.SchedulingAndResources(ofContainer)
	if ofContainer {
		return append(slices.Clip(settings), setting.Named("image"))
	}
	return settings
}

func changesBetween(target kube.ID, s *setting.Setting, old, now *tree.Value) (changes []Change) {
	if tree.Equal(old, now) {
		return nil
	}
	if s.Shape == setting.KeyedList || s.Shape == setting.Affinity {
		gone, added := Difference(s.Describe(old), s.Describe(now))
		if len(gone)+len(added) == 0 {
			return nil
		}
		return []Change{{target, s.Key, strings.Join(gone, "; "), strings.Join(added, "; ")}}
	}
	show := func(value *tree.Value) string {
		if value == nil {
			return ""
		}
		return setting.Show(value)
	}
	for _, leaf := range append(s.Leaves(old), s.Leaves(now)...) {
		change := Change{target, leaf.String(), show(leaf.In(old)), show(leaf.In(now))}
		if !leaf.SameValue(leaf.In(old), leaf.In(now)) && !slices.Contains(changes, change) {
			changes = append(changes, change)
		}
	}
	return changes
}

// Difference returns the phrases that only old has, and those that only now has.
func Difference(old, now []string) (gone, added []string) {
	without := func(all, some []string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(phrase string) bool { return slices.Contains(some, phrase) })
	}
	return without(old, now), without(now, old)
}
