package editing

import (
	"cmp"
	"slices"
	"strconv"

	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/engine/drift"
	"refit/internal/engine/upgrade"
	"refit/internal/finding"
	"refit/internal/kube"
)

func (v *View) input() engine.Input {
	return engine.Input{Release: v.Release, Overlay: v.Overlay, Profile: v.Profile, Lock: v.Lock, Previous: v.Result, ReadAdded: v.files.ReadAdded}
}

// BackgroundInput returns what the view was made of, for work on another goroutine. It reuses no earlier result.
func (v *View) BackgroundInput() engine.Input {
	return engine.Input{Release: v.files.Release, Overlay: v.Overlay, Profile: v.Profile, Lock: v.Lock, Cluster: v.Cluster, ReadAdded: v.files.ReadAdded}
}

// Pending returns the findings of all profiles that await the user's decision.
func (v *View) Pending() []finding.Finding {
	if v.pending == nil {
		var pending []finding.Finding
		// Without profiles, this view has seen all that a review would.
		if len(v.Overlay.Profiles) > 0 {
			pending, _ = upgrade.Review(v.input()) // its only error is an unknown profile, and it takes the overlay's own
		} else {
			pending = slices.DeleteFunc(slices.Clone(v.Findings), func(f finding.Finding) bool { return !f.NeedsReview() })
		}
		v.pending = &pending
	}
	return *v.pending
}

// DiffersFromLock reports whether there is a lock, and it is of another release.
func (v *View) DiffersFromLock() bool { return v.Lock != nil && v.Lock.Digest != v.Release.Digest() }

// VendorsChanges returns what the vendor has changed in images, scheduling and resources since the lock, and what restarts.
func (v *View) VendorsChanges() (changes []drift.Change, restarts []kube.ID, err error) {
	planned, err := upgrade.Preview(v.input(), nil, nil)
	if err != nil || planned.Review == nil {
		return nil, nil, err
	}
	elsewhere := slices.DeleteFunc(slices.Clone(planned.Review.Images), func(c drift.Change) bool { return c.Target.Container != "" })
	return append(planned.Changes, elsewhere...), planned.Review.Restarts, nil
}

// ShortName is a workload's name, and its container's.
func ShortName(id kube.ID) string {
	if id.Container != "" {
		return id.Title() + " › " + id.Container
	}
	return id.Title()
}

// FormerName is what a renamed workload or container was called.
func FormerName(f finding.Finding) string { return cmp.Or(f.Former.Container, f.Former.Title()) }

// Settle returns the edit that carries out one of a finding's actions. For [finding.Retarget], to is one of its [View.Targets].
func (v *View) Settle(f finding.Finding, action finding.Action, to kube.ID) (Edit, error) {
	in, err := upgrade.Settle(v.input(), f, action, to)
	if err != nil {
		return Edit{}, err
	}
	label := string(action) + ": " + ShortName(cmp.Or(to, f.Target))
	switch glob := v.GlobOf(f); {
	case action != finding.DropRule:
	case f.Origin.Shared:
		label = "do without the rule of " + f.Origin.File + ": " + ShortName(f.Target)
	case isAboutException(f):
		label = "drop the exception: " + ShortName(f.Target)
	case glob != "" && globOf(in.Overlay, f) == glob:
		label = "take " + ShortName(f.Target) + " out of the rule for " + glob
	}
	edit := v.withOverlay(in.Overlay, label)
	edit.Lock = in.Lock
	return edit, nil
}

// GlobOf returns the glob, in quotes, through which a finding's rule reaches its target and maybe others, or else "".
func (v *View) GlobOf(f finding.Finding) string { return globOf(v.Overlay, f) }

func globOf(overlay *rules.Overlay, f finding.Finding) string {
	if f.Acceptance() == "" || !f.Offers(finding.DropRule) || isAboutException(f) || f.Origin.File != overlay.Name {
		return ""
	}
	rule := rules.RuleOf(f.Origin.Path)
	for end := range len(rule) {
		if name := rules.Pattern(overlay.Value().At(rule[:end+1]).Get("name").Text()); rule[end].IsIndex && name.IsGlob() {
			return strconv.Quote(string(name))
		}
	}
	return ""
}

func isAboutException(f finding.Finding) bool {
	return f.Origin.Path.HasPrefix(rules.RuleOf(f.Origin.Path).Key("except"))
}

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
		for _, object := range v.Release.Slots() {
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
