// Package tree holds YAML and JSON values that keep their key order.
//
// Values are immutable: an edit returns a new value that shares the untouched
// parts with the old one. A nil *Value means "absent", and every method accepts it.
package tree

import (
	"slices"
	"strconv"
)

// Kind is the JSON type of a value.
type Kind uint8

// The kinds of value. Absent is the kind of a nil *Value.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	List
	Map
)

func (k Kind) String() string {
	return [...]string{"nothing", "null", "a boolean", "a number", "a string", "a list", "a map"}[k]
}

// Value is a scalar, a list or a map.
type Value struct {
	kind Kind
	text string
	// parts is nil for a scalar. Most values are scalars or small maps, so what they do not need lies behind pointers.
	parts *parts
}

type parts struct {
	fields []Field
	extra  *extra
}

// extra holds a list's items, or the index of a large map.
type extra struct {
	items []*Value
	index *index
}

// Field is one entry of a map.
type Field struct {
	Key   string
	Value *Value
}

// NewNull returns an explicit null.
func NewNull() *Value { return &Value{kind: Null} }

// NewString returns a string.
func NewString(s string) *Value { return &Value{kind: String, text: s} }

// NewBool returns a boolean.
func NewBool(b bool) *Value { return &Value{kind: Bool, text: strconv.FormatBool(b)} }

// NewInt returns a whole number.
func NewInt(n int64) *Value { return NewNumber(strconv.FormatInt(n, 10)) }

// NewNumber returns the number that encoding/json writes as text.
func NewNumber(text string) *Value { return &Value{kind: Number, text: text} }

// NewScalar returns a null, a boolean, a number or a string from what [Value.Text] would give.
func NewScalar(kind Kind, text string) *Value { return &Value{kind: kind, text: text} }

// NewList returns a list that takes ownership of items.
func NewList(items ...*Value) *Value {
	// One allocation holds all three.
	list := &struct {
		value Value
		parts parts
		extra extra
	}{}
	list.value, list.parts.extra, list.extra.items = Value{kind: List, parts: &list.parts}, &list.extra, items
	return &list.value
}

// NewMap returns a map that takes ownership of fields, whose keys must differ.
func NewMap(fields ...Field) *Value {
	m := &struct {
		value Value
		parts parts
	}{}
	m.value, m.parts.fields = Value{kind: Map, parts: &m.parts}, fields
	if len(fields) >= leastIndexed {
		m.parts.extra = &extra{index: &index{}}
	}
	return &m.value
}

// NewStrings returns a list of strings.
func NewStrings(texts ...string) *Value {
	items := make([]*Value, len(texts))
	for i, text := range texts {
		items[i] = NewString(text)
	}
	return NewList(items...)
}

// NewStringMap returns a map of strings from alternating keys and values.
func NewStringMap(pairs ...string) *Value {
	fields := make([]Field, 0, len(pairs)/2)
	for pair := range slices.Chunk(pairs, 2) {
		fields = append(fields, Field{pair[0], NewString(pair[1])})
	}
	return NewMap(fields...)
}

// Kind returns the type of v.
func (v *Value) Kind() Kind {
	if v == nil {
		return Absent
	}
	return v.kind
}

// IsScalar reports whether v is a string, a number or a boolean.
func (v *Value) IsScalar() bool { return v.Kind() >= Bool && v.Kind() <= String }

// IsUnset reports whether v is absent or null, which Kubernetes treats alike.
func (v *Value) IsUnset() bool { return v.Kind() <= Null }

// IsEmpty reports whether v is unset, or a list or map with nothing in it.
func (v *Value) IsEmpty() bool { return !v.IsScalar() && v.Len() == 0 }

// IsTrue reports whether v is the boolean true.
func (v *Value) IsTrue() bool { return v.Kind() == Bool && v.text == "true" }

// Text returns a string's content, the JSON spelling of a number or boolean, or else "".
func (v *Value) Text() string {
	if v == nil {
		return ""
	}
	return v.text
}

// Int returns v as a whole number, if it is one.
func (v *Value) Int() (int64, bool) {
	if v.Kind() != Number {
		return 0, false
	}
	n, err := strconv.ParseInt(v.text, 10, 64)
	return n, err == nil
}

// Len returns the number of items or fields.
func (v *Value) Len() int { return len(v.Items()) + len(v.Fields()) }

// Items returns a list's items, which the caller must not change.
func (v *Value) Items() []*Value {
	if v.Kind() != List {
		return nil
	}
	return v.parts.extra.items
}

// Fields returns a map's entries in order, which the caller must not change.
func (v *Value) Fields() []Field {
	if v.Kind() != Map {
		return nil
	}
	return v.parts.fields
}

// Keys returns a map's keys in order.
func (v *Value) Keys() []string {
	var keys []string
	for _, field := range v.Fields() {
		keys = append(keys, field.Key)
	}
	return keys
}

// Texts returns the text of each item of a list.
func (v *Value) Texts() []string {
	var texts []string
	for _, item := range v.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// Get follows keys down through maps.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		i := v.indexOf(key)
		if i < 0 {
			return nil
		}
		v = v.Fields()[i].Value
	}
	return v
}

// Item returns a list's item at index i, or nil.
func (v *Value) Item(i int) *Value {
	if items := v.Items(); i >= 0 && i < len(items) {
		return items[i]
	}
	return nil
}

// Find returns the index of the first item whose field key has the given text, or -1.
func (v *Value) Find(key, text string) int {
	return slices.IndexFunc(v.Items(), func(item *Value) bool {
		field := item.Get(key)
		return field.IsScalar() && field.text == text
	})
}

func (v *Value) indexOf(key string) int {
	fields := v.Fields()
	if len(fields) >= leastIndexed {
		return v.parts.extra.index.find(fields, key)
	}
	return search(fields, key)
}

// Equal reports whether a and b mean the same. The order of keys does not count.
func Equal(a, b *Value) bool {
	if a == b {
		return true
	}
	if a.Kind() != b.Kind() || a.Text() != b.Text() || a.Len() != b.Len() {
		return false
	}
	for i, field := range a.Fields() {
		other := b.Fields()[i].Value
		if b.Fields()[i].Key != field.Key {
			other = b.Get(field.Key)
		}
		if !Equal(field.Value, other) {
			return false
		}
	}
	return slices.EqualFunc(a.Items(), b.Items(), Equal)
}
