package drift

import (
	"reflect"
	"strings"
	"sync"

	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/rename"
	"refit/internal/kube/review"
	"refit/internal/kube/review/crd"
	"refit/internal/parallel"
	"refit/internal/yaml/tree"
)

// memo keeps what a review needs of the two releases, so that every profile and every edit shares the work.
type memo struct {
	facts   parallel.Memo[*release.Object, *review.Facts]
	schemas parallel.Memo[crdVersions, map[string][]crd.Change]

	lockedOnce  sync.Once
	lockedFacts map[kube.ID]*review.Facts

	lostOnce  sync.Once
	lostNames map[string]bool
}

// crdVersions is a CRD with the versions to compare, which an overlay's patches can change.
type crdVersions struct {
	id       kube.ID
	versions string
}

// Facts returns the facts of an object as the vendor has it. It calls parse only if it has to.
func (h *History) Facts(object *release.Object, parse func() *tree.Value) *review.Facts {
	return h.memo.facts.Get(object, func() *review.Facts {
		facts := review.Read(object, parse())
		// Most objects are as they were, and one copy keeps a large release small.
		if h.Differs() && h.Lock.HasFacts() && reflect.DeepEqual(facts, h.LockedFacts()[object.ID]) {
			return h.LockedFacts()[object.ID]
		}
		return facts
	})
}

// LockedRelease returns the release of the lock, or nil if it is not at hand. The first call may download it.
func (h *History) LockedRelease() *release.Release {
	if h.Lock == nil || h.Lock.FindRelease == nil {
		return nil
	}
	return h.Lock.FindRelease()
}

// LockedFacts returns the facts of the locked release. Where the lock has none they come from that release,
// and without it they are nil.
func (h *History) LockedFacts() map[kube.ID]*review.Facts {
	h.memo.lockedOnce.Do(func() {
		if h.Lock == nil {
			return
		}
		if h.memo.lockedFacts, _ = h.Lock.Facts(); h.memo.lockedFacts != nil || !h.Differs() || h.LockedRelease() == nil {
			return
		}
		objects := h.LockedRelease().Objects()
		h.memo.lockedFacts = map[kube.ID]*review.Facts{}
		for i, facts := range parallel.Map(objects, func(o *release.Object) *review.Facts { return review.Read(o, o.Parse()) }) {
			h.memo.lockedFacts[objects[i].ID] = facts
		}
	})
	return h.memo.lockedFacts
}

// LostNames returns the names of the locked objects, other than workloads, that the vendor's release lacks.
func (h *History) LostNames() map[string]bool {
	h.memo.lostOnce.Do(func() {
		h.memo.lostNames = map[string]bool{}
		for id, facts := range h.LockedFacts() {
			if facts.Template == "" && h.Release.Vendor().Find(id) == nil {
				h.memo.lostNames[id.Name] = true
			}
		}
	})
	return h.memo.lostNames
}

// LockedValue returns an object as the locked release has it, or nil if that is not at hand.
func (h *History) LockedValue(id kube.ID) *tree.Value {
	if old := h.LockedRelease(); old != nil && old.Find(id) != nil {
		return old.Find(id).Parse()
	}
	return nil
}

// SchemaChanges compares the fields of some versions of a CRD with the locked release's. It returns nil if that is not at hand.
func (h *History) SchemaChanges(definition *release.Object, versions []string) map[string][]crd.Change {
	return h.memo.schemas.Get(crdVersions{definition.ID, strings.Join(versions, " ")}, func() map[string][]crd.Change {
		old := h.LockedValue(definition.ID)
		if old == nil {
			return nil
		}
		now, changes := definition.Parse(), map[string][]crd.Change{}
		for _, version := range versions {
			changes[version] = crd.Changes(crd.SchemaOf(old, version), crd.SchemaOf(now, version))
		}
		return changes
	})
}

// Versions returns the version of the locked release and that of this one. Either may be "".
func (h *History) Versions() (from, to string) {
	var current, locked []*rename.Fingerprint
	for _, fingerprint := range h.current {
		current = append(current, fingerprint)
	}
	if from = h.Lock.Version; from == "" && !h.Lock.HasFacts() {
		for _, w := range h.Lock.Workloads {
			locked = append(locked, &w.Fingerprint)
		}
		if from = review.MainTag(locked); h.LockedRelease() != nil {
			from = review.VersionOf(h.LockedRelease(), locked)
		}
	}
	return from, review.VersionOf(h.Release, current)
}

// ImageChanges lists the containers of a workload that have another image than in the lock.
func (h *History) ImageChanges(w *release.Workload) (changes []Change) {
	for old, now := range h.containersOf(w) {
		if old.Image != now.Image {
			changes = append(changes, Change{w.ID.In(now.Name), "image", old.Image, now.Image})
		}
	}
	return changes
}

// AddedImages lists the images of the containers of a workload that the lock lacks.
func (h *History) AddedImages(w *release.Workload) (changes []Change) {
	for _, id := range h.AddedIn(w) {
		for _, container := range h.current[w].Containers {
			if container.Image != "" && (id.Container == "" || id.Container == container.Name) {
				changes = append(changes, Change{w.ID.In(container.Name), "image", "", container.Image})
			}
		}
	}
	return changes
}
