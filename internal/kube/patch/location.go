package patch

import (
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"refit/internal/kube"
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
	// hasOwnKey is set for a list that is merged by the $key of a patch.
	hasOwnKey bool
}

// otherBuiltin stands for the built-in kinds, such as CRDs, whose only merged lists are in their metadata.
type otherBuiltin struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
}

func rootOf(object *tree.Value) location {
	t := apitypes.NearestType(object)
	if t == nil && kube.IDOf(object).IsBuiltin() && object.Get("apiVersion") != nil {
		t = reflect.TypeFor[otherBuiltin]()
	}
	return location{goType: t}
}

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
	key := fieldOf(item, p.field.MergeKey)
	if p.hasOwnKey && key.Len() > 0 {
		return key.Canonical()
	}
	return key.Text()
}

// mergedBy returns the location of a list whose items are merged by key, whatever the schema says.
func (p location) mergedBy(key string) location {
	p.hasOwnKey = key != p.field.MergeKey
	p.field.PatchStrategy, p.field.MergeKey = "merge", key
	return p
}

// fieldOf returns the part of item that a field, or a path such as metadata.name, names.
func fieldOf(item *tree.Value, dotted string) *tree.Value {
	if value := item.Get(dotted); value != nil || !strings.Contains(dotted, ".") {
		return value
	}
	return item.At(pathOfField(item, dotted))
}

// pathOfField splits a path at its dots, apart from those inside one of item's keys, as in a label.
func pathOfField(item *tree.Value, dotted string) tree.Path {
	first, rest, found := strings.Cut(dotted, ".")
	if !found || item.Get(dotted) != nil {
		return tree.Keys(dotted)
	}
	return tree.Keys(first).Join(pathOfField(item.Get(first), rest))
}

// sameScalar reports whether two scalars mean the same here.
func (p location) sameScalar(a, b *tree.Value) bool {
	return tree.Equal(a, b) || p.goType == apitypes.Quantity && apitypes.SameQuantity(a, b)
}
