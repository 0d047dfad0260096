// Package stored spells an object as the API server will give it back, without adding defaults.
// Terraform compares what it sent with what it gets, and takes any difference for a failure.
package stored

import (
	"encoding/base64"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

// serverOwned lists the metadata that a manifest has only if it was read from a cluster.
var serverOwned = []string{"creationTimestamp", "generation", "managedFields", "resourceVersion", "selfLink", "uid"}

// Form returns an object of the same meaning, each of whose values the server keeps as it is.
func Form(object *tree.Value) *tree.Value {
	t := typeOf(object)
	return mapFields(WithoutStringData(object), func(key string, value *tree.Value) *tree.Value {
		if key == "metadata" {
			return respellMetadata(value)
		}
		return respellField(t, key, value)
	})
}

// respellMetadata lets empty labels and annotations be, since Terraform expects the server to change those two.
func respellMetadata(metadata *tree.Value) *tree.Value {
	return mapFields(metadata, func(key string, value *tree.Value) *tree.Value {
		switch {
		case slices.Contains(serverOwned, key):
			return nil
		case (key == "labels" || key == "annotations") && value.Kind() == tree.Map && value.IsEmpty():
			return value
		}
		return respellField(reflect.TypeFor[metav1.ObjectMeta](), key, value)
	})
}

// WithoutStringData moves a Secret's stringData into its data, as the server does.
func WithoutStringData(object *tree.Value) *tree.Value {
	if object.Get("kind").Text() != "Secret" || object.Get("apiVersion").Text() != "v1" {
		return object
	}
	for _, entry := range object.Get("stringData").Fields() {
		object = object.Set(tree.Keys("data", entry.Key), tree.NewString(base64.StdEncoding.EncodeToString([]byte(entry.Value.Text()))))
	}
	return object.With("stringData", nil)
}

// respell gives the stored form of a value of type t. Where t is nil, only nulls are known to go.
func respell(value *tree.Value, t reflect.Type) *tree.Value {
	switch {
	case t == verbatimType:
		return value
	case t == apitypes.Quantity:
		return respellQuantity(value, resource.Nano)
	case t == reflect.TypeFor[[]byte]():
		if data, err := base64.StdEncoding.DecodeString(value.Text()); err == nil && value.Kind() == tree.String {
			return tree.NewString(base64.StdEncoding.EncodeToString(data))
		}
	case value.Kind() == tree.List:
		return value.MapItems(func(item *tree.Value) *tree.Value { return respell(item, apitypes.Child(t, "")) })
	case value.Kind() == tree.Map:
		return mapFields(value, func(key string, value *tree.Value) *tree.Value { return respellField(t, key, value) })
	}
	return value
}

// respellField returns nil for a field that the server would drop, or fill with its default.
func respellField(parent reflect.Type, key string, value *tree.Value) *tree.Value {
	t := apitypes.Child(parent, key)
	field, isField := apitypes.Lookup(parent, key)
	switch {
	case value.IsUnset() && isField && !field.IsPointer && t.Kind() == reflect.Struct && !apitypes.IsOpaque(t):
		return value // Terraform sends {} for it, which means the same unless the field is a pointer
	case value.IsUnset() && !isField && (t == reflect.TypeFor[string]() || t == reflect.TypeFor[[]byte]()):
		return tree.NewString("")
	case value.IsUnset():
		return nil
	case parent == reflect.TypeFor[corev1.ResourceList]():
		return respellQuantity(value, resource.Milli)
	}
	value = respell(value, t)
	// No empty list or map survives storage, and a roleRef's empty apiGroup gets a default.
	mayVanish := field.OmitsEmpty || !value.IsScalar() || parent == reflect.TypeFor[rbacv1.RoleRef]()
	if isField && !field.IsPointer && mayVanish && isEmpty(value, t) {
		return nil
	}
	return value
}

// isEmpty reports whether a value is the zero value of its type. A struct is never empty.
func isEmpty(value *tree.Value, t reflect.Type) bool {
	switch {
	case t == apitypes.IntOrString:
		return value.Text() == "0" && value.Kind() == tree.Number || value.Text() == ""
	case t.Kind() == reflect.Struct:
		return false
	case value.Kind() == tree.Bool:
		return !value.IsTrue()
	case value.Kind() == tree.Number:
		return value.Text() == "0"
	}
	return value.Len() == 0 && value.Text() == ""
}

func respellQuantity(value *tree.Value, precision resource.Scale) *tree.Value {
	quantity, ok := apitypes.ParseQuantity(value)
	quantity.RoundUp(precision)
	if !ok || quantity.String() == value.Text() {
		return value
	}
	return tree.NewString(quantity.String())
}

// mapFields passes each field of a map through change, which drops one by returning nil.
func mapFields(value *tree.Value, change func(key string, value *tree.Value) *tree.Value) *tree.Value {
	fields := make([]tree.Field, 0, value.Len())
	for _, field := range value.Fields() {
		if field.Value = change(field.Key, field.Value); field.Value != nil {
			fields = append(fields, field)
		}
	}
	return tree.NewMap(fields...)
}
