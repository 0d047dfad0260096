package assess

import (
	"slices"
	"strings"

	"refit/internal/config/lock"
	"refit/internal/config/setting"
	"refit/internal/engine/drift"
	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// PlacementSetting is the Setting of a finding about a workload's placement as a whole.
const PlacementSetting = "placement"

// comparePlacement runs the rules on the locked placement too, since a vendor can say the
// same thing in another way, or defeat an edit by moving a constraint.
func comparePlacement(c *Context, w *Workload, locked *lock.Workload, alreadyWarned bool) []finding.Finding {
	old := w.Vendor
	for _, s := range setting.PlacementSettings() {
		if value, _ := locked.Value("", setting.Path{Setting: s}); !tree.Equal(value, s.Read(old, "")) {
			old = old.Set(s.Locate(old, ""), value)
		}
	}
	if old.Value == w.Vendor.Value {
		return nil
	}
	oldVendor, newVendor, origin := setting.DescribePlacement(old), setting.DescribePlacement(w.Vendor), w.placementOrigin(c)
	if slices.Equal(oldVendor, newVendor) || origin.IsZero() {
		return nil
	}
	oldResult, newResult := setting.DescribePlacement(w.Replay(old)), setting.DescribePlacement(w.Replay(w.Vendor))
	isExplicit := slices.ContainsFunc(match.Touches(w.Steps), func(t match.Touch) bool { return t.Setting.IsPlacement() && t.Setting.Shape != setting.Intent })
	gone, added := drift.Difference(oldVendor, newVendor)
	var f finding.Finding
	switch isSameResult := slices.Equal(oldResult, newResult); {
	case !isExplicit && slices.Equal(oldVendor, oldResult) && slices.Equal(newVendor, newResult):
		return nil // an intent that leaves both releases alone edits no placement
	case isSameResult && alreadyWarned:
		return nil // the warning about the overridden value has said it all
	case isSameResult && distance(newVendor, newResult) < distance(oldVendor, oldResult):
		f = adoptedPlacement(w, describeChange(gone, added), slices.Equal(newVendor, newResult))
	default:
		f = finding.New(finding.VendorChanged, w.ID, "%s: %s", placementHeadline(old, w.Vendor), describeChange(gone, added))
		f.Hint = "check that your rule still does what you meant"
	}
	f.Values = &finding.Values{Old: strings.Join(gone, "\n"), New: strings.Join(added, "\n")}
	return one(f.WithActions(aboutValue...).At(PlacementSetting, origin))
}

func adoptedPlacement(w *Workload, vendors string, isWhole bool) finding.Finding {
	if isWhole {
		f := finding.New(finding.Adopted, w.ID, "the vendor has made your edit itself (%s), and the result is what you had", vendors)
		return f.WithHint("you can delete that part of the rule")
	}
	f := finding.New(finding.Adopted, w.ID, "the vendor has made a part of your edit itself (%s), and the result is what you had", vendors)
	// An intent such as controlPlane has no parts to delete.
	if slices.ContainsFunc(match.Touches(w.Steps), func(t match.Touch) bool { return t.Setting.IsPlacement() && t.Setting.Shape == setting.Intent }) {
		return f.WithHint("keep the rule, which does the rest")
	}
	return f.WithHint("delete only that part, since the rule does the rest")
}

func distance(a, b []string) int {
	gone, added := drift.Difference(a, b)
	return len(gone) + len(added)
}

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

func placementHeadline(old, now kube.Workload) string {
	required := setting.Path{Setting: setting.Named("affinity")}.Field("nodeAffinity").Field("requiredDuringSchedulingIgnoredDuringExecution")
	for _, key := range old.Pod().Get("nodeSelector").Keys() {
		term := required.Entry(key)
		if now.Pod().Get("nodeSelector", key) == nil && term.Read(now, "") != nil && term.Read(old, "") == nil {
			return "the vendor moved its pin from the nodeSelector into the affinity"
		}
	}
	return "the vendor changed the placement that you edit"
}
