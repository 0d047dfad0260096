package engine

import (
	"slices"

	"refit/internal/config/lock"
	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// compareImmutable reports the vendor's changes that a cluster which runs the locked release refuses.
func (e *objectEdit) compareImmutable(vendor kube.Workload, locked *lock.Workload) {
	now := lock.ImmutableFields(vendor)
	for _, field := range differingKeys(locked.Immutable, now) {
		// Old API versions had no selector, and took the pod's labels for one.
		if old := locked.Immutable.Get(field); old != nil || field != "selector" {
			f := finding.New(finding.Immutable, vendor.ID, "the vendor changed it from %s to %s, which a cluster refuses; delete the old one first: %s",
				setting.Show(old), setting.Show(now.Get(field)), e.namespaces.deleteCommand(vendor.ID))
			f.Setting, f.Location = "spec."+field, e.object.Location(tree.Keys("spec", field))
			e.add(f)
		}
	}
	if vendor.Builtin == "Job" && len(e.history.changesOf(vendor)) > 0 {
		f := finding.New(finding.Immutable, vendor.ID, "the vendor changed its template, which a cluster refuses while the old Job exists: %s", e.namespaces.deleteCommand(vendor.ID))
		f.Location = e.object.Location(vendor.Template)
		e.add(f.As(finding.Note))
	}
}

// judgeUpdate reports edits that a cluster refuses while the object exists.
func (e *objectEdit) judgeUpdate(vendor, result kube.Workload) {
	refusal := func() finding.Finding {
		return finding.New(finding.Immutable, vendor.ID, "a cluster refuses this edit to a %s that already exists; delete that first: %s",
			vendor.ID.Kind, e.namespaces.deleteCommand(vendor.ID))
	}
	if vendor.Builtin == "Job" && !tree.Equal(vendor.Value.At(vendor.Template), result.Value.At(vendor.Template)) {
		e.add(e.blame(refusal().As(finding.Note), vendor.Template))
	}
	if fields := differingKeys(lock.ImmutableFields(vendor), lock.ImmutableFields(result)); len(fields) > 0 {
		e.add(e.blame(refusal(), tree.Keys("spec", fields[0])))
	}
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
