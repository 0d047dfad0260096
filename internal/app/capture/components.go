package capture

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/kube/release"
	"refit/internal/kube/relocate"
)

// componentRules returns a rule for each component that the fork keeps, which may be empty. Each
// starts from what the earlier ones leave, so that a field which they share is set once.
func (c *capturer) componentRules() (named []namedRule) {
	for _, p := range c.pairs {
		selector, isNamed := c.selectors[p.vendor.ID]
		if len(p.vendor.Components()) == 0 || p.edited == nil || p.isVerbatim() || !isNamed || c.refused[p.vendor.ID] != "" {
			continue
		}
		object := relocate.Move(p.vendor.Parse(), c.moves)
		for _, w := range p.vendor.Components() {
			isKept := slices.ContainsFunc(p.edited.Components(), func(other *release.Workload) bool { return other.ID.Component == w.ID.Component })
			if !isKept || rules.Pattern(w.ID.Component).IsGlob() {
				continue
			}
			derived := plan{pair: p, have: w.In(object), want: w.In(p.want())}
			derived.derive()
			object = w.Slot.Write(object, derived.outcome)
			derived.own.selector = selector
			if len(selector.Kinds) == 0 {
				derived.own.selector.Kinds = []string{w.ID.Kind}
			}
			derived.own.selector.Component = rules.Pattern(w.ID.Component)
			named = append(named, namedRule{rule: derived.own, id: w.ID})
		}
	}
	return named
}
