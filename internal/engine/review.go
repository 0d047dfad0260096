package engine

import (
	"errors"
	"slices"

	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/rename"
	"refit/internal/yaml/tree"
)

// The functions here settle one finding at a time, for an editor. Each returns its input
// with a new overlay and lock, in which that finding is gone and all others remain.

// NeedsReview reports whether f is news since the lock, or a rule that has lost its target.
func NeedsReview(f finding.Finding) bool {
	switch f.Code {
	case finding.NoMatch, finding.Ambiguous, finding.Renamed, finding.VendorChanged, finding.Adopted, finding.Added, finding.Removed:
		return true
	}
	return f.Code == finding.Immutable && f.Severity == finding.Warning && f.Origin == nil
}

// Review returns the findings of all profiles that await the user's word.
func Review(in Input) ([]finding.Finding, error) {
	in.Thorough, in.Locked = false, false
	survey, err := TakeSurvey(in, nil)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(withoutUpgradeAdvice(survey.Findings), func(f finding.Finding) bool { return !NeedsReview(f) }), nil
}

// LockToSave returns the lock of the release if nothing awaits review. Otherwise it returns
// the lock of in, which holds just what has been settled.
func LockToSave(in Input) (*lock.Lock, error) {
	if in.past().differs() {
		if pending, err := Review(in); err != nil || len(pending) > 0 {
			return in.Lock, err
		}
	}
	return NewLock(in.Release, in.Overlay), nil
}

// Accept follows a rename, keeps the user's value over the vendor's new one, or takes note of other news.
func Accept(in Input, f finding.Finding) (Input, error) {
	if f.Code == finding.NoMatch || f.Code == finding.Ambiguous {
		return in, errors.New("this rule has no target; pick one, or drop the rule")
	}
	h := in.past()
	lockedAs, object := h.lockedAs(f.Target), findWorkload(in.Release, f.Target)
	var err error
	switch f.Code {
	case finding.Renamed:
		in.Overlay, in.Lock, err = moveTo(in, rename.Rename{From: f.Former, To: f.Target})
	case finding.Removed:
		in.Lock = in.Lock.Without(f.Former)
	case finding.Added:
		in.Lock = in.Lock.With(lockedAs.In(""), lock.Of(object.Workload()), f.Target.Container)
	case finding.Immutable:
		in.Lock = in.Lock.WithImmutable(lockedAs, lock.ImmutableFields(object.Workload()))
	default:
		in.Lock = withVendorsValue(in, f, lockedAs)
	}
	return in, err
}

// isAboutPatch tells a patched field from a setting, whose name it may share. Placement is compared
// as a whole even where only a patch edits it, and then the origin is the rule itself.
func isAboutPatch(f finding.Finding) bool {
	rule := outermostRule(f.Origin)
	return len(f.Origin) > len(rule) && len(rule) >= 2 && rule[len(rule)-2].Key == "objects"
}

func withVendorsValue(in Input, f finding.Finding, lockedAs kube.ID) *lock.Lock {
	if isAboutPatch(f) {
		return withVendorsField(in, f, lockedAs)
	}
	vendor := findWorkload(in.Release, f.Target).Workload()
	if f.Setting == placementSetting {
		for _, s := range placementSettings() {
			in.Lock = in.Lock.WithValue(lockedAs, setting.Path{Setting: s}, s.Read(vendor, ""))
		}
		return in.Lock
	}
	p, _ := setting.ParsePath(f.Setting, f.Target.Container != "")
	return in.Lock.WithValue(lockedAs, p, p.Read(vendor, setting.ContainerName(f.Target.Container)))
}

func withVendorsField(in Input, f finding.Finding, lockedAs kube.ID) *lock.Lock {
	m := in.matchAll()
	for _, object := range m.patchedObjects() {
		if object.ID != f.Target {
			continue
		}
		for _, t := range m.patchTouches(object, object.Value()) {
			if t.Name == f.Setting {
				return in.Lock.WithObject(lockedAs, in.Lock.Objects[lockedAs].Record(m.lockedName(object, t), t.Vendor))
			}
		}
	}
	return in.Lock
}

// TakeVendors settles vendor-changed or adopted by deleting the user's side of it.
func TakeVendors(in Input, f finding.Finding) (Input, error) {
	if f.Code != finding.VendorChanged && f.Code != finding.Adopted {
		return in, errors.New("this is not about a value of yours")
	}
	next, err := Accept(in, f)
	if err != nil {
		return in, err
	}
	root, rulePath := in.Overlay.Value(), rules.RuleOf(f.Origin)
	rule := root.At(rulePath)
	if slices.Contains(f.Origin, tree.Step{Key: "matchLabels"}) && len(f.Origin) == len(rulePath)+2 {
		return next, nil // the vendor's labels have already taken the workload out of the rule
	}
	switch p, err := setting.ParsePath(f.Setting, f.Target.Container != ""); {
	case isAboutPatch(f):
		root = rules.Without(root, f.Origin)
	case err == nil:
		root = rules.Tidy(root.Set(rulePath, rules.Reset(rule, p)), rulePath)
	default:
		root = rules.Tidy(root.Set(rulePath, withoutPlacement(in, f, rulePath)), rulePath)
	}
	next.Overlay, err = in.Overlay.Change(root)
	return next, err
}

// withoutPlacement deletes a rule's placement or, where the vendor has adopted some of it, just that.
func withoutPlacement(in Input, f finding.Finding, rulePath tree.Path) *tree.Value {
	rule := in.Overlay.Value().At(rulePath)
	parsed, err := rules.ParseFragment(rule)
	if err != nil {
		return rule
	}
	vendor := findWorkload(in.Release, f.Target).Workload()
	outcome := func(rule *tree.Value) []string {
		w, _ := tryFragment(vendor, rule.With("containers", nil))
		return placementFacts(w)
	}
	for _, t := range parsed.Touches() {
		if rest := rules.Reset(rule, t.Setting); t.Setting.IsPlacement() && (f.Code != finding.Adopted || slices.Equal(outcome(rest), outcome(rule))) {
			rule = rest
		}
	}
	return rule
}

// Retarget points the name that f is about at another workload or container.
func Retarget(in Input, f finding.Finding, to kube.ID) (Input, error) {
	var err error
	if f.Former != (kube.ID{}) {
		in.Overlay, in.Lock, err = moveTo(in, rename.Rename{From: f.Former, To: to})
		return in, err
	}
	if f.Origin == nil {
		return in, errors.New("this is not about a rule")
	}
	root, rulePath := in.Overlay.Value(), rules.RuleOf(f.Origin)
	name := tree.NewString(to.Name)
	if to.Container != "" {
		name = tree.NewString(to.Container)
	}
	switch {
	case root.At(f.Origin) == nil:
		root = root.Set(f.Origin[:len(f.Origin)-1], name)
	case to.Container != "" || f.Origin[len(f.Origin)-1].IsIndex:
		root = root.Set(f.Origin, name)
	default:
		rule := root.At(rulePath)
		s := rules.Selector{Kinds: append(rule.Get("kind").Texts(), rule.Get("kind").Text())}
		if rule.Get("kind") == nil {
			s.Kinds = nil
		}
		root = root.Set(rulePath, match(in.Release, &history{}, nil).pointAt(to, s, rule.With("namespace", nil)))
	}
	in.Overlay, err = in.Overlay.Change(root)
	return in, err
}

// DropRule deletes the rule, or the exception, that f is about.
func DropRule(in Input, f finding.Finding) (Input, error) {
	if f.Origin == nil {
		return in, errors.New("this is not about a rule")
	}
	path := rules.RuleOf(f.Origin)
	if len(f.Origin) > len(path) && f.Origin[len(path)].Key == "except" {
		path = f.Origin
	}
	var err error
	in.Overlay, err = in.Overlay.Change(rules.Without(in.Overlay.Value(), path))
	if err == nil && f.Code == finding.Renamed {
		return Accept(in, f) // a rename is news even without a rule
	}
	return in, err
}
