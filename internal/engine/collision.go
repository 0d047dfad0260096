package engine

import (
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// identity is what a cluster tells objects apart by.
type identity struct {
	group string
	kube.ID
}

func identityOf(object *release.Object) identity { return identity{object.Group, object.ID} }

// move is a change of an object's identity, and the part of the overlay that makes it.
type move struct {
	to     identity
	origin tree.Path
}

// noteMove records a new identity. An object with only a generateName has none to share.
func (e *objectEdit) noteMove(beforeNamespaces *tree.Value) {
	to := identity{kube.GroupOf(e.value), kube.IDOf(e.value)}
	if to == identityOf(e.object) || e.value.Get("metadata", "name").Text() == "" {
		return
	}
	e.moved = &move{to: to}
	switch before := kube.IDOf(beforeNamespaces); {
	case before.Namespace != to.Namespace:
		e.moved.origin = e.originOfMove(before.Namespace)
	case before.Name != to.Name:
		e.moved.origin = e.originOfMove(before.Name) // a Namespace moves by its name
	default:
		e.moved.origin = e.lastPatch().Key("patch")
	}
}

// collisions reports objects that the vendor keeps apart and the overlay gives one identity.
func (r *Result) collisions() (found []finding.Finding) {
	objects := r.Release.Objects()
	isMoved := func(object *release.Object) bool { return r.Outcome(object).moved != nil }
	if !slices.ContainsFunc(objects, isMoved) {
		return nil
	}
	holders := map[identity]*release.Object{}
	for _, object := range objects {
		if !isMoved(object) && !r.Outcome(object).Dropped {
			holders[identityOf(object)] = object
		}
	}
	for _, object := range objects {
		moved := r.Outcome(object).moved
		if moved == nil {
			continue
		}
		if holder := holders[moved.to]; holder == nil {
			holders[moved.to] = object
		} else if identityOf(holder) != identityOf(object) {
			const format = "this and %s both come out as %s, so one overwrites the other; rename or drop one with an objects rule"
			found = append(found, finding.New(finding.Suspect, object.ID, format, holder.ID, moved.to.ID).At("", moved.origin))
		}
	}
	return found
}
