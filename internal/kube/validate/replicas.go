package validate

import (
	"fmt"

	"refit/internal/kube"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// coverage counts the pods that one PodDisruptionBudget selects.
type coverage struct {
	total    int
	replicas map[kube.ID]int
}

func (c *coverage) add(w kube.Workload) {
	c.total += w.Replicas() - c.replicas[w.ID]
	c.replicas[w.ID] = w.Replicas()
}

// spare returns how many pods a budget lets go once w is as given, and how many it selects.
// It is negative when the budget wants more pods than there are.
func (c *Context) spare(budget *tree.Value, w kube.Workload) (spare, pods int) {
	covered := c.covered[budget]
	pods = covered.total - covered.replicas[w.ID] + w.Replicas()
	if minimum := budget.Get("spec", "minAvailable"); !minimum.IsUnset() {
		return pods - podsIn(minimum, pods), pods
	}
	return pods, pods
}

// podsIn resolves a count or a percentage of total, rounding up as the disruption controller does.
func podsIn(share *tree.Value, total int) int {
	if percent, ok := percentOf(share); ok {
		return (percent*total + 99) / 100
	}
	count, _ := share.Int()
	return int(count)
}

// steadyBudgets returns the budgets of a workload that has pods, and a count that nothing else changes.
func (c *Context) steadyBudgets(w kube.Workload) []*tree.Value {
	if !w.HasReplicas || w.Replicas() <= 0 || c.autoscalerOf(w) != nil {
		return nil
	}
	return c.budgetsOf(w)
}

func checkBudgets(w kube.Workload, replicas *field, release *Context) {
	for _, budget := range release.steadyBudgets(w) {
		if spare, pods := release.spare(budget, w); spare < 0 {
			suspectBudget(replicas, budget, fmt.Sprintf("which %s can never satisfy", textfmt.Count(pods, "replica")))
		}
	}
}

func suspectBudget(replicas *field, budget *tree.Value, consequence string) {
	replicas.suspect(
		fmt.Sprintf("%s has minAvailable %s, %s: node drains will hang", title(budget), budget.Get("spec", "minAvailable").Text(), consequence),
		"run more replicas, or patch or drop the budget under objects",
	)
}

func checkRescaling(before, after kube.Workload, replicas *field, release *Context) {
	if tree.Equal(before.Value.Get("spec", "replicas"), replicas.Value) {
		return
	}
	if autoscaler := release.autoscalerOf(after); autoscaler != nil && replicas.isSet() {
		replicas.suspect(
			fmt.Sprintf("%s is under %s, which overrides it after every apply", replicas.described(), title(autoscaler)),
			"leave replicas alone, and patch the autoscaler's minimum and maximum under objects",
		)
	}
	// A vendor may ship a budget that lets no pod go, so only an edit that brings this about is suspect.
	for _, budget := range release.steadyBudgets(after) {
		hadSpare, _ := release.spare(budget, before)
		if spare, pods := release.spare(budget, after); spare == 0 && hadSpare > 0 {
			suspectBudget(replicas, budget, fmt.Sprintf("so with %s it lets no pod be evicted", textfmt.Count(pods, "replica")))
		}
	}
}
