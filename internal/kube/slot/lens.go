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
		w.Value = s.asWorkload(s.readFields(object)[len(s.fields)])
	case s.DefaultContainer != "":
		w.Value = renameFirstContainer(object, "", s.DefaultContainer)
	}
	return w
}

// readFields returns what the object has of none of the fields, of the first, of the first two, and so on.
func (s *Slot) readFields(object *tree.Value) []*tree.Value {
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

// asWorkload adds the containers that the operator runs, and that have no settings.
func (s *Slot) asWorkload(workload *tree.Value) *tree.Value {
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
	own, value := f.fallback.at.get(object), f.fallback.inherits.get(object).OrNil()
	switch {
	case value == nil && !own.IsUnset(), !own.IsEmpty():
		return object
	case value == nil || value.Kind() == tree.List:
		value = withItems(value, f.fallback.defaults)
	}
	if value == nil {
		return object
	}
	return f.fallback.at.set(object, value)
}

func withItems(list, more *tree.Value) *tree.Value {
	if list == nil {
		return more
	}
	return list.Append(more.Items()...)
}

// fromJVMMemory reads 512m as 512Mi, as the JVM does.
func fromJVMMemory(value *tree.Value) *tree.Value {
	number := strings.TrimRight(value.Text(), "kmgtb")
	if unit := strings.TrimSuffix(value.Text()[len(number):], "b"); len(unit) == 1 && strings.Trim(number, "0123456789") == "" {
		return tree.NewString(number + strings.ToUpper(unit) + "i")
	}
	return value
}

// Write returns the object with the slot's part as w has it. It writes only the fields that differ,
// and leaves out what the object has no place for.
func (s *Slot) Write(object *tree.Value, w kube.Workload) *tree.Value {
	if !s.IsComponent() {
		if s.DefaultContainer != "" && containersPath.get(object).Item(0).Get("name") == nil {
			return sameOr(object, renameFirstContainer(w.Value, s.DefaultContainer, ""))
		}
		return w.Value
	}
	stages := s.readFields(object)
	if tree.Equal(w.Value, s.asWorkload(stages[len(s.fields)])) {
		return object
	}
	var previous *tree.Value
	for i, stage := range stages {
		if stage == previous {
			stages[i] = stages[i-1]
		} else {
			stages[i], previous = s.asWorkload(stage), stage
		}
	}
	wanted, rest := make([]*tree.Value, len(s.fields)), w.Value
	for i, f := range slices.Backward(s.fields) {
		wanted[i], rest = f.inWorkload.get(rest), restored(rest, f.inWorkload, stages[i])
	}
	edited := object
	for i, f := range s.fields {
		if !tree.Equal(wanted[i], f.inWorkload.get(stages[i+1])) {
			edited = s.writeField(edited, f, s.withoutUnusedContainers(f, wanted[i], object))
		}
	}
	for _, r := range s.requires {
		if parent := r.at[:len(r.at)-1]; parent.get(edited) != parent.get(object) && r.at.get(edited) == nil {
			edited = r.at.set(edited, r.value)
		}
	}
	return edited
}

// restored gives a part of a workload the value that it has in outer, so that a field which holds the part sees no change in it.
func restored(workload *tree.Value, part path, outer *tree.Value) *tree.Value {
	workload = part.set(workload, part.get(outer))
	for end := len(part) - 1; end > 0 && part[:end].get(workload).IsEmpty() && part[:end].get(outer) == nil; end-- {
		workload = part[:end].set(workload, nil)
	}
	return workload
}

func sameOr(old, edited *tree.Value) *tree.Value {
	if tree.Equal(old, edited) {
		return old
	}
	return edited
}

// withoutUnusedContainers takes the containers that only [Slot.Read] has listed, and that are still bare, out of a field's value.
func (s *Slot) withoutUnusedContainers(f field, value, object *tree.Value) *tree.Value {
	if !containersPath.hasPrefix(f.inWorkload) {
		return value
	}
	inner := containersPath[len(f.inWorkload):].resolve(nil)
	listed := f.inObject.get(object).At(inner)
	kept := value.At(inner).Filter(func(c *tree.Value) bool {
		name := c.Get("name").Text()
		return listed.Find("name", name) >= 0 || !slices.Contains(s.containers, name) || c.Len() > 1 && name != s.standIn
	})
	if kept.IsEmpty() {
		kept = listed
	}
	if len(inner) == 0 {
		return kept
	}
	return value.Set(inner, kept)
}

func (s *Slot) writeField(object *tree.Value, f field, value *tree.Value) *tree.Value {
	filled := s.withDefaults(object, f)
	if f.fallback != nil && f.fallback.adds != nil {
		added := f.fallback.adds.get(object).Items()
		value = value.Filter(func(item *tree.Value) bool {
			return !slices.ContainsFunc(added, func(other *tree.Value) bool { return tree.Equal(item, other) })
		}).OrNil()
	}
	if value.Kind() == tree.Number && f.setting == "resources" {
		value = tree.NewString(value.Text()) // a CRD that lists its resources by name takes only strings
	}
	edited := f.inObject.set(filled, value)
	if old := f.inObject.get(filled); value == nil && f.inObject.get(s.withDefaults(edited, f)) != nil {
		// Left out, the default would come back.
		return f.inObject.set(filled, map[tree.Kind]*tree.Value{tree.List: tree.NewList(), tree.Map: tree.NewMap()}[old.Kind()])
	}
	return edited
}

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
