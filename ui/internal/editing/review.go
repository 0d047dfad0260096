package editing

import (
	"slices"

	"refit/internal/engine"
	"refit/internal/finding"
	"refit/internal/kube"
)

func (v *View) input() engine.Input {
	return engine.Input{Release: v.Release, Overlay: v.Overlay, Profile: v.Profile, Lock: v.Lock, Cache: v.cache}
}

// Pending returns the findings of all profiles that await the user's word.
func (v *View) Pending() []finding.Finding {
	if v.pending == nil {
		var pending []finding.Finding
		// Without profiles, this view has seen all that a review would.
		if len(v.Overlay.Profiles) > 0 {
			pending, _ = engine.Review(v.input()) // its only error is an unknown profile, and it takes the overlay's own
		} else {
			pending = slices.DeleteFunc(slices.Clone(v.Findings), func(f finding.Finding) bool { return !engine.NeedsReview(f) })
		}
		v.pending = &pending
	}
	return *v.pending
}

// DiffersFromLock reports whether there is a lock, and it is of another release.
func (v *View) DiffersFromLock() bool { return v.Lock != nil && v.Lock.Digest != v.Release.Digest() }

// VendorsChanges returns what the vendor has changed in images, scheduling and resources since the lock.
func (v *View) VendorsChanges() ([]engine.Change, error) {
	upgrade, err := engine.PlanUpgrade(v.input(), nil, nil)
	if err != nil {
		return nil, err
	}
	return upgrade.Changes, nil
}

// Acceptance says what accepting a finding means, or returns "" if it cannot be accepted.
func Acceptance(f finding.Finding) string {
	switch f.Code {
	case finding.NoMatch, finding.Ambiguous:
		return ""
	case finding.Renamed:
		return "follow the rename"
	case finding.VendorChanged, finding.Adopted:
		return "keep mine"
	}
	return "take note"
}

func (v *View) settled(label string, f finding.Finding, in engine.Input, err error) (Edit, error) {
	if err != nil {
		return Edit{}, err
	}
	edit := v.withOverlay(in.Overlay, label+": "+ShortName(f.Target))
	edit.Lock = in.Lock
	return edit, nil
}

// ShortName is a workload's name, and its container's.
func ShortName(id kube.ID) string {
	if id.Container != "" {
		return id.Name + " › " + id.Container
	}
	return id.Name
}

// Accept returns the edit that settles a finding as its [Acceptance] says.
func (v *View) Accept(f finding.Finding) (Edit, error) {
	in, err := engine.Accept(v.input(), f)
	return v.settled(Acceptance(f), f, in, err)
}

// TakeVendors returns the edit that deletes the user's side of a finding.
func (v *View) TakeVendors(f finding.Finding) (Edit, error) {
	in, err := engine.TakeVendors(v.input(), f)
	return v.settled("take the vendor's", f, in, err)
}

// DropRule returns the edit that deletes the rule that a finding is about.
func (v *View) DropRule(f finding.Finding) (Edit, error) {
	in, err := engine.DropRule(v.input(), f)
	return v.settled("drop the rule", f, in, err)
}

// Retarget returns the edit that points a finding's rule at one of its [View.Targets].
func (v *View) Retarget(f finding.Finding, to kube.ID) (Edit, error) {
	in, err := engine.Retarget(v.input(), f, to)
	f.Target = to
	return v.settled("point the rule at", f, in, err)
}

// CanRetarget reports whether a finding is about a name that could mean something else.
func CanRetarget(f finding.Finding) bool { return Acceptance(f) == "" || f.Code == finding.Renamed }

// Targets returns what a finding's rule could be pointed at, likeliest first.
func (v *View) Targets(f finding.Finding) []kube.ID {
	targets := slices.Clone(f.Candidates)
	add := func(id kube.ID) {
		if !slices.Contains(targets, id) {
			targets = append(targets, id)
		}
	}
	if f.Code == finding.Renamed {
		add(f.Target)
	}
	if f.Target.Container == "" {
		for _, object := range v.Release.Workloads() {
			add(object.ID)
		}
		return targets
	}
	holder := f.Target
	for _, r := range v.Renames {
		if r.From == holder.In("") {
			holder = r.To
		}
	}
	if object := v.Workload(holder); object != nil {
		for _, container := range v.vendor(object).Containers() {
			add(object.ID.In(container.Name))
		}
	}
	return targets
}
