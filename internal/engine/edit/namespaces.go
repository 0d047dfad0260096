package edit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/relocate"
	"refit/internal/yaml/tree"
)

// Moves maps the vendor's namespaces to the user's.
type Moves struct {
	*relocate.Survey
	// Given is the namespace for the objects that state none, or "".
	Given string

	mover   *relocate.Mover
	to      map[string]string
	origins map[string]finding.Origin
}

// movesOf gathers the namespace and namespaces keys of the matched sections. A later entry wins.
func movesOf(matches *match.Matches) Moves {
	m := Moves{Survey: relocate.NewSurvey(matches.Release), to: map[string]string{}, origins: map[string]finding.Origin{}}
	for _, section := range matches.Sections {
		for _, move := range section.Namespaces.Fields() {
			m.to[move.Key], m.origins[move.Key] = move.Value.Text(), section.Origin.Key("namespaces", move.Key)
		}
		if section.Namespace != "" {
			m.Given, m.origins[""] = section.Namespace, section.Origin.Key("namespace")
		}
	}
	m.mover = m.Mover(m.to, m.Given)
	m.mover.Patched = func(object *release.Object) (namespace string) {
		for _, rule := range matches.PatchesOf(object) {
			namespace = cmp.Or(rule.PatchFor(nil).Get("metadata", "namespace").Text(), namespace)
		}
		return namespace
	}
	return m
}

// From returns the vendor's namespaces that have an entry, sorted.
func (m Moves) From() []string { return slices.Sorted(maps.Keys(m.to)) }

// To returns where one of the vendor's namespaces ends up, which is itself unless it moves.
func (m Moves) To(namespace string) string { return cmp.Or(m.to[namespace], namespace) }

// Keeps reports whether an entry maps a namespace to itself.
func (m Moves) Keeps(namespace string) bool { return m.mover.Keeps(namespace) }

// OriginOf returns the entry that moves one of the vendor's namespaces, if there is one.
// For "" it is the namespace key.
func (m Moves) OriginOf(namespace string) finding.Origin { return m.origins[namespace] }

// IsEmpty reports whether the overlay leaves every namespace as it is.
func (m Moves) IsEmpty() bool { return len(m.to) == 0 && m.Given == "" }

// Apply returns the identity that one of the vendor's objects has in the cluster.
func (m Moves) Apply(id kube.ID) kube.ID {
	if m.IsEmpty() {
		return id
	}
	return m.mover.ID(id)
}

// mayTouch goes by the text. A Secret may name a namespace in base64.
func (m Moves) mayTouch(object *release.Object) bool {
	for old := range m.to {
		if object.ID.Kind == "Secret" || strings.Contains(object.Document.Body, old) {
			return true
		}
	}
	if m.Given == "" || len(m.Unstated()) == 0 {
		return false
	}
	// A CRD is large, and refers to other objects only for its conversion webhook.
	text := object.Document.Body
	return object.ID.Kind != "CustomResourceDefinition" || kube.MayHaveConversionWebhook(text) || strings.Contains(text, "inject-ca-from")
}

func (o *Object) moveNamespaces(m Moves, value *tree.Value) *tree.Value {
	if m.IsEmpty() {
		return value
	}
	for _, old := range m.From() {
		isUsed := relocate.Move(value, map[string]string{old: old + "-moved"}) != value
		o.Attempts = append(o.Attempts, Attempt{Kind: MoveNamespace, Origin: m.origins[old], Name: old, Worked: isUsed})
	}
	return m.mover.Move(value)
}
