package rules

import (
	"slices"
	"strings"

	"refit/internal/config/setting"
	"refit/internal/yaml/tree"
)

// The functions here rewrite plain values of an overlay, for [Overlay.Change] to check and splice.

// withBefore is [tree.Value.With], but a new key goes before the first of the later keys.
func withBefore(m *tree.Value, key string, value *tree.Value, later ...string) *tree.Value {
	at := slices.IndexFunc(m.Fields(), func(field tree.Field) bool { return slices.Contains(later, field.Key) })
	if at < 0 || value == nil || m.Get(key) != nil {
		return m.With(key, value)
	}
	return tree.NewMap(slices.Insert(slices.Clone(m.Fields()), at, tree.Field{Key: key, Value: value})...)
}

// WithSelectorKey returns a rule's value with its kind or namespace set, next to its name.
func WithSelectorKey(rule *tree.Value, key, value string) *tree.Value {
	later := slices.DeleteFunc(rule.Keys(), func(key string) bool { return key == "name" || key == "kind" })
	return withBefore(rule, key, tree.NewString(value), later...)
}

func join(old, added *tree.Value) *tree.Value {
	if added.Kind() == tree.List && old.IsScalar() {
		old = tree.NewList(old)
	}
	if old.Kind() != added.Kind() || added.IsScalar() {
		return added
	}
	for _, field := range added.Fields() {
		old = old.With(field.Key, join(old.Get(field.Key), field.Value))
	}
	for _, item := range added.Items() {
		if !slices.ContainsFunc(old.Items(), func(have *tree.Value) bool { return tree.Equal(have, item) }) {
			old = old.Append(item)
		}
	}
	return old
}

// Reset returns a rule's value without anything that it sets or removes at p.
func Reset(rule *tree.Value, p setting.Path) *tree.Value {
	rule = withoutRemovals(rule, func(text string) bool {
		return text == p.String() || !p.HasName && strings.HasPrefix(text, p.String()+".")
	})
	return rule.With(p.Key, p.Without(rule.Get(p.Key)))
}

// WithRemoval returns a rule's value with path among its removals.
func WithRemoval(rule *tree.Value, path string) *tree.Value {
	return withBefore(rule, "remove", join(rule.Get("remove"), tree.NewStrings(path)), "containers")
}

func withoutRemovals(rule *tree.Value, drop func(path string) bool) *tree.Value {
	removals := rule.Get("remove")
	if removals.IsScalar() && drop(removals.Text()) {
		return rule.With("remove", nil)
	}
	return rule.With("remove", removals.Filter(func(path *tree.Value) bool { return !drop(path.Text()) }).OrNil())
}

// Tidy deletes the rule at path if it no longer does anything, and then its parent rule likewise.
func Tidy(root *tree.Value, path tree.Path) *tree.Value {
	for len(path) >= 2 && path[len(path)-1].IsIndex {
		if !DoesNothing(root.At(path)) {
			break
		}
		root, path = root.Prune(path, len(path)-2), path[:len(path)-2]
	}
	return root
}

// Without returns the overlay's value with the part at path deleted, and whatever that
// leaves with nothing to do. A profile stays even when it is empty.
func Without(root *tree.Value, path tree.Path) *tree.Value {
	rule := RuleOf(path)
	if parent := path[:len(path)-1]; root.At(parent).IsScalar() {
		path = parent // a list of one, written without brackets
	}
	if len(rule) == len(path) {
		return Tidy(root.Prune(path, len(path)-2), path[:len(path)-2])
	}
	return Tidy(root.Prune(path, len(rule)), rule)
}

// RuleOf returns the start of path that leads to the innermost rule, or else to its section.
func RuleOf(path tree.Path) tree.Path {
	end := 0
	if len(path) >= 2 && path[0].Key == "profiles" {
		end = 2
	}
	for _, list := range [][]string{{"workloads", "objects"}, {"containers"}} {
		if len(path) >= end+2 && slices.Contains(list, path[end].Key) && path[end+1].IsIndex {
			end += 2
		}
	}
	return path[:end]
}
