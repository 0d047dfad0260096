package capture

import (
	"maps"
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// draft is an overlay in the making.
type draft struct {
	globs []*rule
	// named has a rule, which may be empty, for each workload that a name can pick.
	named   []namedRule
	objects *tree.Value
	// added holds the objects that only the fork has, and spared those workloads of them that globs leave out.
	added     *tree.Value
	spared    []kube.ID
	moves     map[string]string
	namespace string
	secrets   []kube.ID
	// selectors picks each object for an objects rule.
	selectors map[kube.ID]rules.Selector
}

type namedRule struct {
	rule
	id      kube.ID
	allowed []string
}

// selectorsFor returns the shortest selector for each of the objects that one can pick alone.
func selectorsFor(objects []*release.Object) map[kube.ID]rules.Selector {
	namesakes, count := map[string][]kube.ID{}, map[kube.ID]int{}
	for _, object := range objects {
		namesakes[object.ID.Name] = append(namesakes[object.ID.Name], object.ID)
		count[object.ID]++
	}
	selectors := map[kube.ID]rules.Selector{}
	for id, n := range count {
		if n == 1 && id.Name != "" && !strings.ContainsAny(id.Name+id.Namespace, `*?[\`) {
			selectors[id] = rules.SelectorFor(id, namesakes[id.Name])
		}
	}
	return selectors
}

func (d *draft) addWorkloads(plans []*plan, selectors map[kube.ID]rules.Selector) {
	d.globs = share(plans)
	for _, p := range plans {
		if selector, ok := selectors[p.vendor.ID]; ok {
			p.own.selector = selector
			d.named = append(d.named, namedRule{rule: p.own, id: p.vendor.ID})
		}
	}
}

// addObjects adds a rule for each pair that is dropped or has a patch. A patch that every
// object of some kinds needs, as a common label is, goes into one rule for those kinds.
func (d *draft) addObjects(pairs []*pair, patches []*tree.Value) {
	ofKind := patchesOfWholeKinds(pairs, patches)
	var globs, named []*tree.Value
	for i, p := range pairs {
		id, patch := p.vendor.ID, patches[i]
		selector, isNamed := d.selectors[id]
		if len(selector.Kinds) == 0 {
			selector.Kinds = []string{id.Kind}
		}
		switch kinds := ofKind[id.Kind]; {
		case kinds != nil:
			glob := head(rules.Selector{Name: everything, Kinds: kinds}, "kind").With("patch", patch)
			if !slices.ContainsFunc(globs, func(other *tree.Value) bool { return tree.Equal(glob, other) }) {
				globs = append(globs, glob)
			}
		case !isNamed:
			continue
		case p.edited == nil:
			named = append(named, head(selector, "kind").With("drop", tree.NewBool(true)))
		case patch != nil:
			named = append(named, head(selector, "kind").With("patch", patch))
		}
		if id.Kind == "Secret" && holdsData(patch) {
			d.secrets = append(d.secrets, id)
		}
	}
	d.objects = d.objects.Append(append(globs, named...)...)
}

// patchesOfWholeKinds maps a kind to all the kinds whose objects, several in all, need one and the same patch.
func patchesOfWholeKinds(pairs []*pair, patches []*tree.Value) map[string][]string {
	var kinds []string
	ofKind, objects := map[string]string{}, map[string]int{}
	for i, p := range pairs {
		kind, patch := p.vendor.ID.Kind, ""
		if patches[i] != nil {
			patch = patches[i].Canonical()
		}
		if objects[kind]++; objects[kind] == 1 {
			kinds, ofKind[kind] = append(kinds, kind), patch
		} else if ofKind[kind] != patch {
			ofKind[kind] = ""
		}
	}
	groups := map[string][]string{}
	for _, kind := range kinds {
		alike := slices.DeleteFunc(slices.Clone(kinds), func(other string) bool { return ofKind[other] != ofKind[kind] })
		if ofKind[kind] != "" && (len(alike) > 1 || objects[kind] > 1) {
			groups[kind] = alike
		}
	}
	return groups
}

func holdsData(secret *tree.Value) bool {
	entries := slices.Concat(secret.Get("data").Fields(), secret.Get("stringData").Fields())
	return slices.ContainsFunc(entries, func(entry tree.Field) bool { return !entry.Value.IsUnset() })
}

// allow accepts what the fork does on purpose, for just the workloads that do it, and reports whether there was any.
func (d *draft) allow(findings []finding.Finding) (found bool) {
	for _, f := range findings {
		if f.Code != finding.PlatformWidened && f.Code != finding.DaemonSetNarrowed && f.Code != finding.DefaultReplaced {
			continue
		}
		i := slices.IndexFunc(d.named, func(r namedRule) bool { return r.id == f.Target })
		if i >= 0 && !slices.Contains(d.named[i].allowed, string(f.Code)) {
			d.named[i].allowed, found = append(d.named[i].allowed, string(f.Code)), true
		}
	}
	return found
}

func (d *draft) value() *tree.Value {
	var workloads, namespace, namespaces *tree.Value
	if d.namespace != "" {
		namespace = tree.NewString(d.namespace)
	}
	for _, r := range d.globs {
		if len(r.changes) > 0 {
			workloads = workloads.Append(r.body(head(r.selector, "name").With("except", exceptions(r, d.spared))))
		}
	}
	for _, r := range d.named {
		if len(r.changes)+len(r.allowed) > 0 {
			workloads = workloads.Append(r.body(head(r.selector, "name").With("allow", tree.NewStrings(r.allowed...).OrNil())))
		}
	}
	for _, old := range slices.Sorted(maps.Keys(d.moves)) {
		namespaces = namespaces.With(old, tree.NewString(d.moves[old]))
	}
	return tree.NewStringMap("apiVersion", rules.APIVersion, "kind", rules.Kind).
		With("namespace", namespace).With("workloads", workloads).With("objects", d.objects).With("namespaces", namespaces).With("add", d.added)
}

// head spells a selector, with the given key first.
func head(s rules.Selector, first string) *tree.Value {
	value := s.Value()
	return tree.NewMap(append([]tree.Field{{Key: first, Value: value.Get(first)}}, value.With(first, nil).Fields()...)...)
}
