package slot

import (
	"slices"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// Write returns the object with the slot's part as w has it. It writes only the fields that differ,
// and leaves out what the object has no place for.
func (s *Slot) Write(object *tree.Value, w kube.Workload) *tree.Value {
	if !s.IsComponent() {
		if s.DefaultContainer != "" && containersPath.get(object).Item(0).Get("name") == nil {
			return unlessEqual(renameFirstContainer(w.Value, s.DefaultContainer, ""), object)
		}
		return w.Value
	}
	stages := s.readInStages(object)
	if tree.Equal(w.Value, s.withOperatorContainers(stages[len(s.fields)])) {
		return object
	}
	edited := object
	for _, c := range s.changedFields(stages, w.Value) {
		edited = s.writeField(edited, c.field, s.withoutUnusedContainers(c.field, c.value, object))
	}
	return s.withRequirements(edited, object)
}

// change is a field's new value.
type change struct {
	field field
	value *tree.Value
}

// changedFields compares an edited workload with the stages in which it was read, and keeps the fields' order.
//
// Fields can nest: a row may keep the tolerations outside the pod template that holds them in the workload. A change
// belongs to the innermost field, which comes later. So this goes backwards, and undoes each field once it has looked at it.
func (s *Slot) changedFields(stages []*tree.Value, edited *tree.Value) (changes []change) {
	after := s.withOperatorContainers(stages[len(s.fields)])
	for i, f := range slices.Backward(s.fields) {
		before := after
		if stages[i] != stages[i+1] { // most fields are unset, and add nothing
			before = s.withOperatorContainers(stages[i])
		}
		if value := f.inWorkload.get(edited); !tree.Equal(value, f.inWorkload.get(after)) {
			changes = append(changes, change{f, value})
		}
		edited, after = undone(edited, f.inWorkload, before), before
	}
	slices.Reverse(changes)
	return changes
}

// withRequirements adds what the CRD demands, under each parent that the edit has changed.
func (s *Slot) withRequirements(edited, original *tree.Value) *tree.Value {
	for _, r := range s.requires {
		if parent := r.at[:len(r.at)-1]; parent.get(edited) != parent.get(original) && r.at.get(edited) == nil {
			edited = r.at.set(edited, r.value)
		}
	}
	return edited
}

// undone gives a part of a workload the value that it had before, and takes out the empty parents that were not there.
func undone(workload *tree.Value, part path, before *tree.Value) *tree.Value {
	workload = part.set(workload, part.get(before))
	for end := len(part) - 1; end > 0 && part[:end].get(workload).IsEmpty() && part[:end].get(before) == nil; end-- {
		workload = part[:end].set(workload, nil)
	}
	return workload
}

// unlessEqual keeps the old pointer, by which later stages see that nothing has changed.
func unlessEqual(edited, old *tree.Value) *tree.Value {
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
		return listed.Find("name", name) >= 0 || !slices.Contains(s.containers, name) || c.Len() > 1 && name != s.placeholder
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
	if value == nil && f.inObject.get(s.withDefaults(edited, f)) != nil {
		// Left out, the default would come back.
		return f.inObject.set(filled, emptyLike(f.inObject.get(filled)))
	}
	return edited
}

// emptyLike returns [] for a list and {} for a map. A scalar has no empty form, and gives nil.
func emptyLike(value *tree.Value) *tree.Value {
	switch value.Kind() {
	case tree.List:
		return tree.NewList()
	case tree.Map:
		return tree.NewMap()
	}
	return nil
}
