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
	now, mine := p.Read(w.Vendor, t.Container), t.Value
	switch {
	case !recorded || p.SameValue(old, now) || lock.Holds(old, now) || p.OnlyAdds(now, mine):
	case !p.SameValue(now, mine):
		if !lock.IsCheck(old) {
			old = lock.RedactPart(p, old) // a lock from an earlier refit may hold any text
		}
		f := vendorChanged(target, old, lock.RedactPart(p, now), lock.RedactPart(p, mine), p.Show)
		if lock.IsCheck(lock.RedactPart(p, now)) {
			f = f.WithDetail(newValueAt, w.Locate(pathOfPart(w.Vendor, p, t.Container)))
		}
		return one(f.At(p.String(), t.Origin))
	case !p.IsPlacement():
		return one(adopted(target).At(p.String(), t.Origin))
	}
	return nil
}

// pathOfPart leads to the part of a workload that p names, or as near as it can.
func pathOfPart(w kube.Workload, p setting.Path, at setting.ContainerName) tree.Path {
	path := p.Locate(w, at)
	steps := p.Steps(w.Value.At(path))[1:]
	if w.Value.At(path.Join(steps)) == nil {
		return path
	}
	return path.Join(steps)
}

// checkPatchedFields reports what the vendor has changed, since the lock, in the fields that a patch sets or deletes.
func checkPatchedFields(c *Context, o *Object) (found []finding.Finding) {
	if !c.History.Differs() {
		return nil
	}
	for _, field := range c.Matches.PatchedFields(o.Source, o.Vendor) {
		switch old, recorded := c.History.Lock.Objects[c.History.LockedAs(o.ID)].Lookup(field.LockedName); {
		case !recorded || lock.Holds(old, field.Raw.Vendor) || old == nil && field.Vendor.IsUnset():
		case tree.Equal(field.Raw.Vendor, field.Raw.Wanted):
			found = append(found, adopted(o.ID).At(field.Name, field.Origin))
		case field.IsEntry:
			found = append(found, entryChanged(o.ID, field.Vendor != nil).At(field.Name, field.Origin))
		case field.Wanted == nil && field.Raw.Vendor.Kind() == tree.Map:
			// A whole entry that the user deletes, such as a container, changes with every release.
		default:
			if !lock.IsCheck(old) {
				old = lock.Redact(field.Name, old)
			}
			f := vendorChanged(o.ID, old, field.Vendor, field.Wanted, setting.Show)
			if lock.IsCheck(field.Vendor) {
				f = f.WithDetail(newValueAt, o.Locate(pathOfValue(o.Vendor, field.Raw.Vendor)))
			}
			found = append(found, f.At(field.Name, field.Origin))
		}
	}
	return found
}

// pathOfValue leads to a part of an object.
func pathOfValue(object, part *tree.Value) (path tree.Path) {
	object.Walk(func(at tree.Path, value *tree.Value) bool {
		if value == part && path == nil {
			path = slices.Clone(at)
		}
		return path == nil
	})
	return path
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

// newValueAt stands in for text that a report must not repeat.
const newValueAt = "the new value is at %s"

// vendorChanged takes its values as a lock holds them.
func vendorChanged(target kube.ID, old, now, mine *tree.Value, show func(*tree.Value) string) finding.Finding {
	word := func(value *tree.Value) string {
		if lock.IsCheck(value) {
			return "some text"
		}
		return textfmt.Truncate(show(value))
	}
	values := &finding.Values{Old: word(old), New: word(now), Mine: word(mine)}
	change, yours := "it from "+values.Old+" to "+values.New, "yours is "+values.Mine
	if lock.IsCheck(old) && lock.IsCheck(now) {
		change = "its text"
	}
	if mine == nil {
		yours = "you remove it"
		values.Mine = yours
	} else if lock.IsCheck(mine) {
		yours = "you set your own"
		values.Mine = yours
	}
	f := finding.New(finding.VendorChanged, target, "the vendor changed %s, and %s", change, yours)
	f.Values = values
	return f.WithHint("check that this still suits").WithActions(aboutValue...)
}

// entryChanged is about an entry that a patch appends, or merges by a key of its own.
func entryChanged(target kube.ID, vendorHasIt bool) finding.Finding {
	problem := "the vendor no longer has this in its list, so your patch adds it"
	if vendorHasIt {
		problem = "the vendor now has this entry too, so your patch changes that one"
	}
	return finding.New(finding.VendorChanged, target, "%s", problem).WithHint("check that this still suits").WithActions(aboutValue...)
}

func adopted(target kube.ID) finding.Finding {
	return finding.New(finding.Adopted, target, "the vendor now does this itself, so you can delete it from the overlay").WithActions(aboutValue...)
}
