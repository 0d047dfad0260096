// Package crd compares the versions and schemas of a CustomResourceDefinition between releases.
package crd

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"refit/internal/kube/crdschema"
	"refit/internal/yaml/tree"
)

// Version is one version of a CRD.
type Version struct {
	Name    string `json:"name"`
	Served  bool   `json:"served,omitempty"`
	Storage bool   `json:"storage,omitempty"`
	// Schema is a check of all that [Changes] compares, or "" without a schema.
	Schema string `json:"schema,omitempty"`
}

// Versions returns the versions of a CRD, of apiextensions.k8s.io/v1 or v1beta1.
func Versions(crd *tree.Value) (versions []Version) {
	spec := crd.Get("spec")
	for _, v := range spec.Get("versions").Items() {
		versions = append(versions, Version{Name: v.Get("name").Text(), Served: v.Get("served").IsTrue(), Storage: v.Get("storage").IsTrue()})
	}
	if only := spec.Get("version").Text(); len(versions) == 0 && only != "" {
		versions = []Version{{Name: only, Served: true, Storage: true}}
	}
	for i, v := range versions {
		if schema := SchemaOf(crd, v.Name); schema.value != nil {
			sum := sha256.Sum256(schema.appendShape(nil))
			versions[i].Schema = fmt.Sprintf("sha256:%x", sum[:4])
		}
	}
	return versions
}

// Schema is an OpenAPI schema, or a part of one. The zero value accepts anything.
type Schema struct{ value *tree.Value }

// SchemaOf returns the schema of one version of a CRD, without the status, which only the operator writes.
func SchemaOf(crd *tree.Value, version string) Schema {
	root := crdschema.Stated(crd, version)
	for _, key := range notCompared {
		if root.Get("properties", key) != nil {
			root = root.Set(tree.Keys("properties", key), nil)
		}
	}
	return Schema{root}
}

var notCompared = []string{"apiVersion", "kind", "metadata", "status"}

func (s Schema) typeName() string {
	if s.value.Get("x-kubernetes-int-or-string").IsTrue() {
		return "integer or string"
	}
	return s.value.Get("type").Text()
}

func (s Schema) fields() map[string]Schema {
	fields := map[string]Schema{}
	for _, field := range s.value.Get("properties").Fields() {
		fields[field.Key] = Schema{field.Value}
	}
	return fields
}

// items and entries are the schemas of what a list or a map holds.
func (s Schema) items() Schema   { return Schema{s.value.Get("items").OrNil()} }
func (s Schema) entries() Schema { return Schema{s.value.Get("additionalProperties")} }

// keepsAnyField reports whether the API server keeps the fields that s does not name.
func (s Schema) keepsAnyField() bool {
	entries := s.entries().value
	return s.value == nil || s.value.Get("x-kubernetes-preserve-unknown-fields").IsTrue() || entries.IsTrue() || entries.Kind() == tree.Map
}

// required returns the fields that an object must state itself, since they have no default.
func (s Schema) required() []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(s.value.Get("required").Texts())), func(name string) bool {
		return s.value.Get("properties", name, "default") != nil || slices.Contains(notCompared, name) && s.value.Get("properties", name) == nil
	})
}

func (s Schema) choices() []string { return slices.Sorted(slices.Values(s.value.Get("enum").Texts())) }

func (s Schema) appendShape(out []byte) []byte {
	if s.value == nil {
		return append(out, '-')
	}
	out = append(append(out, '{'), s.typeName()...)
	if s.keepsAnyField() {
		out = append(out, '*')
	}
	for _, words := range [][]string{s.required(), s.choices()} {
		for _, word := range words {
			out = tree.AppendQuoted(out, word)
		}
		out = append(out, ';')
	}
	fields := s.fields()
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		out = fields[name].appendShape(tree.AppendQuoted(out, name))
	}
	return append(s.entries().appendShape(s.items().appendShape(out)), '}')
}
