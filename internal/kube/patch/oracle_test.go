package patch_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"refit/internal/kube/apitypes"
	"refit/internal/kube/patch"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// TestAgreesWithKubernetes edits real objects at random. Whether refit or apimachinery
// writes the patch for an edit, and whichever applies it, the edited object must come out.
func TestAgreesWithKubernetes(t *testing.T) {
	random, compared := rand.New(rand.NewPCG(1, 2)), 0
	for _, object := range realObjects(t) {
		goType := apitypes.TypeOf(object)
		if goType == nil || hasTwins(object, goType) {
			continue
		}
		schema := reflect.New(goType).Interface()
		for range 12 {
			edited := mutate(random, object, false)
			ours := patch.Between(object, edited)
			if ours == nil || hasTwins(edited, goType) {
				continue
			}
			theirs := parse(t)(strategicpatch.CreateTwoWayMergePatch([]byte(object.String()), []byte(edited.String()), schema))
			byKubernetes := func(p *tree.Value) *tree.Value {
				return parse(t)(strategicpatch.StrategicMergePatch([]byte(object.String()), []byte(p.String()), schema))
			}
			if got, want := apply(t, object, theirs), byKubernetes(theirs); !tree.Equal(got, want) {
				t.Fatalf("their patch %s\ngot  %s\nwant %s", theirs, got, want)
			}
			if text := ours.String(); strings.Contains(text, `"$patch":"append"`) || strings.Contains(text, `"$patch":"merge"`) {
				continue // Kubernetes has neither; TestBetweenRoundTrips covers them
			}
			if got := byKubernetes(ours); !tree.Equal(sortMerged(got, goType), sortMerged(edited, goType)) {
				t.Fatalf("our patch %s\ngot  %s\nwant %s", ours, got, edited)
			}
			compared++
		}
	}
	if t.Logf("compared %d edits", compared); compared < 1000 {
		t.Error("too few edits to mean much")
	}
}

func TestBetweenRoundTrips(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, object := range realObjects(t) {
		goType := apitypes.TypeOf(object)
		for range 6 {
			edited, got := mutate(random, object, true), object
			p := patch.Between(object, edited)
			if p != nil {
				got = apply(t, object, p)
			}
			if !tree.Equal(sortMerged(got, goType), sortMerged(edited, goType)) || patch.Between(got, edited) != nil {
				t.Fatalf("patch %s\ngot  %s\nwant %s", p, got, edited)
			}
		}
	}
}

// realObjects returns the objects of a few releases, without the nulls that apimachinery treats as values.
func realObjects(t *testing.T) (objects []*tree.Value) {
	for _, vendor := range []string{"gatekeeper", "ingress-nginx", "kuberay-cluster", "metallb", "online-boutique", "otel-demo", "vsphere-csi"} {
		files := testenv.SharedGlob(t, "releases/"+vendor+"/*.yaml")
		for _, object := range testenv.Objects(t, testenv.Read(t, files[len(files)-1])) {
			if object.Get("kind").Text() != "CustomResourceDefinition" {
				objects = append(objects, dropNulls(object))
			}
		}
	}
	return objects
}

func dropNulls(value *tree.Value) *tree.Value {
	for _, field := range value.Fields() {
		value = value.With(field.Key, dropNulls(field.Value))
	}
	if value.IsUnset() {
		return nil
	}
	return value.MapItems(dropNulls)
}

func parse(t *testing.T) func([]byte, error) *tree.Value {
	return func(data []byte, err error) *tree.Value {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		value, err := tree.FromJSON(data)
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// mutate makes a few edits that leave the object its kind, and each container its image.
func mutate(random *rand.Rand, object *tree.Value, repeatItems bool) *tree.Value {
	needed := []string{"apiVersion", "kind", "metadata", "image", "name", "port", "containerPort", "mountPath", "topologyKey"}
	for range 1 + random.IntN(8) {
		var paths []tree.Path
		object.Walk(func(path tree.Path, _ *tree.Value) bool {
			paths = append(paths, slices.Clone(path))
			return true
		})
		path := paths[1+random.IntN(len(paths)-1)]
		switch value, key := object.At(path), path[len(path)-1].Key; {
		case key == "apiVersion" || key == "kind":
		case random.IntN(3) == 0 && !slices.Contains(needed, key):
			object = object.Set(path, nil)
		default:
			object = object.Set(path, changed(random, value, repeatItems))
		}
	}
	return object
}

func changed(random *rand.Rand, value *tree.Value, repeatItems bool) *tree.Value {
	switch value.Kind() {
	case tree.String:
		return tree.NewString(fmt.Sprint("text-", random.Int32()))
	case tree.Number:
		return tree.NewInt(int64(random.Int32()))
	case tree.Map:
		return value.With("added", tree.NewString("text"))
	case tree.List:
		items := slices.Clone(value.Items())
		if item := value.Item(0); item.Get("name") != nil {
			if !repeatItems || random.IntN(2) == 0 {
				item = item.With("name", changed(random, item.Get("name"), repeatItems))
			}
			items = append(items, item)
		}
		random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		return tree.NewList(items...)
	}
	return tree.NewBool(!value.IsTrue())
}

// rewriteMerged passes each list that has a merge key through change.
func rewriteMerged(value *tree.Value, goType reflect.Type, change func(apitypes.Field, *tree.Value) *tree.Value) *tree.Value {
	for _, entry := range value.Fields() {
		child := rewriteMerged(entry.Value, apitypes.Child(goType, entry.Key), change)
		if field, _ := apitypes.Lookup(goType, entry.Key); field.MergeKey != "" {
			child = change(field, child)
		}
		value = value.With(entry.Key, child)
	}
	return value.MapItems(func(item *tree.Value) *tree.Value { return rewriteMerged(item, apitypes.Child(goType, ""), change) })
}

func sortMerged(object *tree.Value, goType reflect.Type) *tree.Value {
	return rewriteMerged(object, goType, func(field apitypes.Field, list *tree.Value) *tree.Value {
		if field.Name == "initContainers" {
			return list
		}
		return tree.NewList(slices.SortedStableFunc(slices.Values(list.Items()), func(a, b *tree.Value) int {
			return strings.Compare(a.Get(field.MergeKey).Text(), b.Get(field.MergeKey).Text())
		})...)
	})
}

// hasTwins spots items that share a merge key, which apimachinery confuses.
func hasTwins(object *tree.Value, goType reflect.Type) (found bool) {
	rewriteMerged(object, goType, func(field apitypes.Field, list *tree.Value) *tree.Value {
		for i, item := range list.Items() {
			found = found || list.Find(field.MergeKey, item.Get(field.MergeKey).Text()) != i
		}
		return list
	})
	return found
}
