package engine

import (
	"slices"

	"refit/internal/config/lock"
	"refit/internal/config/setting"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/rename"
	"refit/internal/parallel"
)

// history relates a release to the locked one. It is empty if there is no lock, or the
// release is the locked one.
type history struct {
	release *release.Release
	lock    *lock.Lock

	rename.Result
	current []rename.Fingerprint
	// locked finds a workload's entry in the lock by its current identity.
	locked map[kube.ID]*lock.Workload
	// former maps the current identity of what was renamed to the locked one.
	former map[kube.ID]kube.ID
	// renamedFrom and doubtsAbout go by the workload's locked name.
	renamedFrom map[string][]rename.Rename
	doubtsAbout map[string][]rename.Doubt
}

func newHistory(current *release.Release, locked *lock.Lock) *history {
	h := &history{release: current, lock: locked}
	if locked == nil || locked.Digest == current.Digest() {
		return h
	}
	h.locked, h.former = map[kube.ID]*lock.Workload{}, map[kube.ID]kube.ID{}
	h.renamedFrom, h.doubtsAbout = map[string][]rename.Rename{}, map[string][]rename.Doubt{}
	old := make([]rename.Fingerprint, len(locked.Workloads))
	for i, w := range locked.Workloads {
		old[i], h.locked[w.ID] = w.Fingerprint, w
	}
	h.current = parallel.Map(current.Workloads(), func(o *release.Object) rename.Fingerprint { return rename.Of(o.Workload()) })
	h.Result = rename.Match(old, h.current)
	for _, r := range h.Renames {
		h.former[r.To] = r.From
		if r.From.Container == "" {
			h.locked[r.To] = h.locked[r.From]
			h.renamedFrom[r.From.Name] = append(h.renamedFrom[r.From.Name], r)
		}
	}
	for _, doubt := range h.Doubts {
		h.doubtsAbout[doubt.From.Name] = append(h.doubtsAbout[doubt.From.Name], doubt)
	}
	return h
}

// differs reports whether there is a lock of another release.
func (h *history) differs() bool { return h.locked != nil }

// lockedAs returns the identity that a current workload or container has in the lock.
func (h *history) lockedAs(id kube.ID) kube.ID {
	if former, renamed := h.former[id]; renamed {
		return former
	}
	if former, renamed := h.former[id.In("")]; renamed {
		return former.In(id.Container)
	}
	return id
}

// doubtAbout returns what is known of a locked container that is gone from a current workload.
func (h *history) doubtAbout(container kube.ID) (rename.Doubt, bool) {
	locked := h.lockedAs(container.In("")).In(container.Container)
	for _, doubt := range h.doubtsAbout[locked.Name] {
		if doubt.From == locked {
			return doubt, true
		}
	}
	return rename.Doubt{}, false
}

// added returns the workloads that the lock lacks, and the containers that it lacks of the others.
func (h *history) added() (ids []kube.ID) {
	for _, current := range h.current {
		if h.isNew(current.ID) {
			ids = append(ids, current.ID)
			continue
		}
		for _, container := range current.Containers {
			if id := current.ID.In(container.Name); h.isNew(id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// isNew reports whether the lock has nothing for a current workload or container.
func (h *history) isNew(id kube.ID) bool {
	entry := h.locked[id.In("")]
	return entry == nil || !slices.Contains(entry.ContainerNames(), setting.ContainerName(h.lockedAs(id).Container))
}
