package slot

import (
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

var (
	templatePath   = parsePath("spec.template")
	podPath        = parsePath("spec.template.spec")
	containersPath = parsePath("spec.template.spec.containers")
)

func containerPath(name string) path { return containersPath.item("name", name) }

// Read returns the slot's part of an object as a workload with the given identity. It has what
// the operator applies by default, so that an edit adds to that.
func (s *Slot) Read(id kube.ID, object *tree.Value) kube.Workload {
	w := kube.Workload{Layout: s.Layout, ID: id, Value: object}
	switch {
	case object == nil:
	case s.IsComponent():
		w.Value = s.withOperatorContainers(s.readInStages(object)[len(s.fields)])
	case s.DefaultContainer != "":
		w.Value = renameFirstContainer(object, "", s.DefaultContainer)
	}
	return w
}

// readInStages builds the workload one field at a time. Stage i has the first i fields, so the last has them all.
func (s *Slot) readInStages(object *tree.Value) []*tree.Value {
	workload := tree.NewMap().Set(tree.Keys("spec", "selector"), s.selector.get(object))
	stages := append(make([]*tree.Value, 0, len(s.fields)+1), workload)
	for _, f := range s.fields {
		if value := s.readField(object, f); !value.IsUnset() {
			workload = f.inWorkload.set(workload, value)
		}
		stages = append(stages, workload)
	}
	return stages
}

// withOperatorContainers adds the containers that the operator runs, and that have no settings.
func (s *Slot) withOperatorContainers(workload *tree.Value) *tree.Value {
	for _, name := range s.containers {
		if containerPath(name).get(workload) == nil {
			workload = containerPath(name).set(workload, tree.NewStringMap("name", name))
		}
	}
	return s.inDeclaredOrder(workload)
}

// inDeclaredOrder keeps the operator's containers in one order, whichever of them have any settings.
func (s *Slot) inDeclaredOrder(workload *tree.Value) *tree.Value {
	if len(s.containers) < 2 {
		return workload
	}
	items := slices.Clone(containersPath.get(workload).Items())
	rank := func(c *tree.Value) int { return slices.Index(s.containers, c.Get("name").Text()) }
	slices.SortStableFunc(items, func(a, b *tree.Value) int { return rank(a) - rank(b) })
	return containersPath.set(workload, tree.NewList(items...))
}

func (s *Slot) readField(object *tree.Value, f field) *tree.Value {
	value := f.inObject.get(s.withDefaults(object, f))
	if f.fallback != nil && !f.fallback.adds.get(object).IsEmpty() {
		value = f.fallback.adds.get(object).Append(value.Items()...)
	}
	if s.Row.JVMMemory && f.inWorkload[len(f.inWorkload)-1].key == "memory" {
		return fromJVMMemory(value)
	}
	return value
}

// withDefaults writes out what applies while a field is unset, since setting any part of it would lose that.
func (s *Slot) withDefaults(object *tree.Value, f field) *tree.Value {
	if s.schema != nil {
		object = s.schema().WithDefaults(object, f.inObject.resolve(object))
	}
	if f.fallback == nil {
		return object
	}
	if value := f.fallback.valueIn(object); value != nil {
		return f.fallback.at.set(object, value)
	}
	return object
}

// valueIn returns what the operator applies in place of the object's own value, or nil.
// An empty list or map switches the defaults off, but not what is inherited.
func (f *fallback) valueIn(object *tree.Value) *tree.Value {
	own, inherited := f.at.get(object), f.inherits.get(object).OrNil()
	switch {
	case !own.IsEmpty(), inherited == nil && !own.IsUnset():
		return nil
	case inherited == nil:
		return f.defaults
	case inherited.Kind() == tree.List:
		return inherited.Append(f.defaults.Items()...)
	}
	return inherited
}

// fromJVMMemory reads 512m as 512Mi, as the JVM does.
func fromJVMMemory(value *tree.Value) *tree.Value {
	number := strings.TrimRight(value.Text(), "kmgtb")
	if unit := strings.TrimSuffix(value.Text()[len(number):], "b"); len(unit) == 1 && strings.Trim(number, "0123456789") == "" {
		return tree.NewString(number + strings.ToUpper(unit) + "i")
	}
	return value
}

// renameFirstContainer takes "" for a container that has no name.
func renameFirstContainer(object *tree.Value, from, to string) *tree.Value {
	name := containersPath.resolve(nil).Index(0).Key("name")
	switch {
	case object.At(name[:len(name)-1]) == nil || object.At(name).Text() != from:
		return object
	case to == "":
		return object.Set(name, nil)
	}
	return object.Set(name, tree.NewString(to))
}
