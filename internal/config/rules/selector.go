package rules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// Pattern is an exact name, or a glob with *, ? or [...].
type Pattern string

// IsGlob reports whether p can match more than one name.
func (p Pattern) IsGlob() bool { return strings.ContainsAny(string(p), "*?[") }

// Matches reports whether name fits p.
func (p Pattern) Matches(name string) bool {
	if !p.IsGlob() {
		return string(p) == name
	}
	// A slash, which a component's name may hold, is no different from any other character.
	matches, _ := path.Match(strings.ReplaceAll(string(p), "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
	return matches
}

// Selector is the part of a rule that picks its targets.
type Selector struct {
	Name Pattern
	// Kinds is empty to take any kind. Each may carry its group, as in Cluster.postgresql.cnpg.io.
	Kinds []string
	// Namespace is nil to take any namespace; "" takes objects that state none.
	Namespace   *Pattern
	MatchLabels *tree.Value
	Except      []Pattern
	// Component is "" to take all of a custom resource's components.
	Component Pattern
	// NoDaemonSets leaves out all that runs on every node.
	NoDaemonSets bool
	// Optional lets the rule match nothing.
	Optional bool
}

// Matches reports whether id has the selector's name, kind and namespace.
func (s Selector) Matches(id kube.ID) bool {
	return s.Name.Matches(id.Name) && s.MatchesKindAndNamespace(id)
}

// MatchesKindAndNamespace is [Selector.Matches] for any name.
func (s Selector) MatchesKindAndNamespace(id kube.ID) bool {
	return s.MatchesKind(id) && (s.Namespace == nil || s.Namespace.Matches(id.Namespace))
}

// MatchesKind is [Selector.Matches] for any name and namespace.
func (s Selector) MatchesKind(id kube.ID) bool {
	return len(s.Kinds) == 0 || s.TakesAnyKind() || slices.ContainsFunc(s.Kinds, id.HasKind)
}

// TakesAnyKind reports whether the selector has kind: "*", which reaches custom resources too.
func (s Selector) TakesAnyKind() bool { return slices.Contains(s.Kinds, "*") }

// AsksForComponents reports whether the selector reaches the components of the objects that it matches.
// Without a kind it does not, or updating refit would widen existing "*" rules and restart the operators' pods.
func (s Selector) AsksForComponents() bool { return len(s.Kinds) > 0 || s.Component != "" }

// NamesOnlyBuiltinKinds reports whether each of the selector's kinds is a workload kind of Kubernetes, typed without a group.
// A custom kind may have the same name, as Volcano's Job does.
func (s Selector) NamesOnlyBuiltinKinds() bool {
	isOther := func(kind string) bool { return !slices.Contains(kube.WorkloadKinds(), kind) }
	return len(s.Kinds) > 0 && s.Component == "" && !slices.ContainsFunc(s.Kinds, isOther)
}

// MatchesLabels reports whether labels has all of MatchLabels.
func (s Selector) MatchesLabels(labels *tree.Value) bool {
	return !slices.ContainsFunc(s.MatchLabels.Fields(), func(wanted tree.Field) bool {
		label := labels.Get(wanted.Key)
		return label == nil || label.Text() != wanted.Value.Text()
	})
}

// Excepts reports whether name is among the exceptions.
func (s Selector) Excepts(name string) bool {
	return slices.ContainsFunc(s.Except, func(p Pattern) bool { return p.Matches(name) })
}

// String describes the selector for a message.
func (s Selector) String() string {
	var narrowing []string
	if len(s.Kinds) > 0 {
		narrowing = append(narrowing, "kind "+strings.Join(s.Kinds, " or "))
	}
	if s.Namespace != nil {
		narrowing = append(narrowing, "namespace "+tree.NewString(string(*s.Namespace)).String())
	}
	if s.Component != "" {
		narrowing = append(narrowing, "component "+string(s.Component))
	}
	if s.NoDaemonSets {
		narrowing = append(narrowing, "no DaemonSets")
	}
	for _, label := range s.MatchLabels.Fields() {
		narrowing = append(narrowing, "label "+label.Key+"="+label.Value.Text())
	}
	for _, exception := range s.Except {
		narrowing = append(narrowing, "except "+string(exception))
	}
	text := tree.NewString(string(s.Name)).String()
	if len(narrowing) > 0 {
		text += " (" + strings.Join(narrowing, ", ") + ")"
	}
	return text
}

// Value returns all but the labels and exceptions, as a new rule would have them.
func (s Selector) Value() *tree.Value {
	rule := tree.NewStringMap("name", string(s.Name))
	if len(s.Kinds) == 1 {
		rule = rule.With("kind", tree.NewString(s.Kinds[0]))
	} else {
		rule = rule.With("kind", tree.NewStrings(s.Kinds...).OrNil())
	}
	if s.Namespace != nil {
		rule = rule.With("namespace", tree.NewString(string(*s.Namespace)))
	}
	if s.Component != "" {
		rule = rule.With("component", tree.NewString(string(s.Component)))
	}
	if s.NoDaemonSets {
		rule = rule.With("daemonSets", tree.NewBool(false))
	}
	return rule
}

// SelectorFor returns the shortest selector that tells id from its namesakes among all. A component's always has its kind.
func SelectorFor(id kube.ID, all []kube.ID) Selector {
	s, kind := Selector{Name: Pattern(id.Name), Component: Pattern(id.Component)}, ""
	if id.Component != "" {
		kind = id.Kind
	}
	for _, other := range all {
		switch {
		case other.Object() == id.Object() || other.Name != id.Name:
		case other.Kind != id.Kind:
			kind = cmp.Or(kind, id.Kind)
		case other.Namespace != id.Namespace:
			s.Namespace = (*Pattern)(&id.Namespace)
		default:
			kind = id.GroupKind()
		}
	}
	if kind != "" {
		s.Kinds = []string{kind}
	}
	return s
}
