package editing

import (
	"errors"
	"fmt"
	"slices"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// "All workloads" is two rules. Placement goes to one that leaves DaemonSets out,
// since a storage or network plugin must stay on every node; all else goes to a plain one.

const (
	everything = rules.Pattern("*")
	daemonSet  = "DaemonSet"
)

func isForAll(r *rules.Rule) bool { return isForMost(r) && len(r.Except) == 0 }

// isForMost reports whether r is for all workloads, but for its exceptions.
func isForMost(r *rules.Rule) bool {
	isNarrowed := r.Namespace != nil || !r.MatchLabels.IsEmpty() || r.Component != ""
	return r.Name == everything && !isNarrowed && (len(r.Kinds) == 0 || r.TakesAnyKind() || listsAllButDaemonSet(r.Kinds))
}

func sparesDaemonSets(r *rules.Rule) bool { return r.NoDaemonSets || listsAllButDaemonSet(r.Kinds) }

// keepsOwn reports whether a narrower rule has the last word on a value of the subject, so that one for all does not reach it.
func (s Subject) keepsOwn(p setting.Path) bool {
	for _, l := range slices.Backward(s.layers()) {
		if isForAll(l.rule) && s.isInProfile(l.rule) {
			return false
		}
		if p.In(l.Values.Get(p.Key)) != nil || slices.ContainsFunc(l.Remove, func(removal setting.Path) bool { return removal.Covers(p) }) {
			return !isForMost(l.rule) && s.isInProfile(l.rule)
		}
	}
	return false
}

// keptBy is the caveat for an edit of all that some do not follow.
func keptBy(count, total int, noun, what string) string {
	verb := "keep their"
	if count == 1 {
		verb = "keeps its"
	}
	return fmt.Sprintf("%d of %s %s own %s", count, textfmt.Count(total, noun), verb, what)
}

// allReachesComponents reports whether "All workloads" takes in operators' components. It does not where
// the overlay has a rule for all that passes over them, which an edit must not widen unasked.
func (v *View) allReachesComponents() bool {
	var forAll []*rules.Rule
	for _, section := range v.Overlay.Sections() {
		forAll = append(forAll, slices.DeleteFunc(slices.Clone(section.Workloads), func(r *rules.Rule) bool { return !isForMost(r) })...)
	}
	return len(forAll) == 0 && len(v.Release.Components()) > 0 || slices.ContainsFunc(forAll, func(r *rules.Rule) bool { return r.TakesAnyKind() })
}

func (v *View) all() rules.Selector {
	if v.allReachesComponents() {
		return rules.Selector{Name: everything, Kinds: []string{"*"}}
	}
	return rules.Selector{Name: everything}
}

func listsAllButDaemonSet(kinds []string) bool {
	return !slices.ContainsFunc(kube.WorkloadKinds(), func(kind string) bool { return slices.Contains(kinds, kind) == (kind == daemonSet) })
}

// placesDaemonSets reports whether an overlay already places all workloads by the plain rule.
func placesDaemonSets(o *rules.Overlay) bool {
	for _, section := range o.Sections() {
		for _, rule := range section.Workloads {
			if !rule.Origin.Shared && isForMost(rule) && !sparesDaemonSets(rule) && placementOf(rule.Edits) != nil {
				return true
			}
		}
	}
	return false
}

// placementOf returns the part of a rule that decides where pods run, or nil.
func placementOf(edits rules.Edits) (fragment *tree.Value) {
	for _, p := range edits.Remove {
		if p.IsPlacement() {
			fragment = rules.WithRemoval(fragment, p.String())
		}
	}
	for _, field := range edits.Values.Fields() {
		if setting.Named(field.Key).IsPlacement() {
			fragment = fragment.With(field.Key, field.Value)
		}
	}
	return fragment
}

// SparesDaemonSets reports whether the placement of all workloads leaves DaemonSets out.
// In a release of nothing else it cannot.
func (v *View) SparesDaemonSets() bool { return !v.PlacesDaemonSets && v.HasOtherKinds() }

// HasOtherKinds reports whether any workload is not a DaemonSet.
func (v *View) HasOtherKinds() bool {
	return slices.ContainsFunc(Subject{View: v}.Workloads(), func(o *release.Workload) bool { return !o.IsDaemonSet() })
}

func (v *View) selectorForAll(row *setting.Setting) rules.Selector {
	if row.IsPlacement() && v.SparesDaemonSets() {
		return v.allButDaemonSets()
	}
	return v.all()
}

func (v *View) allButDaemonSets() rules.Selector {
	for _, rule := range v.Overlay.Section(v.Profile).Workloads {
		if isForAll(rule) && sparesDaemonSets(rule) {
			return rule.Selector
		}
	}
	selector := v.all()
	selector.NoDaemonSets = true
	return selector
}

// ToggleDaemonSets returns the edit that lets the placement of all workloads reach DaemonSets, or no longer.
func (v *View) ToggleDaemonSets() (Edit, error) {
	if !v.HasOtherKinds() {
		return Edit{}, errors.New("this release has only DaemonSets, so they cannot be left out")
	}
	from := rules.Address{Profile: v.Profile, Workloads: v.allButDaemonSets()}
	to := rules.Address{Profile: v.Profile, Workloads: v.all()}
	label := "include DaemonSets in the placement of all workloads"
	if v.PlacesDaemonSets {
		from, to, label = to, from, "leave DaemonSets out of the placement of all workloads"
	}
	overlay, err := movePlacement(v.Overlay, from, to)
	if err != nil {
		return Edit{}, err
	}
	edit := v.withOverlay(overlay, label)
	edit.PlacesDaemonSets = !v.PlacesDaemonSets
	return edit, nil
}

func movePlacement(o *rules.Overlay, from, to rules.Address) (_ *rules.Overlay, err error) {
	for _, edits := range o.EditsAt(from) {
		if fragment := placementOf(edits); fragment != nil && err == nil {
			o, err = o.Merge(to, fragment)
		}
	}
	for _, row := range setting.All(false) {
		if row.IsPlacement() && err == nil {
			o, err = o.Reset(from, setting.Path{Setting: row})
		}
	}
	return o, err
}
