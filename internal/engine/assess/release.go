package assess

import (
	"iter"
	"sync"

	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
)

// Release is the finished release, as release checks see it.
type Release struct {
	// Summaries covers the objects for which [Context.Needs] holds, in order. The others are as the vendor has them.
	Summaries []*Summary

	objects   []*release.Object
	summaryOf map[*release.Object]*Summary
	// byName returns the identities that the objects have in a cluster.
	byName func() map[string][]kube.ID
	// misses holds the names in the overlay, containers' included, that match nothing or too much.
	misses []finding.Finding
	// spare holds the misses that are no fault.
	spare []finding.Finding
	// room holds what is found when the placements are judged together.
	room []finding.Finding
	// followers maps a renamed workload or container to the names in the overlay that follow it.
	followers map[kube.ID][]finding.Origin
	// sinceLock holds what comparing all objects with the lock has found.
	sinceLock []finding.Finding
}

func newRelease(c *Context, summaries []*Summary) *Release {
	r := &Release{
		Summaries: summaries,
		objects:   c.Release.Objects(),
		summaryOf: make(map[*release.Object]*Summary, len(summaries)),
		followers: followersOf(c, summaries),
	}
	for _, s := range summaries {
		r.summaryOf[s.Source] = s
	}
	r.spare, r.misses = partition(missesOf(c, summaries), match.IsSpare)
	r.byName = sync.OnceValue(func() map[string][]kube.ID {
		byName := map[string][]kube.ID{}
		for _, id := range r.kept() {
			byName[id.Name] = append(byName[id.Name], inCluster(c, id))
		}
		return byName
	})
	return r
}

// kept yields each object that is not dropped, in order, with the identity that it comes out with.
func (r *Release) kept() iter.Seq2[*release.Object, kube.ID] {
	return func(yield func(*release.Object, kube.ID) bool) {
		for _, object := range r.objects {
			id := object.ID
			if s := r.summaryOf[object]; s != nil && s.Dropped {
				continue
			} else if s != nil {
				id = s.ResultID()
			}
			if !yield(object, id) {
				return
			}
		}
	}
}
