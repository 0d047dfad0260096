package export

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"refit/internal/engine"
	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/kube/release"
	"refit/internal/parallel"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// patchesOf returns the list of kustomize patches that turns the vendor's objects into the result's.
func patchesOf(result *engine.Result) (*tree.Value, error) {
	objects := result.Release.Vendor().Objects()
	vendors := parallel.Map(objects, (*release.Object).Parse)
	resources := slices.Clip(vendors)
	for _, o := range addedTo(result) {
		resources = append(resources, o.value)
	}
	if err := checkKustomizeTakes(resources); err != nil {
		return nil, fmt.Errorf("%w; use refit render", err)
	}
	var drops, edits []*tree.Value
	kept := map[kube.ID]bool{}
	for i, o := range objects {
		if result.Outcome(o).Dropped {
			drops = append(drops, inline(identityPatch(vendors[i]).With("$patch", tree.NewString("delete"))))
		} else {
			kept[kustomizeID(vendors[i])] = true
		}
	}
	for i, o := range objects {
		if outcome := result.Outcome(o); !outcome.Changed || outcome.Dropped {
			continue
		}
		wanted := result.Parse(o)
		if id := kustomizeID(wanted); id != kustomizeID(vendors[i]) && kept[id] {
			return nil, fmt.Errorf("%s takes the place of %s, and a kustomize patch cannot tell the two apart; use the split export", o.ID, kube.IDOf(wanted))
		}
		edits = append(edits, editPatches(vendors[i], wanted)...)
	}
	return tree.NewList(slices.Concat(drops, edits)...), nil
}

// editPatches pairs two kinds of patch. kustomize skips a JSON patch whose target is gone, but
// fails on a merge patch that has no target, so an empty one of those follows as a guard. It
// comes second because it would drop the vendor's bare keys, which a JSON patch spells as null.
func editPatches(vendor, wanted *tree.Value) []*tree.Value {
	edits := operationsBetween(vendor, wanted)
	var restores operations
	for i, list := range fragileLists("", wanted, apitypes.TypeOf(wanted)) {
		aside := pointer(fmt.Sprint("/refit-set-aside-", i))
		edits.move(list, aside)
		restores.move(aside, list)
	}
	patches := []*tree.Value{targeted(vendor, edits), inline(identityPatch(vendor))}
	if len(restores) > 0 {
		patches = append(patches, targeted(vendor, restores))
	}
	return patches
}

// fragileLists finds the lists that must be kept from the guard. Even an empty merge patch
// drops an item whose merge key is missing or repeated, such as port 53 for both TCP and UDP.
func fragileLists(at pointer, value *tree.Value, t reflect.Type) (found []pointer) {
	if t == nil {
		return nil
	}
	for i, item := range value.Items() {
		found = append(found, fragileLists(at.index(i), item, apitypes.Child(t, ""))...)
	}
	for _, field := range value.Fields() {
		if known, _ := apitypes.Lookup(t, field.Key); strings.Contains(known.PatchStrategy, "merge") && !hasUniqueKeys(field.Value, known.MergeKey) {
			found = append(found, at.key(field.Key))
		} else {
			found = append(found, fragileLists(at.key(field.Key), field.Value, apitypes.Child(t, field.Key))...)
		}
	}
	return found
}

func hasUniqueKeys(list *tree.Value, mergeKey string) bool {
	seen := map[string]bool{"": true}
	for _, item := range list.Items() {
		key := cmp.Or(item.Text(), item.Get(mergeKey).Text())
		if seen[key] {
			return false
		}
		seen[key] = true
	}
	return true
}

func identityPatch(object *tree.Value) *tree.Value {
	metadata := tree.NewMap().With("name", object.Get("metadata", "name"))
	if namespace := object.Get("metadata", "namespace"); namespace.Text() != "" {
		metadata = metadata.With("namespace", namespace)
	}
	return tree.NewMap().With("apiVersion", object.Get("apiVersion")).With("kind", object.Get("kind")).With("metadata", metadata)
}

func inline(patch *tree.Value) *tree.Value { return tree.NewStringMap("patch", yamledit.Format(patch)) }

// targeted aims operations at one object. Each field of a target is a regular expression.
func targeted(object *tree.Value, ops operations) *tree.Value {
	id, target := kustomizeID(object), tree.NewMap()
	for _, field := range [][2]string{{"group", kube.GroupOf(object)}, {"kind", object.Get("kind").Text()}, {"namespace", id.Namespace}, {"name", id.Name}} {
		if field[1] != "" {
			target = target.With(field[0], tree.NewString(regexp.QuoteMeta(field[1])))
		}
	}
	return tree.NewMap().With("target", target).With("patch", tree.NewString(yamledit.Format(tree.NewList(ops...))))
}
