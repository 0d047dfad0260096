// Package patch applies and computes patches of Kubernetes objects: strategic merge
// patches for built-in kinds, and JSON merge patches (RFC 7386) for all others. In both,
// a list may hold a marker, {$patch: append} or {$patch: merge, $key: FIELD}, that keeps the vendor's entries.
//
// It differs from apimachinery where a vendor's file would suffer. Keys and list items
// keep their order and new ones go last, an equal quantity is no change, a deletion that
// finds nothing leaves no empty parent behind, and no null or directive reaches the result.
package patch

import (
	"fmt"

	"refit/internal/yaml/tree"
)

// Error is a mistake in a patch.
type Error struct {
	// Path leads to the mistake inside the patch.
	Path          tree.Path
	Problem, Hint string
}

func (e *Error) Error() string {
	if len(e.Path) == 0 {
		return e.Problem + "; " + e.Hint
	}
	return fmt.Sprintf("%s: %s; %s", e.Path, e.Problem, e.Hint)
}

// Touch is one leaf that a patch sets or deletes. A list or map that is replaced whole is one leaf.
type Touch struct {
	// Name goes by merge key, so it holds from release to release: spec.ports[443].targetPort.
	Name string
	// Path leads to the leaf inside the patch.
	Path tree.Path
	// Vendor is nil where the object has nothing. It may be Secret data.
	Vendor *tree.Value
	// Wanted is nil for a deletion.
	Wanted *tree.Value
	// IsEntry is set where the leaf stands for entries that the patch adds to a list unless the vendor has them.
	IsEntry bool
}

// DeletesNothing reports whether t is a deletion that found nothing to delete.
func (t Touch) DeletesNothing() bool { return t.Vendor == nil && t.Wanted == nil }

// Apply returns the patched object, which shares every unchanged part with the original.
// An error is always an [*Error].
func Apply(object, patch *tree.Value) (*tree.Value, error) {
	result, m := run(object, patch)
	m.checkIdentity(object, result)
	m.checkImages(nil, object, patch, result)
	if m.err != nil {
		return nil, m.err
	}
	return result, nil
}

// Touched returns the leaves that a patch sets or deletes, each with the object's own value.
func Touched(object, patch *tree.Value) []Touch {
	_, m := run(object, patch)
	return m.touches
}

func run(object, patch *tree.Value) (*tree.Value, *merger) {
	root := rootOf(object)
	m := &merger{kind: object.Get("kind").Text(), strategic: root.goType != nil}
	switch {
	case patch.Kind() != tree.Map:
		m.fail(nil, "the patch is "+patch.Kind().String(), "write a map in the shape of the object")
	case isDeletion(patch):
		m.fail(tree.Keys(patchKey), "a patch cannot delete the whole object", "write drop: true in place of the patch")
	default:
		return m.merge(root, object, patch), m
	}
	return object, m
}
