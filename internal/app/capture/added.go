package capture

import (
	"slices"

	"refit/internal/engine"
	"refit/internal/kube"
	"refit/internal/kube/meaning"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// additions returns the objects that only the fork has, and that an overlay can add.
func (m *pairing) additions() []*release.Object {
	return slices.DeleteFunc(slices.Clone(m.added), func(o *release.Object) bool { return !o.IsForCluster() || o.ID.Name == "" })
}

// withAdditions returns the pairs, and one with no vendor's side for each addition.
func (m *pairing) withAdditions() []*pair {
	all := slices.Clip(m.pairs)
	for _, object := range m.additions() {
		p := &pair{}
		p.join(object)
		all = append(all, p)
	}
	return all
}

// add writes the additions inline, and keeps the rules for the vendor's workloads away from them.
func (d *draft) add(additions []*release.Object, vendor *release.Release) {
	for _, object := range additions {
		value := object.Parse()
		value = meaning.Of(value).Tidy(value)
		d.added = d.added.Append(value)
		if object.ID.Kind == "Secret" && holdsData(value) {
			d.secrets = append(d.secrets, object.ID)
		}
		isNamesake := func(w *release.Workload) bool { return w.ID.Name == object.ID.Name }
		if object.AsWorkload() != nil && !slices.ContainsFunc(vendor.Workloads(), isNamesake) {
			d.spared = append(d.spared, object.ID)
		}
	}
}

// addedPairs pairs each addition with the overlay's copy of it, which a glob rule may have changed.
func (c *capturer) addedPairs(rendered *engine.Result) (pairs []*pair) {
	for _, object := range c.additions() {
		if own := rendered.Release.Find(object.ID); own != nil && own.IsOwn() {
			p := &pair{vendor: own}
			p.join(object)
			pairs = append(pairs, p)
		}
	}
	return pairs
}

// restore patches back what globs have changed in the additions, and reports whether there was any.
func (d *draft) restore(pairs []*pair, rendered *engine.Result) (found bool) {
	for _, p := range pairs {
		selector, isNamed := d.selectors[p.vendor.ID]
		if patch := p.gap(rendered); patch != nil && isNamed {
			selector.Kinds = []string{p.vendor.ID.Kind}
			d.objects, found = d.objects.Append(head(selector, "kind").With("patch", patch)), true
		}
	}
	return found
}

// exceptions returns the names of the added workloads that a glob rule would reach, or nil.
func exceptions(glob *rule, spared []kube.ID) *tree.Value {
	var names []string
	for _, id := range spared {
		if glob.selector.Matches(id) && !slices.Contains(names, id.Name) {
			names = append(names, id.Name)
		}
	}
	return tree.NewStrings(names...).OrNil()
}
