package relocate

import (
	"cmp"
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// link is a reference to one object, by name and namespace.
type link struct {
	reference
	// kind may have more words before it, as in tlsSecret.
	kind, name string
	// path leads to the string that holds the namespace, which a binding's subject may lack.
	path tree.Path
}

func (s stringField) link() (link, bool) {
	if s.isAt("subjects", "name") && s.sibling("kind").Text() == "ServiceAccount" && s.sibling("namespace").Text() == "" {
		own := reference{namespace: kube.IDOf(s.object).Namespace}
		return link{own, "ServiceAccount", s.text, s.path[:len(s.path)-1].Key("namespace")}, true
	}
	ref, ok := s.reference()
	l := link{reference: ref, path: s.path}
	switch key := s.key(0); {
	case !ok:
	case s.isNamespacedName() && strings.HasSuffix(key, "-secret"):
		l.kind, l.name = "Secret", strings.TrimPrefix(ref.after, "/")
	case s.isNamespacedName():
		l.kind, l.name = "Certificate", strings.TrimPrefix(ref.after, "/")
	case ref.before == "system:serviceaccount:":
		l.kind, l.name = "ServiceAccount", strings.TrimPrefix(ref.after, ":")
	case key == "namespace" && s.key(1) != "metadata":
		holder := strings.TrimSuffix(strings.TrimSuffix(s.key(1), "s"), "Ref")
		if holder == "claim" {
			holder = "PersistentVolumeClaim"
		}
		l.kind, l.name = cmp.Or(s.sibling("kind").Text(), holder), s.sibling("name").Text()
	case hasAnySuffix(key, "secret-namespace", "ecretNamespace"):
		l.kind, l.name = "Secret", s.sibling(strings.TrimSuffix(key, "space")).Text()
	}
	return l, l.name != ""
}

func (l link) fitsKind(id kube.ID) bool {
	return strings.HasSuffix(strings.ToLower(l.kind), strings.ToLower(id.Kind))
}

func (l link) pointAt(object *tree.Value, namespace string) *tree.Value {
	switch text, holder := l.before+namespace+l.after, l.path[:len(l.path)-1]; {
	case object.At(l.path) == nil:
		return object.Set(holder, withNamespace(object.At(holder), namespace))
	case object.At(l.path).Text() != text:
		return object.Set(l.path, tree.NewString(text))
	}
	return object
}

// eachUnstatedTarget visits the references of object to the release's objects that state no namespace.
func (s *Survey) eachUnstatedTarget(object *tree.Value, visit func(link)) {
	eachString(object, func(at stringField) {
		if l, ok := at.link(); ok && s.leadsToUnstated(l) {
			visit(l)
		}
	})
}

// leadsToUnstated goes by kind and name, since a reference has to state some namespace even where its target does not.
func (s *Survey) leadsToUnstated(l link) bool {
	// Every namespace has this account, so the name alone says nothing.
	if l.kind == "ServiceAccount" && l.name == "default" {
		isInDefault := func(w *release.Workload) bool { return w.ID.Namespace == "default" }
		return l.namespace == "" || l.namespace == "default" && !slices.ContainsFunc(s.release.Workloads(), isInDefault)
	}
	found := false
	for _, o := range s.byName()[l.name] {
		switch {
		case !l.fitsKind(o.ID):
		case s.IsUnstated(o.ID):
			found = true
		case o.ID.Namespace == l.namespace:
			return false
		}
	}
	return found
}

// isVendors reports whether the vendor's object has a link too. One that the user wrote means the namespace that it states.
func (s *Survey) isVendors(id kube.ID, l link) (found bool) {
	if object := s.release.Find(id); object != nil && !object.IsOwn() {
		s.eachUnstatedTarget(object.Parse(), func(other link) { found = found || other.reference == l.reference && other.name == l.name })
	}
	return found
}

func (s *Survey) findAssumed() (namespaces []string) {
	if len(s.Unstated()) == 0 {
		return nil
	}
	for _, o := range s.release.Objects() {
		if o.ID.IsBuiltin() && !o.IsOwn() && hasAnySuffix(o.ID.Kind, "RoleBinding", "WebhookConfiguration", "APIService") {
			s.eachUnstatedTarget(o.Parse(), func(l link) { namespaces = append(namespaces, l.namespace) })
		}
	}
	slices.Sort(namespaces)
	return slices.DeleteFunc(slices.Compact(namespaces), func(namespace string) bool { return namespace == "" })
}
