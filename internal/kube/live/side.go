package live

import (
	"cmp"
	"reflect"
	"strings"

	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

// side is one version of a part of an object. Its two values have the same items in their lists.
type side struct {
	// full has the server's defaults, and stated is what a manifest says or would say.
	full, stated *tree.Value
}

func (s side) get(key string) side { return side{s.full.Get(key), s.stated.Get(key)} }
func (s side) item(i int) side     { return side{s.full.Item(i), s.stated.Item(i)} }

// isDefault reports whether there is no value, or only the server's.
func (s side) isDefault() bool { return s.full == nil || s.stated == nil }

// value is what a manifest has to say to get it.
func (s side) value() *tree.Value { return cmp.Or(s.stated, s.full) }

func (s shape) wantedSide(object *tree.Value) side {
	return side{s.stored(object), s.slot.Tidy(object)}
}

func (s shape) liveSide(object *tree.Value) side {
	full := s.stored(object)
	return side{full, s.withoutDefaults(full)}
}

// stored returns an object as the server would spell it, with its defaults, and without its status and the server's metadata.
func (s shape) stored(object *tree.Value) *tree.Value { return s.fill(s.slot.Tidy(object)) }

func (s shape) fill(v *tree.Value) *tree.Value {
	switch v.Kind() {
	case tree.List:
		return v.MapItems(s.item().fill)
	case tree.Map:
	default:
		return s.respell(v)
	}
	for _, field := range v.Fields() {
		if field.Value.Kind() != tree.Map && s.goType != nil && s.child(field.Key).isOmitted(field.Value) {
			v = v.With(field.Key, nil)
		}
	}
	// The server keeps the old name of this field in step with the new one.
	if s.goType != nil && s.goType.Name() == "PodSpec" {
		v = v.With("serviceAccountName", cmp.Or(v.Get("serviceAccountName"), v.Get("serviceAccount"))).With("serviceAccount", nil)
	}
	v = withFallbacks(v, s.schema.Defaults())
	for _, row := range defaults()[s.typeName()] {
		v = withNestedFallbacks(v, row(v))
	}
	return s.eachChild(v, shape.fill)
}

// eachChild passes a map's values through change, and leaves out those that the server then omits.
func (s shape) eachChild(v *tree.Value, change func(shape, *tree.Value) *tree.Value) *tree.Value {
	for _, field := range v.Fields() {
		child := s.child(field.Key)
		value := change(child, field.Value)
		if child.isOmitted(value) {
			value = nil
		}
		v = v.With(field.Key, value)
	}
	return v
}

// isOmitted reports whether a field of a struct has the value that Go cannot tell from none.
func (s shape) isOmitted(v *tree.Value) bool {
	switch {
	case s.field.Name == "" || s.field.IsPointer:
		return false
	case v.Kind() == tree.String:
		return v.Text() == "" || s.goType == apitypes.Quantity && v.Text() == "0"
	}
	return v.IsEmpty() || v.Text() == "0" || v.Text() == "false"
}

func (s shape) respell(v *tree.Value) *tree.Value {
	text := v.Text()
	if s.goType == apitypes.Quantity {
		if quantity, ok := apitypes.ParseQuantity(v); ok {
			return tree.NewString(quantity.String())
		}
	} else if isBase64 := s.is(reflect.Slice) || s.key == "caBundle" && s.kind != ""; isBase64 && strings.ContainsAny(text, "\r\n") {
		return tree.NewString(strings.Join(strings.Fields(text), ""))
	}
	return v
}

// withoutDefaults is the reverse of [shape.fill].
func (s shape) withoutDefaults(v *tree.Value) *tree.Value {
	if v.Kind() != tree.Map {
		return v.MapItems(s.item().withoutDefaults)
	}
	// A server-side apply compares subjects before it fills in their apiGroup, so leaving that out would be a conflict.
	if s.typeName() == "Subject" {
		return v
	}
	stated := s.eachChild(v, shape.withoutDefaults)
	for _, fallback := range s.schema.Defaults().Fields() {
		if tree.Equal(v.Get(fallback.Key), s.child(fallback.Key).fill(fallback.Value)) {
			stated = stated.With(fallback.Key, nil)
		}
	}
	for _, row := range defaults()[s.typeName()] {
		stated = withoutFallbacks(stated, row(v))
	}
	return stated
}

// withFallbacks adds to a map the entries that it lacks.
func withFallbacks(v, fallbacks *tree.Value) *tree.Value {
	for _, fallback := range fallbacks.Fields() {
		if v.Get(fallback.Key) == nil {
			v = v.With(fallback.Key, fallback.Value)
		}
	}
	return v
}

// withNestedFallbacks is [withFallbacks] at every depth.
func withNestedFallbacks(v, fallbacks *tree.Value) *tree.Value {
	for _, fallback := range fallbacks.Fields() {
		if have := v.Get(fallback.Key); have.Kind() == tree.Map {
			v = v.With(fallback.Key, withNestedFallbacks(have, fallback.Value))
		}
	}
	return withFallbacks(v, fallbacks)
}

func withoutFallbacks(v, fallbacks *tree.Value) *tree.Value {
	for _, fallback := range fallbacks.Fields() {
		if have := v.Get(fallback.Key); have.Kind() == tree.Map {
			v = v.With(fallback.Key, withoutFallbacks(have, fallback.Value).OrNil())
		} else if tree.Equal(have, fallback.Value) {
			v = v.With(fallback.Key, nil)
		}
	}
	return v
}
