// Package assess says what is wrong with a finished release, and what has changed since the lock.
//
// So that a large release need not be in memory at once, it works in two steps. [Summarize] checks one
// finished object against its finished neighbours, and keeps only a little of it. [Conclude] then checks
// what can only be seen across all the summaries.
//
// checks.go lists every check. A file's first word says what its checks are about:
//
//	valid        what the API server or kubectl refuses
//	rule         a rule that misses, does nothing, or does more or less than it seems to
//	setting      what one setting needs, such as a proxy or a mirror
//	left_behind  what had to change along with an edit
//	cluster      the nodes and objects of the user's cluster
//	vendor       what the vendor has done to the workloads since the lock
//	review       what applying the result does to a cluster that runs the locked release
package assess

import (
	"slices"

	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/placement"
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
	// Followers holds each name in the overlay that follows a rename, in no order.
	Followers []finding.Origin
	// Spare holds what would be findings, were they not about shared rules that this release has no use for.
	Spare []finding.Finding
	// Review is nil unless there is a lock of another release.
	Review *Review

	outlook placement.Outlook
}

// Conclude runs the release checks, and gathers all findings. earlier spares work, and is zero or of the same cluster and pools.
func Conclude(c *Context, summaries []*Summary, earlier Assessment) Assessment {
	r := newRelease(c, summaries)
	a := Assessment{Renames: c.History.Renames, Namesakes: c.Release.Namesakes(), Kubernetes: c.Kubernetes}
	for _, origins := range r.followers {
		a.Followers = append(a.Followers, origins...)
	}
	placements := make([][]Placement, len(summaries))
	for i, s := range summaries {
		placements[i] = s.Placements
	}
	a.Placements = slices.Concat(placements...)
	r.room = a.judgeTogether(c, earlier.outlook)
	a.Review, r.sinceLock = reviewRelease(c, r)
	inline := inlineDocuments(c.Release)
	for _, check := range releaseChecks {
		for _, f := range check(c, r) {
			if !c.Matches.Allows(f) {
				f.Profile = c.Profile
				a.Findings = append(a.Findings, locatedInOverlay(c, f, inline))
			}
		}
	}
	a.Spare, a.Findings = partition(withoutRepeatedDeletes(a.Findings), isSpare)
	a.Spare = append(a.Spare, r.spare...)
	if c.History.Differs() {
		a.Namesakes = namesakesSinceLock(c, a.Review)
	}
	finding.Sort(a.Findings)
	return a
}

// namesakesSinceLock counts what is gone too, since a report names that beside what is there. review may be nil.
func namesakesSinceLock(c *Context, review *Review) kube.Namesakes {
	ids := match.IDs(c.Release.Objects())
	for _, w := range c.History.Lock.Workloads {
		if c.Release.Find(w.ID) == nil {
			ids = append(ids, w.ID)
		}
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
		hint := "review it with refit upgrade"
		if c.ByHelm {
			hint += ", or if you have, use --locked on the output of helm template, since Helm may send other text here"
		}
		return one(finding.New(finding.NotLocked, kube.ID{}, "%s is not the release in the lock", c.Release.Name()).WithHint("%s", hint))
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
