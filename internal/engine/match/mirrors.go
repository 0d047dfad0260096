package match

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/kube/release"
)

// MirrorRules returns the rules that have imageMirrors, in the order that they apply.
func (m *Matches) MirrorRules() []*rules.Rule { return m.mirrors }

// MirrorsOfWhole returns the rules whose mirrors reach all of an object, and not only its pods: those with kind: "*",
// or with the kind of a ConfigMap or custom resource.
func (m *Matches) MirrorsOfWhole(object *release.Object) (reaching []*rules.Rule) {
	for _, rule := range m.mirrors {
		var reaches bool
		if w := object.AsWorkload(); w != nil {
			reaches = rule.TakesAnyKind() && slices.Contains(m.RulesOf(w), rule)
		} else {
			reaches = len(rule.Kinds) > 0 && object.MayNameImages() &&
				rule.Matches(object.ID) && !rule.Excepts(object.ID.Name) && rule.MatchesLabels(object.Labels)
		}
		if reaches {
			reaching = append(reaching, rule)
		}
	}
	return reaching
}
