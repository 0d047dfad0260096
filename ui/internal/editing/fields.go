package editing

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"refit/internal/config/setting"
	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// ObjectField is one value in an object: a scalar, or a list of them.
type ObjectField struct {
	// Name calls list items by their names, as in spec.ports[https].port.
	Name string
	// Vendor and Result are nil where there is nothing.
	Vendor, Result *tree.Value

	// path leads into the result, and vendorPath into the vendor's object.
	path, vendorPath tree.Path
}

// Row returns the field in the words of a setting's row.
func (f ObjectField) Row(source Source) Row {
	r := Row{Label: f.Name, Vendor: showField(f.Vendor)}
	if !tree.Equal(f.Vendor, f.Result) {
		r.Yours, r.Source = cmp.Or(showField(f.Result), Removed), source
	}
	return r
}

func showField(value *tree.Value) string {
	switch first, rest, hasMore := strings.Cut(strings.TrimRight(value.Text(), "\n"), "\n"); {
	case value == nil:
		return ""
	case hasMore:
		return fmt.Sprintf("%s … (%d lines)", first, strings.Count(rest, "\n")+2)
	case value.IsScalar():
		return cmp.Or(first, `""`)
	}
	return yamledit.Inline(value)
}

// usualFields are listed first, even where the object leaves them to their defaults.
var usualFields = map[string][]tree.Path{"Service": {tree.Keys("spec", "type")}}

// fieldChoices holds the enumerations that no setting has.
var fieldChoices = map[reflect.Type][]string{
	reflect.TypeFor[corev1.ServiceType]():                  {"ClusterIP", "NodePort", "LoadBalancer", "ExternalName"},
	reflect.TypeFor[corev1.ServiceExternalTrafficPolicy](): {"Cluster", "Local"},
	reflect.TypeFor[corev1.Protocol]():                     {"TCP", "UDP", "SCTP"},
}

// Fields lists the values of the object, with its metadata last. It leaves out its identity, and a CRD's schemas.
func (o Object) Fields() []ObjectField {
	var fields []ObjectField
	index := map[string]int{}
	named := func(name string) *ObjectField {
		if _, isKnown := index[name]; !isKnown {
			index[name], fields = len(fields), append(fields, ObjectField{Name: name})
		}
		return &fields[index[name]]
	}
	for _, path := range usualFields[o.ID.FullKind()] {
		named(path.String()).path = path
	}
	vendor := o.vendorsValue()
	result := vendor
	if o.Outcome(o.Object).Changed {
		result = cmp.Or(o.View.Parse(o.Object), vendor)
	}
	walkFields(result, "", nil, func(name string, path tree.Path, value *tree.Value) {
		f := named(name)
		f.Result, f.path = value, path
	})
	if !o.IsOwn() {
		walkFields(vendor, "", nil, func(name string, path tree.Path, value *tree.Value) {
			f := named(name)
			f.Vendor, f.vendorPath = value, path
		})
	}
	isMetadata := func(f ObjectField) bool { return strings.HasPrefix(f.Name, "metadata.") }
	return append(slices.DeleteFunc(slices.Clone(fields), isMetadata), slices.DeleteFunc(fields, func(f ObjectField) bool { return !isMetadata(f) })...)
}

func walkFields(value *tree.Value, name string, path tree.Path, visit func(string, tree.Path, *tree.Value)) {
	switch {
	case slices.Contains([]string{"apiVersion", "kind", "metadata.name", "metadata.namespace"}, name), strings.HasSuffix(name, ".openAPIV3Schema"), value.IsUnset():
	case value.IsScalar() || value.IsEmpty() || value.Item(0).IsScalar():
		visit(name, path, value)
	default:
		for _, field := range value.Fields() {
			walkFields(field.Value, strings.TrimPrefix(name+"."+field.Key, "."), path.Key(field.Key), visit)
		}
		for i, item := range value.Items() {
			walkFields(item, name+"["+itemName(value, i)+"]", path.Index(i), visit)
		}
	}
}

// itemName is an item's name where that is its alone, and else its position.
func itemName(list *tree.Value, i int) string {
	if name := list.Item(i).Get("name").Text(); name != "" && list.Find("name", name) == i {
		return name
	}
	return strconv.Itoa(i)
}

// typeAt returns the Go type of a part of an object, and of what holds it. Either is nil where it is unknown.
func typeAt(object *tree.Value, path tree.Path) (t, owner reflect.Type) {
	t = apitypes.TypeOf(object)
	for i, step := range path {
		if owner = t; i == 0 && step.Key == "metadata" {
			t = reflect.TypeFor[metav1.ObjectMeta]()
		} else if t != nil {
			t = apitypes.Child(t, step.Key)
		}
	}
	return t, owner
}

// valueField asks for the value at a path.
func valueField(object *tree.Value, path tree.Path) Field {
	field := Field{Name: "value", Asked: true, Lines: true}
	t, owner := typeAt(object, path)
	if isEncoded(object, path) {
		field.Label, field.Placeholder = "plain text", "a new value; blank keeps the old"
		field.Help = "Type the value itself, and refit encodes it as base64."
	} else if t != nil {
		field.Options = options(slices.Concat(fieldChoices[t], setting.Choices(t))...)
		field.Closed, field.Help = len(field.Options) > 0, helpOf(owner, path[len(path)-1].Key)
	}
	return field
}

// isEncoded reports whether a path leads to a value of a Secret's data, which a form takes as plain text.
func isEncoded(object *tree.Value, path tree.Path) bool {
	return kube.IDOf(object).FullKind() == "Secret" && len(path) == 2 && path[0].Key == "data"
}

// fieldValue reads text as a string where the field holds one, and else as YAML.
func fieldValue(object *tree.Value, path tree.Path, text string) (*tree.Value, error) {
	if isEncoded(object, path) {
		return tree.NewString(base64.StdEncoding.EncodeToString([]byte(text))), nil
	}
	t, _ := typeAt(object, path)
	if t == nil && object.At(path).Kind() == tree.String || t != nil && (t.Kind() == reflect.String || t == apitypes.Quantity || t == reflect.TypeFor[[]byte]()) {
		return tree.NewString(text), nil
	}
	if text == "" {
		return nil, Blank("value")
	}
	parsed, err := yamledit.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("this is not YAML: %w", err)
	}
	return parsed.Value(), nil
}

// FieldForm returns the form that edits one value.
func (o Object) FieldForm(f ObjectField) (*Form, error) {
	if f.path == nil {
		return nil, errors.New("this field is removed; r brings it back")
	}
	object, text := o.View.Parse(o.Object), f.Result.Text()
	if isEncoded(object, f.path) {
		text = "" // to decode it would put the secret on the screen
	} else if f.Result != nil && !f.Result.IsScalar() {
		text = yamledit.Inline(f.Result)
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
		return nil, errors.New("this value has tabs or other control characters, which a form would lose; e in the list opens $EDITOR")
	}
	return &Form{Title: f.Name + " of " + o.Name(), Answers: Answers{"value": text}, Fields: fixed(valueField(object, f.path)), Edit: func(a Answers) (Edit, string, error) {
		if a["value"] == text {
			return Edit{State: o.State}, "", nil
		}
		return o.set(object, f.path, f.Name, a["value"])
	}}, nil
}

func (o Object) set(object *tree.Value, path tree.Path, name, text string) (Edit, string, error) {
	value, err := fieldValue(object, path, text)
	if err != nil {
		return Edit{}, "", err
	}
	// A patch has every object judged again, so it costs as much as an edit of all workloads.
	edit, err := o.deferred(len(o.Release.Slots()), func() (Edit, error) { return o.become(object.Set(path, value), "set "+name+" of "+o.Name()) })
	if isEncoded(object, path) {
		name += ", encoded as base64"
	}
	return edit, name + ": " + showField(value), err
}

// dataKeys says where the kinds that hold keys and values keep them.
var dataKeys = map[string]string{"ConfigMap": "data", "Secret": "stringData"}

// NewFieldForm returns the form that adds a value: a key of a ConfigMap or Secret, or else any field by its path.
func (o Object) NewFieldForm() *Form {
	object, data := o.View.Parse(o.Object), dataKeys[o.ID.FullKind()]
	key := Field{Name: "key", Asked: true, Help: "A new key under " + data + "."}
	pathOf := func(a Answers) tree.Path { return tree.Keys(data, a["key"]) }
	if data == "" {
		key.Label, key.Help = "field", "A path such as spec.loadBalancerClass, or metadata.annotations.example.com/owner."
		key.Complete = func(typed string) []Option { return fieldsBelow(object, typed) }
		pathOf = func(a Answers) tree.Path { return parseFieldPath(object, a["key"]) }
	}
	return &Form{
		Title: "Add to " + o.Name(), Answers: Answers{}, Expand: splitAt("key", "value"),
		Fields: func(a Answers) []Field { return []Field{key, valueField(object, pathOf(a))} },
		Edit: func(a Answers) (Edit, string, error) {
			if a["key"] == "" {
				return Edit{}, "", Blank(cmp.Or(key.Label, key.Name))
			}
			path := pathOf(a)
			for i := range path {
				if holder := object.At(path[:i]); !holder.IsUnset() && holder.Kind() != tree.Map {
					return Edit{}, "", fmt.Errorf("%s is no map; e in the list opens the object in $EDITOR", path[:i])
				}
			}
			return o.set(object, path, path.String(), a["value"])
		},
	}
}

// parseFieldPath splits a path at its dots, up to a map, whose keys may have dots of their own.
func parseFieldPath(object *tree.Value, text string) (path tree.Path) {
	for {
		key, rest, hasMore := strings.Cut(text, ".")
		if t, _ := typeAt(object, path); !hasMore || t != nil && t.Kind() == reflect.Map {
			return path.Key(text)
		}
		path, text = path.Key(key), rest
	}
}

// fieldsBelow offers the fields that may follow the last dot of a path.
func fieldsBelow(object *tree.Value, typed string) (offered []Option) {
	path := parseFieldPath(object, typed)
	if _, owner := typeAt(object, path); owner != nil {
		for _, field := range apitypes.Fields(owner) {
			name := strings.TrimSuffix(typed, path[len(path)-1].Key) + field.Name
			if apitypes.Fields(field.Type) != nil || field.Type.Kind() == reflect.Map {
				name += "."
			}
			offered = append(offered, Option{Text: name})
		}
	}
	return offered
}

// RemoveField returns the edit that takes a value out. With its name, a whole list item goes.
func (o Object) RemoveField(f ObjectField) (Edit, error) {
	if f.Result == nil {
		return Edit{}, errors.New("there is nothing here to remove")
	}
	path, name := f.path, f.Name
	if last := len(path) - 1; last > 0 && path[last].Key == "name" && path[last-1].IsIndex {
		path, name = path[:last], strings.TrimSuffix(name, ".name")
	}
	return o.become(o.View.Parse(o.Object).Prune(path, 0), "remove "+name+" of "+o.Name())
}

// ResetField returns the edit that goes back to the vendor's value.
func (o Object) ResetField(f ObjectField) (Edit, error) {
	switch {
	case o.IsOwn():
		return Edit{}, errors.New("this object is yours, so the vendor has no value; d removes the field")
	case tree.Equal(f.Vendor, f.Result):
		return Edit{}, errors.New("this is the vendor's value already")
	case f.Vendor == nil:
		return o.RemoveField(f)
	}
	return o.become(restored(o.View.Parse(o.Object), o.vendorsValue(), f.vendorPath), "reset "+f.Name+" of "+o.Name())
}

// restored returns result with the vendor's part at a path, and with the whole of any list item that it has lost on the way.
func restored(result, vendor *tree.Value, path tree.Path) *tree.Value {
	switch {
	case len(path) == 0:
		return vendor
	case !path[0].IsIndex:
		return result.With(path[0].Key, restored(result.Get(path[0].Key), vendor.Get(path[0].Key), path[1:]))
	}
	for i, item := range result.Items() {
		if itemName(result, i) == itemName(vendor, path[0].Index) {
			return result.WithItem(i, restored(item, vendor.Item(path[0].Index), path[1:]))
		}
	}
	return result.Append(vendor.Item(path[0].Index))
}
