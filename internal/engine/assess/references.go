package assess

import (
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/reference"
	"refit/internal/kube/release"
	"refit/internal/parallel"
	"refit/internal/yaml/tree"
)

// referencesTo returns an object's references to some names. It spares a CRD's parse, since its facts have its only one.
func referencesTo(names map[string]bool, object *release.Object, parse func() *tree.Value) []reference.Reference {
	if len(names) == 0 || object.ID.HasKind("CustomResourceDefinition.apiextensions.k8s.io") {
		return nil
	}
	return reference.In(parse(), func(name string) bool { return names[name] })
}

// checkPatchedNamespaces reports the references that lead nowhere since a patch has put an object into another namespace.
func checkPatchedNamespaces(c *Context, r *Release) (found []finding.Finding) {
	names, moved := map[string]bool{}, map[string][]*Summary{}
	for _, s := range r.Summaries {
		if id := s.Source.ID; s.moved != nil && inCluster(c, s.moved.to).Namespace != inCluster(c, c.Plan.Moves.Apply(id)).Namespace {
			names[id.Name], moved[id.Name] = true, append(moved[id.Name], s)
		}
	}
	if len(names) == 0 {
		return nil
	}
	objects := c.Release.Objects()
	for i, references := range parallel.Map(objects, func(o *release.Object) []reference.Reference {
		return referencesTo(names, o, func() *tree.Value { return c.Plan.Object(o, o.Parse()).Result })
	}) {
		for _, ref := range references {
			for _, s := range moved[ref.Name] {
				isThere := func(id kube.ID) bool { return id.Kind == s.Source.ID.Kind && ref.Fits(id) }
				if !ref.Fits(c.Plan.Moves.Apply(s.Source.ID)) || slices.ContainsFunc(r.identities(c)[ref.Name], isThere) {
					continue
				}
				f := finding.New(finding.NamespaceLeft, objects[i].ID, "it looks for %s %s in %s, but a patch moves that to %s", s.Source.ID.Kind, ref.Name, ref.Namespace, s.moved.to.Namespace)
				found = append(found, f.WithHint("patch this too, or move the whole namespace with namespaces").At(ref.Path.String(), lastPatch(c, s.Source).Key("patch")))
			}
		}
	}
	return found
}
