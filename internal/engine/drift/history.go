// Package drift relates a release to the locked one: what is renamed, new, gone or changed.
package drift

import (
	"slices"

	"refit/internal/config/lock"
	"refit/internal/config/setting"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/rename"
	"refit/internal/parallel"
)

// History is how a release relates to the lock. It is empty if there is no lock, or the
// release is the locked one.
type History struct {
	Release *release.Release
	// Lock has the API groups that an older lock leaves out. It may be nil.
	Lock    *lock.Lock
	Renames []rename.Rename
	// Unmatched holds what is gone and has no clear successor.
	Unmatched []rename.Unmatched

	current map[*release.Workload]*rename.Fingerprint
	// locked finds a workload's entry in the lock by its current identity.
	locked map[kube.ID]*lock.Workload
	// former maps the current identity of what was renamed to the locked one.
	former map[kube.ID]kube.ID
	// These two go by the workload's locked name.
	renamesFrom    map[string][]rename.Rename
	unmatchedNamed map[string][]rename.Unmatched

	hasComponents bool
	memo          *memo
}

// Compare relates a release to a lock, which may be nil.
func Compare(current *release.Release, locked *lock.Lock) *History {
	h := &History{Release: current, Lock: locked, memo: &memo{}}
	if locked == nil || locked.Digest == current.Digest() {
		return h
	}
	h.Lock = withGroups(locked, current)
	h.current, h.locked = make(map[*release.Workload]*rename.Fingerprint, len(current.Workloads())), make(map[kube.ID]*lock.Workload, len(h.Lock.Workloads))
	h.former = map[kube.ID]kube.ID{}
	h.renamesFrom, h.unmatchedNamed = map[string][]rename.Rename{}, map[string][]rename.Unmatched{}

	old := make([]rename.Fingerprint, len(h.Lock.Workloads))
	for i, w := range h.Lock.Workloads {
		old[i], h.locked[w.ID] = w.Fingerprint, w
		h.hasComponents = h.hasComponents || w.ID.Component != ""
	}
	workloads := slices.DeleteFunc(current.Slots(), func(w *release.Workload) bool { return w.Object.IsOwn() })
	fingerprints := release.ReadEach(workloads, rename.Of)
	for i, w := range workloads {
		h.current[w] = &fingerprints[i]
	}
	h.record(matchSlots(old, fingerprints))
	return h
}

func (h *History) record(matched rename.Result) {
	h.Renames, h.Unmatched = matched.Renames, matched.Unmatched
	for _, r := range h.Renames {
		h.former[r.To] = r.From
		if r.From.Container == "" {
			h.locked[r.To] = h.locked[r.From]
			h.renamesFrom[r.From.Name] = append(h.renamesFrom[r.From.Name], r)
		}
	}
	for _, gone := range h.Unmatched {
		h.unmatchedNamed[gone.From.Name] = append(h.unmatchedNamed[gone.From.Name], gone)
	}
}

// Of returns the same history for the release with the user's own objects in it.
func (h *History) Of(joined *release.Release) *History {
	other := *h
	other.Release = joined
	return &other
}

// Differs reports whether there is a lock of another release.
func (h *History) Differs() bool { return h.locked != nil }

// Locked returns the lock's entry for a current workload, or nil.
func (h *History) Locked(id kube.ID) *lock.Workload { return h.locked[id.In("")] }

// Fingerprint returns a workload's fingerprint, given the vendor's value of it.
func (h *History) Fingerprint(w *release.Workload, vendor kube.Workload) rename.Fingerprint {
	if known := h.current[w]; known != nil {
		return *known
	}
	return rename.Of(vendor)
}

// FormerID returns the locked identity of a workload or container that has itself been renamed.
func (h *History) FormerID(id kube.ID) (former kube.ID, isRenamed bool) {
	former, isRenamed = h.former[id]
	return former, isRenamed
}

// LockedAs returns the identity that a current workload or container has in the lock.
func (h *History) LockedAs(id kube.ID) kube.ID {
	if former, isRenamed := h.former[id]; isRenamed {
		return former
	}
	if former, isRenamed := h.former[id.In("")]; isRenamed {
		return former.In(id.Container)
	}
	return id
}

// RenamesFrom returns what became of the locked workloads of a name.
func (h *History) RenamesFrom(name string) []rename.Rename { return h.renamesFrom[name] }

// UnmatchedNamed returns the locked workloads of a name, and the containers of such, that have no clear successor.
func (h *History) UnmatchedNamed(name string) []rename.Unmatched { return h.unmatchedNamed[name] }

// MissingContainer returns what is known of a locked container that is gone from a current workload.
func (h *History) MissingContainer(container kube.ID) (rename.Unmatched, bool) {
	locked := h.LockedAs(container.In("")).In(container.Container)
	for _, gone := range h.unmatchedNamed[locked.Name] {
		if gone.From == locked {
			return gone, true
		}
	}
	return rename.Unmatched{}, false
}

// Added returns the workloads that the lock lacks, and the containers that it lacks of the others.
func (h *History) Added() []kube.ID {
	return slices.Concat(parallel.Map(h.Release.Slots(), h.AddedIn)...)
}

// AddedIn is [History.Added] for one workload.
func (h *History) AddedIn(w *release.Workload) (ids []kube.ID) {
	current, locked := h.current[w], h.locked[w.ID]
	switch {
	case current == nil, w.Slot.IsComponent() && !h.KnowsComponents():
		return nil
	case locked == nil:
		return []kube.ID{w.ID}
	case current.HasContainersOf(&locked.Fingerprint):
		return nil
	}
	for _, container := range current.Containers {
		id := w.ID.In(container.Name)
		if !slices.Contains(locked.ContainerNames(), setting.ContainerName(h.LockedAs(id).Container)) {
			ids = append(ids, id)
		}
	}
	return ids
}

// KnowsComponents reports whether the lock records components. An older lock has none, and no facts.
func (h *History) KnowsComponents() bool { return h.hasComponents || h.Differs() && h.Lock.HasFacts() }
