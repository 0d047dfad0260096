package placement

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube"
	"refit/internal/text/suggest"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// remedy is one step of a fix.
type remedy struct {
	cost    int
	summary string
	rule    *tree.Value
}

// The cost of a remedy grows with how much of the vendor's intent it gives up.
const (
	costKeepsIntent = 1
	costAdapts      = 2
	costScalesDown  = 4
	costDrops       = 5
)

// mostOptions bounds the remedies of one kind, such as the values to try for a label.
const mostOptions = 4

func setting(value *tree.Value, keys ...string) *tree.Value {
	return tree.NewMap().Set(tree.Keys(keys...), value)
}

func removal(path string) *tree.Value { return setting(tree.NewStrings(path), "remove") }

// remedies returns the steps worth trying against the first thing that is wrong in v.
func (s *survey) remedies(v Verdict) []remedy {
	switch {
	case !s.runs(v) && !slices.ContainsFunc(s.nodes.all, s.isSelected):
		return slices.Concat(s.controlPlaneRemedies(), s.labelRemedies())
	case !s.runs(v):
		return slices.Concat(s.controlPlaneRemedies(), s.taintRemedies(), s.spreadRemedies(), s.replicaRemedies(v))
	case len(v.Windows) > 0:
		rule := setting(tree.NewString(string(corev1.Linux)), "nodeSelector", corev1.LabelOSStable)
		return []remedy{{costKeepsIntent, "select " + corev1.LabelOSStable + "=linux", rule}}
	case v.Deadlock != "":
		limits := tree.NewMap().With("maxSurge", tree.NewInt(0)).With("maxUnavailable", tree.NewInt(1))
		return []remedy{{costKeepsIntent, "roll with maxSurge: 0 and maxUnavailable: 1", setting(limits, "strategy", "rollingUpdate")}}
	}
	return nil
}

func (s *survey) controlPlaneRemedies() []remedy {
	isPinned := slices.ContainsFunc(s.selection().requirements().about(kube.ControlPlaneLabels...), func(r requirement) bool {
		return r.Operator == corev1.NodeSelectorOpIn || r.Operator == corev1.NodeSelectorOpExists
	})
	if !isPinned {
		return nil
	}
	intent := "unpin"
	if s.nodes.hasControlPlane() {
		intent = "portable"
	}
	return []remedy{{costKeepsIntent, "set controlPlane: " + intent, tree.NewStringMap("controlPlane", intent)}}
}

// labelRemedies offers the values that the nodes really have, or else to do without a label.
func (s *survey) labelRemedies() []remedy {
	selection := s.selection()
	var remedies []remedy
	for _, key := range selection.requirements().keys() {
		if slices.Contains(platformLabels, key) {
			continue
		}
		values := s.nodes.column(key).values
		if wanted, ok := s.NodeSelector[key]; ok {
			for _, value := range nearest(wanted, values) {
				summary := fmt.Sprintf("select %s=%q, which the nodes have", key, value)
				remedies = append(remedies, remedy{costAdapts, summary, setting(tree.NewString(value), "nodeSelector", key)})
			}
			remedies = append(remedies, remedy{costDrops, "remove " + key + " from the nodeSelector", removal("nodeSelector." + key)})
		}
		if inAffinity := slices.Concat(selection.affinity...).about(key); len(inAffinity) > 0 {
			remedies = append(remedies, s.affinityRemedies(inAffinity[0], values)...)
		}
	}
	return remedies
}

// nearest returns the few values most like wanted, other than itself.
func nearest(wanted string, values []string) []string {
	ranked := suggest.Rank(wanted, filter(values, func(value string) bool { return value != wanted }))
	return ranked[:min(len(ranked), mostOptions)]
}

func (s *survey) affinityRemedies(r requirement, values []string) []remedy {
	var remedies []remedy
	if r.Operator == corev1.NodeSelectorOpIn && len(r.Values) > 0 {
		for _, value := range nearest(r.Values[0], values) {
			rule := s.rewriteAffinity(r.Key, func(expression *tree.Value) *tree.Value {
				if expression.Get("operator").Text() != string(corev1.NodeSelectorOpIn) {
					return expression
				}
				return expression.With("values", expression.Get("values").Append(tree.NewString(value)))
			})
			remedies = append(remedies, remedy{costAdapts, fmt.Sprintf("let the node affinity accept %s=%q, which the nodes have", r.Key, value), rule})
		}
	}
	rule := s.rewriteAffinity(r.Key, func(*tree.Value) *tree.Value { return nil })
	return append(remedies, remedy{costDrops, "remove " + r.Key + " from the node affinity", rule})
}

// rewriteAffinity returns the rule that passes the required expressions on key through change.
// Terms in an overlay can only narrow the vendor's, so the rule removes those and writes them anew.
func (s *survey) rewriteAffinity(key string, change func(*tree.Value) *tree.Value) *tree.Value {
	const required = "requiredDuringSchedulingIgnoredDuringExecution"
	affinity, termsPath := s.workload.Pod().Get("affinity", "nodeAffinity"), tree.Keys(required, "nodeSelectorTerms")
	terms := affinity.At(termsPath).Filter(func(t *tree.Value) bool { return !t.IsEmpty() }).MapItems(func(t *tree.Value) *tree.Value {
		return t.With("matchExpressions", t.Get("matchExpressions").MapItems(func(expression *tree.Value) *tree.Value {
			if expression.Get("key").Text() == key {
				return change(expression)
			}
			return expression
		}).OrNil())
	})
	affinity = affinity.Set(termsPath, terms)
	if slices.ContainsFunc(terms.Items(), (*tree.Value).IsEmpty) {
		affinity = affinity.With(required, nil) // a term with nothing left asks for nothing
	}
	return removal("affinity.nodeAffinity").Set(tree.Keys("affinity", "nodeAffinity"), affinity.OrNil())
}

// taintRemedies offers to tolerate each set of taints that alone keeps the pod off some nodes.
func (s *survey) taintRemedies() []remedy {
	var remedies []remedy
	offered := map[int]bool{}
	for _, n := range s.nodes.all {
		taints := s.taints[n.tainting].untolerated
		if offered[n.tainting] || len(taints) == 0 || !s.suitsButForTaints(n) ||
			s.nodes.taintings[n.tainting].cordoned || slices.ContainsFunc(taints, isPassing) {
			continue
		}
		offered[n.tainting] = true
		var names []string
		var tolerations *tree.Value
		for _, taint := range taints {
			names = append(names, taint.ToString())
			tolerations = tolerations.Append(tolerationFor(taint))
		}
		remedies = append(remedies, remedy{costAdapts + len(taints) - 1, "tolerate " + textfmt.Join(names, "and", namedValues), setting(tolerations, "tolerations")})
	}
	slices.SortStableFunc(remedies, func(a, b remedy) int { return a.cost - b.cost })
	return remedies[:min(len(remedies), mostOptions)]
}

// isPassing spots the taints that mark a node as unwell, not yet ready or on its way out.
func isPassing(taint corev1.Taint) bool {
	return slices.ContainsFunc([]string{
		"node.kubernetes.io/", "node.cloudprovider.kubernetes.io/", "ToBeDeletedByClusterAutoscaler", "karpenter.sh/",
	}, func(prefix string) bool { return strings.HasPrefix(taint.Key, prefix) })
}

func tolerationFor(taint corev1.Taint) *tree.Value {
	if taint.Value == "" {
		return tree.NewStringMap("key", taint.Key, "operator", string(corev1.TolerationOpExists), "effect", string(taint.Effect))
	}
	return tree.NewStringMap("key", taint.Key, "value", taint.Value, "effect", string(taint.Effect))
}

// spreadRemedies offers to stop counting the nodes that the pod cannot use, or else to make a spread a preference.
func (s *survey) spreadRemedies() []remedy {
	const key = "topologySpreadConstraints"
	list := s.workload.Pod().Get(key)
	var remedies []remedy
	for i, c := range s.TopologySpreadConstraints {
		if c.WhenUnsatisfiable != corev1.DoNotSchedule {
			continue
		}
		if !honorsTaints(c) {
			honoring := list.Item(i).With("nodeTaintsPolicy", tree.NewString(string(corev1.NodeInclusionPolicyHonor)))
			summary := "set nodeTaintsPolicy: Honor on the spread over " + c.TopologyKey
			remedies = append(remedies, remedy{costKeepsIntent, summary, setting(tree.NewList(honoring), key)})
		}
		soft := list.Item(i).With("whenUnsatisfiable", tree.NewString(string(corev1.ScheduleAnyway))).With("minDomains", nil)
		summary := "make the spread over " + c.TopologyKey + " a preference (ScheduleAnyway)"
		remedies = append(remedies, remedy{costAdapts + 1, summary, removal(key).With(key, list.WithItem(i, soft))})
	}
	return remedies
}

func (s *survey) replicaRemedies(v Verdict) []remedy {
	if v.Fits == 0 || !s.workload.HasReplicas {
		return nil
	}
	var remedies []remedy
	if v.Fits == 1 {
		remedies = append(remedies, remedy{costScalesDown, "set availability: single", tree.NewStringMap("availability", "single")})
	}
	return append(remedies, remedy{costScalesDown, fmt.Sprintf("set replicas: %d", v.Fits), setting(tree.NewInt(int64(v.Fits)), "replicas")})
}
