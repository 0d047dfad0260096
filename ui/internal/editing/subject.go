package editing

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// Subject is what an edit goes to: some workloads, or all of them, future ones included.
type Subject struct {
	*View
	// Chosen is empty for all workloads. The first is the one whose values are shown.
	Chosen []*release.Workload
	// Container is "" for the workloads' own settings.
	Container string
}

// IsAll reports whether the subject is the rule for all workloads.
func (s Subject) IsAll() bool { return len(s.Chosen) == 0 }

// Workloads returns the workloads that the subject stands for.
func (s Subject) Workloads() []*release.Workload {
	switch {
	case !s.IsAll():
		return s.Chosen
	case s.allReachesComponents():
		return s.Release.Slots()
	}
	return s.Release.Workloads()
}

// In returns the subject for one of its containers, or for "" the workloads themselves.
func (s Subject) In(container string) Subject {
	s.Container = container
	return s
}

// Name calls the subject for a message.
func (s Subject) Name() string {
	name := fmt.Sprintf("%d marked workloads", len(s.Chosen))
	switch len(s.Chosen) {
	case 0:
		name = "all workloads"
	case 1:
		name = s.Chosen[0].ID.Title()
	}
	if s.Container != "" {
		name += " › " + ContainerLabel(s.Container)
	}
	return name
}

// ContainerLabel calls a container rule by its name, or the one for all by what it means.
func ContainerLabel(name string) string {
	if name == string(everything) {
		return "every container"
	}
	return name
}

// vendorValue returns the vendor's value of a setting. All workloads together have none.
func (s Subject) vendorValue(row *setting.Setting) *tree.Value {
	if s.IsAll() {
		return nil
	}
	return row.Read(s.vendor(s.Chosen[0]), setting.ContainerName(s.Container))
}

// addresses returns the rules that take an edit of a setting. It passes over workloads that lack it.
func (s Subject) addresses(row *setting.Setting) []rules.Address {
	if s.IsAll() {
		return []rules.Address{{Profile: s.Profile, Workloads: s.selectorForAll(row), Container: s.Container}}
	}
	var all []rules.Address
	for _, object := range s.Chosen {
		w := s.vendor(object)
		if _, has := w.Container(s.Container); row.AppliesTo(w) && (has || s.Container == "") {
			all = append(all, s.addressOf(object))
		}
	}
	return all
}

func (s Subject) addressOf(object *release.Workload) rules.Address {
	var namesakes []kube.ID
	for _, named := range s.Matches.ObjectsNamed(object.ID.Name) {
		for _, other := range named.Workloads {
			if other.Slot.IsComponent() == object.Slot.IsComponent() {
				namesakes = append(namesakes, other.ID)
			}
		}
	}
	return rules.Address{Profile: s.Profile, Workloads: rules.SelectorFor(object.ID, namesakes), Container: s.Container}
}

// layer is what one rule does to the subject.
type layer struct {
	rules.Edits
	rule *rules.Rule
}

// layers returns what the overlay does to the subject, in the order that it applies.
func (s Subject) layers() []layer {
	var all []layer
	if !s.IsAll() {
		for _, c := range s.Contributions(s.Chosen[0], s.vendor(s.Chosen[0]), s.Container) {
			all = append(all, layer{c.Edits, c.Rule})
		}
		return all
	}
	sections, _ := s.Overlay.Active(s.Profile) // the view was made with this profile
	for _, section := range sections {
		for _, rule := range slices.DeleteFunc(slices.Clone(section.Workloads), func(r *rules.Rule) bool { return !isForMost(r) }) {
			if s.Container == "" {
				all = append(all, layer{rule.Edits, rule})
			}
			for _, inner := range rule.Containers {
				if string(inner.Name) == s.Container {
					all = append(all, layer{inner.Edits, rule})
				}
			}
		}
	}
	return all
}

// origin says whether a layer's value of a setting is the subject's own, or else where it comes from.
func (s Subject) origin(l layer, row *setting.Setting) (Source, From) {
	own := rules.Address{Workloads: s.selectorForAll(row)}
	if !s.IsAll() {
		own = s.addressOf(s.Chosen[0])
	}
	switch {
	case l.Origin.Shared:
		return Inherited, s.sharedAt(l.Origin)
	case !s.isInProfile(l.rule) && rules.ProfileOf(l.Origin) != "":
		return Inherited, From{"profile", "your profile " + rules.ProfileOf(l.Origin)}
	case !s.isInProfile(l.rule):
		return Inherited, From{"base", "the base profile"}
	case isForMost(l.rule) && !s.IsAll():
		return Inherited, From{"all", "the rule for all workloads"}
	case isForMost(l.rule) && !isForAll(l.rule):
		return Inherited, From{"most", "the rule for all, with " + textfmt.Count(len(l.rule.Except), "exception")}
	case !own.Owns(l.rule):
		return Inherited, From{"rule", "your rule for " + string(l.rule.Name)}
	case !slices.ContainsFunc(s.Overlay.EditsAt(rules.Address{Profile: s.Profile, Workloads: own.Workloads, Container: s.Container}), l.isAt):
		return Inherited, From{"rule", "your rule for " + s.Overlay.Value().At(l.Origin.Path).Get("name").Text()}
	}
	return Own, From{}
}

// sharedAt names a rule of a shared file.
func (v *View) sharedAt(origin finding.Origin) From {
	name := strings.TrimSuffix(filepath.Base(origin.File), filepath.Ext(origin.File))
	return From{name, fmt.Sprintf("your %s rule at %s:%d", name, origin.File, v.Overlay.Locate(origin).Line)}
}

func (l layer) isAt(edits rules.Edits) bool { return l.Origin.Equal(edits.Origin) }

// Line returns where the subject's last rule is in the overlay.
func (s Subject) Line() int {
	for _, l := range slices.Backward(s.layers()) {
		if !l.Origin.Shared {
			return s.Overlay.Locate(l.Origin).Line
		}
	}
	return 1
}

// change is an edit to the rule at one address.
type change func(*rules.Overlay, rules.Address) (*rules.Overlay, error)

// edit makes a change to a setting in each of the subject's rules.
func (s Subject) edit(label string, row *setting.Setting, do change) (Edit, error) {
	overlay := s.Overlay
	for _, address := range s.addresses(row) {
		var err error
		if overlay, err = do(overlay, address); err != nil {
			return Edit{}, err
		}
	}
	edit := s.withOverlay(overlay, label+" on "+s.Name())
	edit.Reach = len(s.Workloads())
	return edit, nil
}

// update passes the user's whole value of p's setting through rewrite, in the rule that
// holds p, or else in the last.
func update(p setting.Path, rewrite func(own *tree.Value) *tree.Value) change {
	return func(o *rules.Overlay, a rules.Address) (*rules.Overlay, error) {
		var last *tree.Value
		for i, edits := range slices.Backward(o.EditsAt(a)) {
			own := edits.Values.Get(p.Key)
			if p.In(own) != nil {
				return o.Change(rules.Tidy(o.Value().Set(edits.Origin.Path.Key(p.Key), rewrite(own).OrNil()), edits.Origin.Path))
			}
			if i == len(o.EditsAt(a))-1 {
				last = own
			}
		}
		if value := rewrite(last); value != last {
			return o.Set(a, setting.Path{Setting: p.Setting}, value)
		}
		return o, nil
	}
}

// ownValue returns what the first of the subject's rules gives a part of a setting.
func (s Subject) ownValue(p setting.Path) (value *tree.Value) {
	addresses := s.addresses(p.Setting)
	if len(addresses) == 0 {
		return nil
	}
	for _, edits := range s.Overlay.EditsAt(addresses[0]) {
		if part := p.In(edits.Values.Get(p.Key)); part != nil {
			value = part
		}
	}
	return value
}

// Source says whether any rule reaches the subject, and whether one is in the profile being edited.
func (s Subject) Source() Source {
	layers := s.layers()
	switch {
	case len(layers) == 0:
		return Vendor
	case s.isInProfile(layers[len(layers)-1].rule):
		return Own
	}
	return Inherited
}
