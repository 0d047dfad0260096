// Package relocate moves objects, and the references to them, from one namespace to another.
package relocate

import (
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// Move returns object with its own namespace, and each reference to one, changed from a key
// of namespaces to its value. No name moves twice, so two namespaces can swap.
// It returns object itself when nothing changes. [Mover.Move] also minds the rest of the release.
func Move(object *tree.Value, namespaces map[string]string) *tree.Value {
	moved := object
	eachString(object, func(at stringField) {
		if ref, ok := at.reference(); ok {
			if target, moves := namespaces[ref.namespace]; moves && target != ref.namespace {
				moved = moved.Set(at.path, tree.NewString(ref.before+target+ref.after))
			}
		}
	})
	return moved
}

// stringField is a string inside an object.
type stringField struct {
	object *tree.Value
	text   string
	// path is only valid during the visit.
	path tree.Path
	// keys are the map keys along path.
	keys []string
}

// eachString visits the strings of an object, apart from a CRD's schemas, which are large and name no namespace.
func eachString(object *tree.Value, visit func(stringField)) {
	var keys []string
	object.Walk(func(path tree.Path, value *tree.Value) bool {
		if value.Kind() == tree.String {
			keys = keys[:0]
			for _, step := range path {
				if !step.IsIndex {
					keys = append(keys, step.Key)
				}
			}
			visit(stringField{object: object, text: value.Text(), path: path, keys: keys})
		}
		return len(path) == 0 || path[len(path)-1].Key != "openAPIV3Schema"
	})
}

// key returns the map key that lies the given number of levels above the string's own, or "".
func (s stringField) key(up int) string {
	if up >= len(s.keys) {
		return ""
	}
	return s.keys[len(s.keys)-1-up]
}

// isAt reports whether the string lies under exactly these keys.
func (s stringField) isAt(keys ...string) bool { return slices.Equal(s.keys, keys) }

// isIn reports whether the object is of the given kind and API group.
func (s stringField) isIn(group, kind string) bool {
	return s.object.Get("kind").Text() == kind && kube.GroupOf(s.object) == group
}

// sibling returns another field of the map that holds the string, or the list of it.
func (s stringField) sibling(key string) *tree.Value {
	for i, step := range slices.Backward(s.path) {
		if !step.IsIndex {
			return s.object.At(s.path[:i]).Get(key)
		}
	}
	return nil
}

func hasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}
