package patch

import (
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

// location is a position in a patch, with what the schema says of it.
type location struct {
	path tree.Path
	// name is the [Touch.Name] of the position.
	name string
	// goType is nil where the schema does not have it.
	goType reflect.Type
	// field is set for a field of a struct.
	field apitypes.Field
}

func rootOf(object *tree.Value) location { return location{goType: apitypes.NearestType(object)} }

// child returns the location under a map's key.
func (p location) child(key string) location {
	child := location{path: p.path.Key(key), name: key, goType: apitypes.Child(p.goType, key)}
	child.field, _ = apitypes.Lookup(p.goType, key)
	if p.name != "" {
		child.name = p.name + "." + key
	}
	if p.goType == nil && key == "resources" {
		// Custom resources borrow this shape, and their quantities compare alike.
		child.goType = reflect.TypeFor[corev1.ResourceRequirements]()
	}
	return child
}

// item returns the location of a list's entry, which label tells from the others.
func (p location) item(index int, label string) location {
	return location{path: p.path.Index(index), name: p.name + "[" + label + "]", goType: apitypes.Child(p.goType, "")}
}

// writtenAt returns the same location in the object, for a directive that lies elsewhere in the patch.
func (p location) writtenAt(path tree.Path) location {
	p.path = path
	return p
}

// mergesItems reports whether a list here is merged: by its merge key, or else as a set of scalars.
func (p location) mergesItems() bool { return strings.HasPrefix(p.field.PatchStrategy, "merge") }

// replacesMap reports whether a map here is always taken whole.
func (p location) replacesMap() bool { return p.field.PatchStrategy == "replace" }

// keyOf returns what identifies an item of the merged list here, or "" if it lacks that.
func (p location) keyOf(item *tree.Value) string {
	if p.field.MergeKey == "" {
		return item.Text()
	}
	return item.Get(p.field.MergeKey).Text()
}

// sameScalar reports whether two scalars mean the same here.
func (p location) sameScalar(a, b *tree.Value) bool {
	return tree.Equal(a, b) || p.goType == apitypes.Quantity && apitypes.SameQuantity(a, b)
}
