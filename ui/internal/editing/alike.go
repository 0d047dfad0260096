package editing

import (
	"fmt"
	"slices"

	"refit/internal/config/rules"
	"refit/internal/engine/upgrade"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// Alike is findings that one decision settles: the same change under one of the user's values, or news of one kind.
// Those that need no decision are alike if they read the same.
type Alike []finding.Finding

// Likeness is equal for findings that are alike. It is "" for one that needs a decision of its own.
func Likeness(f finding.Finding) string {
	key := fmt.Sprint(f.Code, f.Severity, f.Profile, f.Actions)
	switch {
	case !f.NeedsReview():
		return key + f.Message()
	case isRename(f):
		return key + fmt.Sprint(f.Target.Container != "", f.Details)
	case f.Acceptance() == "" || f.Offers(finding.Retarget):
		return ""
	case len(f.Actions) == 1 && f.Origin.IsZero():
		return key
	}
	return key + f.Setting + f.Problem
}

func isRename(f finding.Finding) bool { return f.Acceptance() == finding.FollowRename }

// DecisionsFirst orders findings by what they ask of the user.
func DecisionsFirst(findings []finding.Finding) []finding.Finding {
	const (
		blocking = iota
		choiceOfValue
		aboutRule
		otherWarning
		plainRename
		note
	)
	rank := func(f finding.Finding) int {
		switch {
		case f.Severity == finding.Error || f.Acceptance() == "":
			return blocking
		case f.Severity == finding.Note:
			return note
		case f.Offers(finding.TakeVendors):
			return choiceOfValue
		case !f.Origin.IsZero():
			return aboutRule
		case !isRename(f):
			return otherWarning
		}
		return plainRename
	}
	return slices.SortedStableFunc(slices.Values(findings), func(a, b finding.Finding) int { return rank(a) - rank(b) })
}

// ReadsAlike reports whether one wording serves for all of the findings.
func (a Alike) ReadsAlike() bool {
	return !slices.ContainsFunc(a, func(f finding.Finding) bool { return f.Message() != a[0].Message() })
}

// Grouped puts alike findings together, unless their likeness is among apart.
func Grouped(findings []finding.Finding, apart []string) (groups []Alike) {
	index := map[string]int{}
	for _, f := range findings {
		key := Likeness(f)
		if at, isKnown := index[key]; isKnown && key != "" && !slices.Contains(apart, key) {
			groups[at] = append(groups[at], f)
		} else {
			index[key], groups = len(groups), append(groups, Alike{f})
		}
	}
	return groups
}

// IsSame reports whether two findings are about one thing, however they are worded.
func IsSame(a, b finding.Finding) bool {
	return a.Code == b.Code && a.Target == b.Target && a.Setting == b.Setting && a.Profile == b.Profile
}

// SettleAll returns the one edit that carries out an action for each finding, or for "" accepts each.
func (v *View) SettleAll(findings []finding.Finding, action finding.Action) (Edit, error) {
	actionFor := func(f finding.Finding) finding.Action {
		if action == "" {
			return f.Acceptance()
		}
		return action
	}
	if len(findings) == 1 {
		return v.Settle(findings[0], actionFor(findings[0]), kube.ID{})
	}
	in, pending := v.input(), v.Pending()
	label := string(actionFor(findings[0]))
	for i, f := range findings {
		if actionFor(f) != actionFor(findings[0]) {
			label = "accept"
		}
		var err error
		overlay := in.Overlay
		if at := slices.IndexFunc(pending, func(other finding.Finding) bool { return IsSame(f, other) }); at >= 0 {
			in, err = upgrade.Settle(in, pending[at], actionFor(f), kube.ID{})
			pending = slices.Delete(slices.Clone(pending), at, at+1)
		}
		// Settling can move or reword the rest, but a review of the whole release is too slow to make after each.
		if err == nil && i+1 < len(findings) && (in.Overlay != overlay || bearsOn(f, findings[i+1])) {
			pending, err = upgrade.Review(in)
		}
		if err != nil {
			return Edit{}, err
		}
	}
	label += ": " + textfmt.Count(len(findings), "finding")
	if glob := v.GlobThatStays(findings); action == finding.DropRule && glob != "" {
		label = fmt.Sprintf("take these %d out of the rule for %s", len(findings), glob)
	}
	edit := v.withOverlay(in.Overlay, label)
	edit.Lock = in.Lock
	return edit, nil
}

// GlobThatStays returns the glob, in quotes, of a rule that dropping only takes the findings' targets out of.
// It is "" if the rule would go, as one does that reaches nothing else.
func (v *View) GlobThatStays(alike Alike) string {
	glob, w := v.GlobOf(alike[0]), v.Workload(alike[0].Target)
	if glob == "" || w == nil {
		return glob
	}
	path := rules.RuleOf(alike[0].Origin.Path)
	for _, rule := range v.Matches.RulesOf(w) {
		if !rule.Origin.Shared && path.HasPrefix(rule.Origin.Path) && !v.reachesOthers(rule, path, alike) {
			return ""
		}
	}
	return glob
}

// reachesOthers reports whether a rule, or its container rule at path, reaches more than the findings are about.
func (v *View) reachesOthers(rule *rules.Rule, path tree.Path, alike Alike) bool {
	isForContainers, isAmong := len(path) > len(rule.Origin.Path), map[kube.ID]bool{}
	for _, f := range alike {
		isAmong[f.Target] = true
	}
	return slices.ContainsFunc(v.Matches.Targets(rule), func(w *release.Workload) bool {
		if !isForContainers {
			return !isAmong[w.ID]
		}
		one := Subject{View: v, Chosen: []*release.Workload{w}}
		return slices.ContainsFunc(one.Containers(), func(name string) bool {
			return !isAmong[w.ID.In(name)] && slices.ContainsFunc(one.In(name).layers(), func(l layer) bool { return l.rule == rule && l.Origin.Path.HasPrefix(path) })
		})
	})
}

// bearsOn reports whether settling a finding in the lock alone can change the next. Within a wave of renames it does not.
func bearsOn(f, next finding.Finding) bool {
	if isRename(f) {
		return Likeness(f) != Likeness(next)
	}
	return !f.IsFromReview && f.Code != finding.VendorChanged
}

// RuleText returns the innermost rule that a finding is about as YAML, and where it is. It is "" if there is none.
func (v *View) RuleText(f finding.Finding) (string, finding.Location) {
	origin := f.Origin
	if origin.Path = rules.RuleOf(origin.Path); len(origin.Path) == 0 || !origin.Path[len(origin.Path)-1].IsIndex {
		return "", finding.Location{}
	}
	return yamledit.Format(v.Overlay.FileOf(origin).Value().At(origin.Path)), v.Overlay.Locate(origin)
}
