package status

import (
	"slices"

	"refit/internal/app/report"
	"refit/internal/app/workspace"
	"refit/internal/config/rules"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
)

// sharedFiles returns each file that an overlay extends, with the parts of it that no release has a use for.
// isOneProfile is set if the other profiles were not checked.
func sharedFiles(all []*checked, library *workspace.Library, isOneProfile bool) (files []report.SharedFile) {
	isListed := map[string]bool{}
	for _, c := range all {
		if c.overlay == nil {
			continue
		}
		for _, shared := range c.overlay.Shared {
			if identity := library.Identity(shared.Name); !isListed[identity] {
				isListed[identity] = true
				unused := unusedParts(shared, identity, all, library)
				for i, f := range unused {
					if isOneProfile && f.Profile == "" {
						unused[i] = f.WithDetail("another profile may need it, so check without --profile").As(finding.Note)
					}
				}
				files = append(files, report.SharedFile{Path: shared.Name, Findings: unused})
			}
		}
	}
	return files
}

// use is how a shared file fares in one profile of one overlay.
type use struct {
	// profiles holds those of its sections that apply, and spare what is said of them.
	profiles []string
	spare    []finding.Finding
}

func unusedParts(shared *rules.Overlay, identity string, all []*checked, library *workspace.Library) (found []finding.Finding) {
	var uses []use
	releases, isUnderPath, unchecked := 0, false, 0
	for _, c := range all {
		isUnderPath = isUnderPath || c.identity == identity
		switch {
		case len(c.runs) == 0 && !c.isExtendedIn(all) && (c.overlay == nil || c.extends[identity]):
			unchecked++
		case len(c.runs) > 0 && c.identity == identity:
			return nil // it has a source of its own, in which each of its rules must match
		case len(c.runs) > 0 && c.extends[identity]:
			i := slices.IndexFunc(c.overlay.Shared, func(file *rules.Overlay) bool { return library.Identity(file.Name) == identity })
			releases, uses = releases+1, append(uses, usesOf(c.overlay.Shared[i].Name, c.runs)...)
		}
	}
	isJudged := map[string]bool{}
	for _, u := range uses {
		for _, f := range u.spare {
			key := f.Origin.Path.String()
			if isJudged[key] {
				continue
			}
			isJudged[key] = true
			if slices.ContainsFunc(uses, func(other use) bool { return other.needs(f.Origin) }) {
				continue
			}
			f = asUnused(f, shared, releases)
			if unchecked > 0 {
				f = f.WithDetail("%s could not be checked", textfmt.Count(unchecked, "overlay"))
			}
			if !isUnderPath {
				f = f.WithDetail("overlays elsewhere may need it, so check the folder that holds this file").As(finding.Note)
			}
			found = append(found, f)
		}
	}
	slices.SortStableFunc(found, func(a, b finding.Finding) int { return a.Location.Line - b.Location.Line })
	return found
}

// asUnused turns what one release says of a part of a shared file into a warning for all of them.
func asUnused(f finding.Finding, shared *rules.Overlay, releases int) finding.Finding {
	f.Target, f.Candidates, f.Actions = kube.ID{}, nil, nil
	f.Severity, f.Profile, f.Location = finding.Warning, rules.ProfileOf(f.Origin), shared.Locate(f.Origin)
	f.Problem += ", in " + inReleases(releases) + " this file"
	if f.Code == finding.NoMatch && f.Origin.Path.HasPrefix(rules.RuleOf(f.Origin.Path).Key("except")) {
		f.Hint = "correct the exception, or delete it"
	}
	return f
}

func inReleases(count int) string {
	if count == 1 {
		return "the one release that extends"
	}
	return "any of the " + textfmt.Count(count, "release") + " that extend"
}

func usesOf(name string, runs []profileRun) (uses []use) {
	for _, run := range runs {
		u := use{spare: slices.DeleteFunc(slices.Clone(run.spare), func(f finding.Finding) bool { return f.Origin.File != name || f.Severity == finding.Note })}
		for _, section := range run.sections {
			if section.Origin.File == name {
				u.profiles = append(u.profiles, section.Profile)
			}
		}
		uses = append(uses, u)
	}
	return uses
}

// needs reports whether a part of the file applies, and is neither spare itself nor inside a rule that matches nothing.
func (u use) needs(part finding.Origin) bool {
	return slices.Contains(u.profiles, rules.ProfileOf(part)) && !slices.ContainsFunc(u.spare, func(f finding.Finding) bool {
		rule := rules.RuleOf(f.Origin.Path)
		// An exception is looked up even if the rule is left with nothing, and may be the cause of that.
		isExcept := f.Origin.Path.HasPrefix(rule.Key("except")) || part.Path.HasPrefix(rule.Key("except"))
		return slices.Equal(f.Origin.Path, part.Path) || f.Code == finding.NoMatch && !isExcept && part.Path.HasPrefix(rule)
	})
}
