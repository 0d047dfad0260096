package live

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/kube/crdschema"
	"refit/internal/kube/meaning"
	"refit/internal/yaml/tree"
)

// shape is what the API says of a position in an object, by a Go type or by a CRD's schema.
type shape struct {
	// kind is "" for a custom resource.
	kind string
	// route is the keys that lead here, joined by dots, without the items of lists. key is the last.
	route, key string
	goType     reflect.Type
	// field is set for a field of a struct, and isUnknown for a key that the API lacks.
	field     apitypes.Field
	isUnknown bool
	schema    crdschema.Schema
	slot      meaning.Slot
}

func shapeOf(object *tree.Value, schema crdschema.Schema) shape {
	s := shape{goType: apitypes.NearestType(object), schema: schema, slot: meaning.Of(object)}
	if id := kube.IDOf(object); id.IsBuiltin() {
		s.kind = id.Kind
	}
	return s
}

func (s shape) child(key string) shape {
	child := shape{kind: s.kind, route: key, key: key, goType: apitypes.Child(s.goType, key), schema: s.schema.Property(key), slot: s.slot.Child(key)}
	child.field, _ = apitypes.Lookup(s.goType, key)
	switch {
	case s.route != "":
		child.route = s.route + "." + key
	case key == "metadata":
		child.goType, child.schema = reflect.TypeFor[metav1.ObjectMeta](), crdschema.Schema{}
	}
	child.isUnknown = child.goType == nil && (s.is(reflect.Struct) || s.schema.IsClosed() && child.schema == crdschema.Schema{})
	return child
}

func (s shape) item() shape {
	return shape{kind: s.kind, route: s.route, goType: apitypes.Child(s.goType, ""), schema: s.schema.Item(), slot: s.slot.Item()}
}

func (s shape) is(kind reflect.Kind) bool { return s.goType != nil && s.goType.Kind() == kind }

func (s shape) typeName() string {
	if s.goType == nil {
		return s.kind + "." + s.route
	}
	return s.goType.Name()
}

func (s shape) hasStrategy(name string) bool {
	return slices.Contains(strings.Split(s.field.PatchStrategy, ","), name)
}

// isOpen reports whether a map is no more than its entries, so that an empty one is the same as none.
func (s shape) isOpen() bool {
	if s.goType == nil {
		return slices.Contains([]string{"metadata", "labels", "annotations"}, s.key) || s.route == "spec"
	}
	return s.is(reflect.Map) || s.is(reflect.Struct) && s.field.Name != "" && !s.field.IsPointer && !apitypes.IsOpaque(s.goType)
}

// isAtomic reports whether a server-side apply replaces a map whole.
func (s shape) isAtomic() bool {
	return s.schema.IsAtomic() || s.goType != nil && (s.key == "nodeSelector" || s.key == "selector" || strings.HasSuffix(s.goType.Name(), "Selector"))
}

// listKeys returns the fields by which an apply merges a list, which are none for a set of scalars.
func (s shape) listKeys(isServerSide bool) (keys []string, merges bool) {
	switch {
	case s.field.MergeKey != "":
		return []string{s.field.MergeKey}, s.hasStrategy("merge")
	case s.hasStrategy("merge"):
		return nil, true
	}
	keys, merges = s.schema.ListKeys()
	return keys, merges && isServerSide
}

// names returns a name for each item of a list, by the given keys. One that repeats, as a port does for two protocols, gets a number.
func (s shape) names(list *tree.Value, keys []string) []string {
	names, seen := make([]string, list.Len()), map[string]int{}
	for i, item := range list.Items() {
		parts := []string{item.Text()}
		if len(keys) > 0 {
			parts = nil
		}
		for _, key := range keys {
			parts = append(parts, cmp.Or(item.Get(key), s.schema.Item().Defaults().Get(key)).Text())
		}
		name := strings.Join(parts, ",")
		if names[i], seen[name] = name, seen[name]+1; seen[name] > 1 {
			names[i] += " #" + tree.NewInt(int64(seen[name])).Text()
		}
	}
	return names
}
