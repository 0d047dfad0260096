package editing

import (
	"errors"
	"fmt"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/finding"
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

// Reset returns the edit that goes back to the vendor's value. Against an inherited one, that takes an exception,
// or an override where the rule is another profile's or file's.
func (s Subject) Reset(r Row) (Edit, error) {
	label := "reset " + r.Path.String()
	switch {
	case r.Source == Vendor:
		return Edit{}, errors.New("this is the vendor's value already")
	case r.Path.Setting == nil && r.Source == Own:
		return s.In(r.Container).resetContainer()
	case r.Source == Own:
		return s.edit(label, r.Path.Setting, dropOwn(r))
	case r.Path.Setting == nil:
		return Edit{}, r.comesFromElsewhere()
	}
	if edit, can, err := s.except(r); can {
		return edit, err
	}
	if r.Source == Derived || r.Path.Shape == setting.Intent || s.IsAll() {
		return Edit{}, r.comesFromElsewhere()
	}
	return s.override(r)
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
