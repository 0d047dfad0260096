package rules

import (
	"errors"
	"fmt"
	pathpkg "path"
	"reflect"
	"slices"
	"strings"
	"sync"

	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// The keys of each kind of rule, apart from settings.
var (
	workloadSelectorKeys  = []string{"name", "kind", "namespace", "component", "daemonSets", "matchLabels", "except", "optional"}
	containerSelectorKeys = []string{"name", "except", "optional"}
	workloadRuleKeys      = append([]string{"remove", "defaults", "allow", "containers"}, workloadSelectorKeys...)
	containerRuleKeys     = append([]string{"remove", "defaults"}, containerSelectorKeys...)
	objectRuleKeys        = []string{"kind", "name", "namespace", "except", "optional", "drop", "patch"}
)

func (p *parser) rule(path tree.Path) *Rule {
	r := &Rule{Edits: p.edits(path, false, workloadRuleKeys), Selector: p.selector(path)}
	r.Allow = p.allowed(path.Key("allow"))
	for i := range p.collection(path.Key("containers"), tree.List).Len() {
		at := path.Key("containers").Index(i)
		r.Containers = append(r.Containers, &ContainerRule{Edits: p.edits(at, true, containerRuleKeys), Selector: p.selector(at)})
	}
	typed := p.typed(path)
	r.Signature = r.Origin.String() + typed.String()
	r.Content = typed.With("name", nil).With("except", nil).With("containers", nil).String()
	for i, inner := range r.Containers {
		inner.Content = typed.Get("containers").Item(i).String()
	}
	return r
}

func (p *parser) selector(path tree.Path) Selector {
	s := Selector{
		Name: p.pattern(path.Key("name")), Kinds: p.texts(path.Key("kind")), Optional: p.boolean(path.Key("optional")),
		MatchLabels: p.value(path.Key("matchLabels"), reflect.TypeFor[map[string]string]()),
	}
	s.Component = p.pattern(path.Key("component"))
	s.NoDaemonSets = p.at(path.Key("daemonSets")) != nil && !p.boolean(path.Key("daemonSets"))
	if s.Name == "" {
		p.fail(path, "this rule has no name", `add one, or name: "*" for all; is there a stray "-" before a setting?`)
	}
	for i, kind := range s.Kinds {
		if j := slices.IndexFunc(kube.WorkloadKinds(), func(known string) bool { return known != kind && strings.EqualFold(known, kind) }); j >= 0 {
			p.fail(path.Key("kind").Index(i), fmt.Sprintf("unknown kind %q", kind), fmt.Sprintf("did you mean %q?", kube.WorkloadKinds()[j]))
		}
	}
	if p.at(path.Key("kind")) != nil && len(s.Kinds) == 0 {
		p.fail(path.Key("kind"), "the list of kinds is empty", "name a kind, or delete the line")
	}
	if p.at(path.Key("namespace")) != nil {
		namespace := p.pattern(path.Key("namespace"))
		s.Namespace = &namespace
	}
	for i, exception := range p.texts(path.Key("except")) {
		s.Except = append(s.Except, p.checkPattern(path.Key("except").Index(i), exception))
	}
	return s
}

func (p *parser) pattern(path tree.Path) Pattern { return p.checkPattern(path, p.text(path)) }

func (p *parser) checkPattern(path tree.Path, text string) Pattern {
	if _, err := pathpkg.Match(text, ""); err != nil {
		p.fail(path, fmt.Sprintf("%q is not a valid glob", text), "use * for any text, ? for one character, and close each [")
	}
	return Pattern(text)
}

func (p *parser) edits(path tree.Path, ofContainer bool, otherKeys []string) Edits {
	e := Edits{Origin: p.origin(path)}
	for _, field := range p.collection(path, tree.Map).Fields() {
		s, at := setting.Named(field.Key), path.Key(field.Key)
		switch {
		case slices.Contains(otherKeys, field.Key):
		case s == nil || (s.Scope == setting.Container) != ofContainer:
			p.fail(at, fmt.Sprintf("unknown key %q", field.Key), setting.KeyHint(field.Key, ofContainer, otherKeys))
		default:
			e.Values = e.Values.With(field.Key, p.settingValue(at, s))
		}
	}
	e.Defaults = p.defaults(path.Key("defaults"), ofContainer)
	for i, text := range p.texts(path.Key("remove")) {
		removal, err := setting.ParsePath(text, ofContainer)
		if err == nil {
			err = removal.CheckRemovable()
		}
		if fault := (*finding.InputError)(nil); errors.As(err, &fault) {
			p.fail(path.Key("remove").Index(i), fault.Problem, fault.Hint)
		}
		e.Remove = append(e.Remove, removal)
	}
	e.touches = sync.OnceValue(e.findTouches)
	return e
}

func (p *parser) objectRule(path tree.Path) *ObjectRule {
	p.checkKeys(path, objectRuleKeys)
	r := &ObjectRule{
		Selector: p.selector(path), Origin: p.origin(path), Drop: p.boolean(path.Key("drop")),
		patch: p.collection(path.Key("patch"), tree.Map), typed: p.typed(path.Key("patch")),
	}
	switch {
	case len(r.Kinds) == 0:
		p.fail(path, "this rule has no kind", "add the object's kind, such as kind: ConfigMap")
	case r.Drop == (r.patch != nil):
		p.fail(path, "an objects rule must either drop or patch", `give it "drop: true" or a patch, not both`)
	}
	r.Signature = r.Origin.String() + p.at(path).String() + r.typed.String()
	r.Content = p.at(path).With("name", nil).With("except", nil).String() + r.typed.String()
	return r
}
