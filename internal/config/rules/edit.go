package rules

import (
	"refit/internal/config/setting"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// Change returns the overlay with another value, and every line that need not change as it was.
// The result is parsed strictly, so a value that an overlay may not hold is an error.
func (o *Overlay) Change(want *tree.Value) (*Overlay, error) {
	spliced, err := o.document.Splice(want)
	if err != nil {
		return nil, err
	}
	if spliced.Text == o.document.Text() {
		return o, nil
	}
	return o.Reparse(o.head + spliced.Text + o.tail)
}

// WithProfile returns the overlay with a profile of that name, which is empty if it is new.
func (o *Overlay) WithProfile(name string) (*Overlay, error) {
	if name != "" && o.Section(name) != nil {
		return o, nil
	}
	return o.Change(o.Value().Set(tree.Keys("profiles", name), tree.NewMap()))
}

// Set gives a setting, or a part of one, the user's value, in the form that [setting.Path.In] gives.
func (o *Overlay) Set(a Address, p setting.Path, value *tree.Value) (*Overlay, error) {
	return o.editLastRule(a, func(rule *tree.Value) *tree.Value {
		if value.IsScalar() {
			rule = withoutRemovals(rule, func(path string) bool { return path == p.String() })
		}
		return withBefore(rule, p.Key, p.With(rule.Get(p.Key), value).OrNil(), "containers")
	})
}

// Remove takes a setting, or a part of one, away from the vendor's workload.
func (o *Overlay) Remove(a Address, p setting.Path) (*Overlay, error) {
	return o.editRules(a, func(rule *tree.Value, isLast bool) *tree.Value {
		rule = Reset(rule, p)
		if isLast {
			return WithRemoval(rule, p.String())
		}
		return rule
	})
}

// Reset goes back to the vendor's value: the rules at a neither set nor remove p any more.
func (o *Overlay) Reset(a Address, p setting.Path) (*Overlay, error) {
	if len(o.EditsAt(a)) == 0 {
		return o, nil
	}
	return o.editRules(a, func(rule *tree.Value, _ bool) *tree.Value { return Reset(rule, p) })
}

// Merge adds a part of a rule, such as a suggested fix, to the rule at a. Lists are joined.
func (o *Overlay) Merge(a Address, fragment *tree.Value) (*Overlay, error) {
	return o.editLastRule(a, func(rule *tree.Value) *tree.Value { return merged(rule, fragment, a.Container != "") })
}

func merged(rule, fragment *tree.Value, ofContainer bool) *tree.Value {
	for _, text := range fragment.Get("remove").Texts() {
		if p, err := setting.ParsePath(text, ofContainer); err == nil {
			rule = WithRemoval(Reset(rule, p), text)
		}
	}
	for _, field := range fragment.With("remove", nil).Fields() {
		rule = withBefore(rule, field.Key, join(rule.Get(field.Key), field.Value), "containers")
	}
	return rule
}

// ParseFragment reads the settings of one workload rule, such as a suggested fix.
func ParseFragment(fragment *tree.Value) (*Rule, error) {
	root := New("").Value().With("workloads", tree.NewList(fragment.With("name", tree.NewString("workload"))))
	o, err := Parse("", yamledit.Format(root))
	if err != nil {
		return nil, err
	}
	return o.Base.Workloads[0], nil
}
