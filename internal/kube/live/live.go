// Package live compares an object of a release with the same object in a cluster: what was edited
// by hand, and what kubectl apply would do.
//
// It compares values, with the server's defaults on both sides, and leaves out what the server and
// controllers fill in. The last-applied annotation and managedFields say what an apply takes away, and who wrote what.
package live

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube"
	"refit/internal/kube/crdschema"
	"refit/internal/kube/stored"
	"refit/internal/yaml/tree"
)

// Object is an object as a cluster has it.
type Object struct {
	Value *tree.Value
	// Schema is that of a custom resource, where its CRD is known.
	Schema crdschema.Schema
	// IsAutoscaled is set if an autoscaler owns its replicas.
	IsAutoscaled bool
}

// Change is one field that differs.
type Change struct {
	// Field is for display, and names a list's item by its key, as in spec.containers[app].image.
	Field string
	// Path leads to the field in the value that the comparison starts from.
	Path tree.Path
	// Old and New are for display, and "" where there is no value. They never hold a Secret's data.
	Old, New string
	// By holds the field managers of the live value, where they are known.
	By []string
	// IsHandEdit is set if neither the last apply, the server nor a controller gave the live value.
	IsHandEdit bool
	// IsUnsure is set if all that is known is that someone edited a list that the field is in.
	IsUnsure bool
	// Conflicts is set if a server-side apply has to take the field from another manager.
	Conflicts bool
	// IsSecret is set for a Secret's data.
	IsSecret bool

	from, to *tree.Value
}

// Texts returns the two values as they are, where they are scalars. Unlike Old and New, they may be secret.
func (c Change) Texts() (old, now string) { return c.from.Text(), c.to.Text() }

// Author words who made the live value, as far as that is known.
func (c Change) Author() string {
	words := "installed that way"
	if c.IsHandEdit && c.IsUnsure {
		words = "perhaps a hand edit"
	} else if c.IsHandEdit {
		words = "a hand edit"
	}
	if len(c.By) > 0 {
		words += " by " + strings.Join(c.By, " and ")
	}
	return words
}

// On returns [Outcome.Before] with just this change.
func (c Change) On(before *tree.Value) *tree.Value { return before.Set(c.Path, c.to) }

// Outcome is what an apply does to an object.
type Outcome struct {
	// Before and After have the server's defaults, and no status.
	Before, After *tree.Value
	// Changes lead from Before to After, and Lingering from the wanted object to After.
	Changes, Lingering []Change
	// IsServerSide is set if the object was last applied so, as the next apply is then taken to be.
	IsServerSide bool
}

// Apply works out what applying wanted would do, in the way that the object was last applied.
func (o Object) Apply(wanted *tree.Value) Outcome {
	root, live := o.placeFor(wanted)
	wanted = stored.WithoutStringData(wanted)
	merged := root.merge(withAnnotations(wanted), live)
	if root.kind == "Service" {
		merged = withoutUnusedAllocations(merged, wanted)
	}
	before, after := root.liveSide(live), root.liveSide(merged)
	changes := differ{isSame: isStoredAlike, judge: countsAsChange, notesOrder: true}
	changes.walk(root, before, after)
	lingering := differ{isSame: meansTheSame, judge: countsAsEdit}
	lingering.walk(root, root.wantedSide(wanted), after)
	return Outcome{before.full, after.full, changes.found, lingering.found, root.isServerSide}
}

// Edits returns wanted with all that the live object has otherwise, and those differences. It leaves a Secret's data as wanted has it.
func (o Object) Edits(wanted *tree.Value) (*tree.Value, []Change) {
	root, live := o.placeFor(wanted)
	edits := differ{isSame: meansTheSame, judge: countsAsEdit}
	edited := edits.walk(root, root.wantedSide(stored.WithoutStringData(wanted)), root.liveSide(live))
	if root.kind == "Secret" {
		edited = edited.With("data", wanted.Get("data")).With("stringData", wanted.Get("stringData"))
	}
	return edited, edits.found
}

// placeFor returns the top of the object, and the live value as it compares with wanted.
func (o Object) placeFor(wanted *tree.Value) (place, *tree.Value) {
	alike := func(v *tree.Value) *tree.Value {
		for _, path := range []tree.Path{tree.Keys("apiVersion"), tree.Keys("metadata", "namespace"), tree.Keys("metadata", "generateName")} {
			v = v.Set(path, wanted.At(path))
		}
		return v
	}
	root := place{shape: shapeOf(wanted, o.Schema), history: &history{
		isAutoscaled: o.IsAutoscaled, isAggregated: !wanted.Get("aggregationRule").IsUnset(), stringData: wanted.Get("stringData"),
	}}
	record := o.Value.Get("metadata", "annotations", corev1.LastAppliedConfigAnnotation).Text()
	if applied, err := tree.FromJSON([]byte(record)); err == nil && applied.Kind() == tree.Map {
		root.applied, root.base = applied, root.stored(alike(stored.WithoutStringData(applied)))
		// Someone who applies or replaces an edited kubectl get leaves a record that has the edit, and all that the server filled in.
		root.hasBase = applied.Get("metadata", "uid").IsUnset() || !wanted.Get("metadata", "uid").IsUnset()
	}
	root.readManagers(o.Value.Get("metadata", "managedFields"))
	live := alike(o.Value)
	if root.kind == "Pod" {
		live = withoutAdmitted(live, wanted)
	}
	return root, live
}

// withAnnotations allows for the one that kubectl adds, which keeps the others from going all at once.
func withAnnotations(object *tree.Value) *tree.Value {
	path := tree.Keys("metadata", "annotations")
	return object.Set(path, tree.NewMap(object.At(path).Fields()...))
}

// WithDefaults returns an object as the server stores it, before admission and controllers have their turn.
func WithDefaults(object *tree.Value, schema crdschema.Schema) *tree.Value {
	return shapeOf(object, schema).stored(stored.WithoutStringData(object))
}

// Scales reports whether an autoscaler, such as a HorizontalPodAutoscaler, has the object with the given identity for its target.
func Scales(autoscaler *tree.Value, id kube.ID) bool {
	target := autoscaler.Get("spec", "scaleTargetRef")
	return target.Get("kind").Text() == id.Kind && target.Get("name").Text() == id.Name &&
		slices.Contains([]string{"", id.Namespace}, autoscaler.Get("metadata", "namespace").Text())
}
