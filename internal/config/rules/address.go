package rules

import (
	"slices"
	"strings"

	"refit/internal/yaml/tree"
)

// Address names the rule that an edit goes to. The rule is made if it is not there,
// and deleted once it does nothing.
type Address struct {
	Profile string
	// Workloads has a name and, where needed, kinds and a namespace; see [SelectorFor].
	Workloads Selector
	// Container is a name or a glob, or "" for the workload's own settings.
	Container string
}

// Owns reports whether r is a rule for just the workloads that a means.
func (a Address) Owns(r *Rule) bool {
	mine := a.Workloads
	if r.Name != mine.Name || r.Component != mine.Component || r.NoDaemonSets != mine.NoDaemonSets {
		return false
	}
	if r.Name.IsGlob() {
		sameNamespace := r.Namespace == nil && mine.Namespace == nil || r.Namespace != nil && mine.Namespace != nil && *r.Namespace == *mine.Namespace
		return sameNamespace && slices.Equal(r.Kinds, mine.Kinds) && r.MatchLabels.IsEmpty() && slices.Equal(r.Except, mine.Except)
	}
	isMyKind := func(kind string) bool {
		return kind == "*" || kind == mine.Kinds[0] || strings.HasPrefix(kind, mine.Kinds[0]+".")
	}
	return (len(r.Kinds) == 0 || len(mine.Kinds) == 0 || slices.ContainsFunc(r.Kinds, isMyKind)) &&
		(r.Namespace == nil || mine.Namespace == nil || r.Namespace.Matches(string(*mine.Namespace)))
}

// EditsAt returns what the rules at an address do, in order.
func (o *Overlay) EditsAt(a Address) []Edits {
	var all []Edits
	for _, r := range o.rulesAt(a) {
		if a.Container == "" {
			all = append(all, r.Edits)
		}
		for _, c := range r.Containers {
			if a.Container != "" && string(c.Name) == a.Container {
				all = append(all, c.Edits)
			}
		}
	}
	return all
}

func (o *Overlay) rulesAt(a Address) []*Rule {
	section := o.Section(a.Profile)
	if section == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(section.Workloads), func(r *Rule) bool { return !a.Owns(r) })
}

// editLastRule passes the value of the last rule at a through change.
func (o *Overlay) editLastRule(a Address, change func(rule *tree.Value) *tree.Value) (*Overlay, error) {
	return o.editRules(a, func(rule *tree.Value, isLast bool) *tree.Value {
		if isLast {
			return change(rule)
		}
		return rule
	})
}

func (o *Overlay) editRules(a Address, change func(rule *tree.Value, isLast bool) *tree.Value) (*Overlay, error) {
	root := o.Value()
	var paths []tree.Path
	for _, edits := range o.EditsAt(a) {
		paths = append(paths, edits.Origin.Path)
	}
	if len(paths) == 0 {
		var path tree.Path
		root, path = o.withNewRule(a)
		paths = append(paths, path)
	}
	// Going backwards keeps the earlier paths true when a rule is deleted.
	for i, path := range slices.Backward(paths) {
		old := root.At(path)
		if changed := change(old, i == len(paths)-1); changed != old || i == len(paths)-1 {
			root = Tidy(root.Set(path, changed), path)
		}
	}
	return o.Change(root)
}

// withNewRule adds an empty rule for a. A glob goes before the exact names, so that they can override it.
func (o *Overlay) withNewRule(a Address) (root *tree.Value, path tree.Path) {
	root = o.Value()
	add := func(list tree.Path, selector Selector) {
		items := root.At(list).Items()
		at := slices.IndexFunc(items, func(rule *tree.Value) bool { return !Pattern(rule.Get("name").Text()).IsGlob() })
		if at < 0 || !selector.Name.IsGlob() {
			at = len(items)
		}
		parent, key := list[:len(list)-1], list[len(list)-1].Key
		rule := selector.Value()
		for _, name := range selector.Except {
			rule = WithException(rule, name)
		}
		rules := tree.NewList(slices.Insert(slices.Clone(items), at, rule)...)
		root, path = root.Set(parent, withBefore(root.At(parent), key, rules, "objects", "profiles")), list.Index(at)
	}
	if existing := o.rulesAt(a); len(existing) > 0 {
		path = existing[len(existing)-1].Origin.Path
	} else if section := o.Section(a.Profile); section != nil {
		add(section.Origin.Path.Key("workloads"), a.Workloads)
	} else {
		add(tree.Keys("profiles", a.Profile, "workloads"), a.Workloads)
	}
	if a.Container != "" {
		add(path.Key("containers"), Selector{Name: Pattern(a.Container)})
	}
	return root, path
}
