package assess

import (
	"slices"

	"refit/internal/config/lock"
	"refit/internal/config/setting"
	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// checkVendorChanges reports what the vendor has changed, since the lock, in the settings that the overlay edits.
func checkVendorChanges(c *Context, w *Workload) (found []finding.Finding) {
	locked := c.History.Locked(w.ID)
	if locked == nil {
		return nil
	}
	touches := match.Touches(w.Steps)
	overridesPlacement := false
	for i, t := range touches {
		overrules := func(later match.Touch) bool { return later.Container == t.Container && later.Setting.Covers(t.Setting) }
		if slices.ContainsFunc(touches[i+1:], overrules) {
			continue
		}
		for _, f := range compareValue(c, w, locked, t) {
			found = append(found, f)
			overridesPlacement = overridesPlacement || t.Setting.IsPlacement()
		}
	}
	return append(found, comparePlacement(c, w, locked, overridesPlacement)...)
}

// compareValue reports a change to the value that t overrides.
func compareValue(c *Context, w *Workload, locked *lock.Workload, t match.Touch) []finding.Finding {
	p, target := t.Setting, w.ID.In(string(t.Container))
	// What adds to the vendor's placement overrides nothing, and is compared as a whole.
	if p.Shape == setting.Intent || p.IsPlacement() && (p.Shape != setting.Map || t.Value == nil) {
		return nil
	}
	old, recorded := locked.Value(setting.ContainerName(c.History.LockedAs(target).Container), p)
	now, mine := lock.RedactPart(p, p.Read(w.Vendor, t.Container)), lock.RedactPart(p, t.Value)
	switch {
	case !recorded || p.SameValue(old, now):
	case !p.SameValue(now, mine):
		return one(vendorChanged(target, old, now, mine, p.Show).At(p.String(), t.Origin))
	case !p.IsPlacement():
		return one(adopted(target).At(p.String(), t.Origin))
	}
	return nil
}

// checkPatchedFields reports what the vendor has changed, since the lock, in the fields that a patch sets or deletes.
func checkPatchedFields(c *Context, o *Object) (found []finding.Finding) {
	if !c.History.Differs() {
		return nil
	}
	for _, field := range c.Matches.PatchedFields(o.Source, o.Vendor) {
		switch old, recorded := c.History.Lock.Objects[c.History.LockedAs(o.ID)].Lookup(field.LockedName); {
		case !recorded || tree.Equal(old, field.Vendor) || old == nil && field.Vendor.IsUnset():
		case tree.Equal(field.Vendor, field.Wanted):
			found = append(found, adopted(o.ID).At(field.Name, field.Origin))
		case field.Wanted == nil && field.Vendor.Kind() == tree.Map:
			// A whole entry that the user deletes, such as a container, changes with every release.
		default:
			found = append(found, vendorChanged(o.ID, old, field.Vendor, field.Wanted, setting.Show).At(field.Name, field.Origin))
		}
	}
	return found
}

// checkVendorLabels reports a workload that the vendor's new labels take out of a rule's reach.
// The lock has these labels only for the workloads that the rule did reach.
func checkVendorLabels(c *Context, w *Workload) (found []finding.Finding) {
	locked := c.History.Locked(w.ID)
	if locked == nil {
		return nil
	}
	for _, rule := range c.Matches.Globs() {
		if !rule.Matches(w.ID) || rule.Excepts(w.ID.Name) || slices.Contains(c.Matches.RulesOf(w.Source), rule) {
			continue
		}
		for _, p := range match.LabelPaths(rule) {
			old, _ := locked.Value("", p)
			if now := p.Read(w.Vendor, ""); old != nil && tree.Equal(old, rule.MatchLabels.Get(p.Name)) && !tree.Equal(old, now) {
				f := finding.New(finding.VendorChanged, w.ID, "the vendor changed it from %s to %s, so the rule no longer reaches this workload", p.Show(old), p.Show(now))
				f = f.WithHint("adjust matchLabels if it should").WithActions(aboutValue...)
				found = append(found, f.At(p.String(), rule.Origin.Key("matchLabels", p.Name)))
			}
		}
	}
	return found
}

// aboutValue settles a finding about a value that both the vendor and the user give.
var aboutValue = []finding.Action{finding.KeepMine, finding.TakeVendors, finding.DropRule}

func vendorChanged(target kube.ID, old, now, mine *tree.Value, show func(*tree.Value) string) finding.Finding {
	yours := "you remove it"
	if mine != nil {
		yours = "yours is " + textfmt.Brief(show(mine))
	}
	f := finding.New(finding.VendorChanged, target, "the vendor changed it from %s to %s, and %s", textfmt.Brief(show(old)), textfmt.Brief(show(now)), yours)
	return f.WithHint("check that this still suits").WithActions(aboutValue...)
}

func adopted(target kube.ID) finding.Finding {
	return finding.New(finding.Adopted, target, "the vendor now does this itself, so you can delete it from the overlay").WithActions(aboutValue...)
}
