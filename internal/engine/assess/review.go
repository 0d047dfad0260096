package assess

import (
	"reflect"
	"slices"

	"refit/internal/engine/drift"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/reference"
	"refit/internal/kube/release"
	"refit/internal/kube/review"
	"refit/internal/parallel"
	"refit/internal/yaml/yamledit"
)

// Review is what applying the result does to a cluster that runs the locked release, beside the findings.
type Review struct {
	// From and To are the two versions, and "" where a release shows none.
	From, To    string
	IsDowngrade bool
	// IsPartial is set if something could not be compared. A finding says what.
	IsPartial bool
	// Added and Removed hold the objects that are no workloads.
	Added, Removed []kube.ID
	Restarts       []kube.ID
	// Images holds the vendor's changes. Setting is "image" for a container's own, and else the place that names it.
	Images []drift.Change
	// NewImages holds those that take the place of none, and that the locked release names nowhere.
	NewImages []drift.Change
	// Cleanup holds what is left behind and not needed, in the order to delete it.
	Cleanup []Leftover
	// Gone holds all that is left behind, workloads included.
	Gone []Gone
}

// Leftover is an object of the locked release, under the vendor's identity and the one in the cluster.
type Leftover struct {
	ID, Applied kube.ID
	// HoldsData is set if deleting it can destroy more than the release can bring back.
	HoldsData bool
}

// reviewChecks run when the lock is of another release, and has facts. They are in the order of the report.
var reviewChecks = []func(*comparison) []finding.Finding{
	checkRefusals,
	checkGrowth,
	checkLeftovers,
	checkFormerBudgets,
	checkSharedObjects,
	checkPermissions,
	checkPrivileges,
	checkWebhookChanges,
	checkDefinitions,
}

// comparison is the locked release and this one, each as the overlay leaves it.
type comparison struct {
	*Context
	result *Release
	review *Review
	// pairs has the objects of the result, and gone those that only the locked release has.
	pairs, gone []*pair
	// old and now are all that a cluster holds of each release.
	old, now []review.Object
	// byID finds a pair, or what is gone, by its identity in the cluster.
	byID map[kube.ID]*pair
}

// pair is one object of a cluster, in either release or both.
type pair struct {
	// id is the vendor's identity, and applied the one in the cluster.
	id, applied kube.ID
	source      *release.Object
	summary     *Summary
	// old is nil if the cluster lacks the object, and now if the result does.
	old, now *review.Facts
	// former is what a renamed workload was.
	former *review.Facts
}

// reviewed is the part of a [Summary] that is kept only if the lock is of another release.
type reviewed struct {
	facts *review.Facts
	// uses holds what the object's pods need, by its identity in the cluster, where that may matter.
	uses []kube.ID
	// references holds those to the names of what the release has lost.
	references []reference.Reference
	// rollsWithConfig is set under configHash, and rollsOnDelete if a new template replaces no pod.
	rollsWithConfig, rollsOnDelete bool
}

// readFacts keeps those of a finished object, while it is parsed.
func (s *Summary) readFacts(c *Context, o *Object) {
	if !c.History.Differs() || s.Dropped {
		return
	}
	if s.facts = c.History.Facts(o.Source, given(o.Vendor)); s.Changed {
		s.facts = review.ReadEdited(o.Source, o.Unmoved, s.facts)
	}
	s.references = referencesTo(c.History.LostNames(), o.Source, given(o.Result))
	for _, w := range o.Workloads {
		if s.rollsWithConfig = s.rollsWithConfig || hasConfigHash(w.Result); s.rollsWithConfig || len(c.History.LostNames()) > 0 {
			s.uses = append(s.uses, usedBy(w.Result)...)
		}
		s.rollsOnDelete = w.Result.Value.Get("spec", "updateStrategy", "type").Text() == "OnDelete"
	}
}

// checkReview compares the objects of the result with the lock's facts, and leaves out what the user has accepted.
func checkReview(c *Context, r *Release) (found []finding.Finding) {
	if !c.History.Differs() {
		return nil
	}
	r.review = &Review{}
	both := compare(c, r)
	both.listChanges()
	if r.review.IsDowngrade {
		f := finding.New(finding.Downgrade, kube.ID{}, "%s is older than %s", r.review.To, r.review.From)
		found = append(found, f.WithHint("check that it can read what the newer one has stored"))
	}
	if c.History.LockedFacts() == nil {
		r.review.IsPartial = true
		both.listGoneWorkloads()
		f := finding.New(finding.PassedOver, kube.ID{}, "the lock records only workloads, so other objects, permissions, privileges and restarts were not compared")
		return append(found, f.WithHint("refit compare OLD NEW does that, and the lock that refit upgrade writes has them all"))
	}
	for _, check := range reviewChecks {
		for _, f := range check(both) {
			if f.IsFromReview = true; !c.History.Lock.IsReviewed(f) {
				found = append(found, f)
			}
		}
	}
	return found
}

func compare(c *Context, r *Release) *comparison {
	both := &comparison{Context: c, result: r, review: r.review, byID: map[kube.ID]*pair{}}
	both.pairCurrent()
	if locked := c.History.LockedFacts(); locked != nil {
		parallel.Map(both.pairs, func(p *pair) struct{} {
			if p.now == nil {
				p.now = c.History.Facts(p.source, p.source.Parse)
			}
			both.findOld(p, locked)
			return struct{}{}
		})
		both.pairGone(locked)
	}
	for _, p := range slices.Concat(both.pairs, both.gone) {
		if p.old != nil {
			both.old = append(both.old, review.Object{ID: p.applied, Facts: p.old})
		}
		if p.now != nil {
			both.now = append(both.now, review.Object{ID: p.applied, Facts: p.now})
		}
	}
	return both
}

func (c *comparison) pairCurrent() {
	summaries, untouched := make(map[*release.Object]*Summary, len(c.result.Summaries)), &Summary{}
	for _, s := range c.result.Summaries {
		summaries[s.Source] = s
	}
	for _, object := range c.Release.Objects() {
		p := &pair{id: object.ID, applied: inCluster(c.Context, object.ID), source: object, summary: summaries[object]}
		if p.summary == nil {
			p.summary = untouched
		}
		if c.Release.Find(object.ID) != object || p.summary.Dropped {
			continue
		}
		if p.now = p.summary.facts; p.summary.moved != nil {
			p.applied = inCluster(c.Context, p.summary.moved.to)
		}
		c.pairs, c.byID[p.applied] = append(c.pairs, p), p
	}
}

// findOld works out what the overlay made of an object of the locked release.
func (c *comparison) findOld(p *pair, locked map[kube.ID]*review.Facts) {
	old, vendor := locked[p.id], c.History.Facts(p.source, p.source.Parse)
	switch {
	case old == nil && p.source.IsOwn():
		p.old = p.now
	case old == nil:
		if former := locked[c.History.LockedAs(p.id)]; former != nil {
			p.former = former.EditedLike(vendor, p.now)
		}
	case old.RenamedFrom != "":
		p.former = old.EditedLike(vendor, p.now)
	case !c.editBoth(p, old, vendor):
		p.old = old.EditedLike(vendor, p.now)
	}
}

// editBoth takes the object of both releases through the overlay, if the overlay may undo the vendor's
// change and the locked release is at hand. Facts alone cannot show that a pinned tag spares a restart.
func (c *comparison) editBoth(p *pair, old, vendor *review.Facts) bool {
	isOverridden := func(f finding.Finding) bool { return f.Code == finding.VendorChanged || f.Code == finding.Adopted }
	isPatched := len(p.source.Workloads) == 0 && len(c.Matches.PatchesOf(p.source)) > 0 && len(old.Versions) == 0
	if !isPatched && !slices.ContainsFunc(p.summary.Findings, isOverridden) || reflect.DeepEqual(old, vendor) {
		return false
	}
	value := c.History.LockedValue(p.id)
	if value == nil {
		return false
	}
	before, after := c.Plan.Object(p.source, value), c.Plan.Object(p.source, p.source.Parse())
	if before.IsDropped() {
		return false
	}
	p.old, p.now = review.Read(p.source, given(before.Unmoved)), review.Read(p.source, given(after.Unmoved))
	return true
}

func given[T any](value T) func() T { return func() T { return value } }

// pairGone finds the locked objects that the release lacks. A move of namespaces may make one the same as a new object.
func (c *comparison) pairGone(locked map[kube.ID]*review.Facts) {
	for id, facts := range locked {
		if c.Release.Find(id) != nil || facts.RenamedFrom != "" {
			continue
		}
		switch applied, wasApplied := asApplied(c.Context, id); {
		case !wasApplied:
		case c.byID[applied] == nil:
			p := &pair{id: id, applied: applied, old: facts}
			c.gone, c.byID[applied] = append(c.gone, p), p
		case c.byID[applied].old == nil:
			p := c.byID[applied]
			p.old, p.former = facts.EditedLike(c.History.Facts(p.source, p.source.Parse), p.now), nil
		}
	}
	slices.SortFunc(c.gone, func(a, b *pair) int { return kube.Compare(a.id, b.id) })
}

// about points a finding at the object of the result that it is about, if there is one, and lets the user accept it.
func (c *comparison) about(found []finding.Finding) []finding.Finding {
	for i, f := range found {
		if p := c.byID[f.Target]; p != nil && p.source != nil {
			f.Target, f.Location = p.id, locate(p.source)
		}
		found[i] = f.WithActions(finding.TakeNote)
	}
	return found
}

// locate spares a parse, unless the object is an item of a List.
func locate(object *release.Object) finding.Location {
	if len(object.Path) > 0 {
		return object.Locate(object.Document.Parse(), nil)
	}
	return object.Document.Location(yamledit.Position{Line: 1, Column: 1})
}
