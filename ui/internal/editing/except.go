package editing

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// contribution is as much of one rule as gives a row its value.
type contribution struct {
	layer
	// rest is the rule, or the container rule, without it, and taken holds it alone.
	rest, taken *tree.Value
}

// contributionsTo returns the part that each of the subject's rules has in a row, in order.
func (s Subject) contributionsTo(r Row) (contributions []contribution) {
	for _, l := range s.layers() {
		if c := l.contributionTo(s.Overlay.FileOf(l.Origin).Value().At(l.Origin.Path), r); c.taken != nil {
			contributions = append(contributions, c)
		}
	}
	return contributions
}

func (l layer) contributionTo(rule *tree.Value, r Row) contribution {
	c := contribution{layer: l, rest: rule}
	for _, at := range []tree.Path{tree.Keys(r.Path.Key), tree.Keys("defaults", r.Path.Key)} {
		value := l.AsTyped(rule).At(at)
		for _, p := range partsOf(r.Path.Setting, value) {
			if r.yours != nil && p.isSame(part{r.Path, r.yours}) {
				c.taken = c.taken.Set(at, p.into(nil, part{}))
				c.rest = withLeaf(c.rest, keysOf(at), p.without(rule.At(at)).OrNil())
			}
		}
	}
	for _, removal := range l.Remove {
		if removal.Setting == r.Path.Setting && removal.Covers(r.Path) {
			kept := c.rest.Get(r.Path.Key)
			c.taken, c.rest = rules.WithRemoval(c.taken, removal.String()), rules.Reset(c.rest, removal).With(r.Path.Key, kept)
		}
	}
	return c
}

func keysOf(path tree.Path) (keys []string) {
	for _, step := range path {
		keys = append(keys, step.Key)
	}
	return keys
}

// canExcept reports whether an exception would free the subject of a contribution, and change nothing else:
// the rule is in the section being edited, and reaches no namesake.
func (s Subject) canExcept(c contribution) bool {
	isNamesake := func(w *release.Workload) bool {
		return !slices.Contains(s.Chosen, w) && slices.ContainsFunc(s.Chosen, func(chosen *release.Workload) bool { return chosen.ID.Name == w.ID.Name })
	}
	isWide := c.rule.Name.IsGlob() || s.Container != "" && len(s.Chosen) == 1 && len(s.Matches.Targets(c.rule)) == 1
	return s.isInProfile(c.rule) && isWide && !slices.ContainsFunc(s.Matches.Targets(c.rule), isNamesake)
}

// except returns the edit that frees the subject of a row's value, which the other workloads keep. It reports whether it can.
func (s Subject) except(r Row) (edit Edit, can bool, err error) {
	contributions := s.contributionsTo(r)
	cannot := func(c contribution) bool {
		return !s.canExcept(c) || slices.ContainsFunc(contributions, func(other contribution) bool { return other.rule == c.rule && !other.isAt(c.Edits) })
	}
	if len(contributions) == 0 || slices.ContainsFunc(contributions, cannot) {
		return Edit{}, false, nil
	}
	root := s.Overlay.Value()
	for _, c := range slices.Backward(contributions) {
		path := c.rule.Origin.Path
		list, at := path[:len(path)-1], path[len(path)-1].Index
		root = root.Set(list, tree.NewList(slices.Replace(slices.Clone(root.At(list).Items()), at, at+1, s.rulesWithout(c, root.At(path))...)...).OrNil())
	}
	overlay, err := s.Overlay.Change(root)
	if err != nil {
		return Edit{}, true, err
	}
	label := "except " + s.Name() + " from " + r.Path.String()
	if s.IsAll() {
		label = "reset " + r.Path.String() + " on " + s.Name()
	}
	return s.withOverlay(overlay, label), true, nil
}

// rulesWithout returns what takes a rule's place: the rule without the contribution, and the contribution alone for all but the subject.
func (s Subject) rulesWithout(c contribution, rule *tree.Value) (all []*tree.Value) {
	inner := c.Origin.Path[len(c.rule.Origin.Path):]
	wrapped := func(selector, value *tree.Value) *tree.Value {
		if len(inner) > 0 {
			return selector.With("containers", tree.NewList(value))
		}
		return withFields(selector, value)
	}
	taken, rest := c.taken, rule.Set(inner, c.rest)
	if len(inner) > 0 {
		taken = withFields(rules.SelectorOf(rule.At(inner)), c.taken)
		if rules.DoesNothing(c.rest) {
			rest = rule.Prune(inner, 0)
		}
	}
	if !rules.DoesNothing(rest) {
		all = append(all, rest)
	}
	if s.IsAll() {
		return all
	}
	if c.rule.Name.IsGlob() {
		selector := rules.SelectorOf(c.rule.AsTyped(rule))
		for _, w := range s.Chosen {
			selector = rules.WithException(selector, rules.Pattern(w.ID.Name))
		}
		all = append(all, wrapped(selector, taken))
	}
	// The workloads' other containers keep the contribution, by a rule of their own.
	for _, w := range s.Chosen {
		if len(inner) > 0 && s.reachesOtherContainers(c, w) {
			all = append(all, wrapped(s.addressOf(w).Workloads.Value(), rules.WithException(taken, rules.Pattern(s.Container))))
		}
	}
	return all
}

func (s Subject) reachesOtherContainers(c contribution, w *release.Workload) bool {
	one := Subject{View: s.View, Chosen: []*release.Workload{w}}
	return slices.ContainsFunc(one.Containers(), func(name string) bool {
		return name != s.Container && slices.ContainsFunc(one.In(name).layers(), func(l layer) bool { return l.isAt(c.Edits) })
	})
}

func withFields(value, more *tree.Value) *tree.Value {
	for _, field := range more.Fields() {
		value = value.With(field.Key, field.Value)
	}
	return value
}

// override returns the edit that restates the vendor's value, against a rule that must stay as it is.
func (s Subject) override(r Row) (Edit, error) {
	edit, err := s.edit("reset "+r.Path.String(), r.Path.Setting, func(o *rules.Overlay, a rules.Address) (_ *rules.Overlay, err error) {
		vendor := r.Path.In(s.vendorValue(r.Path.Setting))
		if vendor == nil || vendor.Kind() == tree.List && r.yours != nil {
			o, err = o.Remove(a, r.Path)
		}
		if vendor == nil || err != nil {
			return o, err
		}
		return o.Set(a, r.Path, vendor)
	})
	if r.vendor != nil && r.Path.Shape != setting.Intent {
		edit.Caveat = "your rule restates the vendor's " + r.Path.String() + ", since " + r.Origin() + " stays as it is"
	}
	return edit, err
}
