package rules

import (
	"fmt"
	"reflect"
	"slices"

	"refit/internal/config/setting"
	"refit/internal/kube/apitypes"
	"refit/internal/text/suggest"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

var commaList = reflect.TypeFor[setting.CommaList]()

// settingValue reads what is at path as a value of s.
func (p *parser) settingValue(path tree.Path, s *setting.Setting) *tree.Value {
	value := p.value(path, s.TypeFor(p.at(path)))
	if fault := s.Check(value); fault != nil {
		p.fail(path.Join(fault.Path), fault.Problem, fault.Hint)
	}
	return value
}

// value reads what is at path as type t, which may be absent.
func (p *parser) value(path tree.Path, t reflect.Type) *tree.Value {
	if p.at(path) == nil {
		return nil
	}
	value := stringsAsTyped(p.at(path), p.typed(path), t)
	mismatches := apitypes.Check(value, t)
	// An unknown key comes first, since a misspelt one also looks like a missing one.
	if i := slices.IndexFunc(mismatches, func(m apitypes.Mismatch) bool { return m.UnknownField }); i >= 0 {
		mismatches = mismatches[i:]
	}
	if len(mismatches) > 0 {
		p.fail(path.Join(mismatches[0].Path), mismatches[0].Problem, mismatches[0].Hint)
	}
	p.checkOwnRules(path, value, t)
	return value
}

// checkOwnRules checks what refit asks of a value beyond its Go type.
func (p *parser) checkOwnRules(path tree.Path, value *tree.Value, t reflect.Type) {
	if value.Kind() == tree.Null {
		p.failNull(path)
	}
	if choices := setting.OwnChoices(t); choices != nil && !slices.Contains(choices, value.Text()) {
		hint := suggest.Hint(value.Text(), choices)
		if name(path) == "replicas" {
			hint = "write a whole number without quotes, or per-node"
		}
		p.fail(path, fmt.Sprintf("%s cannot be %s", name(path), value), hint)
	}
	for _, field := range value.Fields() {
		p.checkOwnRules(path.Key(field.Key), field.Value, apitypes.Child(t, field.Key))
		if setting.NeedsText(t) && field.Value.Text() == "" && field.Value.Kind() != tree.List {
			p.fail(path.Key(field.Key), field.Key+" is empty", "give it a value, or delete it; to take the vendor's away, list it under remove")
		}
	}
	for i, item := range value.Items() {
		p.checkOwnRules(path.Index(i), item, apitypes.Child(t, ""))
		if variable := item.Get("name").Text(); name(path) == "env" && variable != "" && value.Find("name", variable) < i {
			p.fail(path.Index(i), fmt.Sprintf("variable %s is set twice", variable), "keep one")
		}
	}
	for _, field := range setting.RequiredFields(t) {
		if value.Get(field) == nil {
			p.fail(path, fmt.Sprintf("%s has no %s", name(path), field), "add it")
		}
	}
}

// typed returns the value at path with each scalar as the string that was typed.
func (p *parser) typed(path tree.Path) *tree.Value {
	return rebuild(p.at(path), func(step tree.Step, _ *tree.Value) *tree.Value { return p.typed(path.Join(tree.Path{step})) },
		func() *tree.Value { return tree.NewString(p.document.Literal(path)) })
}

// stringsAsTyped returns value with the scalars of typed wherever t wants a string, so
// that a label can be true, 1.10 or 0755.
func stringsAsTyped(value, typed *tree.Value, t reflect.Type) *tree.Value {
	switch {
	case t == nil:
		return value
	case t == commaList && value.IsScalar():
		return tree.NewList(typed)
	}
	return rebuild(value, func(step tree.Step, part *tree.Value) *tree.Value {
		return stringsAsTyped(part, typed.At(tree.Path{step}), apitypes.Child(t, step.Key))
	}, func() *tree.Value {
		// A custom resource's schema takes a quantity only as a whole number or a string.
		if _, isWhole := value.Int(); t.Kind() == reflect.String || t == apitypes.Quantity && value.Kind() == tree.Number && !isWhole {
			return typed
		}
		return value
	})
}

// rebuild maps a collection's parts, or replaces a scalar.
func rebuild(value *tree.Value, part func(tree.Step, *tree.Value) *tree.Value, scalar func() *tree.Value) *tree.Value {
	switch {
	case value.IsScalar():
		return scalar()
	case value.Kind() == tree.Map:
		fields := slices.Clone(value.Fields())
		for i, field := range fields {
			fields[i].Value = part(tree.Step{Key: field.Key}, field.Value)
		}
		return tree.NewMap(fields...)
	case value.Kind() == tree.List:
		items := slices.Clone(value.Items())
		for i, item := range items {
			items[i] = part(tree.Step{Index: i, IsIndex: true}, item)
		}
		return tree.NewList(items...)
	}
	return value
}

// ValueFor reads a document as the value of the setting at path, with strings as they were typed.
func ValueFor(path setting.Path, document *yamledit.Document) (*tree.Value, error) {
	value, t := document.Value(), path.FieldType()
	switch {
	case value.IsUnset():
		return nil, fmt.Errorf(`%s has no value; write "" for the empty string`, path)
	case path.HasName && t.Kind() != reflect.Map:
		return nil, fmt.Errorf("%s is an entry of a list; set the whole list", path)
	case path.HasName:
		t = apitypes.Child(t, path.Name)
	case path.IsWhole():
		t = path.TypeFor(value)
	}
	return stringsAsTyped(value, (&parser{Overlay: &Overlay{document: document}}).typed(nil), t), nil
}
