package assess

import (
	"fmt"
	"slices"

	"refit/internal/config/setting"
	"refit/internal/engine/edit"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/reference"
	"refit/internal/kube/validate"
	"refit/internal/yaml/tree"
)

// The checks here are of what a new release does to the objects that the overlay adds.

// checkOwnReferences reports an added object, such as an autoscaler, that names a workload which the release has lost.
func checkOwnReferences(c *comparison) (found []finding.Finding) {
	gone := map[string][]kube.ID{}
	for _, p := range c.gone {
		if p.old.Template != "" {
			gone[p.applied.Name] = append(gone[p.applied.Name], p.applied)
		}
	}
	for _, p := range c.pairs {
		if len(gone) == 0 || !p.source.IsOwn() {
			continue
		}
		value := c.Plan.Object(p.source, p.source.Parse()).Result
		for _, r := range reference.In(value, func(name string) bool { return gone[name] != nil }) {
			if i := slices.IndexFunc(gone[r.Name], r.Fits); i >= 0 {
				f := leftBehind(p.applied, true, "it names "+gone[r.Name][i].String()+", which the vendor has renamed or removed")
				f.Setting = r.Path.String()
				found = append(found, f.WithHint("change the name in your object, or take that out of add"))
			}
		}
	}
	return c.about(found)
}

// budgetAddedFor returns the identity in the cluster of the budget that disruptionBudget gave a locked workload.
func (c *comparison) budgetAddedFor(locked kube.ID) kube.ID {
	return c.Plan.Moves.Apply(kube.ID{Group: "policy", Kind: "PodDisruptionBudget", Namespace: locked.Namespace, Name: locked.Name})
}

// checkFormerBudgets reports a budget that disruptionBudget added to the locked release, and no longer does under that name.
func checkFormerBudgets(c *comparison) (found []finding.Finding) {
	isBudget := func(p *pair) bool { return p.id.HasKind("PodDisruptionBudget.policy") }
	for _, w := range c.Release.Workloads() {
		budget, lockedAs := c.Release.Find(c.Plan.Budgets.Of[w.ID]), c.History.LockedAs(w.ID)
		if budget == nil || c.History.Locked(w.ID) == nil {
			continue
		}
		former := c.budgetAddedFor(lockedAs)
		// Where the locked release had a budget of the vendor's, refit is likely to have edited that and added none.
		hadVendors := c.History.LockedFacts()[budget.ID] != nil || slices.ContainsFunc(c.gone, isBudget)
		if c.byID[former] != nil || hadVendors || budget.IsOwn() && lockedAs == w.ID {
			continue
		}
		f := finding.New(finding.Removed, w.ID,
			"its budget is now %s, and a pod that the earlier one, %s, selects too cannot be evicted", budget.ID.Name, former.Name)
		f.Hint, f.Command = "delete the one that refit added", kubectl("delete --ignore-not-found", former)
		if namespace := c.Plan.Moves.Apply(budget.ID).Namespace; namespace != former.Namespace && namespace != "" && former.Namespace != "" {
			f.Problem = fmt.Sprintf("its budget is now in the namespace %s, and the earlier one stays in %s", namespace, former.Namespace)
		} else if !budget.IsOwn() {
			f = f.As(finding.Warning)
		}
		found = append(found, f.At(edit.BudgetSetting, c.Plan.Budgets.Origins[budget.ID]).WithActions(finding.TakeNote))
	}
	return found
}

// checkLostBudgets reports a budget that disruptionBudget added to the locked release, and that the vendor's fewer replicas now rule out.
func checkLostBudgets(c *comparison) (found []finding.Finding) {
	for _, passed := range c.Plan.Budgets.Findings {
		source, locked := c.Release.FindWorkload(passed.Target), c.History.Locked(passed.Target)
		if locked == nil {
			continue
		}
		w := c.Plan.Object(source.Object, source.Object.Parse()).Workloads[0]
		stated, _ := locked.Value("", setting.Path{Setting: setting.Named("replicas")})
		old, _ := stated.Int()
		budget := tree.NewMap().With("spec", w.Budget.Value)
		former := c.budgetAddedFor(locked.ID)
		if now := w.Result.Replicas(); now == w.Vendor.Replicas() && c.byID[former] == nil && validate.SparePods(budget, int(old)) > 0 && validate.SparePods(budget, now) <= 0 {
			f := finding.New(finding.Removed, source.ID, "the budget that refit added for %d replicas stays in the cluster, and blocks every drain of %d", old, now)
			f.Hint, f.Command = "run more replicas, or delete it", kubectl("delete --ignore-not-found", former)
			found = append(found, f.As(finding.Warning).At(edit.BudgetSetting, passed.Origin).WithActions(finding.TakeNote))
		}
	}
	return found
}
