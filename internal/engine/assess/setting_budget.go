package assess

import (
	"fmt"
	"slices"

	"refit/internal/engine/edit"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/validate"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// podSet is what a PodDisruptionBudget needs to know of a workload.
type podSet struct {
	vendor, result podGroup
	isChecked      bool
	// finding has the target, setting and place for a finding about the workload's replicas.
	finding finding.Finding
	// vendorAt is where the vendor gives the replicas.
	vendorAt finding.Location
}

type podGroup struct {
	id       kube.ID
	labels   *tree.Value
	replicas int
}

func podGroupOf(w kube.Workload) podGroup { return podGroup{w.ID, w.PodLabels(), w.Replicas()} }

func podSetOf(c *Context, w *Workload) podSet {
	path := tree.Keys("spec", "replicas")
	set := podSet{vendor: podGroupOf(w.Vendor), isChecked: w.IsChecked, vendorAt: w.Locate(path)}
	if !w.Object.IsDropped() {
		set.result, set.finding = podGroupOf(w.Result), w.blame(c, finding.New(finding.Suspect, w.ID, ""), path)
	}
	return set
}

// coverage is the workloads whose pods one budget selects.
type coverage struct {
	budget *tree.Value
	sets   []*podSet
	pods   int
}

func (c coverage) spare() int { return validate.SparePods(c.budget, c.pods) }

// limit returns the key by which the budget limits evictions.
func (c coverage) limit() string {
	if c.budget.Get("spec", "maxUnavailable").IsUnset() {
		return "minAvailable"
	}
	return "maxUnavailable"
}

func (c coverage) problem() string {
	consequence := "so with " + textfmt.Count(c.pods, "replica") + " it lets no pod be evicted"
	if c.spare() < 0 {
		consequence = "which " + textfmt.Count(c.pods, "replica") + " can never satisfy"
	}
	return fmt.Sprintf("PodDisruptionBudget %s has %s %s, %s: node drains will hang",
		kube.IDOf(c.budget).Name, c.limit(), c.budget.Get("spec", c.limit()).Text(), consequence)
}

// coverages returns each budget that selects any pods, by its value and in order.
func coverages(context *validate.Context, sets []*podSet, side func(*podSet) podGroup) (map[*tree.Value]*coverage, []*coverage) {
	byBudget, seen := map[*tree.Value]*coverage{}, map[kube.ID]bool{}
	var ordered []*coverage
	for _, set := range sets {
		group := side(set)
		if group.replicas <= 0 || seen[group.id] {
			continue
		}
		seen[group.id] = true
		for _, budget := range context.BudgetsOf(group.id.Namespace, group.labels) {
			if byBudget[budget] == nil {
				byBudget[budget] = &coverage{budget: budget}
				ordered = append(ordered, byBudget[budget])
			}
			byBudget[budget].sets, byBudget[budget].pods = append(byBudget[budget].sets, set), byBudget[budget].pods+group.replicas
		}
	}
	return byBudget, ordered
}

// checkBudgets reports a PodDisruptionBudget that blocks every node drain.
func checkBudgets(c *Context, r *Release) (found []finding.Finding) {
	var sets []*podSet
	for _, s := range r.Summaries {
		for i := range s.pods {
			sets = append(sets, &s.pods[i])
		}
	}
	vendors, _ := coverages(c.vendor.context, sets, func(s *podSet) podGroup { return s.vendor })
	_, results := coverages(c.neighbours, sets, func(s *podSet) podGroup { return s.result })
	for _, now := range results {
		isScaled := slices.ContainsFunc(now.sets, func(s *podSet) bool { return c.neighbours.AutoscalerOf(s.result.id) != nil })
		if now.spare() > 0 || isScaled {
			continue
		}
		shipped, patch := now.budget, finding.Origin{}
		if edited := c.changed[now.budget]; edited != nil {
			shipped, patch = edited.Vendor, lastPatch(c, edited.Source)
		}
		if source := c.Release.Find(kube.IDOf(shipped)); source.IsOwn() {
			f := finding.New(finding.Suspect, source.ID, "%s", now.problem()).WithHint("let at least one pod go, or run more replicas")
			if patch.IsZero() {
				found = append(found, f.In("", source.Locate(source.Document.Parse(), tree.Keys("spec", now.limit()))))
			} else {
				found = append(found, f.At("", patch.Key("patch")))
			}
		} else if now.limit() == "minAvailable" { // whoever writes maxUnavailable: 0 in a release means it
			found = append(found, blockedDrains(now, vendors[shipped], patch)...)
		}
	}
	return found
}

// blockedDrains words a budget that lets no pod go. old is nil if the vendor's selects no pods.
func blockedDrains(now, old *coverage, patch finding.Origin) (found []finding.Finding) {
	if now.spare() == 0 && old != nil && old.limit() == now.limit() && old.spare() <= 0 {
		return nil // a vendor may well ship that
	}
	isVendors := old != nil && old.pods == now.pods && old.spare() == now.spare()
	culprits := slices.DeleteFunc(slices.Clone(now.sets), func(s *podSet) bool { return s.vendor.replicas == s.result.replicas })
	isRescaled := len(culprits) > 0
	if !isRescaled {
		culprits = now.sets
	}
	for _, set := range culprits {
		f := set.finding.WithHint("run more replicas, or patch or drop the budget under objects")
		f.Problem = now.problem()
		switch {
		case isVendors && !set.isChecked:
			continue
		case isVendors:
			f = inVendorsFile(f, set.vendorAt)
		case !isRescaled && !patch.IsZero():
			f.Origin = patch.Key("patch")
		}
		found = append(found, f)
	}
	return found
}

// budgetNotes says where disruptionBudget has passed over a workload, or an objects rule undoes it.
func budgetNotes(c *Context, r *Release) []finding.Finding {
	found := slices.Clone(c.Plan.Budgets.Findings)
	for _, s := range r.Summaries {
		if origin := c.Plan.Budgets.Origins[s.Source.ID]; s.Dropped && !origin.IsZero() {
			f := finding.New(finding.NoEffect, s.Source.ID, "an objects rule drops the budget that this adds")
			found = append(found, f.WithHint("delete that rule, since disruptionBudget edits a budget that the vendor ships").At(edit.BudgetSetting, origin))
		}
	}
	return found
}
