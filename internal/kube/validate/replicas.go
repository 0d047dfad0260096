package validate

import (
	"fmt"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// SparePods returns how many of the pods that a PodDisruptionBudget selects may be evicted at once.
// It is negative when the budget wants more pods than there are.
func SparePods(budget *tree.Value, pods int) int {
	if maximum := budget.Get("spec", "maxUnavailable"); !maximum.IsUnset() {
		return podsIn(maximum, pods)
	}
	return pods - podsIn(budget.Get("spec", "minAvailable"), pods)
}

func podsIn(limit *tree.Value, pods int) int {
	if percent, ok := percentOf(limit); ok {
		return (percent*pods + 99) / 100 // the disruption controller rounds up
	}
	count, _ := limit.Int()
	return int(count)
}

func checkRescaling(before, after kube.Workload, replicas *field, release *Context) {
	autoscaler := release.AutoscalerOf(after.ID)
	if autoscaler != nil && replicas.isSet() && !tree.Equal(before.Value.Get("spec", "replicas"), replicas.Value) {
		replicas.suspect(
			fmt.Sprintf("%s is under %s, which overrides it after every apply", replicas.described(), title(autoscaler)),
			"leave replicas alone, and patch the autoscaler's minimum and maximum under objects",
		)
	}
}
