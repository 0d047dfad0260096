// Package assess says what is wrong with a finished release, and what has changed since the lock.
//
// So that a large release need not be in memory at once, it works in two steps. [Summarize] checks one
// finished object against its finished neighbours, and keeps only a little of it. [Conclude] then checks
// what can only be seen across all the summaries.
package assess

import (
	"maps"
	"slices"

	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/rename"
)

// Assessment is what refit has to say about a release under an overlay.
type Assessment struct {
	// Findings has the worst first.
	Findings []finding.Finding
	// Renames lists every locked workload or container that has a new identity.
	Renames    []rename.Rename
	Placements []Placement
	Totals     []Total
	// Namesakes says which of all these identities need their API group to be told apart.
	Namesakes kube.Namesakes
	// Kubernetes is the version that the release is judged by.
	Kubernetes kube.Version
	// Followers holds each name in the overlay that follows a rename.
	Followers []finding.Origin
	// Spare holds what would be findings, were they not about shared rules that this release has no use for.
	Spare []finding.Finding
	// Review is nil unless there is a lock of another release.
	Review *Review
}

// Release is the finished release, as release checks see it.
type Release struct {
	// Summaries covers the objects for which [Context.Needs] holds, in order. The others are as the vendor has them.
	Summaries []*Summary
	// misses holds the names in the overlay, containers' included, that match nothing or too much.
	misses []finding.Finding
	// spare holds the misses that are no fault.
	spare []finding.Finding
	// room holds what is found when the placements are judged together.
	room []finding.Finding
	// followers maps a renamed workload or container to the names in the overlay that follow it.
	followers map[kube.ID][]finding.Origin
	// byName is filled in by [Release.identities].
	byName map[string][]kube.ID
	// review is filled in by [checkReview].
	review *Review
}

// Conclude runs the release checks, and gathers all findings.
func Conclude(c *Context, summaries []*Summary) Assessment {
	r := &Release{Summaries: summaries, followers: followersOf(c, summaries)}
	r.spare, r.misses = partition(missesOf(c, summaries), match.IsSpare)
	a := Assessment{Renames: c.History.Renames, Namesakes: c.Release.Namesakes(), Kubernetes: c.Kubernetes}
	a.Followers = slices.Concat(slices.Collect(maps.Values(r.followers))...)
	for _, s := range summaries {
		a.Placements = append(a.Placements, s.Placements...)
	}
	r.room = a.judgeTogether(c)
	inline := inlineDocuments(c.Release)
	for _, check := range releaseChecks {
		for _, f := range check(c, r) {
			if c.Matches.Allows(f) {
				continue
			}
			if document := inline[f.Location.File]; document != nil && f.Origin.IsZero() {
				f.Origin = originIn(document, f.Location)
			}
			if f.Profile = c.Profile; !f.Origin.IsZero() {
				f.Location = c.Overlay.Locate(f.Origin)
			}
			a.Findings = append(a.Findings, f)
		}
	}
	a.Spare, a.Findings = partition(a.Findings, isSpare)
	a.Spare = append(a.Spare, r.spare...)
	if a.Review = r.review; c.History.Differs() {
		a.Namesakes = namesakesSinceLock(c, a.Review)
	}
	finding.Sort(a.Findings)
	return a
}

// namesakesSinceLock counts what is gone too, since a report names that beside what is there. review may be nil.
func namesakesSinceLock(c *Context, review *Review) kube.Namesakes {
	ids := match.IDs(c.Release.Objects())
	for _, w := range c.History.Lock.Workloads {
		ids = append(ids, w.ID)
	}
	if review != nil {
		ids = append(ids, review.Removed...)
	}
	return kube.NamesakesAmong(ids)
}

func objectFindings(_ *Context, r *Release) (found []finding.Finding) {
	for _, s := range r.Summaries {
		found = append(found, s.Findings...)
	}
	return found
}

func inputNotices(c *Context, _ *Release) []finding.Finding { return c.Release.Notices() }

func checkLocked(c *Context, _ *Release) []finding.Finding {
	switch {
	case c.Locked && c.History.Lock == nil:
		return one(finding.New(finding.NotLocked, kube.ID{}, "there is no lock beside %s", c.Overlay.Name).WithHint("run refit upgrade to make one"))
	case c.Locked && c.History.Differs():
		return one(finding.New(finding.NotLocked, kube.ID{}, "%s is not the release in the lock", c.Release.Name()).WithHint("review it with refit upgrade"))
	}
	return nil
}

func checkEmptyResult(c *Context, r *Release) []finding.Finding {
	if len(r.Summaries) < len(c.Release.Objects()) || slices.ContainsFunc(r.Summaries, func(s *Summary) bool { return !s.Dropped }) {
		return nil
	}
	f := finding.New(finding.Refused, kube.ID{}, "the overlay drops every object, and an empty manifest would prune a whole install")
	return one(f.WithHint("narrow the drop rules"))
}

func one(f finding.Finding) []finding.Finding { return []finding.Finding{f} }
