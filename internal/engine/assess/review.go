package assess

import (
	"slices"

	"refit/internal/engine/drift"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/reference"
	"refit/internal/kube/review"
	"refit/internal/parallel"
)

// Review is what applying the result does to a cluster that runs the locked release, beside the findings.
type Review struct {
	// Profile is the one that the result is of, or "" for the base.
	Profile string
	// From and To are the two versions, and "" where a release shows none.
	From, To    string
	IsDowngrade bool
	// IsPartial is set if something could not be compared. A finding says what.
	IsPartial bool
	// Added and Removed hold the objects that are no workloads.
	Added, Removed []kube.ID
	Restarts       []kube.ID
	// Changed holds the objects that the vendor has changed in ways that the review does not judge.
	Changed []kube.ID
	// Setup holds the commands, ports, flags, variables and mounts that the containers of those have gained or lost.
	Setup []drift.Change
	// Images holds the vendor's changes. Setting is "image" for a container's own, and else the place that names it.
	Images []drift.Change
	// NewImages holds those that take the place of none, and that the locked release names nowhere.
	NewImages []drift.Change
	// Cleanup holds what is left behind and not needed, in the order to delete it.
	Cleanup []Leftover
	// OtherCleanups names the profiles that were reviewed along with the base, and have another Cleanup.
	OtherCleanups []string
	// Gone holds all that is left behind, workloads included.
	Gone []Gone
}

// Leftover is an object of the locked release, under the vendor's identity and the one in the cluster.
type Leftover struct {
	ID, Applied kube.ID
	// HoldsData is set if deleting it can destroy more than the release can bring back.
	HoldsData bool
}

// reviewCheck runs beside the others, so a field of the [Review] that it writes is one that no other reads or writes. Facts are never changed.
type reviewCheck func(*comparison) []finding.Finding

// reviewChecks run when the lock is of another release, and has facts. They are in the order of the report.
var reviewChecks = []reviewCheck{
	checkRefusals,
	checkNodePorts,
	checkGrowth,
	checkLeftovers,
	checkFormerBudgets,
	checkLostBudgets,
	checkOwnReferences,
	checkSharedObjects,
	checkPermissions,
	checkForeignAccounts,
	checkPrivileges,
	checkWebhookChanges,
	checkAdmissionPolicies,
	checkDefinitions,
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
	// hasOtherChanges is set if the vendor has changed more of a pod template than the review lists.
	hasOtherChanges bool
}

// readFacts keeps the facts of a finished object, while it is parsed.
func (s *Summary) readFacts(c *Context, o *Object) {
	if !c.History.Differs() || s.Dropped {
		return
	}
	s.facts = c.History.Facts(o.Source, given(o.Vendor))
	if w := o.Source.AsWorkload(); w != nil && !o.Source.IsOwn() && s.facts != c.History.LockedFacts()[o.ID] {
		s.hasOtherChanges = c.History.HasOtherChanges(w, w.In(o.Vendor), s.facts)
	}
	if s.Changed {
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

// reviewRelease compares the objects of the result with the lock's facts, and leaves out what the user has accepted.
func reviewRelease(c *Context, r *Release) (_ *Review, found []finding.Finding) {
	if !c.History.Differs() {
		return nil, nil
	}
	both := compare(c, r)
	both.listChanges()
	if both.review.IsDowngrade {
		f := finding.New(finding.Downgrade, kube.ID{}, "%s is older than %s", both.review.To, both.review.From)
		found = append(found, f.WithHint("check that it can read what the newer one has stored"))
	}
	if c.History.LockedFacts() == nil {
		both.review.IsPartial = true
		both.listGoneWorkloads()
		f := finding.New(finding.PassedOver, kube.ID{},
			"the lock records only workloads, so other objects, permissions, privileges and restarts were not compared")
		return both.review, append(found, f.WithHint("refit compare OLD NEW does that, and the lock that refit upgrade writes has them all"))
	}
	isExplained := map[kube.ID]bool{}
	for _, ofCheck := range parallel.Map(reviewChecks, func(check reviewCheck) []finding.Finding { return check(both) }) {
		for _, f := range ofCheck {
			f.IsFromReview = true
			isExplained[f.Target] = isExplained[f.Target] || f.Code == finding.Immutable || f.Code == finding.PrivilegeAdded && c.Release.FindWorkload(f.Target) != nil
			if !c.History.Lock.IsReviewed(f) {
				found = append(found, f)
			}
		}
	}
	for _, change := range both.review.Setup {
		delete(isExplained, change.Target.Object())
	}
	both.review.Changed = slices.DeleteFunc(both.review.Changed, func(id kube.ID) bool { return isExplained[id] })
	return both.review, found
}

func checkReview(_ *Context, r *Release) []finding.Finding { return r.sinceLock }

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
