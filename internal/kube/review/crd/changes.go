package crd

import (
	"maps"
	"slices"
	"strings"

	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// Change is something about a field that can break an object which was valid.
type Change struct {
	Field Field
	// What follows the field's name, as "is gone" does.
	What string
}

func (c Change) String() string { return c.Field.Name + " " + c.What }

const (
	gone     = "is gone"
	required = "is now required"
)

// Changes returns the fields that are gone, retyped, newly required or limited to fewer values.
func Changes(old, now Schema) []Change { return appendChanges(nil, Field{}, old, now) }

func appendChanges(all []Change, path Field, old, now Schema) []Change {
	if old.value == nil || now.value == nil {
		return all
	}
	if was, is := old.typeName(), now.typeName(); was != "" && !accepts(is, was) {
		return append(all, Change{path, "goes from " + was + " to " + is})
	}
	if was, is := old.choices(), now.choices(); len(is) > 0 && len(was) == 0 {
		all = append(all, Change{path, "now takes only " + textfmt.Join(is, "or", 4)})
	} else if lost := without(was, is); len(is) > 0 && len(lost) > 0 {
		all = append(all, Change{path, "no longer takes " + textfmt.Join(lost, "or", 4)})
	}
	for _, name := range without(now.required(), old.required()) {
		all = append(all, Change{path.child(name), required})
	}
	oldFields, newFields := old.fields(), now.fields()
	for _, name := range slices.Sorted(maps.Keys(oldFields)) {
		if field, stays := newFields[name]; stays {
			all = appendChanges(all, path.child(name), oldFields[name], field)
		} else if !now.keepsAnyField() {
			all = append(all, Change{path.child(name), gone})
		}
	}
	return appendChanges(appendChanges(all, path.item(), old.items(), now.items()), path.child("*"), old.entries(), now.entries())
}

// Faults returns what a schema has against an object, in the words of [Changes].
func Faults(object *tree.Value, schema Schema) []Change {
	for _, key := range notCompared {
		object = object.With(key, nil)
	}
	return appendFaults(nil, Field{}, object, schema)
}

func appendFaults(all []Change, path Field, value *tree.Value, s Schema) []Change {
	if value.IsUnset() || s.value == nil {
		return all
	}
	if !accepts(s.typeName(), typeOf(value)) {
		return append(all, Change{path, "must now be of type " + s.typeName()})
	}
	if choices := s.choices(); value.IsScalar() && len(choices) > 0 && !slices.Contains(choices, value.Text()) {
		all = append(all, Change{path, "no longer takes " + value.Text()})
	}
	for _, item := range value.Items() {
		all = appendFaults(all, path.item(), item, s.items())
	}
	if value.Kind() != tree.Map {
		return all
	}
	for _, name := range without(s.required(), value.Keys()) {
		all = append(all, Change{path.child(name), required})
	}
	for _, field := range value.Fields() {
		if known := s.value.Get("properties", field.Key); known != nil {
			all = appendFaults(all, path.child(field.Key), field.Value, Schema{known})
		} else if s.keepsAnyField() {
			all = appendFaults(all, path.child("*"), field.Value, s.entries())
		} else if !s.value.Get("x-kubernetes-embedded-resource").IsTrue() {
			all = append(all, Change{path.child(field.Key), gone})
		}
	}
	return all
}

// accepts reports whether a field of one type takes every value of another.
func accepts(field, value string) bool {
	return field == "" || strings.Contains(field, value) || field == "number" && value == "integer"
}

func typeOf(value *tree.Value) string {
	if _, isWhole := value.Int(); isWhole && value.Kind() == tree.Number {
		return "integer"
	}
	return map[tree.Kind]string{tree.Bool: "boolean", tree.Number: "number", tree.String: "string", tree.List: "array", tree.Map: "object"}[value.Kind()]
}

// Field is a place in a schema.
type Field struct {
	// Name has [] for any item of a list, and * for any key of a map.
	Name string
	// Depth counts the keys that lead to it.
	Depth int
}

func (f Field) child(key string) Field {
	if f.Name != "" {
		key = f.Name + "." + key
	}
	return Field{key, f.Depth + 1}
}

func (f Field) item() Field { return Field{f.Name + "[]", f.Depth} }

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(word string) bool { return slices.Contains(some, word) })
}
