package upgrade

import (
	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/engine/drift"
	"refit/internal/engine/match"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/parallel"
	"refit/internal/yaml/tree"
)

// NewLock records a release, with the vendor's values of all that any profile of the overlay touches.
func NewLock(current *release.Release, overlay *rules.Overlay) *lock.Lock {
	return lockAfter(drift.Compare(current.WithKinds(overlay.Kinds), nil), overlay)
}

// lockAfter is [NewLock] for a release that may follow a locked one.
func lockAfter(history *drift.History, overlay *rules.Overlay) *lock.Lock {
	r := newRecorder(history, overlay)
	parallel.Map(history.Release.Objects(), func(object *release.Object) struct{} {
		r.visit(object, object.Parse)
		return struct{}{}
	})
	return r.lock()
}

// recorder makes the lock of a release, and lists the vendor's changes, from parses that others have made.
type recorder struct {
	history *drift.History
	// matches follows no rename, since the overlay has the current names. It is nil if only the changes are wanted.
	matches *match.Matches
	records map[*release.Object]*record
}

// record is what one object adds to the lock and to the changes.
type record struct {
	workloads []*lock.Workload
	patched   lock.Values
	changes   []drift.Change
}

func newRecorder(history *drift.History, overlay *rules.Overlay) *recorder {
	r := &recorder{history, match.Rules(drift.Compare(history.Release, nil), overlay.Sections()), map[*release.Object]*record{}}
	for _, object := range history.Release.Objects() {
		if !object.IsOwn() && (len(object.Workloads) > 0 || len(r.matches.PatchesOf(object)) > 0) {
			r.records[object] = &record{}
		}
	}
	return r
}

func newChangeRecorder(history *drift.History) *recorder {
	r := &recorder{history: history, records: map[*release.Object]*record{}}
	for _, w := range history.Release.Slots() {
		if !w.Object.IsOwn() {
			r.records[w.Object] = &record{}
		}
	}
	return r
}

// visit may run for different objects at once.
func (r *recorder) visit(object *release.Object, parse func() *tree.Value) {
	entry := r.records[object]
	if entry == nil {
		if !object.IsOwn() {
			r.history.Facts(object, parse)
		}
		return
	}
	value := parse()
	for _, w := range object.Workloads {
		entry.changes = append(entry.changes, r.history.Changes(w.In(value))...)
	}
	if r.matches == nil {
		return
	}
	r.history.Facts(object, func() *tree.Value { return value })
	for _, w := range object.Workloads {
		entry.workloads = append(entry.workloads, r.lockWorkload(w, w.In(value)))
	}
	for _, field := range r.matches.PatchedFields(object, value) {
		entry.patched = entry.patched.Record(field.Name, field.Vendor)
	}
}

func (r *recorder) lockWorkload(w *release.Workload, vendor kube.Workload) *lock.Workload {
	entry, applied := lock.Of(vendor, r.history.Fingerprint(w, vendor)), r.matches.RulesOf(w)
	steps, _ := match.Steps(r.matches.History, vendor, applied)
	for _, t := range match.Touches(steps) {
		entry.Track(vendor, t.Container, t.Setting)
	}
	for _, d := range match.Defaults(steps) {
		for _, source := range d.Sources() {
			entry.Track(vendor, source.Container, source.Path)
		}
	}
	for _, rule := range applied {
		for _, label := range match.LabelPaths(rule) {
			entry.Track(vendor, "", label)
		}
	}
	entry.ShareWith(r.history.Locked(w.ID))
	return entry
}

func (r *recorder) lock() *lock.Lock {
	locked := &lock.Lock{Digest: r.history.Release.Digest(), Objects: map[kube.ID]lock.Values{}}
	for _, object := range r.history.Release.Objects() {
		if entry := r.records[object]; entry != nil {
			if locked.Workloads = append(locked.Workloads, entry.workloads...); entry.patched.Value != nil {
				locked.Objects[object.ID] = entry.patched
			}
		}
	}
	return withFacts(locked, r.history)
}

func (r *recorder) changes() (all []drift.Change) {
	for _, object := range r.history.Release.Objects() {
		if entry := r.records[object]; entry != nil {
			all = append(all, entry.changes...)
		}
	}
	return all
}
