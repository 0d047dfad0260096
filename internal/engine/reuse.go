package engine

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/engine/assess"
	"refit/internal/engine/edit"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// resultKey covers all that bears on every document of a result, besides the baseline.
type resultKey struct {
	cluster     *assess.Cluster
	validateAll bool
	rules       string
}

func keyOf(in Input, plan *edit.Plan) resultKey {
	var shared strings.Builder
	fmt.Fprint(&shared, plan.Budgets.Edits)
	for _, section := range plan.Matches.Sections {
		shared.WriteString(section.Profile + section.Kubernetes.String() + section.Namespaces.String() + section.Namespace)
		shared.WriteString(tree.From(section.Pools).String())
		for _, rule := range section.Objects {
			shared.WriteString(rule.Signature)
		}
		for _, rule := range section.Workloads {
			// These two also bear on objects that they do not reach.
			if rule.HasMirrors() || rule.MatchLabels != nil {
				shared.WriteString(rule.Signature)
			}
		}
	}
	return resultKey{in.Cluster, in.ValidateAll, shared.String()}
}

// isBasisFor reports whether two results differ only in the rules of some workloads. r may be nil.
func (r *Result) isBasisFor(next *Result) bool {
	return r != nil && r.baseline == next.baseline && r.key == next.key
}

// reusableBy returns r's version of a document if next would make the same, which keeps an editor quick. r may be nil.
func (r *Result) reusableBy(next *Result, source *release.Document) *document {
	if !r.isBasisFor(next) {
		return nil
	}
	isSame := func(a, b *rules.Rule) bool { return a.Signature == b.Signature }
	for _, object := range source.Objects {
		for _, w := range object.Workloads {
			if !slices.EqualFunc(r.Matches.RulesOf(w), next.Matches.RulesOf(w), isSame) {
				return nil
			}
		}
	}
	return r.documents[source]
}
