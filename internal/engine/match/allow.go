package match

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/finding"
)

// Allows reports whether the overlay accepts a finding: for the whole release, in a rule that reaches
// its workload, or in the rule that it is about.
func (m *Matches) Allows(f finding.Finding) bool {
	reaching := m.RulesOf(m.Release.FindWorkload(f.Target))
	covers := func(rule *rules.Rule) bool {
		// No workload rule can name a ConfigMap, so for a mention in one, a rule for all workloads stands in.
		standsIn := f.Code == finding.NamespaceLeft && reaching == nil && rule.Name == "*"
		return standsIn || rule.Origin.Contains(f.Origin) || slices.Contains(reaching, rule)
	}
	allows := func(rule *rules.Rule) bool { return slices.Contains(rule.Allow, f.Code) && covers(rule) }
	return slices.ContainsFunc(m.Sections, func(section *rules.Section) bool {
		return slices.Contains(section.Allow, f.Code) || slices.ContainsFunc(section.Workloads, allows)
	}) && f.CanBeAllowed()
}
