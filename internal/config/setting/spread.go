package setting

import (
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

func spreadIdentity(constraint *tree.Value) string {
	return constraint.Get("topologyKey").Text() + "\x00" + constraint.Get("whenUnsatisfiable").Text()
}

func mergeSpread(e *Editor, _ ContainerName, vendor, mine *tree.Value) *tree.Value {
	merged := mergeKeyed(vendor, mine, spreadIdentity, func(old, mine *tree.Value) *tree.Value {
		for _, field := range mine.Fields() {
			if !tree.Equal(old.Get(field.Key), field.Value) {
				old = old.With(field.Key, field.Value)
			}
		}
		return old
	})
	for _, constraint := range mine.Items() {
		merged = mergeKeyed(merged, tree.NewList(constraint), spreadIdentity, func(old, _ *tree.Value) *tree.Value { return e.aboutOwnPods(old) })
	}
	return merged
}

// aboutOwnPods gives a term with no labelSelector one that picks the workload's own pods.
func (e *Editor) aboutOwnPods(term *tree.Value) *tree.Value {
	if !term.Get("labelSelector").IsUnset() {
		return term
	}
	selector := ownPods(e.Workload)
	if selector == nil && e.Workload.ID.Component != "" {
		e.report(finding.Refused, "", "refit does not know the labels that the operator gives its pods", "write a labelSelector")
	} else if selector == nil {
		e.report(finding.Refused, "", "its pods have no labels to select them by", "add podLabels in an earlier rule, or write a labelSelector")
	}
	return term.With("labelSelector", selector)
}

func ownPods(w kube.Workload) *tree.Value {
	selector := w.Value.Get("spec", "selector")
	switch {
	case selector.Get("matchLabels").Len()+selector.Get("matchExpressions").Len() > 0:
		return selector
	case w.OperatorLabels != nil:
		return tree.NewMap(tree.Field{Key: "matchLabels", Value: w.OperatorLabels})
	case w.PodLabels().Len() > 0:
		return tree.NewMap(tree.Field{Key: "matchLabels", Value: w.PodLabels()})
	case w.Builtin == "Job":
		return tree.NewMap(tree.Field{Key: "matchLabels", Value: tree.NewStringMap("job-name", w.ID.Name)})
	}
	return nil
}
