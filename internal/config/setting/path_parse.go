package setting

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/text/suggest"
)

// ParsePath reads a path of a workload rule or a container rule. Whatever follows
// the name of a map or list is one key, dots and all. The error is a [*finding.InputError].
func ParsePath(text string, ofContainer bool) (Path, error) {
	key, rest, more := strings.Cut(text, ".")
	p := Path{Setting: Named(key)}
	if p.Setting == nil || (p.Scope == Container) != ofContainer {
		return Path{}, &finding.InputError{Problem: fmt.Sprintf("unknown setting %q", key), Hint: KeyHint(key, ofContainer, nil)}
	}
	for t := p.Type; more; {
		field, after, deeper := strings.Cut(rest, ".")
		child := apitypes.Child(t, field)
		switch {
		case t.Kind() == reflect.Map, t.Kind() == reflect.Slice, child == nil && p.takesLabelKey(t, field):
			p.Name, p.HasName = rest, true
			return p, nil
		case !isStruct(t):
			return Path{}, &finding.InputError{Problem: fmt.Sprintf("%s has no parts", p), Hint: fmt.Sprintf("write just %q", p)}
		case child == nil:
			return Path{}, &finding.InputError{Problem: fmt.Sprintf("%s has no field %q", p, field), Hint: suggest.Hint(field, apitypes.Names(t))}
		}
		p.Fields, t, rest, more = append(p.Fields, field), child, after, deeper
	}
	return p, nil
}

// takesLabelKey lets affinity.nodeAffinity.KEY stand for that key in every node term.
func (p Path) takesLabelKey(t reflect.Type, field string) bool {
	return p.Shape == Affinity && len(p.Fields) > 0 && p.Fields[0] == nodeAffinity && suggest.Nearest(field, apitypes.Names(t)) == ""
}

// KeyHint is the fix for a key that a rule may not have. others are its keys apart from settings.
func KeyHint(key string, ofContainer bool, others []string) string {
	switch s := Named(key); {
	case s != nil && ofContainer:
		return "it belongs to the workload, so move it out of containers"
	case s != nil && key == "securityContext":
		return `write "podSecurityContext" for the pod, or move it under containers`
	case s != nil:
		return `it belongs to a container, so put it under containers, with a name or "*"`
	}
	if name := nameFromElsewhere(key); name != "" {
		return fmt.Sprintf("did you mean %q?", name)
	}
	if nearest := suggest.Nearest(key, append(Keys(ofContainer), others...)); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "see refit schema for the settings, and use an objects patch for anything else"
}

// nameFromElsewhere returns refit's name for a key that users know from Helm values or a manifest, or "".
func nameFromElsewhere(key string) string {
	switch key {
	case "updateStrategy":
		return "strategy"
	case "replicaCount":
		return "replicas"
	case "initContainers":
		return "containers"
	case "command", "extraArgs":
		return "args"
	case "extraEnv":
		return "env"
	case nodeAffinity, podAffinity, podAntiAffinity:
		return "affinity." + key
	case "limits", "requests":
		return "resources." + key
	}
	return ""
}

// CheckRemovable returns why a rule's remove may not name p. The error is a [*finding.InputError].
func (p Path) CheckRemovable() error {
	switch {
	case p.Shape == Intent:
		return &finding.InputError{Problem: p.Key + " is an intent, and nothing of the vendor's", Hint: "delete it from the rule that sets it"}
	case p.Shape == Image && (p.IsWhole() || p.Fields[0] == "repository"):
		return &finding.InputError{Problem: "a container cannot do without an image", Hint: "set another, or remove just image.tag or image.digest"}
	}
	return nil
}

// Nearest returns the part of w that p may be a slip for, or "".
func (p Path) Nearest(w kube.Workload, at ContainerName) string {
	var names []string
	for _, leaf := range p.Leaves(p.Setting.Read(w, at)) {
		if leaf.HasName && slices.Equal(leaf.Fields, p.Fields) {
			names = append(names, leaf.Name)
		}
	}
	if nearest := suggest.Nearest(p.Name, names); nearest != "" && nearest != p.Name {
		return p.Entry(nearest).String()
	}
	return ""
}
