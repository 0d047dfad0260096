package drift

import (
	"cmp"
	"slices"

	"refit/internal/kube"
	"refit/internal/kube/rename"
)

// matchSlots finds the successors of workloads among workloads, and of components among those of their kind.
func matchSlots(old, current []rename.Fingerprint) rename.Result {
	isComponent := func(f rename.Fingerprint) bool { return f.ID.Component != "" }
	if !slices.ContainsFunc(old, isComponent) && !slices.ContainsFunc(current, isComponent) {
		return rename.Match(old, current)
	}
	type sides struct{ old, current []rename.Fingerprint }
	groups, order := map[string]*sides{}, []string{}
	groupOf := func(f rename.Fingerprint) *sides {
		key := ""
		if isComponent(f) {
			key = f.ID.GroupKind()
		}
		if groups[key] == nil {
			groups[key], order = &sides{}, append(order, key)
		}
		return groups[key]
	}
	for _, f := range old {
		groupOf(f).old = append(groupOf(f).old, f)
	}
	for _, f := range current {
		groupOf(f).current = append(groupOf(f).current, f)
	}
	var all rename.Result
	for _, key := range order {
		match := matchComponents
		if key == "" {
			match = rename.Match
		}
		matched := match(groups[key].old, groups[key].current)
		all.Renames, all.Unmatched = append(all.Renames, matched.Renames...), append(all.Unmatched, matched.Unmatched...)
	}
	return all
}

// matchComponents first follows each object as a whole, and then the components within it.
func matchComponents(old, current []rename.Fingerprint) (all rename.Result) {
	oldObjects, newObjects := asObjects(old), asObjects(current)
	successors := map[kube.ID]rename.Rename{}
	for _, r := range rename.Match(oldObjects, newObjects).Renames {
		if r.From.Container == "" {
			successors[r.From] = r
		}
	}
	// Most components show too little to be recognised by, but a kind's only object is the same one.
	if len(oldObjects) == 1 && len(newObjects) == 1 && len(successors) == 0 {
		successors[oldObjects[0].ID] = rename.Rename{To: newObjects[0].ID, Evidence: []string{"the only one of its kind"}}
	}
	oldParts, newParts := byObject(old), byObject(current)
	for _, object := range oldObjects {
		successor := cmp.Or(successors[object.ID].To, object.ID)
		within := rename.Match(oldParts[object.ID], newParts[successor])
		for _, f := range oldParts[object.ID] {
			if to := inObject(f.ID, successor); successor != object.ID && slices.ContainsFunc(newParts[successor], func(c rename.Fingerprint) bool { return c.ID == f.ID }) {
				all.Renames = append(all.Renames, rename.Rename{From: inObject(f.ID, object.ID), To: to, Evidence: successors[object.ID].Evidence})
			}
		}
		for _, r := range within.Renames {
			all.Renames = append(all.Renames, rename.Rename{From: inObject(r.From, object.ID), To: inObject(r.To, successor), Evidence: r.Evidence})
		}
		for _, gone := range within.Unmatched {
			for i := range gone.Candidates {
				gone.Candidates[i].ID = inObject(gone.Candidates[i].ID, successor)
			}
			gone.From = inObject(gone.From, object.ID)
			all.Unmatched = append(all.Unmatched, gone)
		}
	}
	return all
}

// asObjects gives each object the containers of all its components.
func asObjects(components []rename.Fingerprint) (objects []rename.Fingerprint) {
	for _, f := range components {
		if len(objects) == 0 || objects[len(objects)-1].ID != f.ID.Object() {
			objects = append(objects, rename.Fingerprint{ID: f.ID.Object()})
		}
		last := &objects[len(objects)-1]
		last.Containers = append(last.Containers, f.Containers...)
	}
	return objects
}

// byObject returns each object's components under just their own names, which [inObject] undoes.
func byObject(all []rename.Fingerprint) map[kube.ID][]rename.Fingerprint {
	found := map[kube.ID][]rename.Fingerprint{}
	for _, f := range all {
		object := f.ID.Object()
		f.ID = kube.ID{Name: f.ID.Component}
		found[object] = append(found[object], f)
	}
	return found
}

func inObject(component, object kube.ID) kube.ID {
	object.Component, object.Container = component.Name, component.Container
	return object
}
