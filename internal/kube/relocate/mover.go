package relocate

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// Mover moves the objects of one release. It is safe for concurrent use.
type Mover struct {
	*Survey
	namespaces map[string]string
	// given is the namespace for the objects that state none, or "".
	given string
	// Patched, if set, returns the namespace that a patch gives an object before it moves, or "".
	Patched func(*release.Object) string
}

// Survey is what a release shows of its namespaces. It reads each part when first asked.
type Survey struct {
	release               *release.Release
	scopes, definedScopes func() map[string]Scope
	// Unstated returns the namespaced objects that state no namespace.
	Unstated func() []*release.Object
	// Assumed returns the namespaces in which the release's bindings and webhooks expect those objects, sorted.
	Assumed func() []string

	byName func() map[string][]*release.Object
}

// NewSurvey returns the survey of a release.
func NewSurvey(r *release.Release) *Survey {
	s := &Survey{release: r}
	s.scopes, s.Unstated, s.Assumed = sync.OnceValue(s.readScopes), sync.OnceValue(s.findUnstated), sync.OnceValue(s.findAssumed)
	s.definedScopes = sync.OnceValue(func() map[string]Scope { return s.readDefinedScopes(func(string) bool { return true }) })
	s.byName = sync.OnceValue(func() map[string][]*release.Object {
		byName := map[string][]*release.Object{}
		for _, object := range r.Objects() {
			byName[object.ID.Name] = append(byName[object.ID.Name], object)
		}
		return byName
	})
	return s
}

// Mover returns the mover that changes each key of namespaces to its value, and puts
// the objects that state no namespace into given, unless that is "".
func (s *Survey) Mover(namespaces map[string]string, given string) *Mover {
	return &Mover{Survey: s, namespaces: namespaces, given: given}
}

// Move returns an object of the release in its new namespace, and with its references to match.
// It returns object itself when nothing changes.
func (m *Mover) Move(object *tree.Value) *tree.Value {
	moved := object
	if len(m.namespaces) > 0 {
		moved = Move(object, m.namespaces)
	}
	id := kube.IDOf(object)
	if m.given != "" && len(m.Unstated()) > 0 {
		m.eachUnstatedTarget(object, func(l link) {
			if l.namespace == "" || !m.Keeps(l.namespace) && (slices.Contains(m.Assumed(), l.namespace) || m.isVendors(id, l)) {
				moved = l.pointAt(moved, m.destinationOf(l))
			}
		})
	}
	if to := m.namespaceOf(id, func() *tree.Value { return object }); to != kube.IDOf(moved).Namespace {
		moved = moved.With("metadata", withNamespace(moved.Get("metadata"), to))
	}
	return moved
}

// Keeps reports whether a namespace is mapped to itself, which holds the references to it where they are.
func (m *Mover) Keeps(namespace string) bool { return m.namespaces[namespace] == namespace }

// destinationOf returns the namespace in which the target of a link ends up, given that it states none.
func (m *Mover) destinationOf(l link) string {
	for _, o := range m.byName()[l.name] {
		if m.Patched != nil && l.fitsKind(o.ID) && m.IsUnstated(o.ID) {
			if namespace := m.Patched(o); namespace != "" {
				return cmp.Or(m.namespaces[namespace], namespace)
			}
		}
	}
	return m.given
}

// ID returns the identity that one of the vendor's objects comes out with. The release need not hold it.
func (m *Mover) ID(id kube.ID) kube.ID {
	moved := id
	moved.Namespace = m.namespaceOf(id, func() *tree.Value {
		if object := m.release.Find(id); object != nil {
			return object.Parse()
		}
		return nil
	})
	if id.HasKind("Namespace.") {
		moved.Name = cmp.Or(m.namespaces[id.Name], id.Name)
	}
	return moved
}

func (m *Mover) namespaceOf(id kube.ID, parse func() *tree.Value) string {
	to := cmp.Or(m.namespaces[id.Namespace], id.Namespace)
	if id.Namespace == "" && m.given != "" && m.ScopeOf(id) == Namespaced {
		to = m.given
	}
	if to != id.Namespace && id.HasKind("RoleBinding.rbac.authorization.k8s.io") {
		// A binding reaches a Role only in its own namespace, and Kubernetes' Roles do not move.
		if role := m.OutsideRole(parse()); isSystemRole(role) && (id.Namespace == "" || IsSystem(id.Namespace)) {
			return cmp.Or(id.Namespace, "kube-system")
		}
	}
	return to
}

// OutsideRole returns the name of the Role that a RoleBinding binds, unless the release holds that Role.
func (s *Survey) OutsideRole(binding *tree.Value) string {
	role := kube.IDOf(binding)
	role.Kind, role.Name = binding.Get("roleRef", "kind").Text(), binding.Get("roleRef", "name").Text()
	isIt := func(o *release.Object) bool {
		return o.ID.Kind == "Role" && (o.ID.Namespace == role.Namespace || o.ID.Namespace == "" || role.Namespace == "")
	}
	if role.Kind != "Role" || slices.ContainsFunc(s.byName()[role.Name], isIt) {
		return ""
	}
	return role.Name
}

func isSystemRole(name string) bool {
	return name == "extension-apiserver-authentication-reader" || strings.HasPrefix(name, "system:") || strings.HasPrefix(name, "kubeadm:")
}

// IsSystem reports whether Kubernetes keeps a namespace for itself.
func IsSystem(namespace string) bool {
	return namespace == "kube-system" || namespace == "kube-public" || namespace == "kube-node-lease"
}

// withNamespace sets the namespace in a map. A new key goes where people write it, after the name.
func withNamespace(m *tree.Value, namespace string) *tree.Value {
	value, name := tree.NewString(namespace), slices.Index(m.Keys(), "name")
	switch old := m.Get("namespace"); {
	case old.Text() == namespace:
		return m
	case old != nil || name < 0:
		return m.With("namespace", value)
	}
	return tree.NewMap(slices.Insert(slices.Clone(m.Fields()), name+1, tree.Field{Key: "namespace", Value: value})...)
}
