package setting

import (
	"reflect"
	"slices"
	"strings"

	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

// Path is a setting or a part of one, such as resources.limits.cpu or tolerations.KEY.
type Path struct {
	*Setting
	// Fields lead down through the setting's fixed structure.
	Fields []string
	// Name picks from the map or list at the end of Fields, if HasName is set.
	Name    string
	HasName bool
}

func (p Path) String() string {
	if p.Setting == nil {
		return ""
	}
	parts := append([]string{p.Key}, p.Fields...)
	if p.HasName {
		parts = append(parts, p.Name)
	}
	return strings.Join(parts, ".")
}

// IsWhole reports whether p is a setting, and not a part of one.
func (p Path) IsWhole() bool { return len(p.Fields) == 0 && !p.HasName }

// Covers reports whether other is p or lies inside it.
func (p Path) Covers(other Path) bool {
	if p.Setting != other.Setting || len(p.Fields) > len(other.Fields) || !slices.Equal(p.Fields, other.Fields[:len(p.Fields)]) {
		return false
	}
	return !p.HasName || other.HasName && p.Name == other.Name
}

// Field returns the path one field further down.
func (p Path) Field(name string) Path {
	p.Fields = append(slices.Clip(p.Fields), name)
	return p
}

// Entry returns the path to a key of the map or list at p.
func (p Path) Entry(name string) Path {
	p.Name, p.HasName = name, true
	return p
}

// FieldType returns the Go type at the end of p's fields.
func (p Path) FieldType() reflect.Type {
	t := p.Type
	for _, field := range p.Fields {
		t = apitypes.Child(t, field)
	}
	return t
}

// Leaves returns the smallest parts that a path can name in a value of the setting.
func (s *Setting) Leaves(value *tree.Value) []Path { return Path{Setting: s}.leaves(nil, value) }

func (p Path) leaves(found []Path, value *tree.Value) []Path {
	t := p.FieldType()
	switch {
	case value.IsEmpty():
		return found
	case value.IsScalar() || t == nil || p.Shape == Affinity && value.Kind() == tree.List:
		return append(found, p)
	case t.Kind() == reflect.Map || t.Kind() == reflect.Slice:
		for _, name := range p.names(value) {
			found = append(found, p.Entry(name))
		}
		return found
	}
	for _, field := range value.Fields() {
		found = p.Field(field.Key).leaves(found, field.Value)
	}
	return found
}

func (p Path) names(value *tree.Value) []string {
	names := value.Keys()
	add := func(name string) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if p.Shape == Flags {
		for _, f := range parseFlags(value.Texts()) {
			add(f.name)
		}
		return names
	}
	for _, entry := range value.Items() {
		add(p.nameOf(entry))
	}
	return names
}

// pathTo names the place that steps lead to inside a value of the setting.
func (s *Setting) pathTo(value *tree.Value, steps tree.Path) Path {
	p := Path{Setting: s}
	for _, step := range steps {
		switch t := p.FieldType(); {
		case step.IsIndex && s.Shape != Affinity && s.Shape != Flags:
			return p.Entry(p.nameOf(value.Item(step.Index)))
		case step.IsIndex || t == nil:
			return p
		case t.Kind() == reflect.Map:
			return p.Entry(step.Key)
		}
		p, value = p.Field(step.Key), value.Get(step.Key)
	}
	return p
}

// Steps leads from a rule that holds value under p's key to the part that p names.
func (p Path) Steps(value *tree.Value) tree.Path {
	steps, holder := tree.Keys(p.Key).Key(p.Fields...), value.Get(p.Fields...)
	switch {
	case !p.HasName:
		return steps
	case holder.Kind() == tree.Map:
		return steps.Key(p.Name)
	}
	return steps.Index(slices.IndexFunc(holder.Items(), func(entry *tree.Value) bool {
		return p.nameOf(entry) == p.Name || p.Shape == Flags && parseFlags([]string{entry.Text()})[0].name == p.Name
	}))
}
