package patch

import (
	"slices"

	"refit/internal/yaml/tree"
)

// diffUnmerged returns the patch of a list that Kubernetes would replace. Where a marker gives the
// same list it uses one, so that the vendor's later changes to the list still arrive.
func diffUnmerged(at location, before, after *tree.Value) *tree.Value {
	whole := withoutNulls(after)
	gives := func(patch *tree.Value) bool {
		m := &merger{strategic: true}
		return patch != nil && same(at, m.merge(at, before, patch), after) && m.err == nil
	}
	if patch := asAppend(before, whole); gives(patch) {
		return patch
	}
	if patch := asMerge(at, before, whole); gives(patch) {
		return patch
	}
	if gives(whole) {
		return whole
	}
	return replacement(after)
}

func asAppend(before, after *tree.Value) *tree.Value {
	if after.Len() <= before.Len() {
		return nil
	}
	return tree.NewList(tree.NewStringMap(patchKey, appendMarker)).Append(after.Items()[before.Len():]...)
}

func asMerge(at location, before, after *tree.Value) *tree.Value {
	key := identityOf(before, after)
	if !slices.ContainsFunc(after.Items(), func(item *tree.Value) bool { return itemLike(before, key, item) != nil }) {
		return nil
	}
	entries, order := diffList(at.mergedBy(key), before, after)
	if order != nil || hasMarker(entries) {
		return nil
	}
	return tree.NewList(tree.NewStringMap(patchKey, mergeMarker, mergeKeyKey, key)).Append(entries.Items()...)
}
