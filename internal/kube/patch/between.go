package patch

import (
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// Between returns the smallest patch that turns before into after, or nil if they mean the same.
//
// It uses a marker where that keeps a list of the vendor's, so the patch is for [Apply], and not for a cluster.
//
// These are no difference: the order of keys, null against absent, the spelling of a
// quantity, and the order of a merged list wherever Kubernetes does not act on it.
func Between(before, after *tree.Value) *tree.Value { return diff(rootOf(before), before, after) }

func diff(at location, before, after *tree.Value) *tree.Value {
	switch {
	case same(at, before, after):
		return nil
	case after.IsUnset():
		return tree.NewNull()
	case after.Kind() == tree.Map && !at.replacesMap():
		return diffMap(at, before, after)
	case len(before.Items()) > 0 && len(after.Items()) > 0:
		return diffUnmerged(at, before, after)
	}
	return withoutNulls(after)
}

func diffMap(at location, before, after *tree.Value) *tree.Value {
	var patch *tree.Value
	for _, key := range unionOfKeys(after, before) {
		switch child, old, wanted := at.child(key), before.Get(key), after.Get(key); {
		case !child.mergesItems() || wanted.Kind() != tree.List || wanted.Len()+old.Len() == 0:
			patch = patch.With(key, diff(child, old, wanted))
		case child.field.MergeKey == "":
			patch = patch.With(key, scalarsNotIn(old, wanted)).With(deleteFromPrefix+key, scalarsNotIn(wanted, old))
		default:
			entries, order := diffList(child, old, wanted)
			patch = patch.With(setOrderPrefix+key, order).With(key, entries)
		}
	}
	if patch == nil && before.Kind() != tree.Map {
		return tree.NewMap()
	}
	return patch
}

// diffList returns the entries that patch a list with a merge key, and its $setElementOrder if it needs one.
func diffList(at location, before, after *tree.Value) (entries, order *tree.Value) {
	oldKeys, newKeys := keysOf(at, before), keysOf(at, after)
	mergedKeys := distinct(slices.Concat(oldKeys, newKeys))
	for _, key := range mergedKeys {
		entry, ok := diffItems(at, key, itemsWithKey(at, before, key), itemsWithKey(at, after, key))
		if !ok {
			return replacement(after), nil
		}
		if entry != nil {
			entries = entries.Append(entry)
		}
	}
	switch {
	case !needsOrder(at, mergedKeys, after):
		return entries, nil
	case len(distinct(newKeys)) < len(newKeys) || slices.Contains(newKeys, ""):
		return replacement(after), nil
	}
	// Kubernetes wants the entries in the same order as the directive.
	sorted := slices.Clone(entries.Items())
	slices.SortStableFunc(sorted, func(a, b *tree.Value) int {
		return slices.Index(newKeys, at.keyOf(a)) - slices.Index(newKeys, at.keyOf(b))
	})
	return tree.NewList(sorted...).OrNil(), after.MapItems(func(item *tree.Value) *tree.Value { return onlyKey(at, item) })
}

// diffItems returns the entry for the items that have one merge key, if a single entry can express the change.
func diffItems(at location, key string, before, after *tree.Value) (entry *tree.Value, ok bool) {
	switch {
	case same(at, before, after):
		return nil, true
	case key == "":
		return nil, false
	case after.Len() == 0:
		return onlyKey(at, before.Item(0)).With(patchKey, tree.NewString("delete")), true
	case before.Len() > 1 || after.Len() > 1:
		return nil, false
	}
	for _, field := range diff(at.item(0, key), before.Item(0), after.Item(0)).Fields() {
		if entry == nil {
			entry = onlyKey(at, after.Item(0))
		}
		entry = entry.With(field.Key, joined(entry.Get(field.Key), field.Value))
	}
	return entry, true
}

// joined adds a patch to the part of an entry that holds its key, as metadata does metadata.name.
func joined(key, patch *tree.Value) *tree.Value {
	if key.Kind() != tree.Map || patch.Kind() != tree.Map {
		return patch
	}
	for _, field := range patch.Fields() {
		key = key.With(field.Key, joined(key.Get(field.Key), field.Value))
	}
	return key
}

func scalarsNotIn(other, list *tree.Value) *tree.Value {
	return list.Filter(func(item *tree.Value) bool { return item.Text() != "" && findScalar(other, item) == nil }).OrNil()
}

// needsOrder reports whether a list with its keys in the given order would behave unlike wanted.
func needsOrder(at location, keys []string, wanted *tree.Value) bool {
	for i, first := range wanted.Items() {
		for _, second := range wanted.Items()[i+1:] {
			if orderMatters(at, first, second) && slices.Index(keys, at.keyOf(first)) > slices.Index(keys, at.keyOf(second)) {
				return true
			}
		}
	}
	return false
}

func orderMatters(at location, a, b *tree.Value) bool {
	switch at.field.Name {
	case "initContainers", "containers", "variables": // the first container starts first, and is kubectl's default
		return true
	case "webhooks":
		return strings.HasPrefix(at.goType.Elem().Name(), "Mutating")
	case "env":
		return expands(a, b) || expands(b, a)
	}
	return false
}

// expands reports whether an env entry refers to another, which works only if that one comes first.
func expands(entry, other *tree.Value) bool {
	return slices.Contains(kube.VariablesUsed(entry.Get("value").Text()), other.Get("name").Text())
}

// same reports whether a and b differ at most in key order, nulls and the spelling of quantities.
func same(at location, a, b *tree.Value) bool {
	switch {
	case a.IsUnset() && b.IsUnset(), tree.Equal(a, b):
		return true
	case a.Kind() == tree.Map && b.Kind() == tree.Map:
		return !slices.ContainsFunc(unionOfKeys(a, b), func(key string) bool { return !same(at.child(key), a.Get(key), b.Get(key)) })
	case a.Kind() == tree.List && b.Kind() == tree.List:
		item := at.item(0, "")
		return slices.EqualFunc(a.Items(), b.Items(), func(x, y *tree.Value) bool { return same(item, x, y) })
	}
	return at.sameScalar(a, b)
}

func replacement(list *tree.Value) *tree.Value {
	return tree.NewList(tree.NewStringMap(patchKey, replaceMarker)).Append(withoutNulls(list).Items()...)
}

func withoutNulls(value *tree.Value) *tree.Value {
	if value.IsUnset() {
		return nil
	}
	for _, field := range value.Fields() {
		value = value.With(field.Key, withoutNulls(field.Value))
	}
	return value.MapItems(withoutNulls)
}

func onlyKey(at location, item *tree.Value) *tree.Value {
	path := pathOfField(item, at.field.MergeKey)
	return tree.NewMap().Set(path, item.At(path))
}

func itemsWithKey(at location, list *tree.Value, key string) *tree.Value {
	return list.Filter(func(item *tree.Value) bool { return at.keyOf(item) == key })
}

func unionOfKeys(a, b *tree.Value) []string { return distinct(append(a.Keys(), b.Keys()...)) }

// distinct returns the first of each key.
func distinct(keys []string) []string {
	seen := make(map[string]bool, len(keys))
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}
