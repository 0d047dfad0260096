// Package apitypes reads the structure of Kubernetes objects from the Go types in
// k8s.io/api, and checks values against it.
package apitypes

import (
	"reflect"
	"strings"
	"sync"

	"refit/internal/parallel"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Types that JSON writes as a scalar, although Go has a struct for them.
var (
	Quantity    = reflect.TypeFor[resource.Quantity]()
	IntOrString = reflect.TypeFor[intstr.IntOrString]()
	timestamp   = reflect.TypeFor[metav1.Time]()
)

// Field is one JSON field of a struct.
type Field struct {
	Name string
	// Type has no pointer around it.
	Type reflect.Type
	// IsPointer is set where Kubernetes can tell an empty value from none.
	IsPointer bool
	// OmitsEmpty is set where the API server leaves an empty value out of its answers.
	OmitsEmpty bool
	// MergeKey is set for a list that a strategic merge patch merges by that key.
	MergeKey string
	// PatchStrategy is the field's patchStrategy tag, such as "merge,retainKeys".
	PatchStrategy string

	owner reflect.Type
	index []int
}

// Help returns Kubernetes' own description of the field.
func (f Field) Help() string {
	if documented, ok := reflect.Zero(f.owner).Interface().(interface{ SwaggerDoc() map[string]string }); ok {
		return documented.SwaggerDoc()[f.Name]
	}
	return ""
}

var fieldsByType sync.Map

// Fields returns the JSON fields of a struct type in order, with inlined structs spread out.
// Any other type has none.
func Fields(t reflect.Type) []Field {
	if t == nil || t.Kind() != reflect.Struct {
		return nil
	}
	if cached, ok := fieldsByType.Load(t); ok {
		return cached.([]Field)
	}
	if IsOpaque(t) {
		return nil
	}
	fields := make([]Field, 0, t.NumField())
	for i := range t.NumField() {
		fields = appendField(fields, t, t.Field(i))
	}
	fieldsByType.Store(t, fields)
	return fields
}

func appendField(fields []Field, owner reflect.Type, field reflect.StructField) []Field {
	name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
	if name == "" && field.Anonymous {
		for _, inlined := range Fields(field.Type) {
			inlined.index = append([]int{field.Index[0]}, inlined.index...)
			fields = append(fields, inlined)
		}
		return fields
	}
	if name == "" || name == "-" {
		return fields
	}
	return append(fields, Field{
		Name: name, Type: withoutPointer(field.Type), IsPointer: field.Type.Kind() == reflect.Pointer, owner: owner, index: field.Index,
		MergeKey: field.Tag.Get("patchMergeKey"), PatchStrategy: field.Tag.Get("patchStrategy"), OmitsEmpty: strings.Contains(options, "omitempty"),
	})
}

// Lookup returns the field of struct type t that has the given JSON name.
func Lookup(t reflect.Type, name string) (Field, bool) {
	if field := named(Fields(t), name); field != nil {
		return *field, true
	}
	return Field{}, false
}

func named(fields []Field, name string) *Field {
	for i := range fields {
		if fields[i].Name == name {
			return &fields[i]
		}
	}
	return nil
}

// Names returns the JSON names of the fields of struct type t.
func Names(t reflect.Type) []string {
	var names []string
	for _, field := range Fields(t) {
		names = append(names, field.Name)
	}
	return names
}

// Child returns the type of what lies under key in a struct or map, or of a list's
// items. It returns nil when that is not known.
func Child(t reflect.Type, key string) reflect.Type {
	if t != nil && (t.Kind() == reflect.Map || t.Kind() == reflect.Slice) {
		return withoutPointer(t.Elem())
	}
	field, _ := Lookup(t, key)
	return field.Type
}

var unmarshaler = reflect.TypeFor[interface{ UnmarshalJSON([]byte) error }]()

// IsOpaque reports whether t reads its own JSON, so that its Go fields say nothing of its shape.
func IsOpaque(t reflect.Type) bool {
	switch {
	case t == Quantity || t == IntOrString || t == timestamp:
		return true
	case t.Kind() == reflect.Slice:
		return t.Elem().Kind() == reflect.Uint8
	}
	return t.Kind() == reflect.Struct && t.NumField() <= 2 && decodesItself.Get(t, func() bool { return reflect.PointerTo(t).Implements(unmarshaler) })
}

var decodesItself parallel.Memo[reflect.Type, bool]

func withoutPointer(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}
