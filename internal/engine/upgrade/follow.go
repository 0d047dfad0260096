package upgrade

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/rename"
	"refit/internal/yaml/tree"
)

// follower writes renames into an overlay, in every profile.
type follower struct {
	matches *match.Matches
	// workloads holds renames by the old name. A From with no kind stands for any of that name.
	workloads map[string][]rename.Rename
	// containers maps a container's old name, inside its current workload, to its new name.
	containers map[kube.ID]string
}

func follow(in state, renames []rename.Rename) (*rules.Overlay, error) {
	if len(renames) == 0 {
		return in.Overlay, nil
	}
	f := follower{
		matches:   in.matchAll(),
		workloads: map[string][]rename.Rename{}, containers: map[kube.ID]string{},
	}
	for _, r := range renames {
		if r.From.Container == "" {
			f.workloads[r.From.Name] = append(f.workloads[r.From.Name], r)
		} else {
			f.containers[r.To.In(r.From.Container)] = r.To.Container
		}
	}
	root := in.Overlay.Value()
	for _, section := range in.Overlay.Sections() {
		var workloads, objects []*tree.Value
		for _, rule := range section.Workloads {
			workloads = append(workloads, f.workloadRule(rule, in.Overlay.Value().At(rule.Origin.Path))...)
		}
		for _, rule := range section.Objects {
			objects = append(objects, f.objectRule(rule, in.Overlay.Value().At(rule.Origin.Path)))
		}
		if len(section.Workloads) > 0 {
			root = root.Set(section.Origin.Path.Key("workloads"), tree.NewList(workloads...))
		}
		if len(section.Objects) > 0 {
			root = root.Set(section.Origin.Path.Key("objects"), tree.NewList(objects...))
		}
	}
	return in.Overlay.Change(root)
}

// successor returns where an exact name that no longer matches has gone.
func (f *follower) successor(s rules.Selector, workloadsOnly bool) (kube.ID, bool) {
	for _, r := range f.workloads[string(s.Name)] {
		// A bare name also means the Service of that name, which has not moved.
		isMeant := s.MatchesKindAndNamespace(r.From) || r.From.Kind == "" && (workloadsOnly || slices.ContainsFunc(s.Kinds, r.To.HasKind))
		if isMeant && len(f.matches.NamedNow(s, workloadsOnly)) == 0 {
			return r.To, true
		}
	}
	return kube.ID{}, false
}

func (f *follower) retarget(s rules.Selector, rule *tree.Value, workloadsOnly bool) *tree.Value {
	to, moved := f.successor(s, workloadsOnly)
	if !moved {
		return rule
	}
	return pointAt(f.matches, to, s, rule)
}

// pointAt makes a rule name the given object, narrowing it only as far as needed.
func pointAt(m *match.Matches, to kube.ID, s rules.Selector, rule *tree.Value) *tree.Value {
	needed := rules.SelectorFor(to, match.IDs(m.NamedNow(rules.Selector{Name: rules.Pattern(to.Name)}, true)))
	rule = rule.With("name", tree.NewString(to.Name))
	if len(needed.Kinds) > 0 {
		rule = rules.WithSelectorKey(rule, "kind", needed.Kinds[0])
	} else if !s.MatchesKind(to) {
		rule = rules.WithSelectorKey(rule, "kind", to.Kind)
	}
	if s.Namespace != nil && !s.Namespace.Matches(to.Namespace) || needed.Namespace != nil {
		rule = rules.WithSelectorKey(rule, "namespace", to.Namespace)
	}
	return rule
}

func (f *follower) objectRule(rule *rules.ObjectRule, value *tree.Value) *tree.Value {
	for _, object := range f.matches.Named(rule.Selector, false) {
		for _, path := range match.ContainersInPatch(value.Get("patch"), object) {
			name := tree.Keys("patch").Join(path).Key("name")
			if renamed, ok := f.containers[object.ID.In(value.At(name).Text())]; ok {
				value = value.Set(name, tree.NewString(renamed))
			}
		}
	}
	return f.retarget(rule.Selector, value, false)
}

// workloadRule returns the rewritten rule, and any new ones that must come after it.
func (f *follower) workloadRule(rule *rules.Rule, value *tree.Value) []*tree.Value {
	value = f.retarget(rule.Selector, value, true)
	value = rewriteExcept(value, rule.Except, func(name rules.Pattern) []string {
		if to, moved := f.successor(rules.Selector{Name: name}, true); moved {
			return []string{to.Name}
		}
		return nil
	})
	var inner, extra []*tree.Value
	for i, container := range rule.Containers {
		item := rewriteExcept(value.Get("containers").Item(i), container.Except, func(name rules.Pattern) []string {
			return f.trace(name, f.matches.Targets(rule)).names()
		})
		switch moves := f.trace(container.Name, f.matches.Targets(rule)); {
		case len(moves.to) == 0:
			inner = append(inner, item)
		case len(moves.names()) == 1 && !f.wouldWiden(moves, f.matches.Targets(rule)):
			inner = append(inner, item.With("name", tree.NewString(moves.to[0].Container)))
		default:
			// One glob cannot say "this name here and that name there", so each gets a rule of its own.
			if moves.stillUsed {
				inner = append(inner, item)
			}
			for _, to := range moves.to {
				own := pointAt(f.matches, to.In(""), rules.Selector{}, nil)
				extra = append(extra, own.With("containers", tree.NewList(item.With("name", tree.NewString(to.Container)))))
			}
		}
	}
	if len(rule.Containers) > 0 {
		value = value.With("containers", tree.NewList(inner...).OrNil())
	}
	return append([]*tree.Value{value}, extra...)
}

// rewriteExcept replaces each exception for which newNames returns any.
func rewriteExcept(rule *tree.Value, except []rules.Pattern, newNames func(rules.Pattern) []string) *tree.Value {
	var names []string
	changed := false
	for _, name := range except {
		if replacements := newNames(name); len(replacements) > 0 {
			names, changed = append(names, replacements...), true
		} else {
			names = append(names, string(name))
		}
	}
	switch {
	case !changed:
		return rule
	case len(names) == 1 && rule.Get("except").IsScalar():
		return rule.With("except", tree.NewString(names[0]))
	}
	return rule.With("except", tree.NewStrings(names...))
}

// containerMoves is what became of one container name across a rule's workloads.
type containerMoves struct {
	old string
	to  []kube.ID
	// stillUsed is set if the old name has a meaning left in some workload.
	stillUsed bool
}

func (f *follower) trace(name rules.Pattern, targets []*release.Workload) containerMoves {
	moves := containerMoves{old: string(name)}
	var others []*release.Workload
	for _, w := range targets {
		if renamed, ok := f.containers[w.ID.In(moves.old)]; ok {
			moves.to = append(moves.to, w.ID.In(renamed))
		} else {
			others = append(others, w)
		}
	}
	moves.stillUsed = len(moves.to) > 0 && slices.ContainsFunc(others, func(w *release.Workload) bool {
		return len(match.Containers(f.matches.History, w.Parse(), name, finding.Origin{})) > 0
	})
	return moves
}

// names returns the names that together mean what the old one did, or none if nothing moved.
func (m containerMoves) names() (names []string) {
	if m.stillUsed {
		names = append(names, m.old)
	}
	for _, to := range m.to {
		if !slices.Contains(names, to.Container) {
			names = append(names, to.Container)
		}
	}
	return names
}

// wouldWiden reports whether the new name also belongs to a container that the old one never meant.
func (f *follower) wouldWiden(moves containerMoves, targets []*release.Workload) bool {
	return slices.ContainsFunc(targets, func(w *release.Workload) bool {
		if _, moved := f.containers[w.ID.In(moves.old)]; moved {
			return false
		}
		_, has := w.Parse().Container(moves.to[0].Container)
		return has
	})
}
