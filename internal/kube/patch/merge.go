package patch

import (
	"fmt"
	"slices"

	"refit/internal/yaml/tree"
)

// merger walks one patch over one object.
type merger struct {
	kind string
	// strategic is unset for a JSON merge patch, which has no directive but $patch.
	strategic bool

	touches []Touch
	losses  []Loss
	// err is the first error found.
	err *Error
}

func (m *merger) fail(path tree.Path, problem, hint string) {
	if m.err == nil {
		m.err = &Error{Path: slices.Clone(path), Problem: problem, Hint: hint}
	}
}

func (m *merger) touch(at location, vendor, wanted *tree.Value) {
	m.touches = append(m.touches, Touch{Name: at.name, Path: at.path, Vendor: vendor, Wanted: wanted})
}

// merge returns what old becomes under patch: old itself if that is no change, nil if it goes.
func (m *merger) merge(at location, old, patch *tree.Value) *tree.Value {
	switch {
	case patch.Kind() == tree.Map && patch.Get(patchKey) == nil && !at.replacesMap():
		return m.mergeMap(at, old, patch)
	case slices.ContainsFunc(patch.Items(), keepsVendors):
		return m.extendList(at, old, patch)
	case patch.Kind() == tree.List && at.mergesItems() && !hasMarker(patch):
		return m.mergeList(at, old, patch)
	}
	wanted := m.literal(at, patch)
	if old.Kind() == tree.List && patch.Kind() == tree.List && !hasMarker(patch) {
		m.checkReplacedPods(at, old, patch)
		m.noteLoss(at, old, patch)
	}
	m.touch(at, old, wanted)
	return reuse(at, old, wanted)
}

func (m *merger) mergeMap(at location, old, patch *tree.Value) *tree.Value {
	if patch.Len() == 0 && old.Kind() != tree.Map {
		m.touch(at, old, patch)
		return patch
	}
	m.checkDirectives(at, patch)
	result := m.retainKeys(at, old, patch)
	for _, field := range patch.Fields() {
		if !isDirective(field.Key) {
			result = result.With(field.Key, m.merge(at.child(field.Key), old.Get(field.Key), field.Value))
		}
	}
	result = m.deleteScalars(at, old, result, patch)
	return m.setOrders(at, old, result, patch)
}

// literal returns the value that patch gives when there is nothing to merge it with.
func (m *merger) literal(at location, patch *tree.Value) *tree.Value {
	switch patch.Kind() {
	case tree.Null:
		return nil
	case tree.List:
		return m.literalList(at, patch)
	case tree.Map:
		m.checkDirectives(at, patch)
		if isDeletion(patch) {
			return nil
		}
		result := patch
		for _, field := range patch.Fields() {
			if isDirective(field.Key) {
				result = result.With(field.Key, nil)
			} else {
				result = result.With(field.Key, m.literal(at.child(field.Key), field.Value))
			}
		}
		return result
	}
	return patch
}

func (m *merger) literalList(at location, patch *tree.Value) *tree.Value {
	var items []*tree.Value
	for i, entry := range patch.Items() {
		if keepsVendors(entry) {
			m.fail(at.path.Index(i), fmt.Sprintf("this lies in a part that the patch writes whole, so there is no list to %s to", markerOf(entry)),
				"add {$patch: merge, $key: FIELD} to the list around it, or take this entry out")
		} else if item := m.literalEntry(at, i, entry); item != nil && !isMarker(entry) {
			items = append(items, item)
		}
	}
	return tree.NewList(items...)
}

func (m *merger) literalEntry(list location, index int, entry *tree.Value) *tree.Value {
	at := list.item(index, "")
	item := m.literal(at, entry)
	switch {
	case entry.IsUnset():
		m.fail(at.path, "a list entry is null", `take the entry out, or write "" for an empty string`)
	case item == nil && !list.mergesItems():
		m.fail(at.path.Key(patchKey), "this list has no merge key, so a patch cannot delete one entry", "add {$patch: merge, $key: FIELD} to the list")
	}
	return item
}

// reuse returns wanted, built from the parts of old that already say the same, in old's key order.
func reuse(at location, old, wanted *tree.Value) *tree.Value {
	switch {
	case old.Kind() == tree.Map && wanted.Kind() == tree.Map:
		return reuseMap(at, old, wanted)
	case old.Kind() == tree.List && wanted.Kind() == tree.List:
		return reuseList(at, old, wanted)
	case at.sameScalar(old, wanted):
		return old
	}
	return wanted
}

func reuseMap(at location, old, wanted *tree.Value) *tree.Value {
	result := old
	for _, field := range old.Fields() {
		if wanted.Get(field.Key) == nil && !field.Value.IsUnset() {
			result = result.With(field.Key, nil)
		}
	}
	for _, field := range wanted.Fields() {
		result = result.With(field.Key, reuse(at.child(field.Key), old.Get(field.Key), field.Value))
	}
	return result
}

func reuseList(at location, old, wanted *tree.Value) *tree.Value {
	items := make([]*tree.Value, wanted.Len())
	for i, item := range wanted.Items() {
		items[i] = reuse(at.item(i, ""), counterpart(at, old, i, item), item)
	}
	if slices.Equal(items, old.Items()) {
		return old
	}
	return tree.NewList(items...)
}

// counterpart picks the old item that the new one at index most likely came from.
func counterpart(at location, old *tree.Value, index int, item *tree.Value) *tree.Value {
	isRelated := func(other *tree.Value) bool {
		return tree.Equal(other, item) || at.mergesItems() && at.keyOf(other) == at.keyOf(item)
	}
	if !isRelated(old.Item(index)) {
		if i := slices.IndexFunc(old.Items(), isRelated); i >= 0 {
			return old.Item(i)
		}
	}
	return old.Item(index)
}
