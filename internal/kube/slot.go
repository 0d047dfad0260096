package kube

import (
	"slices"

	"refit/internal/yaml/tree"
)

// Slot is a place in an object from which pods are made. A Deployment has one, which is the
// object itself; a custom resource may have any number of components.
//
// [Slot.Read] gives every slot the form of a workload, so that settings, validation, placement
// and the lock need not know where a component keeps its fields.
type Slot struct {
	*Layout
	// Component is "" for the object itself.
	Component string
	// template leads from the object to a component's pod template.
	template tree.Path
}

// componentLayout is the form in which a component is read.
var componentLayout = &Layout{Template: specTemplate}

// SlotsOf returns the slots of an object, with its own first. For a built-in kind, the apiVersion and kind are enough.
func SlotsOf(object *tree.Value) []*Slot {
	if layout := BuiltinLayout(GroupOf(object), object.Get("kind").Text()); layout != nil {
		return []*Slot{{Layout: layout}}
	}
	var slots []*Slot
	if layout := customLayout(object); layout != nil {
		slots = append(slots, &Slot{Layout: layout})
	}
	object.Walk(func(path tree.Path, value *tree.Value) bool {
		first := value.Get("containers").Item(0)
		if first.Get("image") == nil && first.Get("name") == nil {
			return true
		}
		if !slices.Equal(path, specTemplate.Key("spec")) {
			slots = append(slots, &Slot{Layout: componentLayout, Component: path.String(), template: slices.Clone(path)})
		}
		return false
	})
	return slots
}

// IsComponent reports whether the slot is a part of its object, and not the object itself.
func (s *Slot) IsComponent() bool { return s.template != nil }

// Read returns the slot's part of an object as a workload with the given identity.
func (s *Slot) Read(id ID, object *tree.Value) Workload {
	w := Workload{Layout: s.Layout, ID: id, Value: object}
	if s.IsComponent() {
		w.Value = tree.NewMap().Set(w.PodPath(), object.At(s.template))
	}
	return w
}

// Write returns the object with the slot's part as w has it.
func (s *Slot) Write(object *tree.Value, w Workload) *tree.Value {
	if s.IsComponent() {
		return object.Set(s.template, w.Pod())
	}
	return w.Value
}

// InObject turns a path in the slot's workload into one in its object.
func (s *Slot) InObject(path tree.Path) tree.Path {
	pod := s.Template.Key("spec")
	switch {
	case !s.IsComponent():
		return path
	case path.HasPrefix(pod):
		return s.template.Join(path[len(pod):])
	}
	return s.template
}
