package upgrade

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/engine/edit"
	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/rename"
	"refit/internal/yaml/tree"
)

// takeVendors settles vendor-changed or adopted by deleting the user's side of it, for the finding's target only.
func takeVendors(in state, f finding.Finding) (state, error) {
	next, err := accept(in, f)
	if err != nil || isAboutLabels(f) {
		return next, err
	}
	switch p, notASetting := setting.ParsePath(f.Setting, f.Target.Container != ""); {
	case isAboutPatch(f):
		next.Overlay, err = changePart(in, f.Origin, f.Target, rules.Without)
	case notASetting == nil:
		next.Overlay, err = withoutSetting(in, f, p)
	default:
		next.Overlay, err = changePart(in, f.Origin, f.Target, inRule(func(rule *tree.Value) *tree.Value { return withoutPlacement(in, f, rule) }))
	}
	return next, err
}

// isAboutLabels reports whether f says that the vendor's labels have taken its workload out of a rule.
func isAboutLabels(f finding.Finding) bool {
	part := f.Origin.Path[len(rules.RuleOf(f.Origin.Path)):]
	return len(part) == 2 && part[0].Key == "matchLabels"
}

// inRule makes a change to the whole of the innermost rule.
func inRule(change func(rule *tree.Value) *tree.Value) partChange {
	return func(root *tree.Value, path tree.Path) *tree.Value {
		path = rules.RuleOf(path)
		return rules.Tidy(root.Set(path, change(root.At(path))), path)
	}
}

// withoutSetting takes a setting out of the finding's rule, and out of any earlier one whose value would then show.
func withoutSetting(in state, f finding.Finding, p setting.Path) (*rules.Overlay, error) {
	workload := in.Release.FindWorkload(f.Target)
	for origin := f.Origin; ; {
		overlay, err := changePart(in, origin, f.Target, inRule(func(rule *tree.Value) *tree.Value { return rules.Reset(rule, p) }))
		if err != nil || overlay == in.Overlay {
			return overlay, err
		}
		in.Overlay = overlay
		sections, err := overlay.Active(f.Profile)
		if err != nil {
			return nil, err
		}
		steps, _ := match.Steps(in.history, workload.Parse(), match.Rules(in.history, sections).RulesOf(workload))
		touches := slices.DeleteFunc(match.Touches(steps), func(t match.Touch) bool {
			return string(t.Container) != f.Target.Container || !p.Covers(t.Setting)
		})
		if len(touches) == 0 {
			return overlay, nil
		}
		origin = touches[len(touches)-1].Origin
	}
}

// withoutPlacement deletes a rule's placement or, where the vendor has adopted some of it, just that.
func withoutPlacement(in state, f finding.Finding, rule *tree.Value) *tree.Value {
	parsed, err := rules.ParseFragment(rule)
	if err != nil {
		return rule
	}
	vendor := in.Release.FindWorkload(f.Target).Parse()
	outcome := func(rule *tree.Value) []string {
		w, _ := edit.TryFragment(vendor, rule.With("containers", nil))
		return setting.DescribePlacement(w)
	}
	for _, t := range parsed.Touches() {
		if rest := rules.Reset(rule, t.Setting); t.Setting.IsPlacement() && (f.Code != finding.Adopted || slices.Equal(outcome(rest), outcome(rule))) {
			rule = rest
		}
	}
	return rule
}

// retarget points the name that f is about at another workload or container.
func retarget(in state, f finding.Finding, to kube.ID) (state, error) {
	var err error
	if f.Former != (kube.ID{}) {
		in.Overlay, in.Lock, err = moveTo(in, rename.Rename{From: f.Former, To: to})
		return in, err
	}
	root, rulePath := in.Overlay.FileOf(f.Origin).Value(), rules.RuleOf(f.Origin.Path)
	name := tree.NewString(to.Name)
	if to.Container != "" {
		name = tree.NewString(to.Container)
	}
	switch {
	case root.At(f.Origin.Path) == nil:
		root = root.Set(f.Origin.Path[:len(f.Origin.Path)-1], name)
	case to.Container != "" || f.Origin.Path[len(f.Origin.Path)-1].IsIndex:
		root = root.Set(f.Origin.Path, name)
	default:
		rule := root.At(rulePath)
		s := rules.Selector{Kinds: append(rule.Get("kind").Texts(), rule.Get("kind").Text())}
		if rule.Get("kind") == nil {
			s.Kinds = nil
		}
		isOfWorkloads := rulePath[len(rulePath)-2].Key == "workloads"
		if to.Component != "" {
			rule = rules.WithSelectorKey(rule, "component", to.Component)
		}
		root = root.Set(rulePath, pointAt(match.Rules(in.history, nil), to, s, rule.With("namespace", nil), isOfWorkloads))
	}
	// The name comes to mean every such container of the rule's workloads, or as an exception every namesake.
	return in.changed(f, root, func(object *release.Object) bool {
		if to.Container != "" {
			return len(in.containersNamed(object, rules.Pattern(to.Container))) > 0
		}
		return object.ID.Name == to.Name || object.ID.Name == f.Target.Name
	})
}

// changed returns s with another value of the file that has the rule of f, if that changes only objects that mayChange allows.
func (s state) changed(f finding.Finding, root *tree.Value, mayChange func(*release.Object) bool) (state, error) {
	overlay, err := s.Overlay.ChangeFile(s.Overlay.FileOf(f.Origin), root)
	if err != nil {
		return s, err
	}
	changes := slices.DeleteFunc(slices.Clone(s.Release.Objects()), func(object *release.Object) bool { return !mayChange(object) })
	err = s.prove(overlay, goal{changes: changes})
	s.Overlay = overlay
	return s, err
}

// dropRule deletes the rule or the exception that f is about. A rule that reaches others too only loses f's target.
func dropRule(in state, f finding.Finding) (_ state, err error) {
	without := func(root *tree.Value, path tree.Path) *tree.Value {
		if rule := rules.RuleOf(path); !isInExcept(path[len(rule):]) {
			path = rule
		}
		return rules.Without(root, path)
	}
	isOfWorkloadException := isInExcept(f.Origin.Path[len(outermostRule(f.Origin).Path):])
	switch isMiss := f.Acceptance() == ""; {
	case isAboutLabels(f):
		return accept(in, f)
	case isMiss && f.Former.Container != "" && isAboutPatch(f):
		return dropContainer(in, in.currentID(f.Former))
	case isMiss || isOfWorkloadException:
		// A name that misses reaches nothing, but an exception that fits several has left them all out.
		in, err = in.changed(f, without(in.Overlay.FileOf(f.Origin).Value(), f.Origin.Path), func(object *release.Object) bool {
			return isOfWorkloadException && object.ID.Name == f.Target.Name
		})
	case f.Target.Container != "" && isAboutPatch(f):
		in.Overlay, err = changePart(in, f.Origin, f.Target, func(root *tree.Value, path tree.Path) *tree.Value {
			return rules.Without(root, path[:len(path)-1]) // the container's entry, of which path is the name
		})
	default:
		in.Overlay, err = changePart(in, f.Origin, f.Target, without)
	}
	if err == nil && f.Code == finding.Renamed {
		return accept(in, f) // a rename is news even without a rule
	}
	return in, err
}

// currentID returns a locked container's name inside the workload that has succeeded its own.
func (s state) currentID(container kube.ID) kube.ID {
	if successors := s.successorsOf(container.In("")); len(successors) > 0 {
		return successors[0].ID.In(container.Container)
	}
	return container
}
