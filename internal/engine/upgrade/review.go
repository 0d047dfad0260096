package upgrade

import (
	"fmt"
	"slices"

	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/engine"
	"refit/internal/engine/assess"
	"refit/internal/engine/edit"
	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/rename"
	"refit/internal/yaml/tree"
)

// Review returns the findings of all profiles that await the user's decision.
func Review(in engine.Input) ([]finding.Finding, error) {
	in.ValidateAll, in.Locked = false, false
	assessed, err := engine.CheckAllProfiles(in.Baseline(), in, nil, engine.Options{DryRun: true})
	return slices.DeleteFunc(assessed.Findings, func(f finding.Finding) bool { return !f.NeedsReview() }), err
}

// LockToSave returns the lock of the release if nothing awaits review. Otherwise it returns
// the lock of in, which holds just what has been settled.
func LockToSave(in engine.Input) (*lock.Lock, error) {
	if in.Baseline().History.Differs() {
		if pending, err := Review(in); err != nil || len(pending) > 0 {
			return in.Lock, err
		}
	}
	return NewLock(in.Release, in.Overlay), nil
}

// Settle carries out one of a finding's actions. It returns its input with a new overlay and lock, under
// which that finding is gone and all others remain. to is the new target for [finding.Retarget].
func Settle(in engine.Input, f finding.Finding, action finding.Action, to kube.ID) (engine.Input, error) {
	if !f.Offers(action) {
		return in, fmt.Errorf("%q does not settle this finding", action)
	}
	s := stateOf(in)
	var err error
	switch action {
	case finding.TakeVendors:
		s, err = takeVendors(s, f)
	case finding.Retarget:
		s, err = retarget(s, f, to)
	case finding.DropRule:
		s, err = dropRule(s, f)
	default:
		s, err = accept(s, f)
	}
	return s.Input, err
}

// accept follows a rename, keeps the user's value over the vendor's new one, or takes note of other news.
func accept(in state, f finding.Finding) (_ state, err error) {
	lockedAs, w := in.history.LockedAs(f.Target), in.Release.FindWorkload(f.Target)
	switch f.Code {
	case finding.Renamed:
		in.Overlay, in.Lock, err = moveTo(in, rename.Rename{From: f.Former, To: f.Target})
	case finding.Removed:
		in.Lock = in.Lock.Without(f.Former)
	case finding.Added:
		vendor := w.Parse()
		in.Lock = in.Lock.With(lockedAs.In(""), lock.Of(vendor, in.history.Fingerprint(w, vendor)), f.Target.Container)
	case finding.Immutable:
		in.Lock = in.Lock.WithImmutable(lockedAs, lock.ImmutableFields(w.Parse()))
	default:
		in.Lock = withVendorsValue(in, f, lockedAs)
	}
	return in, err
}

// isAboutPatch tells a patched field from a setting, whose name it may share. Placement is compared
// as a whole even where only a patch edits it, and then the origin is the rule itself.
func isAboutPatch(f finding.Finding) bool {
	rule := outermostRule(f.Origin).Path
	return len(f.Origin.Path) > len(rule) && len(rule) >= 2 && rule[len(rule)-2].Key == "objects"
}

func withVendorsValue(in state, f finding.Finding, lockedAs kube.ID) *lock.Lock {
	if isAboutPatch(f) {
		return withVendorsField(in, f, lockedAs)
	}
	vendor := in.Release.FindWorkload(f.Target).Parse()
	if f.Setting == assess.PlacementSetting {
		for _, s := range setting.PlacementSettings() {
			in.Lock = in.Lock.WithValue(lockedAs, setting.Path{Setting: s}, s.Read(vendor, ""))
		}
		return in.Lock
	}
	p, _ := setting.ParsePath(f.Setting, f.Target.Container != "")
	return in.Lock.WithValue(lockedAs, p, p.Read(vendor, setting.ContainerName(f.Target.Container)))
}

func withVendorsField(in state, f finding.Finding, lockedAs kube.ID) *lock.Lock {
	object := in.Release.Find(f.Target)
	for _, field := range in.matchAll().PatchedFields(object, object.Parse()) {
		if field.Name == f.Setting {
			return in.Lock.WithObject(lockedAs, in.Lock.Objects[lockedAs].Record(field.LockedName, field.Vendor))
		}
	}
	return in.Lock
}

// takeVendors settles vendor-changed or adopted by deleting the user's side of it.
func takeVendors(in state, f finding.Finding) (state, error) {
	next, err := accept(in, f)
	if err != nil {
		return in, err
	}
	root, rulePath := in.Overlay.Value(), rules.RuleOf(f.Origin.Path)
	rule := root.At(rulePath)
	if slices.Contains(f.Origin.Path, tree.Step{Key: "matchLabels"}) && len(f.Origin.Path) == len(rulePath)+2 {
		return next, nil // the vendor's labels have already taken the workload out of the rule
	}
	switch p, err := setting.ParsePath(f.Setting, f.Target.Container != ""); {
	case isAboutPatch(f):
		root = rules.Without(root, f.Origin.Path)
	case err == nil:
		root = rules.Tidy(root.Set(rulePath, rules.Reset(rule, p)), rulePath)
	default:
		root = rules.Tidy(root.Set(rulePath, withoutPlacement(in, f, rulePath)), rulePath)
	}
	next.Overlay, err = in.Overlay.Change(root)
	return next, err
}

// withoutPlacement deletes a rule's placement or, where the vendor has adopted some of it, just that.
func withoutPlacement(in state, f finding.Finding, rulePath tree.Path) *tree.Value {
	rule := in.Overlay.Value().At(rulePath)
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
	root, rulePath := in.Overlay.Value(), rules.RuleOf(f.Origin.Path)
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
		root = root.Set(rulePath, pointAt(match.Rules(in.history, nil), to, s, rule.With("namespace", nil)))
	}
	in.Overlay, err = in.Overlay.Change(root)
	return in, err
}

// dropRule deletes the rule, or the exception, that f is about.
func dropRule(in state, f finding.Finding) (state, error) {
	path := rules.RuleOf(f.Origin.Path)
	if len(f.Origin.Path) > len(path) && f.Origin.Path[len(path)].Key == "except" {
		path = f.Origin.Path
	}
	var err error
	in.Overlay, err = in.Overlay.Change(rules.Without(in.Overlay.Value(), path))
	if err == nil && f.Code == finding.Renamed {
		return accept(in, f) // a rename is news even without a rule
	}
	return in, err
}
