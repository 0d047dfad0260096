package apitypes

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"

	"refit/internal/text/suggest"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// Mismatch is a part of a value that does not fit its type.
type Mismatch struct {
	Path tree.Path
	// UnknownField is set when the last step of Path is no field of its struct.
	UnknownField  bool
	Problem, Hint string
}

// Decode fills target from value as the API server's strict decoder would. Unlike
// a JSON decoder it goes on after a mismatch, and gives the path of each one.
func Decode[T any](value *tree.Value, target *T) []Mismatch {
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	d.onlyChecks = false
	return d.run(value, reflect.ValueOf(target).Elem())
}

// Check returns the parts of value that do not fit type t.
func Check(value *tree.Value, t reflect.Type) []Mismatch {
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	d.onlyChecks = true
	return d.run(value, d.scratchOf(t))
}

type decoder struct {
	path       tree.Path
	mismatches []Mismatch
	// onlyChecks builds nothing: all values of a type are written over each other, in scratch.
	onlyChecks bool
	scratch    map[reflect.Type]reflect.Value
}

var decoders = sync.Pool{New: func() any { return &decoder{scratch: map[reflect.Type]reflect.Value{}} }}

func (d *decoder) run(value *tree.Value, target reflect.Value) (mismatches []Mismatch) {
	d.decode(value, target)
	mismatches, d.mismatches = d.mismatches, nil
	return mismatches
}

func (d *decoder) scratchOf(t reflect.Type) reflect.Value {
	if _, isMade := d.scratch[t]; !isMade {
		d.scratch[t] = reflect.New(t).Elem()
	}
	return d.scratch[t]
}

func (d *decoder) report(problem, hint string) {
	d.mismatches = append(d.mismatches, Mismatch{Path: slices.Clone(d.path), Problem: problem, Hint: hint})
}

func (d *decoder) decodeAt(step tree.Step, value *tree.Value, target reflect.Value) {
	d.path = append(d.path, step)
	d.decode(value, target)
	d.path = d.path[:len(d.path)-1]
}

func (d *decoder) decode(value *tree.Value, target reflect.Value) {
	if value.IsUnset() {
		return
	}
	if target.Kind() == reflect.Pointer && d.onlyChecks {
		target = d.scratchOf(target.Type().Elem())
	} else if target.Kind() == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		target = target.Elem()
	}
	switch kind := target.Kind(); {
	case target.Type() == Quantity:
		d.decodeQuantity(value, target.Addr().Interface().(*resource.Quantity))
	case kind == reflect.String && value.Kind() == tree.String:
		target.SetString(value.Text())
	case kind == reflect.Bool && value.Kind() == tree.Bool:
		target.SetBool(value.IsTrue())
	case target.CanInt() && value.Kind() == tree.Number:
		d.decodeInt(value, target)
	case IsOpaque(target.Type()) || kind == reflect.Interface || target.CanFloat():
		if json.Unmarshal([]byte(value.String()), target.Addr().Interface()) != nil {
			d.wrongType(value, target.Type())
		}
	case kind == reflect.Struct && value.Kind() == tree.Map:
		d.decodeStruct(value, target)
	case kind == reflect.Map && value.Kind() == tree.Map, kind == reflect.Slice && value.Kind() == tree.List:
		d.decodeElements(value, target)
	default:
		d.wrongType(value, target.Type())
	}
}

func (d *decoder) decodeInt(value *tree.Value, target reflect.Value) {
	if n, ok := value.Int(); ok && !target.OverflowInt(n) {
		target.SetInt(n)
		return
	}
	d.report(fmt.Sprintf("%s is not a whole number that fits %d bits", value, target.Type().Bits()), "write a smaller whole number")
}

func (d *decoder) decodeStruct(value *tree.Value, target reflect.Value) {
	fields := Fields(target.Type())
	for _, entry := range value.Fields() {
		if field := named(fields, entry.Key); field != nil {
			d.decodeAt(tree.Step{Key: entry.Key}, entry.Value, target.FieldByIndex(field.index))
			continue
		}
		d.mismatches = append(d.mismatches, Mismatch{
			Path: d.path.Key(entry.Key), UnknownField: true,
			Problem: fmt.Sprintf("unknown field %q", entry.Key), Hint: suggest.Hint(entry.Key, Names(target.Type())),
		})
	}
}

func (d *decoder) decodeElements(value *tree.Value, target reflect.Value) {
	switch {
	case d.onlyChecks:
		element := d.scratchOf(target.Type().Elem())
		for _, entry := range value.Fields() {
			d.decodeAt(tree.Step{Key: entry.Key}, entry.Value, element)
		}
		for i, item := range value.Items() {
			d.decodeAt(tree.Step{Index: i, IsIndex: true}, item, element)
		}
	case value.Kind() == tree.Map:
		d.decodeMap(value, target)
	default:
		target.Set(reflect.MakeSlice(target.Type(), value.Len(), value.Len()))
		for i, item := range value.Items() {
			d.decodeAt(tree.Step{Index: i, IsIndex: true}, item, target.Index(i))
		}
	}
}

func (d *decoder) decodeMap(value *tree.Value, target reflect.Value) {
	t := target.Type()
	target.Set(reflect.MakeMapWithSize(t, value.Len()))
	key, element := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
	for _, entry := range value.Fields() {
		key.SetString(entry.Key)
		element.SetZero()
		d.decodeAt(tree.Step{Key: entry.Key}, entry.Value, element)
		target.SetMapIndex(key, element)
	}
}

func (d *decoder) decodeQuantity(value *tree.Value, target *resource.Quantity) {
	quantity, ok := ParseQuantity(value)
	if !ok {
		d.report(fmt.Sprintf("%s is not a quantity", value), quantityHint(value.Text()))
	}
	*target = quantity
}

func (d *decoder) wrongType(value *tree.Value, t reflect.Type) {
	found, hint := value.Kind().String(), "write "+Describe(t)
	switch {
	case value.IsScalar() && t.Kind() == reflect.String:
		hint = fmt.Sprintf("put it in quotes: %q", value.Text())
	case t.Kind() == reflect.Slice && value.Kind() == tree.Map:
		hint = `start each entry with "- "`
	case len(Fields(t)) > 0:
		hint = "write a map with " + textfmt.Join(Names(t), "or", 4)
	}
	if value.IsScalar() {
		found += " (" + value.String() + ")"
	}
	d.report(fmt.Sprintf("found %s where %s belongs", found, Describe(t)), hint)
}

// Describe names what a user must write for type t.
func Describe(t reflect.Type) string {
	switch kind := t.Kind(); {
	case t == Quantity:
		return "a quantity"
	case t == IntOrString:
		return "a whole number or a percentage"
	case kind == reflect.String || IsOpaque(t):
		return "a string"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Slice:
		return "a list"
	case strings.HasPrefix(kind.String(), "int"):
		return "a whole number"
	}
	return "a map"
}
