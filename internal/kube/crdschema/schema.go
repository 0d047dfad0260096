// Package crdschema reads the schema of a CustomResourceDefinition: what it allows, and what it fills in.
package crdschema

import (
	"cmp"
	"slices"

	"refit/internal/yaml/tree"
)

// Schema is an OpenAPI schema as a CRD gives it. The zero Schema allows anything.
type Schema struct{ value *tree.Value }

// Of returns a CRD's schema for one version, and whether the CRD serves that version.
func Of(crd *tree.Value, version string) (schema Schema, isServed bool) {
	spec := crd.Get("spec")
	versions := spec.Get("versions")
	entry := versions.Item(versions.Find("name", version))
	preserves := spec.Get("preserveUnknownFields")
	mayBePartial := preserves.IsTrue() || preserves == nil && crd.Get("apiVersion").Text() == "apiextensions.k8s.io/v1beta1"
	if !mayBePartial {
		schema.value = Stated(crd, version)
	}
	return schema, entry.Get("served").IsTrue() || spec.Get("version").Text() == version
}

// Stated returns the schema that a CRD gives for one version, or nil. In v1beta1 all versions could share one at the top.
func Stated(crd *tree.Value, version string) *tree.Value {
	versions := crd.Get("spec", "versions")
	return cmp.Or(versions.Item(versions.Find("name", version)).Get("schema", "openAPIV3Schema"), crd.Get("spec", "validation", "openAPIV3Schema"))
}

// Property returns the schema of the value under a key.
func (s Schema) Property(key string) Schema {
	if property := s.value.Get("properties", key); property != nil {
		return Schema{property}
	}
	if others := s.value.Get("additionalProperties"); others.Kind() == tree.Map {
		return Schema{others}
	}
	return Schema{}
}

// Item returns the schema of a list's items.
func (s Schema) Item() Schema { return Schema{s.value.Get("items")} }

func (s Schema) step(step tree.Step) Schema {
	if step.IsIndex {
		return s.Item()
	}
	return s.Property(step.Key)
}

var kindsByType = map[string]tree.Kind{
	"object": tree.Map, "array": tree.List, "string": tree.String, "boolean": tree.Bool, "integer": tree.Number, "number": tree.Number,
}

// Declares reports whether the schema has a property of some kind.
func (s Schema) Declares(key string, kind tree.Kind) bool {
	return kindsByType[s.value.Get("properties", key, "type").Text()] == kind
}

// IsClosed reports whether the schema refuses the keys that it does not list.
func (s Schema) IsClosed() bool {
	return s.value.Get("type").Text() == "object" && !s.value.Get("x-kubernetes-preserve-unknown-fields").IsTrue() &&
		!slices.Contains([]tree.Kind{tree.Map, tree.Bool}, s.value.Get("additionalProperties").Kind())
}

// WithDefaults returns object with the defaults that the server fills in along a path, also below a parent that is yet to be made.
func (s Schema) WithDefaults(object *tree.Value, path tree.Path) *tree.Value {
	for i, step := range path {
		if step.IsIndex && object.At(path[:i+1]) == nil {
			break
		}
		s = s.step(step)
		if fallback := s.value.Get("default"); !fallback.IsEmpty() && object.At(path[:i+1]).IsUnset() {
			object = object.Set(path[:i+1], fallback)
		}
	}
	return object
}

// Defaults returns a map of the properties that have a default, or nil.
func (s Schema) Defaults() (defaults *tree.Value) {
	for _, property := range s.value.Get("properties").Fields() {
		if fallback := property.Value.Get("default"); !fallback.IsUnset() {
			defaults = defaults.With(property.Key, fallback)
		}
	}
	return defaults
}

// ListKeys reports whether a server-side apply merges a list, and by which fields. A set has none.
func (s Schema) ListKeys() (keys []string, merges bool) {
	listType := s.value.Get("x-kubernetes-list-type").Text()
	return s.value.Get("x-kubernetes-list-map-keys").Texts(), listType == "map" || listType == "set"
}

// IsAtomic reports whether a server-side apply replaces a map whole.
func (s Schema) IsAtomic() bool { return s.value.Get("x-kubernetes-map-type").Text() == "atomic" }
