package match

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/kube/release"
)

// MirrorRules returns the rules that have imageMirrors, in the order that they apply.
func (m *Matches) MirrorRules() []*rules.Rule { return m.mirrors }

// MirrorsOfWhole returns the rules whose mirrors reach all of an object, and not only its pods.
func (m *Matches) MirrorsOfWhole(object *release.Object) (reaching []*rules.Rule) {
	for _, rule := range m.mirrors {
		if rule.Component == "" && m.takesWhole(rule, object) {
			reaching = append(reaching, rule)
		}
	}
	return reaching
}

// takesWhole holds for a workload under kind: "*", a custom resource with all its components, and
// any other object that may name images if the rule gives a kind.
func (m *Matches) takesWhole(rule *rules.Rule, object *release.Object) bool {
	if len(object.Workloads) == 0 {
		return len(rule.Kinds) > 0 && object.MayNameImages() &&
			rule.Matches(object.ID) && !rule.Excepts(object.ID.Name) && rule.MatchesLabels(object.Labels)
	}
	isLeftOut := func(w *release.Workload) bool { return !slices.Contains(m.RulesOf(w), rule) }
	return (object.AsWorkload() == nil || rule.TakesAnyKind()) && !slices.ContainsFunc(object.Workloads, isLeftOut)
}
