// Package slot finds the places in an object from which pods are made, and gives each the form of
// a workload. Settings, validation, placement and the lock then need not know where an operator
// keeps its fields.
//
// A slot is a list of fields, each a pair of paths: one in a workload that has the shape of a
// Deployment, and one in the object. This row
//
//	{kind: Cache.example.com, at: spec.server, replicas: size}
//
// gives the component "server", with pairs such as
//
//	spec.replicas                    spec.server.size
//	spec.template.spec.tolerations   spec.server.tolerations
//
// [Slot.Read] copies from right to left, and [Slot.Write] copies back what an edit has changed.
//
// [Table.Of] finds an object's slots. A [Row] makes them in component.go; without a row of refit's own,
// discover.go looks for whole pod templates. For settings that neither reaches, [Suggest] drafts a row.
package slot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/kube/crdschema"
	"refit/internal/parallel"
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

	// at is the component's block in the object.
	at path
	// word is the entry of Row.Each that fills in {}.
	word string
	// misfits says, for each field that is left out, what the object has in its place.
	misfits *tree.Value
	// A field that holds others, such as a whole template, comes before them.
	fields []field
	// containers are those that the operator runs whether or not the object lists them.
	containers []string
	// placeholder is the container that a component with none is given, so that container rules can say what they pass over.
	placeholder string
	// selector leads to the label selector beside a pod template.
	selector path
	requires []requirement
	schema   func() crdschema.Schema
}

// templateField is the setting of the field that holds a whole pod template, or a pod's spec.
const templateField = "template"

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

// MaxComponents bounds the slots of one object. [Table.Of] stops looking once it has more.
const MaxComponents = 1000

// Of returns the slots of an object, with its own first. For a built-in workload, the apiVersion and kind are enough.
func (t Table) Of(object *tree.Value, schema func() crdschema.Schema) []*Slot {
	id := kube.IDOf(object)
	if layout := kube.BuiltinLayout(kube.GroupOf(object), id.Kind); layout != nil {
		return []*Slot{builtinSlots.Get(layout, func() *Slot { return &Slot{Layout: layout, Row: noRow} })}
	}
	var slots []*Slot
	rows, isBuiltin := t.rowsFor(id)
	if w, isWorkload := kube.AsWorkload(object); isWorkload {
		own := &Slot{Layout: w.Layout, Row: noRow}
		if i := slices.IndexFunc(rows, (*Row).isAboutWholeObject); i >= 0 {
			own.Row, own.PerNode = rows[i], rows[i].DaemonSet
			if w.Pod().Get("containers").Item(0).Get("name") == nil {
				own.DefaultContainer = rows[i].Container
			}
		}
		slots, rows = append(slots, own), slices.DeleteFunc(rows, (*Row).isAboutWholeObject)
	}
	for _, row := range rows {
		if len(slots) > MaxComponents {
			break
		}
		for _, s := range row.components(object) {
			if !slices.ContainsFunc(slots, func(other *Slot) bool { return other.overrides(s) }) {
				s.Component = unusedName(s.Component, slots)
				slots = append(slots, s)
			}
		}
	}
	if !isBuiltin {
		slots = append(slots, discover(object, slots)...)
	}
	for _, s := range slots {
		s.schema = schema
	}
	return slots
}

// noRow is the Row of a slot that the table says nothing of.
var noRow = &Row{}

// overrides reports whether a later row's slot is the same component as s. Two blocks that just happen to have one name are not.
func (s *Slot) overrides(later *Slot) bool {
	isNamedOnPurpose := s.Row.Component != "" && (later.Row.Component != "" || !strings.Contains(later.Row.At, wildcard))
	isSameBlock := slices.Equal(s.at, later.at) && (s.Component == later.Component || s.Row.Component+later.Row.Component == "")
	return isSameBlock || isNamedOnPurpose && s.Component == later.Component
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
	return cmp.Or(s.misfits.Get(setting), s.misfits.Get(templateField)).Text()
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
	if c, found := w.Container(s.placeholder); found && s.placeholder != "" && p.HasPrefix(c.Path()) {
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

// builtinSlots holds the one slot that all workloads of a built-in kind share.
var builtinSlots parallel.Memo[*kube.Layout, *Slot]
