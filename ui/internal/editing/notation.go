package editing

import (
	"reflect"
	"strconv"
	"strings"

	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// notation says how to write a collection on one line.
func notation(t reflect.Type) string {
	switch {
	case t.Kind() == reflect.Map:
		return "Write key=value, with commas between."
	case isListOfStructs(t):
		return "Write it as [{key: value}]."
	case t.Kind() == reflect.Slice:
		return "Put commas between the entries."
	}
	return ""
}

func isListOfStructs(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && apitypes.Fields(apitypes.Child(t, "")) != nil
}

// textOf spells a value as [valueOf] reads it.
func textOf(value *tree.Value) string {
	switch {
	case value.Item(0).Kind() == tree.Map:
		return yamledit.Inline(value)
	case value.Kind() == tree.List:
		return strings.Join(value.Texts(), ", ")
	case value.Kind() == tree.Map:
		var pairs []string
		for _, field := range value.Fields() {
			pairs = append(pairs, field.Key+"="+field.Value.Text())
		}
		return strings.Join(pairs, ", ")
	}
	return value.Text()
}

// valueOf reads text as a value of type t, and a blank as none. What does not fit stays
// a string, for the overlay's parser to explain.
func valueOf(text string, t reflect.Type) *tree.Value {
	number, err := strconv.ParseInt(text, 10, 64)
	switch {
	case text == "":
		return nil
	case t.Kind() == reflect.Bool && (text == "true" || text == "false"):
		return tree.NewBool(text == "true")
	case err == nil && (t == apitypes.IntOrString || reflect.Zero(t).CanInt()):
		return tree.NewInt(number)
	case isListOfStructs(t):
		if parsed, err := yamledit.Parse("list: " + text); err == nil {
			return parsed.Value().Get("list")
		}
	case t.Kind() == reflect.Slice:
		var list *tree.Value
		for _, item := range splitList(text) {
			list = list.Append(valueOf(item, apitypes.Child(t, "")))
		}
		return list
	case t.Kind() == reflect.Map:
		var pairs *tree.Value
		for _, pair := range splitList(text) {
			key, value, _ := strings.Cut(pair, "=")
			pairs = pairs.With(strings.TrimSpace(key), tree.NewString(strings.TrimSpace(value)))
		}
		return pairs
	}
	return tree.NewString(text)
}

func splitList(text string) (items []string) {
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
