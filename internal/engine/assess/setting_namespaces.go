package assess

import (
	"cmp"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/reference"
	"refit/internal/kube/release"
	"refit/internal/kube/relocate"
	"refit/internal/parallel"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// checkNamespaceMentions reports text that still names a namespace which has moved.
func checkNamespaceMentions(c *Context, o *Object) (found []finding.Finding) {
	report := func(old, moved string, paths []tree.Path) {
		for _, path := range paths {
			what := cmp.Or(relocate.VariableAt(o.Unmoved, path), "this")
			f := finding.New(finding.NamespaceLeft, o.ID, "%s still mentions %s", textfmt.Printable(what), textfmt.Printable(old))
			f = f.WithHint("if it means the namespace, change it to %s with a setting or an objects patch", moved)
			found = append(found, f.In(path.String(), o.Locate(path)))
		}
	}
	moves := c.Plan.Moves
	for _, old := range moves.From() {
		if moved := moves.To(old); moved != old {
			report(old, moved, relocate.Mentions(o.Unmoved, old))
		}
	}
	if moves.Given == "" {
		return found
	}
	for _, old := range moves.Assumed() {
		switch {
		case old == moves.Given || slices.Contains(moves.From(), old):
		case old == "default" || old == "system" || relocate.IsSystem(old):
			report(old, moves.Given, relocate.Addresses(o.Result, old))
		default:
			paths := append(relocate.Mentions(o.Result, old), relocate.Addresses(o.Result, old)...)
			slices.SortFunc(paths, func(a, b tree.Path) int { return cmp.Compare(a.String(), b.String()) })
			report(old, moves.Given, slices.CompactFunc(paths, slices.Equal))
		}
	}
	return found
}

// checkSharedNamespace reports an object that governs a whole namespace, and lands in one that every cluster has.
func checkSharedNamespace(c *Context, o *Object) []finding.Finding {
	from, to := kube.IDOf(o.Unmoved), kube.IDOf(o.Result)
	old, shared := from.Namespace, to.Namespace
	if to.HasKind("Namespace.") {
		old, shared = from.Name, to.Name
	}
	// An object that states no namespace lands in default anyway.
	if cmp.Or(old, "default") == shared || shared != "default" && !relocate.IsSystem(shared) {
		return nil
	}
	var f finding.Finding
	switch policies := namespacePolicies(o.Result); {
	case to.HasKind("Namespace.") && len(policies) > 0:
		f = finding.New(finding.Suspect, o.ID,
			"this becomes the cluster's own Namespace %s, so %s would hold for every pod there", shared, textfmt.Join(policies, "and", 3))
	case to.HasKind("Namespace."):
		f = finding.New(finding.Suspect, o.ID, "this becomes the cluster's own Namespace %s, which the release would then manage", shared).As(finding.Note)
	case governsNamespace(to, o.Result):
		f = finding.New(finding.Suspect, o.ID, "this %s moves to %s, where it would hold for pods that are not the release's too", to.Kind, shared)
	default:
		return nil
	}
	f = f.WithHint("drop it under objects, with {kind: %s, name: %s, drop: true}", o.ID.Kind, textfmt.Printable(o.ID.Name))
	return one(f.At("", c.Plan.Moves.OriginOf(old)))
}

// namespacePolicies returns the labels and annotations of a Namespace that change or refuse the pods in it.
func namespacePolicies(namespace *tree.Value) (policies []string) {
	meta := namespace.Get("metadata")
	for _, field := range slices.Concat(meta.Get("labels").Fields(), meta.Get("annotations").Fields()) {
		key, value := field.Key, field.Value.Text()
		isLevel := key == "pod-security.kubernetes.io/enforce" && (value != "privileged" || meta.Get("name").Text() != "kube-system")
		isInjected := (strings.Contains(key, "inject") || strings.HasPrefix(key, "istio.io/")) &&
			!slices.Contains([]string{"disabled", "false", "none"}, value)
		if isLevel || isInjected || strings.HasSuffix(key, "/node-selector") && value != "" {
			policies = append(policies, textfmt.Printable(key+"="+value))
		}
	}
	return policies
}

func governsNamespace(id kube.ID, object *tree.Value) bool {
	selectsAll := func(selector *tree.Value) bool {
		return selector.Get("matchLabels").IsEmpty() && selector.Get("matchExpressions").IsEmpty()
	}
	switch spec := object.Get("spec"); id.GroupKind() {
	case "LimitRange.", "ResourceQuota.":
		return true
	case "NetworkPolicy.networking.k8s.io":
		return selectsAll(spec.Get("podSelector"))
	case "PodDisruptionBudget.policy":
		return !spec.Get("selector").IsUnset() && selectsAll(spec.Get("selector"))
	}
	return false
}

// checkRoleLeftBehind reports a RoleBinding that moves away from a Role which the release does not hold.
func checkRoleLeftBehind(c *Context, o *Object) []finding.Finding {
	if o.ID.Kind != "RoleBinding" || o.Result == o.Unmoved {
		return nil
	}
	from, to := kube.IDOf(o.Unmoved).Namespace, kube.IDOf(o.Result).Namespace
	if role := c.Plan.Moves.OutsideRole(o.Unmoved); role != "" && from != "" && from != to {
		f := finding.New(finding.Suspect, o.ID,
			"it binds Role %s, which is not in the release and so stays in %s", textfmt.Printable(role), textfmt.Printable(from))
		return one(f.As(finding.Note).WithHint("make sure that %s has that Role too", to).At("", c.Plan.Moves.OriginOf(from)))
	}
	return nil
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
				if !ref.Fits(c.Plan.Moves.Apply(s.Source.ID)) || slices.ContainsFunc(r.byName()[ref.Name], isThere) {
					continue
				}
				f := finding.New(finding.NamespaceLeft, objects[i].ID, "it looks for %s %s in %s, but a patch moves that to %s", s.Source.ID.Kind, ref.Name, ref.Namespace, s.moved.to.Namespace)
				found = append(found, f.WithHint("patch this too, or move the whole namespace with namespaces").At(ref.Path.String(), lastPatch(c, s.Source).Key("patch")))
			}
		}
	}
	return found
}
