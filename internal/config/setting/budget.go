package setting

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/intstr"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/text/lazy"
	"refit/internal/yaml/tree"
)

type disruptionBudget struct {
	MinAvailable   *intstr.IntOrString `json:"minAvailable"`
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable"`
}

func (disruptionBudget) SwaggerDoc() map[string]string {
	return map[string]string{
		"minAvailable":   "How many pods must stay up while nodes are drained, as a number or a percentage. Give this or maxUnavailable.",
		"maxUnavailable": "How many pods may be down while nodes are drained, as a number or a percentage. Give this or minAvailable.",
	}
}

// Budget is the disruptionBudget that a workload's last rule asks for. It is zero if there is none.
type Budget struct {
	// Value has minAvailable or maxUnavailable.
	Value  *tree.Value
	Origin finding.Origin
}

// applyBudget only takes note, since the budget is an object of its own.
func applyBudget(e *Editor, mine *tree.Value) { e.Budget = Budget{mine, e.origin} }

// budgetField leaves out components, whose pods' labels only their operator knows.
func budgetField(w kube.Workload) []string {
	if w.HasField != nil {
		return nil
	}
	return replicasField(w)
}

var percentage = lazy.Regexp(`^(100|[0-9]{1,2})%$`)

func checkBudget(value *tree.Value) *Fault {
	switch {
	case value.Len() == 0:
		return &Fault{Problem: "disruptionBudget has neither minAvailable nor maxUnavailable", Hint: "give one, such as maxUnavailable: 1"}
	case value.Len() > 1:
		return &Fault{Problem: "disruptionBudget has both minAvailable and maxUnavailable", Hint: "keep one"}
	}
	for _, field := range value.Fields() {
		if count, isCount := field.Value.Int(); count < 0 || !isCount && !percentage().MatchString(field.Value.Text()) {
			return &Fault{tree.Keys(field.Key), fmt.Sprintf("%s cannot be %s", field.Key, field.Value),
				"write a number of pods without quotes, or a percentage up to 100%"}
		}
	}
	return nil
}
