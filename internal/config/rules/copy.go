package rules

import (
	"slices"
	"strings"

	"refit/internal/yaml/tree"
)

// The functions here serve to divide a rule between its targets.

// AsTyped returns the value of the rule that made these edits, with each string as it was typed. YAML reads 1.10 as a
// number, so a copy of the plain value would say 1.1.
func (e Edits) AsTyped(value *tree.Value) *tree.Value {
	for _, field := range e.Values.Fields() {
		value = value.With(field.Key, field.Value)
	}
	if e.Defaults != nil {
		value = value.With("defaults", e.Defaults)
	}
	return value
}

// AsTyped is [Edits.AsTyped] for a workload rule with its labels and container rules.
func (r *Rule) AsTyped(value *tree.Value) *tree.Value {
	value = r.Edits.AsTyped(value).With("matchLabels", r.MatchLabels)
	for i, inner := range r.Containers {
		at := tree.Keys("containers").Index(i)
		value = value.Set(at, inner.AsTyped(value.At(at)))
	}
	return value
}

// DoesNothing reports whether a rule's value only picks targets.
func DoesNothing(rule *tree.Value) bool {
	return !slices.ContainsFunc(rule.Keys(), func(key string) bool { return !slices.Contains(workloadSelectorKeys, key) })
}

// SelectorOf returns the keys of a rule's value that pick its targets.
func SelectorOf(rule *tree.Value) *tree.Value {
	return tree.NewMap(slices.DeleteFunc(slices.Clone(rule.Fields()), func(f tree.Field) bool { return !slices.Contains(workloadSelectorKeys, f.Key) })...)
}

// GlobFor returns a glob that fits one name only, such as we[b].
func GlobFor(name string) Pattern {
	last := len(name) - 1
	if last < 0 || strings.ContainsAny(name, `*?[\`) {
		return Pattern(name)
	}
	return Pattern(name[:last] + "[" + name[last:] + "]")
}

func exceptionsOf(rule *tree.Value) []string {
	if except := rule.Get("except"); except.IsScalar() {
		return []string{except.Text()}
	}
	return rule.Get("except").Texts()
}

// WithException returns a rule's value with one more exception, next to its name.
func WithException(rule *tree.Value, name Pattern) *tree.Value {
	if slices.Contains(exceptionsOf(rule), string(name)) {
		return rule
	}
	later := slices.DeleteFunc(rule.Keys(), func(key string) bool { return slices.Contains(workloadSelectorKeys, key) })
	return withBefore(rule, "except", tree.NewStrings(append(exceptionsOf(rule), string(name))...), later...)
}

// MapExceptions returns a rule's value with each exception replaced by those that change returns for it.
func MapExceptions(rule *tree.Value, change func(Pattern) []Pattern) *tree.Value {
	old := exceptionsOf(rule)
	var names []string
	isChanged := false
	for _, name := range old {
		replacements := change(Pattern(name))
		isChanged = isChanged || !slices.Equal(replacements, []Pattern{Pattern(name)})
		for _, replacement := range replacements {
			if !slices.Contains(names, string(replacement)) {
				names = append(names, string(replacement))
			}
		}
	}
	switch {
	case !isChanged:
		return rule
	case len(names) == 1 && rule.Get("except").IsScalar():
		return rule.With("except", tree.NewString(names[0]))
	}
	return rule.With("except", tree.NewStrings(names...).OrNil())
}
