package editing

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// share is as much of one rule as gives a row its value.
type share struct {
	layer
	// rest is the rule, or the container rule, without it, and taken holds it alone.
	rest, taken *tree.Value
}

// sharesOf returns the part that each of the subject's rules has in a row, in order.
func (s Subject) sharesOf(r Row) (shares []share) {
	for _, l := range s.layers() {
		if sh := l.shareOf(s.Overlay.FileOf(l.Origin).Value().At(l.Origin.Path), r); sh.taken != nil {
			shares = append(shares, sh)
		}
	}
	return shares
}

func (l layer) shareOf(rule *tree.Value, r Row) share {
	sh := share{layer: l, rest: rule}
	for _, at := range []tree.Path{tree.Keys(r.Path.Key), tree.Keys("defaults", r.Path.Key)} {
		value := l.AsTyped(rule).At(at)
		for _, p := range partsOf(r.Path.Setting, value) {
			if r.yours != nil && p.isSame(part{r.Path, r.yours}) {
				sh.taken = sh.taken.Set(at, p.into(nil, part{}))
				sh.rest = withLeaf(sh.rest, keysOf(at), p.without(rule.At(at)).OrNil())
			}
		}
	}
	for _, removal := range l.Remove {
		if removal.Setting == r.Path.Setting && removal.Covers(r.Path) {
			kept := sh.rest.Get(r.Path.Key)
			sh.taken, sh.rest = rules.WithRemoval(sh.taken, removal.String()), rules.Reset(sh.rest, removal).With(r.Path.Key, kept)
		}
	}
	return sh
}

func keysOf(path tree.Path) (keys []string) {
	for _, step := range path {
		keys = append(keys, step.Key)
	}
	return keys
}

// canExcept reports whether an exception would free the subject of a share, and change nothing else:
// the rule is in the section being edited, and reaches no namesake.
func (s Subject) canExcept(sh share) bool {
	isNamesake := func(w *release.Workload) bool {
		return !slices.Contains(s.Chosen, w) && slices.ContainsFunc(s.Chosen, func(c *release.Workload) bool { return c.ID.Name == w.ID.Name })
	}
	isWide := sh.rule.Name.IsGlob() || s.Container != "" && len(s.Chosen) == 1 && len(s.Matches.Targets(sh.rule)) == 1
	return s.isInProfile(sh.rule) && isWide && !slices.ContainsFunc(s.Matches.Targets(sh.rule), isNamesake)
}

// except returns the edit that frees the subject of a row's value, which the other workloads keep. It reports whether it can.
func (s Subject) except(r Row) (edit Edit, can bool, err error) {
	shares := s.sharesOf(r)
	cannot := func(sh share) bool {
		return !s.canExcept(sh) || slices.ContainsFunc(shares, func(other share) bool { return other.rule == sh.rule && !other.isAt(sh.Edits) })
	}
	if len(shares) == 0 || slices.ContainsFunc(shares, cannot) {
		return Edit{}, false, nil
	}
	root := s.Overlay.Value()
	for _, sh := range slices.Backward(shares) {
		path := sh.rule.Origin.Path
		list, at := path[:len(path)-1], path[len(path)-1].Index
		root = root.Set(list, tree.NewList(slices.Replace(slices.Clone(root.At(list).Items()), at, at+1, s.rulesWithout(sh, root.At(path))...)...).OrNil())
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

// rulesWithout returns what takes a rule's place: the rule without the share, and the share alone for all but the subject.
func (s Subject) rulesWithout(sh share, rule *tree.Value) (all []*tree.Value) {
	inner := sh.Origin.Path[len(sh.rule.Origin.Path):]
	wrapped := func(selector, value *tree.Value) *tree.Value {
		if len(inner) > 0 {
			return selector.With("containers", tree.NewList(value))
		}
		return withFields(selector, value)
	}
	taken, rest := sh.taken, rule.Set(inner, sh.rest)
	if len(inner) > 0 {
		taken = withFields(rules.SelectorOf(rule.At(inner)), sh.taken)
		if rules.DoesNothing(sh.rest) {
			rest = rule.Prune(inner, 0)
		}
	}
	if !rules.DoesNothing(rest) {
		all = append(all, rest)
	}
	if s.IsAll() {
		return all
	}
	if sh.rule.Name.IsGlob() {
		selector := rules.SelectorOf(sh.rule.AsTyped(rule))
		for _, w := range s.Chosen {
			selector = rules.WithException(selector, rules.Pattern(w.ID.Name))
		}
		all = append(all, wrapped(selector, taken))
	}
	// The workloads' other containers keep the share, by a rule of their own.
	for _, w := range s.Chosen {
		if len(inner) > 0 && s.reachesOtherContainers(sh, w) {
			all = append(all, wrapped(s.addressOf(w).Workloads.Value(), rules.WithException(taken, rules.Pattern(s.Container))))
		}
	}
	return all
}

func (s Subject) reachesOtherContainers(sh share, w *release.Workload) bool {
	one := Subject{View: s.View, Chosen: []*release.Workload{w}}
	return slices.ContainsFunc(one.Containers(), func(name string) bool {
		return name != s.Container && slices.ContainsFunc(one.In(name).layers(), func(l layer) bool { return l.isAt(sh.Edits) })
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
