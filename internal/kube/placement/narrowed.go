package placement

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube"
	"refit/internal/text/textfmt"
)

// Narrowed says how the edit from before to after takes a DaemonSet off nodes, in a phrase that
// starts with "takes it off", or returns "". Without a node list it considers any node there could be.
func Narrowed(before, after kube.Workload, nodes *Nodes) string {
	if !after.IsDaemonSet() {
		return ""
	}
	var lost []string
	if nodes != nil {
		lost = lostNodes(newSimulation(before, nodes), newSimulation(after, nodes))
	} else {
		old, edited := podOf(before), podOf(after)
		lost = slices.Concat(lostToSelection(old.selection(), edited.selection()), lostToTaints(old, edited))
	}
	if len(lost) == 0 {
		return ""
	}
	return textfmt.Printable("takes it off " + strings.Join(lost, ", and off "))
}

func lostNodes(before, after *simulation) []string {
	lost := filter(before.nodes.all, func(n *node) bool { return before.isTargeted(n) && !after.isTargeted(n) })
	if len(lost) == 0 {
		return nil
	}
	return []string{textfmt.Count(len(lost), "node") + " (" + textfmt.Join(namesOf(lost), "and", namedValues) + ")"}
}

// lostToSelection describes the nodes that before selects and after may not.
func lostToSelection(before, after selection) []string {
	var demands []string
	for _, old := range before.alternatives() {
		for _, r := range filter(after.selector, old.canViolate) {
			demands = append(demands, r.String())
		}
		if slices.ContainsFunc(after.affinity, func(t term) bool { return !slices.ContainsFunc(t, old.canViolate) }) {
			continue
		}
		demands = append(demands, describeChoice(after.affinity, old))
	}
	if len(demands) == 0 {
		return nil
	}
	slices.Sort(demands)
	return []string{"the nodes that fail to match " + textfmt.Join(slices.Compact(demands), "and", namedValues)}
}

// describeChoice describes what each term asks beyond the given one.
func describeChoice(terms []term, given term) string {
	var choices []string
	for _, t := range terms {
		var demands []string
		for _, r := range filter(t, given.canViolate) {
			demands = append(demands, r.String())
		}
		choices = append(choices, strings.Join(demands, " and "))
	}
	if len(choices) == 0 {
		return "an empty node affinity term"
	}
	return textfmt.Join(slices.Compact(choices), "or", namedValues)
}

// canViolate reports whether a node can satisfy t and yet fail r.
func (t term) canViolate(r requirement) bool {
	// The two labels of an OS or an architecture always agree.
	keys := []string{r.Key}
	for _, pair := range [][]string{osLabels, archLabels} {
		if slices.Contains(pair, r.Key) {
			keys = pair
		}
	}
	known := term(filter(t, func(other requirement) bool { return other.onName == r.onName && slices.Contains(keys, other.Key) }))
	samples := []*node{{name: anyOther}}
	for _, value := range withAdjacentNumbers(append(known, r).distinctValues()) {
		sample := &node{name: value, labels: map[string]string{}}
		for _, key := range keys {
			sample.labels[key] = value
		}
		samples = append(samples, sample)
	}
	return slices.ContainsFunc(samples, func(n *node) bool { return known.holdsOn(n) && !r.holdsOn(n) })
}

// withAdjacentNumbers adds the numbers on either side of each number, which Gt and Lt tell apart.
func withAdjacentNumbers(values []string) []string {
	for _, value := range values {
		if n, err := strconv.ParseInt(value, 10, 64); err == nil {
			values = append(values, strconv.FormatInt(n-1, 10), strconv.FormatInt(n+1, 10))
		}
	}
	return values
}

// lostToTaints describes the nodes whose taints before tolerates and after does not.
func lostToTaints(before, after *pod) []string {
	var taints []string
	for _, t := range before.Tolerations {
		sample := corev1.Taint{Key: t.Key, Value: t.Value}
		if t.Operator == corev1.TolerationOpExists {
			sample.Value = anyOther
		}
		isLost := slices.ContainsFunc([]corev1.TaintEffect{corev1.TaintEffectNoSchedule, corev1.TaintEffectNoExecute}, func(effect corev1.TaintEffect) bool {
			sample.Effect = effect
			return before.tolerates(sample) && after.isBlockedBy(sample)
		})
		if isLost && t.Key == "" {
			return []string{"tainted nodes"}
		} else if isLost && !slices.Contains(taints, t.Key) {
			taints = append(taints, t.Key)
		}
	}
	if len(taints) == 0 {
		return nil
	}
	return []string{"the nodes tainted " + textfmt.Join(taints, "or", namedValues)}
}
