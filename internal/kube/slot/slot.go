// Package slot finds the places in an object from which pods are made, and gives each the form of
// a workload. Settings, validation, placement and the lock then need not know where an operator
// keeps its fields.
package slot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/kube/crdschema"
	"refit/internal/yaml/tree"
)

// Slot is a place in an object from which pods are made. A Deployment has one, which is the
// object itself; a custom resource may have any number of components.
type Slot struct {
	*kube.Layout
	// Component is "" for the object itself.
	Component string
	// Row is what the table says of the slot. It is empty for a pod template that was simply found.
	Row *Row

	at path
	// word stands in for {} in Row.
	word string
	// misfits says, for each field that is left out, what the object has in its place.
	misfits *tree.Value
	// fields has those that hold others, such as a whole template, first.
	fields []field
	// containers are those that the operator runs whether or not the object lists them.
	containers []string
	// standIn is the container that a component with none is given, so that container rules can say what they pass over.
	standIn string
	// selector leads to the label selector beside a pod template.
	selector path
	requires []requirement
	schema   func() crdschema.Schema
}

// field ties one part of the workload to its place in the object.
type field struct {
	// setting is the name that rows give the field.
	setting              string
	inWorkload, inObject path
	fallback             *fallback
}

// fallback says what the operator goes by besides the value at a place.
type fallback struct {
	at path
	// defaults and inherits apply only while the value is unset, and adds always.
	defaults       *tree.Value
	inherits, adds path
}

// requirement is a value that the CRD demands wherever its parent exists.
type requirement struct {
	at    path
	value *tree.Value
}

// Of returns the slots of an object, with its own first. For a built-in workload, the apiVersion and kind are enough.
func (t Table) Of(object *tree.Value, schema func() crdschema.Schema) []*Slot {
	id := kube.IDOf(object)
	if layout := kube.BuiltinLayout(kube.GroupOf(object), id.Kind); layout != nil {
		return []*Slot{{Layout: layout, Row: noRow}}
	}
	var slots []*Slot
	rows, isKnown := t.rowsFor(id)
	if w, isWorkload := kube.AsWorkload(object); isWorkload {
		own := &Slot{Layout: w.Layout, Row: noRow}
		if i := slices.IndexFunc(rows, (*Row).isOfOwnTemplate); i >= 0 {
			if own.Row, own.PerNode = rows[i], rows[i].DaemonSet; w.Pod().Get("containers").Item(0).Get("name") == nil {
				own.DefaultContainer = rows[i].Container
			}
		}
		slots, rows = append(slots, own), slices.DeleteFunc(rows, (*Row).isOfOwnTemplate)
	}
	for _, row := range rows {
		for _, s := range row.components(object) {
			if !slices.ContainsFunc(slots, func(other *Slot) bool { return other.overrides(s) }) {
				s.Component = unusedName(s.Component, slots)
				slots = append(slots, s)
			}
		}
	}
	if !isKnown {
		slots = append(slots, discover(object, slots)...)
	}
	for _, s := range slots {
		s.schema = schema
	}
	return slots
}

var noRow = &Row{}

// overrides reports whether a later row's slot is the same component as s. Two blocks that just happen to have one name are not.
func (s *Slot) overrides(later *Slot) bool {
	isMeant := s.Row.Component != "" && (later.Row.Component != "" || !strings.Contains(later.Row.At, wildcard))
	isSameBlock := slices.Equal(s.at, later.at) && (s.Component == later.Component || s.Row.Component+later.Row.Component == "")
	return isSameBlock || isMeant && s.Component == later.Component
}

func unusedName(name string, taken []*Slot) string {
	unused := name
	for n := 2; slices.ContainsFunc(taken, func(other *Slot) bool { return other.Component == unused }); n++ {
		unused = fmt.Sprintf("%s-%d", name, n)
	}
	return unused
}

// IsAmong reports whether s is still one of the slots that its object has after a patch.
func (s *Slot) IsAmong(slots []*Slot) bool {
	return !s.IsComponent() || slices.ContainsFunc(slots, func(other *Slot) bool {
		return slices.Equal(s.at, other.at) && (s.Component == other.Component || s.Row.Component == "" && other.Row.Component == "")
	})
}

// Misfit says what the object has in the place of a setting, if that is why the component lacks it.
func (s *Slot) Misfit(setting string) string {
	return cmp.Or(s.misfits.Get(setting), s.misfits.Get("template")).Text()
}

// Holds reports whether a condition in the slot's row holds for its object.
func (s *Slot) Holds(condition string, object *tree.Value) bool {
	return builder{Row: s.Row, object: object, at: s.at, word: s.word}.holds(condition)
}

// IsComponent reports whether the slot is a part of its object, and not the object itself.
func (s *Slot) IsComponent() bool { return s.Component != "" }

// InObject turns a path in the slot's workload into one in its object.
func (s *Slot) InObject(object *tree.Value, p tree.Path) tree.Path {
	if !s.IsComponent() {
		return p
	}
	workload := s.Read(kube.ID{}, object).Value
	for _, f := range slices.Backward(s.fields) {
		if own := f.inWorkload.resolve(workload); p.HasPrefix(own) {
			return f.inObject.resolve(object).Join(p[len(own):])
		}
	}
	return s.at.resolve(object)
}

// hasField reports whether the object has a place for a part of the workload, or for some of that part.
func (s *Slot) hasField(w kube.Workload, p tree.Path) bool {
	if c, found := w.Container(s.standIn); found && s.standIn != "" && p.HasPrefix(c.Path) {
		return false
	}
	if p.HasPrefix(w.PodPath("nodeSelector")) && s.SelectsByAffinity {
		return true
	}
	return slices.ContainsFunc(s.fields, func(f field) bool {
		own := f.inWorkload.resolve(w.Value)
		return p.HasPrefix(own) || own.HasPrefix(p)
	})
}

// SharedField is a place in an object that several components read.
type SharedField struct {
	// InWorkload is where the component has it, and InObject where the object does.
	InWorkload, InObject tree.Path
}

// SharedWith returns the fields of s that another slot of the object reads too.
func (s *Slot) SharedWith(other *Slot, object *tree.Value) (shared []SharedField) {
	for _, f := range s.fields {
		if slices.ContainsFunc(other.fields, func(g field) bool { return slices.Equal(f.inObject, g.inObject) }) {
			shared = append(shared, SharedField{f.inWorkload.resolve(nil), f.inObject.resolve(object)})
		}
	}
	return shared
}
