package drift

import (
	"maps"
	"slices"

	"refit/internal/kube/release"
	"refit/internal/kube/rename"
)

// ContainerNames returns the names of a workload's containers. It needs no parse if there is a lock of another release.
func (h *History) ContainerNames(w *release.Workload) (names []string) {
	if known := h.current[w]; known != nil {
		for _, container := range known.Containers {
			names = append(names, container.Name)
		}
		return names
	}
	for _, container := range w.Parse().Containers() {
		names = append(names, container.Name)
	}
	return names
}

// HasRenamedContainer reports whether one of a workload's containers has another name in the lock.
func (h *History) HasRenamedContainer(w *release.Workload) bool {
	return h.current[w] != nil && slices.ContainsFunc(h.current[w].Containers, func(container rename.Container) bool {
		_, isRenamed := h.former[w.ID.In(container.Name)]
		return isRenamed
	})
}

// Unfollowed returns the history in which no name follows one of its renames, as for an overlay that has the new name.
func (h *History) Unfollowed(r rename.Rename) *History {
	next := *h
	if r.From.Container != "" {
		next.former = maps.Clone(h.former)
		delete(next.former, r.To)
	} else if others := h.renamesFrom[r.From.Name]; len(others) > 0 {
		next.renamesFrom = maps.Clone(h.renamesFrom)
		next.renamesFrom[r.From.Name] = slices.DeleteFunc(slices.Clone(others), func(other rename.Rename) bool { return other.To == r.To })
	}
	return &next
}
