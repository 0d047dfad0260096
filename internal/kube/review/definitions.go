package review

import (
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/review/crd"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// Version returns one version of a CRD. Its name is "" if the CRD lacks it.
func (f *Facts) Version(name string) crd.Version {
	if i := slices.IndexFunc(f.Versions, func(v crd.Version) bool { return v.Name == name }); i >= 0 {
		return f.Versions[i]
	}
	return crd.Version{}
}

// everStored returns the versions in which a cluster may hold a CRD's objects.
func (f *Facts) everStored() []string {
	names := slices.Clone(f.Stored)
	for _, v := range f.Versions {
		if v.Storage && !slices.Contains(names, v.Name) {
			names = append(names, v.Name)
		}
	}
	return names
}

// Succeeding returns a CRD's facts with the earlier storage versions that it still has.
func (f *Facts) Succeeding(old *Facts) *Facts {
	next := *f
	next.Stored = slices.DeleteFunc(old.everStored(), func(name string) bool { v := f.Version(name); return v.Name == "" || v.Storage })
	return &next
}

// DroppedStorage reports the versions that a CRD lacks, although a cluster may have stored objects in them.
func DroppedStorage(id kube.ID, old, now *Facts) []finding.Finding {
	dropped := slices.DeleteFunc(old.everStored(), func(name string) bool { return now.Version(name).Name != "" })
	if len(dropped) == 0 {
		return nil
	}
	f := finding.New(finding.Immutable, id,
		"the vendor dropped %s, in which objects were stored, and a cluster refuses that while status.storedVersions lists it",
		textfmt.Join(dropped, "and", 4))
	f.Setting = "spec.versions"
	f.Hint = "first apply a release that has both versions, migrate the stored objects, and take the old version out of status.storedVersions"
	return []finding.Finding{f}
}

// ChangedSchemas returns the versions of a CRD that both releases serve, with other fields.
func ChangedSchemas(old, now *Facts) (names []string) {
	for _, v := range now.Versions {
		if was := old.Version(v.Name); v.Served && was.Served && was.Schema != v.Schema && v.Schema != "" {
			names = append(names, v.Name)
		}
	}
	return names
}

// Defines reports whether an object is of the kind of a CRD.
func (o Object) Defines(id kube.ID) bool {
	_, group, _ := strings.Cut(o.ID.Name, ".")
	return id.Group == group && id.Kind == o.Immutable["spec.names.kind"]
}

// Definition is one CRD in two releases.
type Definition struct {
	ID       kube.ID
	Old, Now *Facts
	// Changes has those of each version, as far as they are known.
	Changes map[string][]crd.Change
	// OldValue and Value are needed only if there are Instances. OldValue is nil if that release is not at hand.
	OldValue, Value *tree.Value
	Instances       []Instance
}

// Instance is an object of the result whose kind a CRD defines.
type Instance struct {
	ID    kube.ID
	Value *tree.Value
}

// Findings reports the versions and fields that can break a CRD's users, and first the objects that they do break.
func (d Definition) Findings() []finding.Finding {
	var unserved []string
	for _, v := range d.Old.Versions {
		if v.Served && !d.Now.Version(v.Name).Served {
			unserved = append(unserved, v.Name)
		}
	}
	var broken, clauses, items []string
	for _, instance := range d.Instances {
		if faults := d.faultsOf(instance, unserved); len(faults) > 0 {
			broken = append(broken, "this breaks "+instance.ID.String()+", since "+textfmt.Join(faults, "and", 3))
		}
	}
	if len(unserved) > 0 {
		clauses = append(clauses, "it no longer serves "+textfmt.Join(unserved, "or", 4))
	}
	items = slices.Concat(broken, clauses)
	for _, v := range d.Now.Versions {
		for _, change := range d.Changes[v.Name] {
			items = append(items, "in "+v.Name+", "+change.String())
		}
		if changes := d.Changes[v.Name]; len(changes) > 0 {
			clauses = append(clauses, "in "+v.Name+", "+summaryOf(changes))
		}
	}
	if len(items) == 0 {
		return nil
	}
	f := listing(finding.CRDChanged, d.ID, slices.Concat(broken, clauses), items)
	if len(broken) > 0 {
		return []finding.Finding{f.As(finding.Warning).WithHint("change what it breaks before you apply")}
	}
	f.Hint = "check any objects of this kind that you keep elsewhere"
	if slices.ContainsFunc(unserved, func(name string) bool { return d.Now.Version(name).Name == "" }) {
		f.Hint += ", and that the cluster's status.storedVersions does not list that version"
	}
	return []finding.Finding{f}
}

// summaryOf names the fields nearest to the top, which are the likeliest to be in use.
func summaryOf(changes []crd.Change) string {
	byDepth := func(a, b crd.Change) int { return a.Field.Depth - b.Field.Depth }
	var phrases []string
	for _, change := range slices.SortedStableFunc(slices.Values(changes), byDepth) {
		phrases = append(phrases, change.String())
	}
	return textfmt.Join(phrases, "and", 4)
}

// faultsOf returns what the new CRD has against an object, and the old one had not.
func (d Definition) faultsOf(instance Instance, unserved []string) (faults []string) {
	_, version, _ := strings.Cut(instance.Value.Get("apiVersion").Text(), "/")
	if slices.Contains(unserved, version) {
		return []string{"its apiVersion is " + version}
	}
	if !slices.Contains(ChangedSchemas(d.Old, d.Now), version) {
		return nil
	}
	before := crd.Faults(instance.Value, crd.SchemaOf(d.OldValue, version))
	for _, fault := range crd.Faults(instance.Value, crd.SchemaOf(d.Value, version)) {
		if !slices.Contains(before, fault) && !slices.Contains(faults, fault.String()) {
			faults = append(faults, fault.String())
		}
	}
	return faults
}
