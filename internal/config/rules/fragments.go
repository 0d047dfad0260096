package rules

import (
	"slices"

	"refit/internal/yaml/tree"
)

// Fragment is a part of a rule, and the rule that it is for, which goes by exact names.
type Fragment struct {
	At    Address
	Value *tree.Value
}

// MergeAll is [Overlay.Merge] for many rules, with the text written and parsed only once.
func (o *Overlay) MergeAll(fragments []Fragment) (*Overlay, error) {
	root := o.Value()
	made := map[string]tree.Path{}
	for _, f := range fragments {
		selector := f.At.Workloads.Value()
		key := f.At.Profile + selector.String()
		path := made[key]
		if existing := o.rulesAt(f.At); len(existing) > 0 {
			path = existing[len(existing)-1].Origin.Path
		} else if path == nil {
			root, path = withLast(root, o.Section(f.At.Profile).Origin.Path, "workloads", selector)
			made[key] = path
		}
		if f.At.Container != "" {
			root, path = withContainer(root, path, f.At.Container)
		}
		root = root.Set(path, merged(root.At(path), f.Value, f.At.Container != ""))
	}
	return o.Change(root)
}

// WithLast returns the overlay's value with an item at the end of a list of a profile, or for "" of the top level.
func (o *Overlay) WithLast(root *tree.Value, profile, list string, item *tree.Value) *tree.Value {
	root, _ = withLast(root, o.Section(profile).Origin.Path, list, item)
	return root
}

func withLast(root *tree.Value, parent tree.Path, key string, item *tree.Value) (*tree.Value, tree.Path) {
	list := root.At(parent).Get(key)
	if !list.IsUnset() && list.Kind() != tree.List {
		list = tree.NewList(list)
	}
	later := []string{"add", "workloads", "objects", "profiles"}
	later = later[slices.Index(later, key)+1:]
	return root.Set(parent, withBefore(root.At(parent), key, list.Append(item), later...)), parent.Key(key).Index(list.Len())
}

// withContainer returns the last container rule of a name in the rule at path, which it adds if there is none.
func withContainer(root *tree.Value, path tree.Path, name string) (*tree.Value, tree.Path) {
	for i, item := range slices.Backward(root.At(path).Get("containers").Items()) {
		if item.Get("name").Text() == name {
			return root, path.Key("containers").Index(i)
		}
	}
	return withLast(root, path, "containers", tree.NewStringMap("name", name))
}
