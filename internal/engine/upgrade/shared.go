package upgrade

import (
	"errors"
	"fmt"
	"slices"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/engine/drift"
	"refit/internal/engine/edit"
	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/patch"
	"refit/internal/kube/release"
	"refit/internal/kube/rename"
	"refit/internal/yaml/tree"
)

// A rewrite treats shared files like the overlay's own, but only in memory. The functions here then put those
// files back, make up for that with rules of the overlay's own, and prove that this means the same.

// standIn adds rules to here, which is wanted's overlay with its shared files as they were.
type standIn func(wanted state, here *rules.Overlay) (*rules.Overlay, error)

// changesShared reports whether a rewrite of s has changed a shared file.
func (s state) changesShared(rewritten *rules.Overlay) bool {
	return !slices.Equal(s.Overlay.Shared, rewritten.Shared)
}

// inOwnFile returns an overlay that means what next's does under next's lock, and extends the very files that s does.
// If it finds none, the error is a [*meaningError] with the hint.
func (s state) inOwnFile(next state, add standIn, hint string) (*rules.Overlay, error) {
	if !s.changesShared(next.Overlay) {
		return next.Overlay, nil
	}
	wanted := stateOf(next.Input)
	here, err := add(wanted, wanted.Overlay.WithSharedOf(s.Overlay))
	if err == nil {
		err = wanted.prove(here, goal{})
	}
	if refusal, isRefused := errors.AsType[*meaningError](err); isRefused {
		refusal.shared, refusal.hint = s.blockingRule(wanted, refusal.objects), hint
	}
	return here, err
}

// blockingRule returns the shared rule that would have had to change. Of several, it is one that goes on reaching the objects.
func (s state) blockingRule(wanted state, objects []*release.Object) (place finding.Location) {
	rewritten, best := newRewriter(wanted).rules, -1
	before, after := newRewriter(s), newRewriter(state{Input: s.Input, history: wanted.history})
	reaches := func(r *rule) bool {
		return slices.ContainsFunc(objects, func(object *release.Object) bool { return slices.Contains(r.reached, object) })
	}
	for i, r := range before.rules {
		isKept := func(other *rule) bool { return other.origin.File == r.origin.File && tree.Equal(other.value, r.value) }
		if !r.origin.Shared || slices.ContainsFunc(rewritten, isKept) {
			continue
		}
		if rank := slices.Index([]bool{!reaches(r) && !reaches(after.rules[i]), !reaches(after.rules[i]), true}, true); rank > best {
			place, best = s.Overlay.Locate(r.origin), rank
		}
	}
	return place
}

// renameHint says how to change a shared rule for some renames.
func renameHint(renames ...rename.Rename) string {
	hint := "give it the new name there, and keep the old one too while another release has it"
	if len(renames) == 1 {
		hint += fmt.Sprintf(" (%s is now %s)", shortName(renames[0].From), shortName(renames[0].To))
	}
	return hint
}

func shortName(id kube.ID) string {
	if id.Container != "" {
		return id.Container
	}
	return id.Title()
}

// withCopies stands in for renames. What the shared rules stop doing to an object goes first among the overlay's own.
func withCopies(wanted state, here *rules.Overlay) (_ *rules.Overlay, err error) {
	w, left := newRewriter(wanted), wanted
	left.Overlay = here
	remaining := newRewriter(left).rules
	for _, r := range slices.Backward(w.rules) {
		if !r.origin.Shared || slices.Contains(here.Shared, r.file) {
			continue
		}
		var copies []*tree.Value
		for _, object := range r.reached {
			if lost := r.lostPart(object, remaining); lost != nil {
				copies = append(copies, only(w.ruleOfItsOwn(r, object, lost))...)
			}
		}
		if len(copies) > 0 {
			if here, err = here.WithRulesFirst(r.profile, r.list().Key, copies...); err != nil {
				return nil, err
			}
		}
	}
	return here, nil
}

// lostPart returns as much of r as none of the remaining rules does to an object, or nil.
func (r *rule) lostPart(object *release.Object, remaining []*rule) *tree.Value {
	var alike []*rule
	for _, other := range remaining {
		if other.origin.File == r.origin.File && other.profile == r.profile && other.content() == r.content() && slices.Contains(other.reached, object) {
			alike = append(alike, other)
		}
	}
	if len(alike) == 0 {
		return r.copyFor(object)
	} else if r.ofWorkloads == nil {
		return nil
	}
	copied := r.copyFor(object)
	var lost *tree.Value
	for i, inner := range r.ofWorkloads.Containers {
		isSame := func(other *rules.ContainerRule) bool {
			return other.Name == inner.Name && tree.Equal(other.Values, inner.Values) && tree.Equal(other.Defaults, inner.Defaults) && len(other.Remove) == len(inner.Remove)
		}
		if !slices.ContainsFunc(alike, func(other *rule) bool { return slices.ContainsFunc(other.ofWorkloads.Containers, isSame) }) {
			lost = lost.Append(copied.Get("containers").Item(i))
		}
	}
	if lost == nil {
		return nil
	}
	return r.Selector.Value().With("containers", lost)
}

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
		namesakes := match.IDs(match.Rules(wanted.history, nil).NamedNow(rules.Selector{Name: rules.Pattern(object.ID.Name), Kinds: []string{"*"}}, !isAboutPatch(f)))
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
	names := []string{""}
	for _, container := range has.Containers() {
		names = append(names, container.Name)
	}
	for _, at.Container = range names {
		for _, row := range setting.All(at.Container != "") {
			if row.Shape == setting.Intent || !row.AppliesTo(has) {
				continue
			}
			if o, err = withSetting(o, at, row, row.Read(has, setting.ContainerName(at.Container)), row.Read(wants, setting.ContainerName(at.Container))); err != nil {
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

// settledHere is [state.inOwnFile] for what an action has made of a finding.
func (s state) settledHere(next state, f finding.Finding, action finding.Action, to kube.ID) (_ state, err error) {
	if !s.changesShared(next.Overlay) {
		return next, nil
	}
	add, hint := withOverrides(f), fmt.Sprintf("change it there, for instance with except: [%s]", f.Target.Name)
	switch isMiss := f.Acceptance() == ""; {
	case isMiss && f.Former == kube.ID{}:
		hint = "correct it there"
	case isMiss && action == finding.DropRule:
		// The name stays in the shared file, and means nothing here once the lock has forgotten it.
		add, hint, next.Lock = withCopies, "take the name out there", next.Lock.Without(f.Former)
	case action == finding.Retarget:
		add, hint = withCopies, renameHint(rename.Rename{From: f.Former, To: to})
	case f.Code == finding.Renamed:
		add, hint = withCopies, renameHint(rename.Rename{From: f.Former, To: f.Target})
	case action == finding.DropRule:
		// The shared rule goes on reaching the target, so the lock has to have the vendor's new value.
		accepted, err := accept(s, f)
		if next.Lock = accepted.Lock; err != nil {
			return next, err
		}
	}
	next.Overlay, err = s.inOwnFile(next, add, hint)
	return next, err
}

// decidedHere is [state.inOwnFile] for what a decision has made of the overlay.
func (s state) decidedHere(next state, d Decision, r rename.Rename) (_ state, err error) {
	hint := renameHint(r)
	if d.New == "" && s.changesShared(next.Overlay) {
		hint = "take the name out there"
		locked := r.From
		if locked.Container != "" {
			locked = s.lockedAs(r)
		}
		if s.Lock != nil && s.Lock.Find(locked) != nil {
			next.Lock, next.Dropped = next.Lock.Without(locked), append(slices.Clip(next.Dropped), rename.Doubt{From: locked})
		}
	}
	next.Overlay, err = s.inOwnFile(next, withCopies, hint)
	return next, err
}

// followedHere returns the overlay with every clear rename written into it, so that it needs no lock to follow them.
func followedHere(s state) (_ *rules.Overlay, err error) {
	next := s
	if next.Overlay, err = follow(s, s.history.Renames, goal{history: drift.Compare(s.Release, nil)}); err != nil {
		return nil, err
	}
	next.Lock = nil
	return s.inOwnFile(next, withCopies, renameHint(s.history.Renames...))
}
