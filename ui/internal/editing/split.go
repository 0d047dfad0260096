package editing

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/engine/upgrade"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// Retarget returns the edit that points a finding's rule at one of its [View.Targets] or, where the vendor has split one, at several.
func (v *View) Retarget(f finding.Finding, targets []kube.ID) (Edit, error) {
	edit, err := v.Settle(f, finding.Retarget, targets[0])
	if err != nil || len(targets) == 1 {
		return edit, err
	}
	names := []string{ShortName(targets[0])}
	for _, to := range targets[1:] {
		alone, err := upgrade.Settle(v.input(), f, finding.Retarget, to)
		if err != nil {
			return Edit{}, err
		}
		if edit.Overlay, err = edit.Overlay.Change(withRulesOf(edit.Overlay, alone.Overlay, v.Overlay)); err != nil {
			return Edit{}, err
		}
		names = append(names, ShortName(to))
	}
	edit.Label = string(finding.Retarget) + ": " + textfmt.Join(names, "and", 3)
	if targets[0].Container == "" {
		edit.Overlay, err = edit.Overlay.Change(v.withOwnContainers(edit.Overlay, targets))
	}
	return edit, err
}

// withRulesOf returns the value of an overlay with the rules that another has changed since both were base.
func withRulesOf(overlay, other, base *rules.Overlay) *tree.Value {
	root := overlay.Value()
	add := func(origin finding.Origin, typed *tree.Value) {
		list, value := origin.Path[:len(origin.Path)-1], other.Value().At(origin.Path)
		switch mine := root.At(origin.Path); {
		case holds(base.Value().At(list), value) || holds(root.At(list), value):
		case tree.Equal(rules.SelectorOf(mine).With("except", nil), rules.SelectorOf(value).With("except", nil)):
			root = root.Set(origin.Path, withListsOf(mine, value, typed))
		default:
			root = root.Set(list, root.At(list).Append(typed))
		}
	}
	for _, section := range append([]*rules.Section{other.Base}, other.Profiles...) {
		for _, r := range section.Workloads {
			add(r.Origin, r.AsTyped(other.Value().At(r.Origin.Path)))
		}
		for _, r := range section.Objects {
			add(r.Origin, other.Value().At(r.Origin.Path))
		}
	}
	return root
}

func holds(list, item *tree.Value) bool {
	return slices.ContainsFunc(list.Items(), func(have *tree.Value) bool { return tree.Equal(have, item) })
}

// withListsOf returns a rule with the exceptions and container rules of another version of itself.
func withListsOf(rule, other, typed *tree.Value) *tree.Value {
	for _, name := range append(other.Get("except").Texts(), other.Get("except").Text()) {
		if name != "" {
			rule = rules.WithException(rule, rules.Pattern(name))
		}
	}
	for i, item := range other.Get("containers").Items() {
		if !holds(rule.Get("containers"), item) {
			rule = rule.With("containers", rule.Get("containers").Append(typed.Get("containers").Item(i)))
		}
	}
	return rule
}

// withOwnContainers leaves each target the rules of its own containers. One that no target has stays, to be settled next.
func (v *View) withOwnContainers(overlay *rules.Overlay, targets []kube.ID) *tree.Value {
	has := func(id kube.ID, name rules.Pattern) bool {
		return slices.ContainsFunc(v.vendor(v.Workload(id)).Containers(), func(c kube.Container) bool { return name.Matches(c.Name) })
	}
	root := overlay.Value()
	for _, section := range append([]*rules.Section{overlay.Base}, overlay.Profiles...) {
		for _, r := range slices.Backward(section.Workloads) {
			at := slices.IndexFunc(targets, func(id kube.ID) bool { return !r.Name.IsGlob() && r.Matches(id) })
			for _, inner := range slices.Backward(r.Containers) {
				if at >= 0 && !has(targets[at], inner.Name) && slices.ContainsFunc(targets, func(id kube.ID) bool { return has(id, inner.Name) }) {
					root = rules.Without(root, inner.Origin.Path)
				}
			}
		}
	}
	return root
}
