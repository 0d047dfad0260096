package assess

import (
	"fmt"
	"slices"

	"refit/internal/config/rules"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/rename"
)

// changesOfReach words each rule whose glob takes in just one of a rename's two identities. An exact name follows a rename; a glob cannot.
func changesOfReach(c *Context, renamed rename.Rename) (changes []string) {
	compare := func(s rules.Selector, verb string, from, to kube.ID, exceptionFollows bool) {
		if !s.Name.IsGlob() {
			return
		}
		// An exception that has the new name already was meant for the old one too.
		was := s.Matches(from) && !s.Excepts(from.Name) && !slices.Contains(s.Except, rules.Pattern(to.Name))
		is := s.Matches(to) && !s.Excepts(to.Name) && (!exceptionFollows || !slices.Contains(s.Except, rules.Pattern(from.Name)))
		switch {
		case was == is:
		case was:
			changes = append(changes, fmt.Sprintf("the rule for %s no longer %s it", s, verb))
		default:
			changes = append(changes, fmt.Sprintf("the rule for %s now %s it", s, verb))
		}
	}
	if renamed.To.Container != "" {
		for _, rule := range c.Matches.RulesOf(c.Release.FindWorkload(renamed.To)) {
			for _, inner := range rule.Containers {
				compare(inner.Selector, "reaches", kube.ID{Name: renamed.From.Container}, kube.ID{Name: renamed.To.Container}, true)
			}
		}
		return changes
	}
	// An exception stays with its name while a namesake has that.
	follows := func(rule finding.Origin) bool {
		return slices.ContainsFunc(c.Matches.Followers[renamed.To], rule.Contains)
	}
	for _, rule := range c.Matches.Globs() {
		compare(rule.Selector, "reaches", renamed.From, renamed.To, follows(rule.Origin))
	}
	for _, section := range c.Matches.Sections {
		for _, rule := range section.Objects {
			if rule.Drop {
				compare(rule.Selector, "drops", renamed.From, renamed.To, follows(rule.Origin))
			} else {
				compare(rule.Selector, "patches", renamed.From, renamed.To, follows(rule.Origin))
			}
		}
	}
	return changes
}
