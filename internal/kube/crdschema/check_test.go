package crdschema

import (
	"strings"
	"testing"

	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

func TestCheckGivesUpOnACostlyPattern(t *testing.T) {
	schema := Schema{tree.NewStringMap("pattern", "^(a?){1000}$")}
	for length, want := range map[int]bool{10: true, 1 << 20: false} {
		if problems, isFinished := schema.Check(tree.NewString(strings.Repeat("a", length))); isFinished != want || len(problems) > 0 {
			t.Errorf("%d characters: got %v and %v", length, problems, isFinished)
		}
	}
}

func TestAnEmptyChoiceIsInQuotes(t *testing.T) {
	schema := Schema{tree.NewMap().With("enum", tree.NewStrings("", "debug"))}
	if problems, _ := schema.Check(tree.NewString("verbose")); len(problems) != 1 || problems[0].Hint != `use debug or ""` {
		t.Errorf("got %+v", problems)
	}
}

// FuzzSchema holds that no schema makes a check panic, and that an object which is as it was breaks no CEL rule.
func FuzzSchema(f *testing.F) {
	f.Add(`{type: object, required: [a], x-kubernetes-validations: [{rule: "self.?a == self.b"}], properties: {
  a: {type: string, pattern: "^[a-z]{1,3}$", enum: [x, z], default: x, maxLength: 2}, b: {x-kubernetes-int-or-string: true, minimum: 1},
  c: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], items: {additionalProperties: {type: integer}}}}}`,
		"{a: abcd, b: 0, c: [{k: 1}, {k: 1}], d: null}")
	f.Fuzz(func(t *testing.T, schemaText, objectText string) {
		value := testenv.ValueOrNil(schemaText)
		object := testenv.ValueOrNil(objectText)
		schema := Schema{value}
		schema.Check(schema.WithDefaults(object, tree.Keys("a")))
		schema.RulesAbout(schema.Defaults(), object)
		if rules := schema.RulesAbout(object, object); len(rules) > 0 {
			t.Fatalf("got %q", rules)
		}
	})
}
