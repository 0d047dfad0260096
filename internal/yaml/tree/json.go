package tree

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// String returns v as compact JSON, in its own key order.
func (v *Value) String() string { return string(v.appendJSON(nil, false)) }

// Canonical returns v as compact JSON with sorted keys, so equal values give equal text.
func (v *Value) Canonical() string { return string(v.appendJSON(nil, true)) }

// MarshalJSON implements json.Marshaler.
func (v *Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil, false), nil }

func (v *Value) appendJSON(out []byte, sorted bool) []byte {
	switch v.Kind() {
	case Absent, Null:
		return append(out, "null"...)
	case String:
		return AppendQuoted(out, v.text)
	case List:
		out = append(out, '[')
		for i, item := range v.Items() {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.appendJSON(out, sorted)
		}
		return append(out, ']')
	case Map:
		fields := v.Fields()
		if sorted {
			fields = slices.Clone(fields)
			slices.SortFunc(fields, func(a, b Field) int { return strings.Compare(a.Key, b.Key) })
		}
		out = append(out, '{')
		for i, field := range fields {
			if i > 0 {
				out = append(out, ',')
			}
			out = field.Value.appendJSON(append(AppendQuoted(out, field.Key), ':'), sorted)
		}
		return append(out, '}')
	default:
		return append(out, v.text...)
	}
}

// AppendQuoted appends s in double quotes, escaped so that JSON and YAML both read it back.
func AppendQuoted(out []byte, s string) []byte {
	out = append(out, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r == '\t':
			out = append(out, `\t`...)
		case r == '\r':
			out = append(out, `\r`...)
		case NeedsEscape(r):
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return append(out, '"')
}

// NeedsEscape reports whether YAML forbids r as it stands, or takes it for white space other than a blank.
func NeedsEscape(r rune) bool {
	return r < 0x20 || r >= 0x7f && r <= 0x9f || r == 0x2028 || r == 0x2029 || r == 0xfeff || r == 0xfffe || r == 0xffff
}

// FromJSON reads one JSON value, keeping its key order.
func FromJSON(data []byte) (*Value, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decodeJSON(decoder)
}

// From returns the value that encoding/json writes for a Go value, such as a k8s.io/api struct.
func From[T any](typed T) *Value {
	data, err := json.Marshal(typed)
	if err != nil {
		panic(err) // only a type with no JSON form gets here
	}
	value, err := FromJSON(data)
	if err != nil {
		panic(err)
	}
	return value
}

func decodeJSON(decoder *json.Decoder) (*Value, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case string:
		return NewString(token), nil
	case json.Number:
		return NewNumber(token.String()), nil
	case bool:
		return NewBool(token), nil
	case json.Delim:
		return decodeJSONCollection(decoder, token == '{')
	}
	return NewNull(), nil
}

func decodeJSONCollection(decoder *json.Decoder, isMap bool) (*Value, error) {
	var parts []*Value
	for decoder.More() {
		part, err := decodeJSON(decoder)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	if !isMap {
		return NewList(parts...), nil
	}
	result := NewMap()
	for pair := range slices.Chunk(parts, 2) {
		result = result.With(pair[0].text, pair[1])
	}
	return result, nil
}
