package placement

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// selectorScope says which pods of its own workload a label selector picks.
type selectorScope int

const (
	selectsOthers       selectorScope = iota // none of them
	selectsItself                            // only the pod that has the selector
	selectsRevision                          // the replicas made from the same template
	selectsAllRevisions                      // the replicas that a rollout replaces, too
)

// controllerLabels are the labels that a controller adds to its pods, by what their value stands for.
type controllerLabels struct {
	name, revision, replica []string
}

func controllerLabelsOf(kind string) controllerLabels {
	switch kind {
	case "Deployment":
		return controllerLabels{revision: []string{"pod-template-hash"}}
	case "DaemonSet":
		return controllerLabels{revision: []string{"controller-revision-hash", "pod-template-generation"}}
	case "StatefulSet":
		return controllerLabels{
			revision: []string{"controller-revision-hash"},
			replica:  []string{"statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"},
		}
	case "Job", "CronJob":
		return controllerLabels{
			name:     []string{"job-name", "batch.kubernetes.io/job-name"},
			revision: []string{"controller-uid", "batch.kubernetes.io/controller-uid"},
		}
	}
	return controllerLabels{}
}

// labelsOf returns the labels of one replica of one revision.
func (p *pod) labelsOf(revision, replica string) labels.Set {
	set := labels.Set{}
	for _, field := range p.workload.PodLabels().Fields() {
		set[field.Key] = field.Value.Text()
	}
	added := controllerLabelsOf(p.workload.ID.Kind)
	for _, key := range added.name {
		set[key] = p.workload.ID.Name
	}
	for _, key := range added.revision {
		set[key] = revision
	}
	for _, key := range added.replica {
		set[key] = replica
	}
	return set
}

// withLabelKeys adds to selector the pod's own values for matchLabelKeys and
// mismatchLabelKeys, as the API server does.
func (p *pod) withLabelKeys(selector *metav1.LabelSelector, match, mismatch []string) *metav1.LabelSelector {
	if selector == nil {
		return nil
	}
	merged, own := selector.DeepCopy(), p.labelsOf("new", "first")
	add := func(keys []string, operator metav1.LabelSelectorOperator) {
		for _, key := range filter(keys, own.Has) {
			merged.MatchExpressions = append(merged.MatchExpressions,
				metav1.LabelSelectorRequirement{Key: key, Operator: operator, Values: []string{own[key]}})
		}
	}
	add(match, metav1.LabelSelectorOpIn)
	add(mismatch, metav1.LabelSelectorOpNotIn)
	return merged
}

func (p *pod) scopeOf(selector *metav1.LabelSelector) selectorScope {
	switch {
	case !selects(selector, p.labelsOf("new", "first")):
		return selectsOthers
	case !selects(selector, p.labelsOf("new", "second")):
		return selectsItself
	case !selects(selector, p.labelsOf("old", "second")):
		return selectsRevision
	}
	return selectsAllRevisions
}

func selects(selector *metav1.LabelSelector, set labels.Set) bool {
	return selectorOf(selector).Matches(set)
}

func (p *pod) scopeOfTerm(t corev1.PodAffinityTerm) selectorScope {
	namespace := p.namespace()
	inOwnNamespace := len(t.Namespaces) == 0 && t.NamespaceSelector == nil ||
		slices.Contains(t.Namespaces, namespace) ||
		selects(t.NamespaceSelector, labels.Set{corev1.LabelMetadataName: namespace})
	if !inOwnNamespace {
		return selectsOthers
	}
	return p.scopeOf(p.withLabelKeys(t.LabelSelector, t.MatchLabelKeys, t.MismatchLabelKeys))
}

func (p *pod) scopeOfSpread(c corev1.TopologySpreadConstraint) selectorScope {
	selector := p.withLabelKeys(c.LabelSelector, c.MatchLabelKeys, nil)
	if selector == nil || len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		return selectsOthers // unlike an affinity, a spread counts no pod for an empty selector
	}
	return p.scopeOf(selector)
}

// podAffinity returns the required terms, if the scheduler gets to see them.
func (p *pod) podAffinity() []corev1.PodAffinityTerm {
	if !p.isScheduled() {
		return nil
	}
	return p.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}

// podAntiAffinity returns the required terms, if the scheduler gets to see them.
func (p *pod) podAntiAffinity() []corev1.PodAffinityTerm {
	if !p.isScheduled() {
		return nil
	}
	return p.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}

// spreads returns the constraints that filter nodes, and do not merely rank them.
func (p *pod) spreads() []corev1.TopologySpreadConstraint {
	return filter(p.TopologySpreadConstraints, func(c corev1.TopologySpreadConstraint) bool {
		return p.isScheduled() && c.WhenUnsatisfiable == corev1.DoNotSchedule
	})
}

// affinityScope is the narrowest scope of the pod's affinity, since a pod must match all its terms to count.
func (p *pod) affinityScope() selectorScope {
	minScope := selectsAllRevisions
	for _, t := range p.podAffinity() {
		minScope = min(minScope, p.scopeOfTerm(t))
	}
	return minScope
}

func (p *pod) affinityKeys() []string {
	var keys []string
	for _, t := range p.podAffinity() {
		keys = append(keys, t.TopologyKey)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (p *pod) spreadKeys() []string {
	var keys []string
	for _, c := range p.spreads() {
		keys = append(keys, c.TopologyKey)
	}
	return keys
}
