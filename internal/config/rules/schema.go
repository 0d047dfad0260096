package rules

import (
	"math"
	"reflect"

	"refit/internal/config/setting"
	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

// Schema is the part of JSON Schema, draft 7, that describes an overlay.
type Schema struct {
	Dialect     string   `json:"$schema,omitempty"`
	Ref         string   `json:"$ref,omitempty"`
	Title       string   `json:"title,omitempty"`
	Description string   `json:"description,omitempty"`
	Type        []string `json:"type,omitempty"`
	Enum        []string `json:"enum,omitempty"`
	// Examples are words that editors offer, where Kubernetes has the last word on others.
	Examples   []string           `json:"examples,omitempty"`
	Const      *tree.Value        `json:"const,omitempty"`
	Pattern    string             `json:"pattern,omitempty"`
	Minimum    int64              `json:"minimum,omitempty"`
	Maximum    int64              `json:"maximum,omitempty"`
	Items      *Schema            `json:"items,omitempty"`
	Properties map[string]*Schema `json:"properties,omitempty"`
	Required   []string           `json:"required,omitempty"`
	// Others is false, or the schema of the values under other keys.
	Others      *tree.Value        `json:"additionalProperties,omitempty"`
	AnyOf       []*Schema          `json:"anyOf,omitempty"`
	OneOf       []*Schema          `json:"oneOf,omitempty"`
	Definitions map[string]*Schema `json:"definitions,omitempty"`
}

const quantityPattern = `^\s*[+-]?[0-9]*\.?[0-9]*([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?\s*$`

func described(s *Schema, description string) *Schema {
	s.Description = description
	return s
}

func ofType(types ...string) *Schema { return &Schema{Type: types} }

// anyScalar stands where a string is due, since a bare true or 1.10 is taken as typed.
func anyScalar() *Schema { return ofType("string", "number", "boolean") }

func listOf(item *Schema) *Schema { return &Schema{Type: []string{"array"}, Items: item} }
func mapOf(value *Schema) *Schema { return &Schema{Type: []string{"object"}, Others: tree.From(value)} }
func oneOrList(s *Schema) *Schema { return &Schema{AnyOf: []*Schema{s, listOf(s)}} }
func ref(name string) *Schema     { return &Schema{Ref: "#/definitions/" + name} }

func object(properties map[string]*Schema, required ...string) *Schema {
	return &Schema{Type: []string{"object"}, Properties: properties, Required: required, Others: tree.NewBool(false)}
}

// JSONSchema describes the overlay for editors.
func JSONSchema() *Schema {
	top := object(sectionSchema(), "apiVersion", "kind")
	top.Dialect, top.Title = "http://json-schema.org/draft-07/schema#", "refit overlay"
	top.Properties["apiVersion"] = &Schema{Enum: []string{APIVersion}}
	top.Properties["kind"] = &Schema{Enum: []string{Kind}}
	top.Properties["metadata"] = described(ofType("object"), "For tools that need one. refit ignores it.")
	top.Properties["source"] = described(oneOrList(anyScalar()), "The release: a URL or a path from this file's folder, or a list of them.")
	top.Properties["extends"] = described(oneOrList(anyScalar()), "Overlays whose rules come first, in order, as paths from this file's folder.")
	top.Properties["tags"] = described(ofType("string"),
		"The URL of a git repository with a tag for each version of the release. Needed only if source does not name that repository.")
	top.Properties["profiles"] = described(mapOf(ref("profile")), "Rules that apply after the others, with --profile NAME.")
	top.Properties["kinds"] = kindsSchema()
	top.Definitions = map[string]*Schema{
		"profile": object(sectionSchema()), "workload": workloadSchema(), "container": ruleSchema(true), "object": objectSchema(),
	}
	top.Definitions["patch"] = patchSchema()
	return top
}

func sectionSchema() map[string]*Schema {
	return map[string]*Schema{
		"workloads":  described(listOf(ref("workload")), "Rules that pick workloads and edit them, in order."),
		"objects":    described(listOf(ref("object")), "Rules that drop or patch any object, after the workload rules."),
		"namespace":  described(anyScalar(), "The namespace for each object that states none, and for the references to those objects."),
		"namespaces": described(mapOf(anyScalar()), "Old namespaces, each with the new one. Applied last."),
		"allow":      allowSchema("Findings that you accept for the whole release."),
		"add":        addSchema(),
		"kubernetes": kubernetesSchema(),
		"pools":      poolsSchema(),
		"nodes":      described(anyScalar(), "A node list for placement, as a path from this file's folder."),
	}
}

func selectorSchema() map[string]*Schema {
	return map[string]*Schema{
		"name":     described(anyScalar(), "An exact name, which must match once, or a glob, which must match at least once."),
		"except":   described(oneOrList(anyScalar()), "Names or globs to leave out."),
		"optional": described(ofType("boolean"), "Lets the rule match nothing."),
	}
}

func ruleSchema(ofContainer bool) *Schema {
	properties := selectorSchema()
	properties["remove"] = described(oneOrList(ofType("string")),
		"Paths of the vendor's settings to take away, such as nodeSelector.KEY or resources.limits.cpu.")
	for _, s := range setting.All(ofContainer) {
		schema := typeSchema(s.Type)
		if s.OrType != nil {
			schema = &Schema{AnyOf: []*Schema{schema, typeSchema(s.OrType)}}
		}
		properties[s.Key] = described(schema, s.Help)
	}
	properties["defaults"] = defaultsSchema(properties)
	return object(properties, "name")
}

func withKindAndNamespace(rule *Schema) *Schema {
	rule.Properties["kind"] = described(oneOrList(ofType("string")),
		`Only these kinds, each with or without its group. "*" is any kind, operators' custom resources included.`)
	rule.Properties["namespace"] = described(anyScalar(), "Only this namespace of the vendor's.")
	return rule
}

func workloadSchema() *Schema {
	rule := withKindAndNamespace(ruleSchema(false))
	rule.Properties["component"] = described(anyScalar(), "Only this component of a custom resource, as a name or a glob.")
	rule.Properties["daemonSets"] = described(ofType("boolean"), "False skips whatever has a pod on each node: DaemonSets, and components like them.")
	rule.Properties["matchLabels"] = described(mapOf(anyScalar()), "Only workloads that have these labels, themselves or on their pods.")
	rule.Properties["allow"] = allowSchema("Findings that you accept for these workloads.")
	rule.Properties["containers"] = described(listOf(ref("container")), "Rules for containers, init containers included.")
	return rule
}

func objectSchema() *Schema {
	rule := withKindAndNamespace(object(selectorSchema(), "kind", "name"))
	rule.Properties["drop"] = described(ofType("boolean"), "Leaves the object out.")
	rule.Properties["patch"] = described(patchSchema("object"), "A strategic merge patch, or a JSON merge patch for a custom resource.")
	rule.OneOf = []*Schema{
		{Required: []string{"patch"}},
		{Required: []string{"drop"}, Properties: map[string]*Schema{"drop": {Const: tree.NewBool(true)}}},
	}
	return rule
}

// patchSchema takes any value of the given types, and offers the directives at every depth.
func patchSchema(types ...string) *Schema {
	return &Schema{Type: types, Items: ref("patch"), Others: tree.From(ref("patch")), Properties: map[string]*Schema{
		"$patch": described(&Schema{Enum: []string{"append", "merge", "replace", "delete"}},
			"As an entry of a list: append to the vendor's list, merge with it by $key, or replace it. In a map: replace or delete that map."),
		"$key": {Description: "Beside $patch: merge, the field that tells the list's entries apart, such as name or metadata.name."},
	}}
}

func typeSchema(t reflect.Type) *Schema {
	switch kind := t.Kind(); {
	case t == apitypes.Quantity:
		return &Schema{Type: []string{"string", "number"}, Pattern: quantityPattern}
	case t == apitypes.IntOrString:
		return ofType("integer", "string")
	case t == commaList:
		return oneOrList(anyScalar())
	case setting.OwnChoices(t) != nil:
		return &Schema{Enum: setting.OwnChoices(t)}
	case kind == reflect.String:
		return &Schema{Type: anyScalar().Type, Examples: setting.Choices(t)}
	case kind == reflect.Bool:
		return ofType("boolean")
	case kind == reflect.Int32:
		return &Schema{Type: []string{"integer"}, Minimum: math.MinInt32, Maximum: math.MaxInt32}
	case kind == reflect.Int64:
		return ofType("integer")
	case kind == reflect.Slice:
		return listOf(typeSchema(apitypes.Child(t, "")))
	case kind == reflect.Map:
		return mapOf(typeSchema(apitypes.Child(t, "")))
	}
	properties := map[string]*Schema{}
	for _, field := range apitypes.Fields(t) {
		properties[field.Name] = described(typeSchema(field.Type), field.Help())
	}
	return object(properties, setting.RequiredFields(t)...)
}
