package engine

import (
	"slices"
	"strings"

	"refit/internal/config/lock"
	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// placementSetting is the Setting of a finding about a workload's placement as a whole.
const placementSetting = "placement"

// comparePlacement runs the rules on the locked placement too, since a vendor can say the
// same thing in another way, or defeat an edit by moving a constraint.
func (e *objectEdit) comparePlacement(vendor kube.Workload, locked *lock.Workload, touches []touch, alreadyWarned bool) {
	old := vendor
	for _, s := range placementSettings() {
		value, _ := locked.Value("", setting.Path{Setting: s})
		old = old.Set(s.Locate(old, ""), value)
	}
	// was and is are the vendor's placement, then and now; had and has are the user's.
	was, is := placementFacts(old), placementFacts(vendor)
	if slices.Equal(was, is) || e.placementOrigin() == nil {
		return
	}
	had, has := placementFacts(edit(old, e.steps, nil).Workload), placementFacts(edit(vendor, e.steps, nil).Workload)
	isExplicit := slices.ContainsFunc(touches, func(t touch) bool { return t.Setting.IsPlacement() && t.Setting.Shape != setting.Intent })
	gone, added := difference(was, is), difference(is, was)
	switch {
	case !isExplicit && slices.Equal(was, had) && slices.Equal(is, has):
		// An intent that leaves both releases alone edits no placement.
	case alreadyWarned && slices.Equal(had, has):
		// The warning about the overridden value has said it all.
	case slices.Equal(had, has) && distance(is, has) < distance(was, had):
		e.add(finding.New(finding.Adopted, vendor.ID, "the vendor has made your edit itself (%s), and the result is what you had; "+
			"you can delete that part of the rule", describeChange(gone, added)).At(placementSetting, e.placementOrigin()))
		for _, t := range touches {
			if t.Setting.IsPlacement() {
				e.excuse(t.Origin)
			}
		}
	default:
		e.add(finding.New(finding.VendorChanged, vendor.ID, "%s: %s; check that your rule still does what you meant"+thenUpgrade,
			placementHeadline(gone, added), describeChange(gone, added)).At(placementSetting, e.placementOrigin()))
	}
}

func placementSettings() []*setting.Setting {
	return slices.DeleteFunc(setting.All(false), func(s *setting.Setting) bool { return !s.IsPlacement() || s.Shape == setting.Intent })
}

// placementFacts lists a workload's constraints in words, sorted so that order does not count.
func placementFacts(w kube.Workload) []string {
	var facts []string
	for _, s := range placementSettings() {
		facts = append(facts, factsOf(s, s.Read(w, ""))...)
	}
	slices.Sort(facts)
	return slices.Compact(facts)
}

func factsOf(s *setting.Setting, value *tree.Value) []string {
	facts := s.Describe(value)
	for i, phrase := range facts {
		facts[i] = s.Key + " " + phrase
	}
	return facts
}

func difference(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(fact string) bool { return slices.Contains(b, fact) })
}

func distance(a, b []string) int { return len(difference(a, b)) + len(difference(b, a)) }

func describeChange(gone, added []string) string {
	var parts []string
	if len(gone) > 0 {
		parts = append(parts, "dropped "+textfmt.Join(gone, "and", 4))
	}
	if len(added) > 0 {
		parts = append(parts, "added "+textfmt.Join(added, "and", 4))
	}
	return strings.Join(parts, ", and ")
}

func placementHeadline(gone, added []string) string {
	for _, fact := range gone {
		label, isSelector := strings.CutPrefix(fact, "nodeSelector ")
		key, _, _ := strings.Cut(label, "=")
		if isSelector && slices.ContainsFunc(added, func(fact string) bool {
			return strings.HasPrefix(fact, "affinity on nodes") && strings.Contains(fact, key)
		}) {
			return "the vendor moved its pin from the nodeSelector into the affinity"
		}
	}
	return "the vendor changed the placement that you edit"
}
