package upgrade

import (
	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/engine/edit"
	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/patch"
	"refit/internal/yaml/tree"
)

// withOverrides stands in for taking something out of a shared rule: the overlay states what f's target would have had.
func withOverrides(f finding.Finding) standIn {
	return func(wanted state, here *rules.Overlay) (*rules.Overlay, error) {
		object, profile := wanted.Release.Find(f.Target), rules.ProfileOf(f.Origin)
		if object == nil {
			return here, nil
		}
		outcome := func(overlay *rules.Overlay) *edit.Object {
			sections, _ := overlay.Active(profile) // the profile is that of one of its rules
			return edit.NewPlan(match.Rules(wanted.history, sections), nil).Object(object, object.Parse())
		}
		has, wants := outcome(here), outcome(wanted.Overlay)
		ofAnyKind := rules.Selector{Name: rules.Pattern(object.ID.Name), Kinds: []string{"*"}}
		namesakes := match.IDs(match.Rules(wanted.history, nil).NamedNow(ofAnyKind, !isAboutPatch(f)))
		if has.IsDropped() || wants.IsDropped() {
			return here, nil
		} else if isAboutPatch(f) {
			return withPatch(here, profile, object.ID, namesakes, patch.Between(has.Unmoved, wants.Unmoved))
		}
		var err error
		for i := 0; i < len(has.Workloads) && err == nil; i++ {
			at := rules.Address{Profile: profile, Workloads: rules.SelectorFor(has.Workloads[i].Source.ID, namesakes)}
			here, err = withSettings(here, at, has.Workloads[i].Unmoved, wants.Workloads[i].Unmoved)
		}
		return here, err
	}
}

func withPatch(o *rules.Overlay, profile string, id kube.ID, namesakes []kube.ID, changes *tree.Value) (*rules.Overlay, error) {
	if changes == nil {
		return o, nil
	}
	selector := rules.SelectorFor(id, namesakes)
	if len(selector.Kinds) == 0 {
		selector.Kinds = []string{id.Kind}
	}
	return o.WithRulesFirst(profile, "objects", selector.Value().With("patch", changes))
}

// withSettings has the rule at an address turn one version of a workload into another, as far as settings can.
func withSettings(o *rules.Overlay, at rules.Address, has, wants kube.Workload) (_ *rules.Overlay, err error) {
	containers := []setting.ContainerName{""}
	for _, container := range has.Containers() {
		containers = append(containers, setting.ContainerName(container.Name))
	}
	for _, container := range containers {
		at.Container = string(container)
		for _, row := range setting.All(container != "") {
			if row.Shape == setting.Intent || !row.AppliesTo(has) {
				continue
			}
			if o, err = withSetting(o, at, row, row.Read(has, container), row.Read(wants, container)); err != nil {
				return nil, err
			}
		}
	}
	return o, nil
}

func withSetting(o *rules.Overlay, at rules.Address, row *setting.Setting, has, wants *tree.Value) (_ *rules.Overlay, err error) {
	parts := row.Leaves(has)
	for _, p := range row.Leaves(wants) {
		if p.In(has) == nil {
			parts = append(parts, p)
		}
	}
	for _, p := range parts {
		old, wanted := p.In(has), p.In(wants)
		if tree.Equal(old, wanted) {
			continue
		}
		// A list's entries would be added to the shared ones.
		if old != nil && !wanted.IsScalar() && p.CheckRemovable() == nil {
			o, err = o.Remove(at, p)
		}
		if wanted != nil && err == nil {
			o, err = o.Set(at, p, wanted)
		}
		if err != nil {
			return nil, err
		}
	}
	return o, nil
}
