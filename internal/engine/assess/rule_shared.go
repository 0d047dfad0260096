package assess

import (
	"fmt"
	"maps"
	"slices"

	"refit/internal/config/rules"
	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/rename"
)

// A shared file serves many releases, so what one of them has no use for is no news.

// isSpare reports whether f says no more than that a part of a shared file does nothing in this release.
func isSpare(f finding.Finding) bool {
	return f.Origin.Shared && (f.Code == finding.NoEffect || f.Code == finding.Adopted)
}

// partition returns the findings that pass a test, and then the others, which take over the memory of findings.
func partition(findings []finding.Finding, test func(finding.Finding) bool) (passed, others []finding.Finding) {
	for _, f := range findings {
		if test(f) {
			passed = append(passed, f)
		}
	}
	return passed, slices.DeleteFunc(findings, test)
}

// withSharedFollowers says what a rename means for the shared rules that have the old name, since refit does not change them.
func withSharedFollowers(c *Context, f finding.Finding, renamed rename.Rename, followers []finding.Origin) finding.Finding {
	name := renamed.To.Name
	if renamed.To.Container != "" {
		name = renamed.To.Container
	}
	for _, origin := range followers {
		if !origin.Shared {
			continue
		}
		rule, place := rules.RuleOf(origin.Path), c.Overlay.Locate(origin)
		place.Column = 0
		detail := fmt.Sprintf("%s is shared and keeps the old name, so following it copies that rule into %s", place, c.Overlay.Name)
		if origin.Path.HasPrefix(rule.Key("except")) {
			if slices.Contains(c.Overlay.FileOf(origin).Value().At(rule).Get("except").Texts(), name) {
				continue
			}
			detail = fmt.Sprintf("%s is shared, so add %s to the exceptions there", place, name)
		}
		if !slices.Contains(f.Details, detail) {
			f = f.WithDetail("%s", detail)
		}
	}
	return f
}

// withSharedName points out a shared rule that names what is gone. Beside something new, that may be a rename which left no trace.
func (r *Release) withSharedName(c *Context, f finding.Finding) finding.Finding {
	i := slices.IndexFunc(r.spare, func(miss finding.Finding) bool { return miss.Former == f.Former })
	if i < 0 {
		return f
	}
	f = f.WithDetail("%s names it", c.Overlay.Locate(r.spare[i].Origin))
	if slices.ContainsFunc(c.History.Added(), func(id kube.ID) bool { return (id.Container == "") == (f.Former.Container == "") }) {
		f = f.WithDetail("if something new takes its place, say so with refit upgrade --rename OLD=NEW").As(finding.Warning)
	}
	return f
}

// checkSharedObjects warns of a name in a shared objects rule that the locked release had, and this one lacks.
// Only workloads are followed through a rename, so this may be the only sign of one.
func checkSharedObjects(c *comparison) (found []finding.Finding) {
	report := func(s rules.Selector, origin finding.Origin, effect string) {
		if !slices.ContainsFunc(c.result.spare, func(miss finding.Finding) bool { return miss.Origin.Equal(origin) && miss.Former == kube.ID{} }) {
			return
		}
		for _, id := range slices.SortedFunc(maps.Keys(c.History.LockedFacts()), kube.Compare) {
			if s.Matches(id) && !s.Excepts(id.Name) && c.Release.Find(id) == nil {
				f := finding.New(finding.NoMatch, id, "this shared rule %s, and it is gone from the release", effect).As(finding.Warning)
				found = append(found, f.WithHint("if the vendor has renamed it, give the rule the new name as well").WithActions(finding.TakeNote).At("", origin))
			}
		}
	}
	for _, section := range c.Matches.Sections {
		for _, rule := range section.Objects {
			if rule.Drop {
				report(rule.Selector, rule.Origin.Key("name"), "dropped it")
			} else {
				report(rule.Selector, rule.Origin.Key("name"), "patched it")
			}
			for i, name := range rule.Except {
				report(match.Exception(rule.Selector, name, false), rule.Origin.Key("except").Index(i), "left it out")
			}
		}
	}
	return found
}
