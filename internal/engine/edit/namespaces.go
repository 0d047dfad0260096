package edit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/relocate"
	"refit/internal/yaml/tree"
)

// Moves maps the vendor's namespaces to the user's.
type Moves struct {
	to      map[string]string
	origins map[string]finding.Origin
}

// MovesOf gathers the namespaces entries of some sections. A later entry wins.
func MovesOf(sections []*rules.Section) Moves {
	m := Moves{map[string]string{}, map[string]finding.Origin{}}
	for _, section := range sections {
		for _, move := range section.Namespaces.Fields() {
			m.to[move.Key], m.origins[move.Key] = move.Value.Text(), section.Origin.Key("namespaces", move.Key)
		}
	}
	return m
}

// From returns the vendor's namespaces that have an entry, sorted.
func (m Moves) From() []string { return slices.Sorted(maps.Keys(m.to)) }

// To returns where one of the vendor's namespaces ends up, which is itself unless it moves.
func (m Moves) To(namespace string) string { return cmp.Or(m.to[namespace], namespace) }

// OriginOf returns the entry that moves one of the vendor's namespaces, if there is one.
func (m Moves) OriginOf(namespace string) finding.Origin { return m.origins[namespace] }

// Apply returns the identity that one of the vendor's objects has in the cluster.
func (m Moves) Apply(id kube.ID) kube.ID {
	id.Namespace = m.To(id.Namespace)
	if id.HasKind("Namespace.") {
		id.Name = m.To(id.Name)
	}
	return id
}

// mayTouch goes by the text. A Secret may name a namespace in base64.
func (m Moves) mayTouch(object *release.Object) bool {
	for old := range m.to {
		if object.ID.Kind == "Secret" || strings.Contains(object.Document.Body, old) {
			return true
		}
	}
	return false
}

func (o *Object) moveNamespaces(m Moves, value *tree.Value) *tree.Value {
	if len(m.to) == 0 {
		return value
	}
	for _, old := range m.From() {
		isUsed := relocate.Move(value, map[string]string{old: old + "-moved"}) != value
		o.Attempts = append(o.Attempts, Attempt{Kind: MoveNamespace, Origin: m.origins[old], Name: old, Worked: isUsed})
	}
	return relocate.Move(value, m.to)
}
