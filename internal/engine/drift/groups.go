package drift

import (
	"slices"

	"refit/internal/config/lock"
	"refit/internal/kube"
	"refit/internal/kube/release"
)

// withGroups returns the lock with the API groups of custom kinds, which an older lock lacks, taken from the release.
func withGroups(locked *lock.Lock, current *release.Release) *lock.Lock {
	// A lock that names one custom group names them all.
	if slices.ContainsFunc(locked.Workloads, func(w *lock.Workload) bool { return !kube.IsBuiltinGroup(w.ID.Group) }) {
		return locked
	}
	customGroups := map[string][]string{}
	for _, object := range current.Objects() {
		if id := object.ID; !kube.IsBuiltinGroup(id.Group) && !slices.Contains(customGroups[id.Kind], id.Group) {
			customGroups[id.Kind] = append(customGroups[id.Kind], id.Group)
		}
	}
	return locked.WithIDs(func(id kube.ID, isWorkload bool) kube.ID {
		groups := customGroups[id.Kind]
		mayBeBuiltin := id.IsBuiltin() && (!isWorkload || kube.BuiltinLayout(id.Group, id.Kind) != nil)
		if len(groups) == 0 || !kube.IsBuiltinGroup(id.Group) || mayBeBuiltin && current.Find(id) != nil {
			return id
		}
		for _, group := range groups {
			custom := id
			if custom.Group = group; current.Find(custom) != nil || !mayBeBuiltin && len(groups) == 1 {
				return custom
			}
		}
		return id
	})
}
