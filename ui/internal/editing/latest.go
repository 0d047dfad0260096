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

// overPatches takes what an edit of settings changes out of the objects' own patches. It renders twice, for any number of them.
func (s Subject) overPatches(edit Edit) (Edit, error) {
	var patched []*release.Object
	parts := map[*release.Workload][]ownPart{}
	for _, w := range s.Workloads() {
		if old := (Object{s.View, w.Object}); len(old.ownRules()) == 0 || old.IsDropped() {
			continue
		}
		if parts[w] = s.changedParts(edit.Overlay, w); len(parts[w]) > 0 && !slices.Contains(patched, w.Object) {
			patched = append(patched, w.Object)
		}
	}
	if patched == nil {
		return edit, nil
	}
	tried, err := s.session.Try(edit.State)
	if err != nil {
		return Edit{}, err
	}
	objects := make([]*release.Object, len(patched))
	for i, object := range patched {
		objects[i] = tried.versionOf(object)
	}
	ruled, err := tried.withoutPatches(objects...)
	if err != nil {
		return Edit{}, err
	}
	var changed []ownPatch
	for i, object := range objects {
		base, now := ruled.Parse(ruled.versionOf(object)), tried.Parse(object)
		wanted := now
		for _, w := range patched[i].Workloads {
			wanted = yielding(w, parts[w], base, wanted)
		}
		if patch.Between(now, wanted) != nil {
			changed = append(changed, ownPatch{object, patch.Between(base, wanted)})
		}
	}
	if changed != nil {
		edit.Overlay, err = tried.Overlay.Change(tried.withPatches(changed...))
	}
	return edit, err
}

// yielding returns a patched object with some parts of a workload as they are without the patch.
func yielding(w *release.Workload, parts []ownPart, unpatched, object *tree.Value) *tree.Value {
	if len(parts) == 0 {
		return object
	}
	ruled, result := w.In(unpatched), w.In(object)
	for _, p := range parts {
		result = p.copied(ruled, result)
	}
	return w.Slot.Write(object, result)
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
