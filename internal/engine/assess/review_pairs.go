package assess

import (
	"cmp"
	"reflect"
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/review"
	"refit/internal/parallel"
)

// comparison is the locked release and this one, each as the overlay leaves it.
type comparison struct {
	*Context
	result *Release
	review *Review
	// pairs has the objects of the result, and gone those that only the locked release has.
	pairs, gone []*pair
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

func compare(c *Context, r *Release) *comparison {
	both := &comparison{Context: c, result: r, review: &Review{Profile: c.Profile}, byID: make(map[kube.ID]*pair, len(c.Release.Objects()))}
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
	return both
}

// old and now yield all that a cluster holds of each release.
func (c *comparison) old(yield func(review.Object) bool) {
	for _, p := range slices.Concat(c.pairs, c.gone) {
		if p.old != nil && !yield(review.Object{ID: p.applied, Facts: p.old}) {
			return
		}
	}
}

func (c *comparison) now(yield func(review.Object) bool) {
	for _, p := range c.pairs {
		if p.now != nil && !yield(review.Object{ID: p.applied, Facts: p.now}) {
			return
		}
	}
}

func (c *comparison) pairCurrent() {
	untouched := &Summary{}
	for _, object := range c.Release.Objects() {
		p := &pair{id: object.ID, applied: inCluster(c.Context, object.ID), source: object}
		p.summary = cmp.Or(c.result.summaryOf[object], untouched)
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

// editBoth takes the object of both releases through the overlay, if the overlay may treat them differently and the locked
// release is at hand. Facts alone cannot show that a pinned tag spares a restart, or that podSecurity has ceased to apply.
func (c *comparison) editBoth(p *pair, old, vendor *review.Facts) bool {
	isOverridden := func(f finding.Finding) bool {
		return f.Code == finding.VendorChanged || f.Code == finding.Adopted || f.Code == finding.PassedOver && f.Setting == "podSecurity"
	}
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
	p.old, p.now = review.Read(p.source, before.Unmoved), review.Read(p.source, after.Unmoved)
	return true
}

func given[T any](value T) func() T { return func() T { return value } }

// pairGone finds the locked objects that the release lacks. A move of namespaces may make one the same as a new object.
func (c *comparison) pairGone(locked map[kube.ID]*review.Facts) {
	var lost []kube.ID
	for id, facts := range locked {
		if c.Release.Find(id) == nil && facts.RenamedFrom == "" {
			lost = append(lost, id)
		}
	}
	// Of several that are one object in the cluster, the first stands for it.
	slices.SortFunc(lost, kube.Compare)
	for _, id := range lost {
		facts := locked[id]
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
}
