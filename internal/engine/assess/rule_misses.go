package assess

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/finding"
)

// checkMisses reports the names in the overlay that match nothing, or too much.
func checkMisses(_ *Context, r *Release) []finding.Finding { return r.misses }

// missesOf adds the names of containers that are in none of their rule's workloads to the misses of matching.
func missesOf(c *Context, summaries []*Summary) []finding.Finding {
	isFound := map[string]bool{}
	for _, s := range summaries {
		for _, m := range s.containers {
			isFound[m.Origin.String()] = true
		}
	}
	misses := withoutMirroredMisses(c, slices.Clone(c.Matches.Misses), summaries)
	for _, rule := range c.Matches.WorkloadRules() {
		require := func(name rules.Pattern, origin finding.Origin) {
			if !isFound[origin.String()] {
				misses = append(misses, c.Matches.NoContainer(name, rule).At("", origin))
			}
		}
		for _, inner := range rule.Containers {
			if len(c.Matches.Targets(rule)) == 0 || rule.Optional || inner.Optional {
				continue
			}
			require(inner.Name, inner.Origin.Key("name"))
			for i, exception := range inner.Except {
				if !exception.IsGlob() {
					require(exception, inner.Origin.Key("except").Index(i))
				}
			}
		}
	}
	return misses
}
