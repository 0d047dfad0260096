package assess

import (
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/relocate"
	"refit/internal/text/textfmt"
)

// checkUnmovedObjects reports the objects that namespaces cannot move, since they state no namespace.
func checkUnmovedObjects(c *Context, r *Release) []finding.Finding {
	moves := c.Plan.Moves
	if moves.Given != "" || moves.IsEmpty() {
		return nil
	}
	unstated := stillUnstated(r, moves.Unstated())
	if len(unstated) == 0 {
		return nil
	}
	old := moves.From()[0]
	if i := slices.IndexFunc(moves.Assumed(), func(assumed string) bool { return moves.To(assumed) != assumed }); i >= 0 {
		old = moves.Assumed()[i]
	}
	f := finding.New(finding.NamespaceUnstated, kube.ID{}, "the release has %s with no namespace, which kubectl would put in its current one: %s",
		textfmt.Count(len(unstated), "object"), c.Release.Namesakes().Join(unstated, "and", 3))
	return one(f.WithHint("add namespace: %s to the overlay", moves.To(old)).At("namespaces", moves.OriginOf(old)))
}

// stillUnstated leaves out the objects that the overlay drops, or patches into a namespace.
func stillUnstated(r *Release, objects []*release.Object) (ids []kube.ID) {
	settled := map[*release.Object]bool{}
	for _, s := range r.Summaries {
		settled[s.Source] = s.Dropped || s.moved != nil && s.moved.to.Namespace != ""
	}
	for _, object := range objects {
		if !settled[object] {
			ids = append(ids, object.ID)
		}
	}
	return ids
}

// checkGivenNamespace reports what the namespace key leaves undone.
func checkGivenNamespace(c *Context, r *Release) (found []finding.Finding) {
	moves := c.Plan.Moves
	if moves.Given == "" {
		return nil
	}
	report := func(f finding.Finding) { found = append(found, f.At("namespace", moves.OriginOf(""))) }
	var stated []string
	guessed := map[string][]*release.Object{}
	var kinds []string
	for _, o := range c.Release.Objects() {
		kind := o.ID.GroupKind()
		switch namespace := o.ID.Namespace; {
		case namespace == "" && moves.ScopeOf(o.ID) == relocate.ClusterWideByName:
			if guessed[kind] = append(guessed[kind], o); len(guessed[kind]) == 1 {
				kinds = append(kinds, kind)
			}
		case namespace != "" && moves.To(namespace) != moves.Given && !slices.Contains(stated, namespace):
			stated = append(stated, namespace)
		}
	}
	for _, kind := range kinds {
		if ids := stillUnstated(r, guessed[kind]); len(ids) > 0 {
			f := finding.New(finding.PassedOver, ids[0],
				"the release has no CRD for %s, and by its name it is cluster-wide, so it gets no namespace", textfmt.Printable(kind))
			report(f.WithHint("if it needs one, set metadata.namespace with an objects patch"))
		}
	}
	endsUpThere := func(o *release.Object) bool { return moves.To(o.ID.Namespace) == moves.Given }
	if len(moves.Unstated()) == 0 && len(stated) > 0 && !slices.ContainsFunc(c.Release.Objects(), endsUpThere) {
		f := finding.New(finding.NoEffect, kube.ID{}, "every object states its namespace already")
		report(f.WithHint("to move them, write namespaces: {%s: %s}", textfmt.Printable(stated[0]), moves.Given))
	}
	if unused := unusedNamespaces(c, r, stated); len(unused) > 0 && len(moves.Unstated()) > 0 {
		f := finding.New(finding.PassedOver, unused[0], "nothing is left in this Namespace, and its labels do not hold for %s", moves.Given)
		report(f.WithHint("to rename it, write namespaces: {%s: %s}", textfmt.Printable(unused[0].Name), moves.Given))
	}
	for _, old := range moves.Assumed() {
		if moves.Keeps(old) && old != moves.Given {
			f := finding.New(finding.NamespaceLeft, kube.ID{},
				"the release's bindings or webhooks still look in %s for objects that go to %s", textfmt.Printable(old), moves.Given)
			found = append(found, f.WithHint("delete this entry, and they follow").At("namespaces", moves.OriginOf(old)))
		} else if slices.Contains(stated, old) && !relocate.IsSystem(old) {
			f := finding.New(finding.Suspect, kube.ID{},
				"the objects that state no namespace go to %s, but the vendor expects them beside those that end up in %s",
				moves.Given, textfmt.Printable(moves.To(old)))
			report(f.WithHint("to keep them together, write namespaces: {%s: %s}", textfmt.Printable(old), moves.Given))
		}
	}
	return found
}

// unusedNamespaces returns the vendor's Namespaces that hold no object, unless the release has one for the given namespace too.
func unusedNamespaces(c *Context, r *Release, stated []string) []kube.ID {
	var unused []*release.Object
	for _, o := range c.Release.Objects() {
		switch {
		case !o.ID.HasKind("Namespace."):
		case c.Plan.Moves.To(o.ID.Name) == c.Plan.Moves.Given:
			return nil
		case !o.IsOwn() && !slices.Contains(stated, o.ID.Name):
			unused = append(unused, o)
		}
	}
	return stillUnstated(r, unused)
}
