package upgrade

import (
	"maps"

	"refit/internal/config/lock"
	"refit/internal/engine/drift"
	"refit/internal/kube"
	"refit/internal/kube/rename"
	"refit/internal/kube/review"
)

// withFacts completes the lock of a release with what the next review needs, and with what it has to remember of the lock before it.
func withFacts(locked *lock.Lock, history *drift.History) *lock.Lock {
	all := map[kube.ID]*review.Facts{}
	for _, object := range history.Release.Objects() {
		if object.IsOwn() && object.ID.Kind != "ClusterRole" {
			continue
		}
		facts := history.Facts(object, object.Parse)
		if len(facts.Versions) > 0 && history.LockedFacts()[object.ID] != nil {
			facts = facts.Succeeding(history.LockedFacts()[object.ID])
		}
		all[object.ID] = facts
	}
	// A ClusterRole of the user's own may select the vendor's by their labels.
	review.TrimLabels(all)
	maps.DeleteFunc(all, func(id kube.ID, _ *review.Facts) bool {
		return id.Kind == "ClusterRole" && history.Release.Find(id).IsOwn()
	})

	fingerprints := make([]*rename.Fingerprint, len(locked.Workloads))
	for i, w := range locked.Workloads {
		fingerprints[i] = &w.Fingerprint
	}
	locked.Version = review.VersionOf(history.Release, fingerprints)
	if earlier := history.Lock; earlier != nil && !history.Differs() && earlier.HasFacts() {
		locked.Version, locked.Source = earlier.Version, earlier.Source // a copy under another name is the same release
	}
	return locked.WithFacts(all)
}
