package assess

import (
	"fmt"
	"slices"

	"refit/internal/config/lock"
	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/review"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// checkVendorImmutable reports the vendor's changes that a cluster which runs the locked release refuses.
func checkVendorImmutable(c *Context, w *Workload) (found []finding.Finding) {
	locked := c.History.Locked(w.ID)
	if locked == nil || locked.ID != w.ID {
		return nil
	}
	now := lock.ImmutableFields(w.Vendor)
	for _, field := range differingKeys(locked.Immutable, now) {
		old := locked.Immutable.Get(field)
		// Old API versions had no selector, and took the pod's labels for one.
		if old == nil && field == "selector" || lock.IsHashOf(old, w.Vendor.Value.Get("spec", field)) {
			continue
		}
		// The overlay may hold the field at what the cluster has.
		if review.AreStoredAlike(old, lock.ImmutableFields(w.Unmoved).Get(field)) {
			continue
		}
		change := fmt.Sprintf("changed it from %s to %s", setting.Show(old), setting.Show(now.Get(field)))
		if field == lock.ClaimTemplates {
			change = describeClaimChange(old, now.Get(field))
		}
		f := finding.New(finding.Immutable, w.ID, "the vendor %s, which a cluster refuses", change).WithActions(finding.TakeNote)
		found = append(found, withRecreate(f, w.Result.ID, field).In("spec."+field, w.Locate(tree.Keys("spec", field))))
	}
	// With facts, [checkRefusals] sees every change to a Job.
	if w.Vendor.Builtin == "Job" && c.History.LockedFacts() == nil && len(c.History.Changes(w.Vendor)) > 0 {
		f := finding.New(finding.Immutable, w.ID, "the vendor changed its template, which a cluster refuses while the old Job exists").As(finding.Note)
		found = append(found, withDelete(f, "delete that first", w.Result.ID).In("", w.Locate(w.Vendor.Template)))
	}
	return found
}

// checkImmutableEdit reports edits that a cluster refuses while the object exists.
func checkImmutableEdit(c *Context, w *Workload) (found []finding.Finding) {
	if !w.IsChecked || w.Vendor.Value == w.Unmoved.Value {
		return nil
	}
	refusal := finding.New(finding.Immutable, w.ID, "a cluster refuses this edit to a %s that already exists", w.ID.Kind)
	if template := w.Vendor.Template; w.Vendor.Builtin == "Job" && !tree.Equal(w.Vendor.Value.At(template), w.Unmoved.Value.At(template)) {
		found = append(found, w.blame(c, withDelete(refusal, "delete that first", w.Result.ID).As(finding.Note), template))
	}
	if fields := differingKeys(lock.ImmutableFields(w.Vendor), lock.ImmutableFields(w.Unmoved)); len(fields) > 0 {
		found = append(found, w.blame(c, withRecreate(refusal, w.Result.ID, fields[0]), tree.Keys("spec", fields[0])))
	}
	return found
}

// withoutRepeatedDeletes drops the note about an edit to a Job that has to be deleted for the vendor's change anyway.
func withoutRepeatedDeletes(found []finding.Finding) []finding.Finding {
	isAboutJob := func(f finding.Finding) bool { return f.Code == finding.Immutable && f.Deletes.HasKind("Job.batch") }
	isDeleted := map[kube.ID]bool{}
	for _, f := range found {
		if isAboutJob(f) && f.Origin.IsZero() {
			isDeleted[f.Deletes] = true
		}
	}
	return slices.DeleteFunc(found, func(f finding.Finding) bool { return isDeleted[f.Deletes] && isAboutJob(f) && !f.Origin.IsZero() })
}

// differingKeys returns, sorted, the keys under which two maps differ.
func differingKeys(a, b *tree.Value) []string {
	if tree.Equal(a, b) {
		return nil
	}
	keys := slices.Concat(a.Keys(), b.Keys())
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return tree.Equal(a.Get(key), b.Get(key)) })
}

// describeClaimChange words how a StatefulSet's claim templates differ, given both as the lock holds them.
func describeClaimChange(old, now *tree.Value) string {
	if old.Kind() == tree.String {
		return "changed it (the lock has only a hash of the old value) to " + textfmt.Truncate(setting.Show(now))
	}
	var changes []string
	for _, claim := range old.Items() {
		name := claim.Get("name").Text()
		if i := now.Find("name", name); i < 0 {
			changes = append(changes, "dropped "+name)
		} else {
			changes = append(changes, describeLeaves(name, nil, claim, now.Item(i))...)
		}
	}
	for _, claim := range now.Items() {
		if name := claim.Get("name").Text(); old.Find("name", name) < 0 {
			changes = append(changes, "added "+name)
		}
	}
	if len(changes) == 0 {
		return "changed their order"
	}
	return textfmt.Join(changes, "and", 4)
}

func describeLeaves(claim string, path tree.Path, old, now *tree.Value) (changes []string) {
	if !slices.Contains([]tree.Kind{old.Kind(), now.Kind()}, tree.Map) {
		return []string{fmt.Sprintf("changed %s of %s from %s to %s", path, claim, setting.Show(old), setting.Show(now))}
	}
	for _, key := range differingKeys(old, now) {
		changes = append(changes, describeLeaves(claim, path.Key(key), old.Get(key), now.Get(key))...)
	}
	return changes
}
