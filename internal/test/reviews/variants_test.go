package reviews

import (
	"path"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"

	"refit/internal/yaml/tree"
)

// variant is an object that differs from its kind's sample at one path.
type variant struct {
	path   tree.Path
	object *tree.Value
}

// varier makes variants of a sample from the OpenAPI schemas of its group.
type varier struct {
	schemas, sample *tree.Value
	variants        []variant
}

func (v *varier) resolve(schema *tree.Value) *tree.Value {
	if inner := schema.Get("allOf").Item(0); inner != nil {
		schema = inner
	}
	if reference := schema.Get("$ref"); reference != nil {
		return v.schemas.Get(path.Base(reference.Text()))
	}
	return schema
}

// vary tries values at a path, and goes into what the sample has there, or one level into what it lacks.
func (v *varier) vary(at tree.Path, schema *tree.Value, mayInvent bool) {
	schema, current := v.resolve(schema), v.sample.At(at)
	values := v.valuesOf(schema)
	if current != nil && len(at) > 0 {
		values = append(values, nil)
	}
	for _, value := range values {
		if !tree.Equal(value, current) {
			v.variants = append(v.variants, variant{at, v.sample.Set(at, value)})
		}
	}
	if current.Item(0).Kind() == tree.Map {
		v.vary(at.Index(0), schema.Get("items"), true)
	}
	if current == nil && !mayInvent {
		return
	}
	for _, field := range schema.Get("properties").Fields() {
		isIdentity := len(at) == 0 && slices.Contains([]string{"apiVersion", "kind", "metadata"}, field.Key)
		// Of a template's metadata, only these two are the vendor's to set.
		isServers := len(at) > 0 && at[len(at)-1].Key == "metadata" && field.Key != "labels" && field.Key != "annotations"
		// The server copies each of the two fields for the account into the other, so that an apply takes away neither.
		if !isIdentity && !isServers && field.Key != "status" && !strings.HasPrefix(field.Key, "serviceAccount") {
			v.vary(at.Key(field.Key), field.Value, current != nil)
		}
	}
}

func (v *varier) valuesOf(schema *tree.Value) (values []*tree.Value) {
	if choices := schema.Get("enum"); choices != nil {
		return slices.Clone(choices.Items())
	}
	switch schema.Get("type").Text() {
	case "boolean":
		return []*tree.Value{tree.NewBool(true), tree.NewBool(false)}
	case "integer":
		return []*tree.Value{tree.NewInt(1), tree.NewInt(2)}
	case "string":
		return []*tree.Value{tree.NewString("a"), tree.NewString("b")}
	case "array":
		for _, item := range v.valuesOf(v.resolve(schema.Get("items"))) {
			values = append(values, tree.NewList(item))
		}
	case "object":
		for _, entry := range v.valuesOf(v.resolve(schema.Get("additionalProperties"))) {
			values = append(values, tree.NewMap().With("key", entry))
		}
	}
	return values
}

// merged applies a JSON merge patch.
func merged(object, patch *tree.Value) *tree.Value {
	if patch.IsUnset() {
		return nil
	} else if patch.Kind() != tree.Map {
		return patch
	}
	object = tree.NewMap(object.Fields()...)
	for _, field := range patch.Fields() {
		object = object.With(field.Key, merged(object.Get(field.Key), field.Value))
	}
	return object
}

// applying returns the patch that kubectl apply sends, with its content type.
func applying(t *testing.T, old, now, live *tree.Value) (patch []byte, contentType string) {
	texts := [3][]byte{[]byte(old.String()), []byte(now.String()), []byte(live.String())}
	typed, err := scheme.Scheme.New(schema.FromAPIVersionAndKind(old.Get("apiVersion").Text(), old.Get("kind").Text()))
	if err != nil {
		contentType = "application/merge-patch+json"
		patch, err = jsonmergepatch.CreateThreeWayJSONMergePatch(texts[0], texts[1], texts[2])
	} else {
		contentType = "application/strategic-merge-patch+json"
		fields, _ := strategicpatch.NewPatchMetaFromStruct(typed)
		patch, err = strategicpatch.CreateThreeWayMergePatch(texts[0], texts[1], texts[2], fields, true)
	}
	if err != nil {
		t.Fatal(err)
	}
	return patch, contentType
}
