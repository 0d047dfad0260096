package editing

import (
	"errors"
	"fmt"
	"slices"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube/placement"
	"refit/internal/kube/release"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// Remove returns the edit that takes a row's value out of the result, whoever set it.
func (s Subject) Remove(r Row) (Edit, error) {
	switch {
	case r.Path.Setting == nil:
		return Edit{}, errors.New("a container stays; open it to remove one of its settings")
	case r.IsEmpty() && s.IsAll() && r.Path.Shape != setting.Intent:
	case r.IsEmpty() || r.Yours == Removed:
		return Edit{}, errors.New("there is nothing here to remove")
	case r.Source == Derived:
		return Edit{}, r.comesFromElsewhere()
	case r.Source == Own && r.vendor == nil && r.removal == nil:
		return s.edit("remove "+r.Path.String(), r.Path.Setting, dropOwn(r))
	}
	if err := r.Path.CheckRemovable(); err != nil {
		return Edit{}, err
	}
	overlay, restated := s.Overlay, 0
	for _, one := range s.each() {
		others := one.othersAt(r)
		for _, address := range one.addresses(r.Path.Setting) {
			var err error
			if overlay, err = removeAllBut(overlay, address, r.Path, others); err != nil {
				return Edit{}, err
			}
			restated += others.Len()
		}
	}
	edit := s.withOverlay(overlay, "remove "+r.Path.String()+" on "+s.Name())
	if restated > 0 {
		edit.Caveat = fmt.Sprintf("removed; your rule now restates the rest of %s", r.Path)
	}
	return edit, nil
}

// each returns a subject for every chosen workload, or the one for all.
func (s Subject) each() []Subject {
	if s.IsAll() {
		return []Subject{s}
	}
	all := make([]Subject, len(s.Chosen))
	for i := range all {
		all[i] = Subject{View: s.View, Chosen: s.Chosen[i : i+1], Container: s.Container}
	}
	return all
}

// othersAt returns the entries that share a row's path, such as tolerations of the same key.
func (s Subject) othersAt(r Row) (entries *tree.Value) {
	if !isListed(r.Path) || r.shown() == nil {
		return nil
	}
	for _, other := range s.Rows() {
		isLive := other.shown() != nil && other.Yours != Removed && other.Source != Derived
		if isLive && other.Path.String() == r.Path.String() && !(part{r.Path, r.shown()}).isSame(part{other.Path, other.shown()}) {
			entries = entries.Append(other.shown().Item(0))
		}
	}
	return entries
}

// removeAllBut removes a path, which takes all its entries, and then gives some of them again.
func removeAllBut(o *rules.Overlay, a rules.Address, p setting.Path, kept *tree.Value) (*rules.Overlay, error) {
	o, err := o.Remove(a, p)
	if err != nil || kept == nil {
		return o, err
	}
	return o.Set(a, p, kept)
}

func dropOwn(r Row) change {
	if r.yours != nil && r.removal == nil {
		return update(r.Path, part{r.Path, r.yours}.without)
	}
	return func(o *rules.Overlay, a rules.Address) (*rules.Overlay, error) {
		if r.removal != nil {
			return o.Reset(a, *r.removal)
		}
		return o.Reset(a, r.Path)
	}
}

func (r Row) comesFromElsewhere() error {
	return fmt.Errorf("this comes from %s; change it there", r.Origin())
}

// Origin says in words where the row's value comes from.
func (r Row) Origin() string {
	switch {
	case r.Source == Vendor:
		return "the vendor"
	case r.Source == Own:
		return "this rule"
	case r.From == fromAll:
		return "the rule for all workloads"
	case r.From == fromBase:
		return "the base profile"
	}
	return "your " + r.From
}

// Reset returns the edit that goes back to the vendor's value. Against an inherited one, that takes an override.
func (s Subject) Reset(r Row) (Edit, error) {
	label := "reset " + r.Path.String()
	switch {
	case r.Source == Vendor:
		return Edit{}, errors.New("this is the vendor's value already")
	case r.Path.Setting == nil && r.Source == Own:
		return s.In(r.Container).resetContainer()
	case r.Source == Own:
		return s.edit(label, r.Path.Setting, dropOwn(r))
	case r.Path.Setting == nil || r.Source == Derived || r.Path.Shape == setting.Intent || s.IsAll():
		return Edit{}, r.comesFromElsewhere()
	}
	return s.edit(label, r.Path.Setting, func(o *rules.Overlay, a rules.Address) (_ *rules.Overlay, err error) {
		vendor := r.Path.In(s.vendorValue(r.Path.Setting))
		if vendor == nil || vendor.Kind() == tree.List && r.yours != nil {
			o, err = o.Remove(a, r.Path)
		}
		if vendor == nil || err != nil {
			return o, err
		}
		return o.Set(a, r.Path, vendor)
	})
}

func (s Subject) resetContainer() (Edit, error) {
	return s.edit("reset everything", resources(), func(o *rules.Overlay, a rules.Address) (_ *rules.Overlay, err error) {
		for _, row := range setting.All(true) {
			if o, err = o.Reset(a, setting.Path{Setting: row}); err != nil {
				return nil, err
			}
		}
		return o, nil
	})
}

// HasPendingPods reports whether any of the subject's pods find no room.
func (s Subject) HasPendingPods() bool {
	return slices.ContainsFunc(s.Workloads(), func(o *release.Workload) bool {
		verdict := s.PlacementOf(o)
		return verdict != nil && verdict.Fits < verdict.Wanted
	})
}

// FixFor returns the change that would let a workload's pods run, or nil.
func (v *View) FixFor(w *release.Workload) *placement.Fix {
	if p := v.PlacementOf(w); p != nil {
		return p.Fix
	}
	return nil
}

// Fixable returns the subject's workloads for which a fix is known.
func (s Subject) Fixable() []*release.Workload {
	return slices.DeleteFunc(slices.Clone(s.Workloads()), func(o *release.Workload) bool { return s.FixFor(o) == nil })
}

// Fix returns the edit that takes the suggested fixes. If all workloads need the same, it goes to their common rule.
func (s Subject) Fix() (Edit, error) {
	broken := s.Fixable()
	if len(broken) == 0 {
		return Edit{}, errors.New("there is no fix to take here")
	}
	first := s.FixFor(broken[0])
	differs := func(o *release.Workload) bool {
		isSpared := o.IsDaemonSet() && s.SparesDaemonSets()
		fix := s.FixFor(o)
		return isSpared != (fix == nil) || fix != nil && !tree.Equal(fix.Rule, first.Rule)
	}
	if s.IsAll() && !slices.ContainsFunc(s.Workloads(), differs) {
		return s.place(first.Summary, first.Rule)
	}
	overlay, label := s.Overlay, "fix "+textfmt.Count(len(broken), "workload")
	for _, object := range broken {
		var err error
		if overlay, err = overlay.Merge(s.In("").addressOf(object), s.FixFor(object).Rule); err != nil {
			return Edit{}, err
		}
	}
	if len(broken) == 1 {
		label = first.Summary + " on " + broken[0].ID.Title()
	}
	return s.withOverlay(overlay, label), nil
}

func (s Subject) place(label string, fragment *tree.Value) (Edit, error) {
	return s.In("").edit(label, setting.Named("nodeSelector"), func(o *rules.Overlay, a rules.Address) (*rules.Overlay, error) { return o.Merge(a, fragment) })
}

// PlaceOn returns the edit that selects a pool's nodes and tolerates their taints.
func (s Subject) PlaceOn(pool placement.Pool) (Edit, error) {
	var tolerations *tree.Value
	for _, taint := range pool.Taints {
		tolerations = tolerations.Append(tolerationOf(taint))
	}
	fragment := tree.NewMap(tree.Field{Key: "nodeSelector", Value: tree.NewStringMap(pool.Key, pool.Value)}).With("tolerations", tolerations)
	return s.place("select the pool "+pool.Key+"="+pool.Value, fragment)
}

// Allow returns the edit that accepts a finding for its workload or, if it is about none, for the whole release.
func (v *View) Allow(f finding.Finding) (Edit, error) {
	object := v.Workload(f.Target)
	if object == nil {
		overlay, err := v.Overlay.WithAllowed(v.Profile, f.Code)
		if err != nil {
			return Edit{}, err
		}
		return v.withOverlay(overlay, fmt.Sprintf("allow %s in the whole release", f.Code)), nil
	}
	fragment := tree.NewMap(tree.Field{Key: "allow", Value: tree.NewStrings(string(f.Code))})
	overlay, err := v.Overlay.Merge(Subject{View: v}.addressOf(object), fragment)
	if err != nil {
		return Edit{}, err
	}
	return v.withOverlay(overlay, fmt.Sprintf("allow %s on %s", f.Code, object.ID.Title())), nil
}
