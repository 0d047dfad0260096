package rules

import (
	"fmt"

	"refit/internal/config/setting"
	"refit/internal/yaml/tree"
)

// defaults reads the settings under a rule's defaults, which may be absent.
func (p *parser) defaults(path tree.Path, ofContainer bool) (values *tree.Value) {
	for _, field := range p.collection(path, tree.Map).Fields() {
		switch s, at := setting.Named(field.Key), path.Key(field.Key); {
		case field.Key == "containers":
			p.fail(at, "containers cannot stand under defaults", "put defaults inside the container's rule")
		case field.Key == "remove" || s != nil && !s.TakesDefault():
			p.fail(at, field.Key+" cannot be a default", "move it out of defaults, into the rule itself")
		case s == nil || (s.Scope == setting.Container) != ofContainer:
			p.fail(at, fmt.Sprintf("unknown key %q", field.Key), setting.KeyHint(field.Key, ofContainer, nil))
		default:
			values = values.With(field.Key, p.settingValue(at, s))
		}
	}
	return values
}

// DefaultsIn returns the edits' defaults, key by key, for one container or for "" the workload.
func (e Edits) DefaultsIn(container setting.ContainerName) (defaults []setting.Default) {
	for _, field := range e.Defaults.Fields() {
		for _, path := range setting.Named(field.Key).DefaultPaths(field.Value) {
			defaults = append(defaults, setting.Default{
				Field:  setting.Field{Path: path, Container: container},
				Value:  path.In(field.Value),
				Origin: e.Origin.Key("defaults").Join(path.Steps(field.Value)),
			})
		}
	}
	return defaults
}

// defaultsSchema takes the schemas of a rule's keys.
func defaultsSchema(ofRule map[string]*Schema) *Schema {
	properties := map[string]*Schema{}
	for key, schema := range ofRule {
		if s := setting.Named(key); s != nil && s.TakesDefault() {
			properties[key] = schema
		}
	}
	return described(object(properties), "Settings that apply, key by key, only where neither the vendor nor any rule gives a value.")
}
