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

// fixStep is one step of a fix.
type fixStep struct {
	cost    int
	summary string
	rule    *tree.Value
}

// The cost of a step grows with how much of the vendor's intent it gives up.
const (
	costKeepsIntent = 1
	costAdapts      = 2
	costScalesDown  = 4
	costDrops       = 5
)

// maxOptions bounds the steps of one kind, such as the values to try for a label.
const maxOptions = 4

func setting(value *tree.Value, keys ...string) *tree.Value {
	return tree.NewMap().Set(tree.Keys(keys...), value)
}

func removal(path string) *tree.Value { return setting(tree.NewStrings(path), "remove") }

// fixSteps returns the steps worth trying against the first thing that is wrong in v.
func (s *simulation) fixSteps(v Verdict) []fixStep {
	switch {
	case !s.runs(v) && !slices.ContainsFunc(s.nodes.all, s.isSelected):
		return slices.Concat(s.controlPlaneSteps(), s.labelSteps())
	case !s.runs(v):
		return slices.Concat(s.controlPlaneSteps(), s.taintSteps(), s.spreadSteps(), s.replicaSteps(v))
	case len(v.Windows) > 0:
		rule := setting(tree.NewString(string(corev1.Linux)), "nodeSelector", corev1.LabelOSStable)
		return []fixStep{{costKeepsIntent, "select " + corev1.LabelOSStable + "=linux", rule}}
	case v.Deadlock != "":
		limits := tree.NewMap().With("maxSurge", tree.NewInt(0)).With("maxUnavailable", tree.NewInt(1))
		return []fixStep{{costKeepsIntent, "roll with maxSurge: 0 and maxUnavailable: 1", setting(limits, "strategy", "rollingUpdate")}}
	}
	return nil
}

func (s *simulation) controlPlaneSteps() []fixStep {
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
	return []fixStep{{costKeepsIntent, "set controlPlane: " + intent, tree.NewStringMap("controlPlane", intent)}}
}

// labelSteps offers the values that the nodes really have, or else to do without a label.
func (s *simulation) labelSteps() []fixStep {
	selection := s.selection()
	var fixSteps []fixStep
	for _, key := range selection.requirements().keys() {
		if slices.Contains(platformLabels, key) {
			continue
		}
		values := s.nodes.column(key).values
		if wanted, ok := s.NodeSelector[key]; ok {
			for _, value := range nearest(wanted, values) {
				summary := fmt.Sprintf("select %s=%q, which the nodes have", key, value)
				fixSteps = append(fixSteps, fixStep{costAdapts, summary, setting(tree.NewString(value), "nodeSelector", key)})
			}
			fixSteps = append(fixSteps, fixStep{costDrops, "remove " + key + " from the nodeSelector", removal("nodeSelector." + key)})
		}
		if inAffinity := slices.Concat(selection.affinity...).about(key); len(inAffinity) > 0 {
			fixSteps = append(fixSteps, s.affinitySteps(inAffinity[0], values)...)
		}
	}
	return fixSteps
}

// nearest returns the few values most like wanted, other than itself.
func nearest(wanted string, values []string) []string {
	ranked := suggest.Rank(wanted, filter(values, func(value string) bool { return value != wanted }))
	return ranked[:min(len(ranked), maxOptions)]
}

func (s *simulation) affinitySteps(r requirement, values []string) []fixStep {
	var fixSteps []fixStep
	if r.Operator == corev1.NodeSelectorOpIn && len(r.Values) > 0 {
		for _, value := range nearest(r.Values[0], values) {
			rule := s.rewriteAffinity(r.Key, func(expression *tree.Value) *tree.Value {
				if expression.Get("operator").Text() != string(corev1.NodeSelectorOpIn) {
					return expression
				}
				return expression.With("values", expression.Get("values").Append(tree.NewString(value)))
			})
			fixSteps = append(fixSteps, fixStep{costAdapts, fmt.Sprintf("let the node affinity accept %s=%q, which the nodes have", r.Key, value), rule})
		}
	}
	rule := s.rewriteAffinity(r.Key, func(*tree.Value) *tree.Value { return nil })
	return append(fixSteps, fixStep{costDrops, "remove " + r.Key + " from the node affinity", rule})
}

// rewriteAffinity returns the rule that passes the required expressions on key through change.
// Terms in an overlay can only narrow the vendor's, so the rule removes those and sets them again.
func (s *simulation) rewriteAffinity(key string, change func(*tree.Value) *tree.Value) *tree.Value {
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

// taintSteps offers to tolerate each set of taints that alone keeps the pod off some nodes.
func (s *simulation) taintSteps() []fixStep {
	var fixSteps []fixStep
	offered := map[int]bool{}
	for _, n := range s.nodes.all {
		taints := s.taints[n.taintSet].untolerated
		if offered[n.taintSet] || len(taints) == 0 || !s.fitsIgnoringTaints(n) ||
			s.nodes.taintSets[n.taintSet].cordoned || slices.ContainsFunc(taints, isTransient) {
			continue
		}
		offered[n.taintSet] = true
		var names []string
		var tolerations *tree.Value
		for _, taint := range taints {
			names = append(names, taint.ToString())
			tolerations = tolerations.Append(tolerationFor(taint))
		}
		fixSteps = append(fixSteps, fixStep{costAdapts + len(taints) - 1, "tolerate " + textfmt.Join(names, "and", namedValues), setting(tolerations, "tolerations")})
	}
	slices.SortStableFunc(fixSteps, func(a, b fixStep) int { return a.cost - b.cost })
	return fixSteps[:min(len(fixSteps), maxOptions)]
}

// isTransient spots the taints that mark a node as unhealthy, not yet ready or being removed.
func isTransient(taint corev1.Taint) bool {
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

// spreadSteps offers to stop counting the nodes that the pod cannot use, or else to make a spread a preference.
func (s *simulation) spreadSteps() []fixStep {
	const key = "topologySpreadConstraints"
	list := s.workload.Pod().Get(key)
	var fixSteps []fixStep
	for i, c := range s.TopologySpreadConstraints {
		if c.WhenUnsatisfiable != corev1.DoNotSchedule {
			continue
		}
		if !honorsTaints(c) {
			honoring := list.Item(i).With("nodeTaintsPolicy", tree.NewString(string(corev1.NodeInclusionPolicyHonor)))
			summary := "set nodeTaintsPolicy: Honor on the spread over " + c.TopologyKey
			fixSteps = append(fixSteps, fixStep{costKeepsIntent, summary, setting(tree.NewList(honoring), key)})
		}
		soft := list.Item(i).With("whenUnsatisfiable", tree.NewString(string(corev1.ScheduleAnyway))).With("minDomains", nil)
		summary := "make the spread over " + c.TopologyKey + " a preference (ScheduleAnyway)"
		fixSteps = append(fixSteps, fixStep{costAdapts + 1, summary, removal(key).With(key, list.WithItem(i, soft))})
	}
	return fixSteps
}

func (s *simulation) replicaSteps(v Verdict) []fixStep {
	if v.Fits == 0 || !s.workload.HasReplicas {
		return nil
	}
	var fixSteps []fixStep
	if v.Fits == 1 {
		fixSteps = append(fixSteps, fixStep{costScalesDown, "set availability: single", tree.NewStringMap("availability", "single")})
	}
	return append(fixSteps, fixStep{costScalesDown, fmt.Sprintf("set replicas: %d", v.Fits), setting(tree.NewInt(int64(v.Fits)), "replicas")})
}
