package upgrade

import (
	"fmt"
	"slices"

	"refit/internal/config/lock"
	"refit/internal/config/setting"
	"refit/internal/engine"
	"refit/internal/engine/assess"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/rename"
)

// Review returns the findings of all profiles that await the user's decision.
func Review(in engine.Input) ([]finding.Finding, error) {
	assessed, err := pendingReview(in)
	return assessed.Findings, err
}

func pendingReview(in engine.Input) (assess.Assessment, error) {
	in.ValidateAll, in.Locked = false, false
	assessed, err := engine.CheckAllProfiles(in.Baseline(), in, nil, engine.Options{DryRun: true})
	assessed.Findings = slices.DeleteFunc(assessed.Findings, func(f finding.Finding) bool { return !f.NeedsReview() })
	return assessed, err
}

// LockToSave returns the lock of the release if nothing awaits review, and no rule needs the old lock to follow
// a rename. Otherwise it returns the lock of in, which holds just what has been settled.
func LockToSave(in engine.Input) (*lock.Lock, error) {
	history := in.Baseline().History
	if history.Differs() {
		if pending, err := pendingReview(in); err != nil || len(pending.Findings)+len(pending.Followers) > 0 {
			return in.Lock, err
		}
	}
	return lockAfter(history, in.Overlay), nil
}

// Settle carries out one of a finding's actions. It returns its input with a new overlay and lock, under
// which that finding is gone and all others remain. It changes the result for nothing but the finding's
// target and to, which is the new target for [finding.Retarget].
func Settle(in engine.Input, f finding.Finding, action finding.Action, to kube.ID) (engine.Input, error) {
	if !f.Offers(action) {
		return in, fmt.Errorf("%q does not settle this finding", action)
	}
	s := stateOf(in)
	before := s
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
	if err == nil {
		s, err = before.settledHere(s, f, action, to)
	}
	if err == nil && s.Lock != before.Lock && len(before.history.Renames) > 0 {
		s, err = keepFollowing(before, s.Input, f.Former)
	}
	return s.Input, err
}

// accept follows a rename, keeps the user's value over the vendor's new one, or takes note of other news.
func accept(in state, f finding.Finding) (_ state, err error) {
	if f.IsFromReview {
		in.Lock = in.Lock.WithReviewed(f)
		return in, nil
	}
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
