package setting

import (
	"slices"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// RestoreOrder undoes the reordering of a list that comes of removing p and setting it
// again. Otherwise a second run over the output would reorder it again.
func (e *Editor) RestoreOrder(p Path, at ContainerName) {
	path := p.Locate(e.vendor, at)
	if path == nil || !p.HasName {
		return
	}
	paths := []tree.Path{path.Key(p.Fields...)}
	if p.Shape == Flags {
		paths = append(paths, path[:len(path)-1].Key("command"))
	}
	for _, path := range paths {
		old, now := e.vendor.Value.At(path), e.Workload.Value.At(path)
		if old.Kind() == tree.List && now.Kind() == tree.List {
			e.Workload = e.Workload.Set(path, p.keepingReferences(p.inOrderOf(old, now), now))
		}
	}
}

// keepingReferences moves each variable of reordered back above those that use it in now.
func (p Path) keepingReferences(reordered, now *tree.Value) *tree.Value {
	if p.Key != "env" {
		return reordered
	}
	return withUsedFirst(reordered, now)
}

// inOrderOf returns now with the entries that old also has in their old order.
func (p Path) inOrderOf(old, now *tree.Value) *tree.Value {
	if p.Shape != KeyedList {
		sorted := func(list *tree.Value) []string {
			return slices.Sorted(slices.Values(mapSlice(p.entries(list), (*tree.Value).Canonical)))
		}
		if slices.Equal(sorted(old), sorted(now)) {
			return old
		}
		return now
	}
	rank := func(entry *tree.Value) int {
		if i := slices.IndexFunc(old.Items(), func(o *tree.Value) bool { return p.identify(o) == p.identify(entry) }); i >= 0 {
			return i
		}
		return old.Len()
	}
	items := slices.Clone(now.Items())
	slices.SortStableFunc(items, func(a, b *tree.Value) int { return rank(a) - rank(b) })
	return tree.NewList(items...)
}

// entries returns a list's items, keeping each flag together with its value.
func (p Path) entries(list *tree.Value) []*tree.Value {
	if p.Shape != Flags {
		return list.Items()
	}
	return mapSlice(parseFlags(list.Texts()), func(f flag) *tree.Value { return tree.NewStrings(f.tokens...) })
}

// withUsedFirst moves a variable of merged above one that refers to it, if model has them
// in that order. Kubernetes expands only what comes earlier.
func withUsedFirst(merged, model *tree.Value) *tree.Value {
	for i, user := range slices.Backward(model.Items()) {
		uses := kube.VariablesUsed(user.Get("value").Text())
		for _, used := range model.Items()[:i] {
			if !slices.Contains(uses, nameOrWhole(used)) {
				continue
			}
			from, to := merged.Find("name", nameOrWhole(used)), merged.Find("name", nameOrWhole(user))
			if to >= 0 && from > to {
				others := slices.Clone(merged.WithItem(from, nil).Items())
				merged = tree.NewList(slices.Insert(others, to, merged.Item(from))...)
			}
		}
	}
	return merged
}
