package placement

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"refit/internal/text/textfmt"
)

// requirement is one condition on a node's labels or name, from a nodeSelector or a node affinity.
type requirement struct {
	corev1.NodeSelectorRequirement
	onName bool
	// selector is nil for a requirement that the scheduler cannot parse, which no node meets.
	selector *nodeaffinity.NodeSelector
}

// term is requirements that must all hold.
type term []requirement

// selection is what a pod asks of a node's labels and name.
type selection struct {
	selector term
	// affinity is the terms of which one must hold. A pod without node affinity has
	// one empty term; a term that is empty in the manifest matches no node and is left out.
	affinity []term
	// isTooLarge is set, and nothing else, for a pod with more than MaxRequirements.
	isTooLarge bool
}

// MaxRequirements bounds the keys of a pod's nodeSelector and the expressions of its required node affinity, together.
const MaxRequirements = 4096

func (p *pod) countRequirements() int {
	count := len(p.NodeSelector)
	for _, t := range cmp.Or(p.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution, &corev1.NodeSelector{}).NodeSelectorTerms {
		count += len(t.MatchExpressions) + len(t.MatchFields)
	}
	return count
}

func newRequirement(source corev1.NodeSelectorRequirement, onName bool) requirement {
	alone := corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{source}}
	if onName {
		alone = corev1.NodeSelectorTerm{MatchFields: alone.MatchExpressions}
	}
	selector, _ := nodeaffinity.NewNodeSelector(&corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{alone}})
	return requirement{source, onName, selector}
}

func equalsAll(labels map[string]string) (t term) {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		t = append(t, newRequirement(corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{labels[key]}}, false))
	}
	return t
}

func (p *pod) selection() selection {
	if p.countRequirements() > MaxRequirements {
		return selection{isTooLarge: true}
	}
	s := selection{selector: equalsAll(p.NodeSelector)}
	required := p.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	if required == nil {
		s.affinity = []term{nil}
		return s
	}
	for _, source := range required.NodeSelectorTerms {
		var t term
		for i, r := range slices.Concat(source.MatchExpressions, source.MatchFields) {
			t = append(t, newRequirement(r, i >= len(source.MatchExpressions)))
		}
		if len(t) > 0 {
			s.affinity = append(s.affinity, t)
		}
	}
	return s
}

// alternatives returns the terms of which one must hold, each with the nodeSelector folded in.
func (s selection) alternatives() []term {
	terms := make([]term, len(s.affinity))
	for i, t := range s.affinity {
		terms[i] = slices.Concat(s.selector, t)
	}
	return terms
}

func (s selection) requirements() term {
	return slices.Concat(s.selector, slices.Concat(s.affinity...))
}

// keys returns the labels that t looks at, sorted.
func (t term) keys() []string {
	var keys []string
	for _, r := range t {
		if !r.onName {
			keys = append(keys, r.Key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// about returns the requirements on any of the given labels.
func (t term) about(keys ...string) term {
	return filter(t, func(r requirement) bool { return !r.onName && slices.Contains(keys, r.Key) })
}

func (r requirement) holdsOn(n *node) bool {
	// Matching allocates for a node that has a name, so leave that out where it does not count.
	object := corev1.Node{ObjectMeta: metav1.ObjectMeta{Labels: n.labels}}
	if r.onName {
		object.Name = n.name
	}
	return r.selector != nil && r.selector.Match(&object)
}

func (t term) holdsOn(n *node) bool {
	return !slices.ContainsFunc(t, func(r requirement) bool { return !r.holdsOn(n) })
}

// mostMismatches keeps the report of a huge selector readable.
const mostMismatches = 10

// mismatches gives the reasons why the selection passes over n, which is one of nodes.
func (s selection) mismatches(n *node, nodes *Nodes) []string {
	unmet := func(prefix string, t term) []string {
		var texts []string
		for _, r := range t {
			if r.holdsOn(n) {
				continue
			}
			if len(texts) == mostMismatches {
				return append(texts, prefix+"more")
			}
			texts = append(texts, prefix+r.String()+r.found(n, nodes))
		}
		return texts
	}
	reasons := unmet("nodeSelector needs ", s.selector)
	switch {
	case s.isTooLarge:
		return []string{fmt.Sprintf("not judged, since the nodeSelector and node affinity have more than the limit of %d requirements (remove some)", MaxRequirements)}
	case slices.ContainsFunc(s.affinity, func(t term) bool { return t.holdsOn(n) }):
		return reasons
	case len(s.affinity) == 0:
		return append(reasons, "node affinity has only empty terms, which match no node")
	case len(s.affinity) == 1:
		return append(reasons, unmet("node affinity needs ", s.affinity[0])...)
	}
	var choices []string
	for _, t := range s.affinity {
		if choice := strings.Join(unmet("", t), " and "); !slices.Contains(choices, choice) {
			choices = append(choices, choice)
		}
	}
	return append(reasons, "node affinity needs "+strings.Join(choices, " or "))
}

// found says what n has in place of what r asks for.
func (r requirement) found(n *node, nodes *Nodes) string {
	value, has := n.labels[r.Key]
	switch {
	case r.selector == nil:
		return " (malformed, so no node matches)"
	case r.onName:
		return ""
	case !has:
		return " (no such label)"
	case nodes.isIdentifier(r.Key), r.Key == corev1.LabelHostname && value == n.name:
		return ""
	}
	return fmt.Sprintf(" (node has %q)", value)
}

// isIdentifier reports whether a label has so many values that naming each node's own would leave nothing to group.
func (n *Nodes) isIdentifier(key string) bool {
	const mostKinds = 100
	return len(n.column(key).values) > mostKinds
}

func (r requirement) String() string {
	values := make([]string, len(r.Values))
	for i, value := range r.Values {
		values[i] = strconv.Quote(value)
	}
	list := textfmt.Join(values, "or", namedValues)
	switch r.Operator {
	case corev1.NodeSelectorOpIn:
		return r.Key + "=" + list
	case corev1.NodeSelectorOpNotIn:
		return r.Key + " other than " + list
	case corev1.NodeSelectorOpExists:
		return "label " + r.Key
	case corev1.NodeSelectorOpDoesNotExist:
		return "no label " + r.Key
	case corev1.NodeSelectorOpGt:
		return r.Key + " above " + list
	case corev1.NodeSelectorOpLt:
		return r.Key + " below " + list
	}
	return fmt.Sprintf("%s %s %s", r.Key, r.Operator, list)
}
