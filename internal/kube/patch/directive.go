package patch

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"refit/internal/yaml/tree"
)

// The directives of a strategic merge patch. A prefix is followed by the name of a list.
const (
	patchKey         = "$patch"
	retainKeysKey    = "$retainKeys"
	deleteFromPrefix = "$deleteFromPrimitiveList/"
	setOrderPrefix   = "$setElementOrder/"
)

func isDirective(key string) bool {
	return key == patchKey || key == retainKeysKey || strings.HasPrefix(key, deleteFromPrefix) || strings.HasPrefix(key, setOrderPrefix)
}

func isDeletion(patch *tree.Value) bool { return patch.Get(patchKey).Text() == "delete" }

func (m *merger) checkDirectives(at location, patch *tree.Value) {
	for _, field := range patch.Fields() {
		switch key, value := field.Key, field.Value; {
		case !isDirective(key):
		case !m.strategic && key != patchKey:
			m.fail(at.path.Key(key), fmt.Sprintf("%s has no known schema, so this is a JSON merge patch, which has no %s", m.kind, key),
				"write null to delete a key, and {$patch: merge, $key: FIELD} in a list to change one entry")
		case key == patchKey && keepsVendors(patch):
			m.fail(at.path.Key(key), fmt.Sprintf("%s: %s belongs in a list, as an entry of its own", key, value.Text()), "leave it out here, since a map is merged anyway")
		case key == patchKey && value.Text() != "delete" && value.Text() != "replace":
			m.fail(at.path.Key(key), fmt.Sprintf("unknown directive %s: %s", key, value), "use delete or replace, or in a list append or merge")
		case key != patchKey && value.Kind() != tree.List:
			m.fail(at.path.Key(key), fmt.Sprintf("%s is %s", key, value.Kind()), "write a list")
		}
	}
}

// retainKeys drops the keys of old that a $retainKeys directive leaves out.
func (m *merger) retainKeys(at location, old, patch *tree.Value) *tree.Value {
	directive := patch.Get(retainKeysKey)
	if directive == nil {
		return old
	}
	retained := directive.Texts()
	for _, field := range patch.Fields() {
		if !isDirective(field.Key) && !field.Value.IsUnset() && !slices.Contains(retained, field.Key) {
			m.fail(at.path.Key(field.Key), fmt.Sprintf("%s is set, but %s leaves it out", field.Key, retainKeysKey), "add it to "+retainKeysKey)
		}
	}
	result := old
	for _, field := range old.Fields() {
		if !slices.Contains(retained, field.Key) && patch.Get(field.Key) == nil {
			m.touch(at.child(field.Key).writtenAt(at.path.Key(retainKeysKey)), field.Value, nil)
			result = result.With(field.Key, nil)
		}
	}
	return result
}

// listDirectives yields each directive that has the prefix, under the key of its list, and that list's location.
func listDirectives(at location, patch *tree.Value, prefix string) iter.Seq2[tree.Field, location] {
	return func(yield func(tree.Field, location) bool) {
		for _, field := range patch.Fields() {
			key, found := strings.CutPrefix(field.Key, prefix)
			if found && !yield(tree.Field{Key: key, Value: field.Value}, at.child(key).writtenAt(at.path.Key(field.Key))) {
				return
			}
		}
	}
}

// deleteScalars obeys the $deleteFromPrimitiveList directives of patch.
func (m *merger) deleteScalars(at location, old, result, patch *tree.Value) *tree.Value {
	for field, list := range listDirectives(at, patch, deleteFromPrefix) {
		key := field.Key
		for i, entry := range field.Value.Items() {
			m.touch(list.item(i, entry.Text()), findScalar(old.Get(key), entry), nil)
		}
		kept := result.Get(key).Filter(func(item *tree.Value) bool { return findScalar(field.Value, item) == nil })
		result = result.With(key, reuse(list, old.Get(key), kept))
	}
	return result
}

// setOrders obeys the $setElementOrder directives of patch.
func (m *merger) setOrders(at location, old, result, patch *tree.Value) *tree.Value {
	for field, list := range listDirectives(at, patch, setOrderPrefix) {
		key := field.Key
		if !list.mergesItems() {
			m.fail(list.path, key+" is not a list that a patch merges", "write the list out whole, in the order you want")
		} else if m.checkEntries(list, field.Value) {
			result = result.With(key, m.reorder(list, old.Get(key), result.Get(key), keysOf(list, field.Value)))
		}
	}
	return result
}

// reorder sorts the items that order names. As in Kubernetes, any other item
// goes before the next named one if it did so in the old list.
func (m *merger) reorder(at location, old, list *tree.Value, order []string) *tree.Value {
	oldKeys := keysOf(at, old)
	rank := func(item *tree.Value) int { return slices.Index(order, at.keyOf(item)) }
	oldRank := func(item *tree.Value) int { return slices.Index(oldKeys, at.keyOf(item)) }
	isNamed := func(item *tree.Value) bool { return rank(item) >= 0 }

	at.name += " (order)"
	m.touch(at, tree.NewStrings(keysOf(at, old.Filter(isNamed))...), tree.NewStrings(order...))

	named := slices.Clone(list.Filter(isNamed).Items())
	slices.SortStableFunc(named, func(a, b *tree.Value) int { return rank(a) - rank(b) })
	others := slices.DeleteFunc(slices.Clone(list.Items()), isNamed)
	var items []*tree.Value
	for _, item := range named {
		for len(others) > 0 && oldRank(others[0]) >= 0 && oldRank(others[0]) < oldRank(item) {
			items, others = append(items, others[0]), others[1:]
		}
		items = append(items, item)
	}
	if items = append(items, others...); slices.Equal(items, list.Items()) {
		return list
	}
	return tree.NewList(items...)
}

func keysOf(at location, list *tree.Value) []string {
	keys := make([]string, list.Len())
	for i, item := range list.Items() {
		keys[i] = at.keyOf(item)
	}
	return keys
}
