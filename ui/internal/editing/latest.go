package editing

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/kube"
	"refit/internal/kube/patch"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// A workload's rule and its object's patch can both give a value, and the patch applies last.
// So that the latest edit wins, an edit of either takes the value from the other.

// ownPart is a smallest part of a setting that a workload's own rule sets or removes.
type ownPart struct {
	rules.Touch
	at rules.Address
}

// in returns what a workload has for the part.
func (p ownPart) in(w kube.Workload) *tree.Value {
	return p.Setting.Read(w, setting.ContainerName(p.at.Container))
}

func (p ownPart) equals(other ownPart) bool {
	return p.at.Container == other.at.Container && p.Setting.String() == other.Setting.String() && tree.Equal(p.Value, other.Value)
}

// copied returns a workload with the part as another has it.
func (p ownPart) copied(from, to kube.Workload) kube.Workload {
	container := setting.ContainerName(p.at.Container)
	source, target := p.Setting.Locate(from, container), p.Setting.Locate(to, container)
	if source == nil || target == nil || tree.Equal(p.in(from), p.in(to)) {
		return to
	}
	value, old := from.Value.At(source), to.Value.At(target)
	switch {
	case p.Setting.IsWhole():
	case p.Setting.Shape == setting.Image:
		image := kube.ParseImage(value.Text())
		if kept := kube.ParseImage(old.Text()); p.Setting.Fields[0] == "repository" {
			image.Tag, image.Digest = kept.Tag, kept.Digest
		} else {
			image.Repository = kept.Repository
		}
		value = tree.NewString(image.String())
	case tree.Equal(p.Setting.Without(old), p.Setting.Without(value)): // so that a list keeps its order
	default:
		value = withPart(old, p.Setting, p.Setting.In(value))
	}
	to.Value = to.Value.Set(target, value)
	return to
}

// ownParts lists what a version of the overlay has in the workload's own rules.
func (v *View) ownParts(overlay *rules.Overlay, w *release.Workload) (parts []ownPart) {
	one := Subject{View: v, Chosen: []*release.Workload{w}}
	for _, container := range append(one.Containers(), "") {
		at := one.In(container).addressOf(w)
		for _, edits := range overlay.EditsAt(at) {
			for _, touch := range edits.Touches() {
				parts = append(parts, ownPart{touch, at})
			}
		}
	}
	return parts
}

// changedParts lists those of a workload's own rules that another overlay adds, changes or lacks.
func (v *View) changedParts(next *rules.Overlay, w *release.Workload) []ownPart {
	before, after := v.ownParts(v.Overlay, w), v.ownParts(next, w)
	return slices.DeleteFunc(slices.Concat(before, after), func(p ownPart) bool {
		return slices.ContainsFunc(before, p.equals) && slices.ContainsFunc(after, p.equals)
	})
}

// withOverlay is [View.withOverlay] for an edit of settings, which [Edit.Finished] lets win over patches.
func (s Subject) withOverlay(overlay *rules.Overlay, label string) Edit {
	edit := s.View.withOverlay(overlay, label)
	edit.subject = &s
	return edit
}

// overPatches takes what an edit of settings changes out of the objects' own patches.
func (s Subject) overPatches(edit Edit) (Edit, error) {
	for _, w := range s.Workloads() {
		if old := (Object{s.View, w.Object}); len(old.ownRules()) == 0 || old.IsDropped() {
			continue
		}
		parts := s.changedParts(edit.Overlay, w)
		if len(parts) == 0 {
			continue
		}
		tried, err := s.session.Try(edit.State)
		if err != nil {
			return Edit{}, err
		}
		if edit.Overlay, err = (Object{tried, tried.versionOf(w.Object)}).yielding(w, parts); err != nil {
			return Edit{}, err
		}
	}
	return edit, nil
}

// yielding returns the overlay with a patch that leaves some parts of a workload as its rules make them.
func (o Object) yielding(w *release.Workload, parts []ownPart) (*rules.Overlay, error) {
	base, err := o.unpatched()
	if err != nil {
		return nil, err
	}
	now := o.View.Parse(o.Object)
	ruled, result := w.In(base), w.In(now)
	for _, p := range parts {
		result = p.copied(ruled, result)
	}
	wanted := w.Slot.Write(now, result)
	if patch.Between(now, wanted) == nil {
		return o.Overlay, nil
	}
	return o.Overlay.Change(o.withPatch(patch.Between(base, wanted)))
}

// withRulesFor returns the object once its workloads' own rules agree with a wanted value. What is no scalar is left to the patch.
func (o Object) withRulesFor(wanted *tree.Value) (_ Object, err error) {
	state := o.State
	for _, w := range o.Workloads {
		for _, p := range o.ownParts(o.Overlay, w) {
			switch value := p.in(w.In(wanted)); {
			case tree.Equal(value, p.in(o.result(w))):
			case value.IsScalar() && p.Value.IsScalar() && !tree.Equal(value, p.in(o.vendor(w))):
				state.Overlay, err = state.Overlay.Set(p.at, p.Setting, value)
			default:
				state.Overlay, err = state.Overlay.Reset(p.at, p.Setting)
			}
			if err != nil {
				return o, err
			}
		}
	}
	if state == o.State {
		return o, nil
	}
	tried, err := o.session.Try(state)
	if err != nil {
		return o, err
	}
	return Object{tried, tried.versionOf(o.Object)}, nil
}
