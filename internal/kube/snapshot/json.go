package snapshot

import (
	"encoding/json"
	"strings"

	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// jsonReader builds the selected part of a JSON text. In the rest it only pairs up quotes and
// brackets: encoding/json would check every byte of it, at several times the cost of the whole run.
type jsonReader struct {
	text          string
	pos           int
	depth, values int
	failed        bool
}

// readJSON reads objects that follow one another.
func (s *Snapshot) readJSON(text string, keep yamledit.Selection) (err error) {
	r := jsonReader{text: text}
	for err == nil && !r.failed && r.peek() != 0 {
		l := list{Snapshot: s}
		document := r.object(func(key string) *tree.Value {
			if key != "items" || r.peek() != '[' {
				return r.member(key, keep)
			}
			r.each('[', ']', func() {
				r.values = 0
				if item := r.value(keep); !r.failed {
					err = l.addItem(item)
					r.failed = err != nil
				}
			})
			return nil
		})
		r.values = 0
		if !r.failed {
			err = l.finish(document)
		}
	}
	if err == nil && r.failed {
		return &syntaxError{1 + strings.Count(text[:r.pos], "\n"), "the JSON is cut off or malformed, or this object is too large"}
	}
	return err
}

// peek moves to the next token and returns its first byte, or 0 at the end.
func (r *jsonReader) peek() byte {
	for ; r.pos < len(r.text); r.pos++ {
		if c := r.text[r.pos]; c > ' ' {
			return c
		}
	}
	return 0
}

func (r *jsonReader) take(token byte) bool {
	found := !r.failed && r.peek() == token
	if found {
		r.pos++
	}
	return found
}

func (r *jsonReader) expect(token byte) { r.failed = !r.take(token) }

// each calls visit at each entry of a collection.
func (r *jsonReader) each(opener, closer byte, visit func()) {
	r.expect(opener)
	if r.take(closer) {
		return
	}
	for more := !r.failed; more; more = r.take(',') {
		visit()
	}
	r.expect(closer)
}

// object builds a map of what read returns for each key, other than nil.
func (r *jsonReader) object(read func(key string) *tree.Value) *tree.Value {
	var fields []tree.Field
	r.each('{', '}', func() {
		key := r.quoted()
		r.expect(':')
		if r.failed {
			return
		}
		if value := read(key); value != nil {
			fields = append(fields, tree.Field{Key: strings.Clone(key), Value: value})
		}
	})
	return tree.NewMap(fields...)
}

func (r *jsonReader) member(key string, keep yamledit.Selection) *tree.Value {
	if inner, kept := keep[key]; kept || keep == nil {
		return r.value(inner)
	}
	r.skip()
	return nil
}

// value copies what it keeps, so that the text can be freed.
func (r *jsonReader) value(keep yamledit.Selection) *tree.Value {
	r.depth, r.values = r.depth+1, r.values+1
	defer func() { r.depth-- }()
	if r.depth > yamledit.MaxDepth || r.values > yamledit.MaxParsedValues {
		r.failed = true
		return nil
	}
	switch r.peek() {
	case '{':
		return r.object(func(key string) *tree.Value { return r.member(key, keep) })
	case '[':
		var items []*tree.Value
		r.each('[', ']', func() { items = append(items, r.value(keep)) })
		return tree.NewList(items...)
	case '"':
		return tree.NewString(strings.Clone(r.quoted()))
	}
	switch word := r.word(); word {
	case "true", "false":
		return tree.NewBool(word == "true")
	case "null":
		return tree.NewNull()
	default:
		r.failed = r.failed || !json.Valid([]byte(word))
		return tree.NewNumber(strings.Clone(word))
	}
}

func (r *jsonReader) word() string {
	start := r.pos
	for r.pos < len(r.text) && r.text[r.pos] > ' ' && strings.IndexByte(`,:"[]{}`, r.text[r.pos]) < 0 {
		r.pos++
	}
	r.failed = r.failed || r.pos == start
	return r.text[start:r.pos]
}

func (r *jsonReader) quoted() string {
	if r.failed = r.failed || r.peek() != '"'; r.failed {
		return ""
	}
	start, end := r.pos, endOfString(r.text, r.pos)
	if r.failed = end < 0; r.failed {
		return ""
	}
	r.pos = end + 1
	if text := r.text[start+1 : end]; !strings.Contains(text, `\`) {
		return text
	}
	var text string
	r.failed = json.Unmarshal([]byte(r.text[start:r.pos]), &text) != nil
	return text
}

// endOfString returns the offset of the quote that closes the one at start, or -1.
func endOfString(text string, start int) int {
	for end := start; ; {
		length := strings.IndexByte(text[end+1:], '"')
		if length < 0 {
			return -1
		}
		end += 1 + length
		backslashes := 0
		for text[end-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return end
		}
	}
}

func (r *jsonReader) skip() {
	if c := r.peek(); c != '{' && c != '[' && c != '"' {
		r.word()
		return
	}
	const indent = "        " // most of what kubectl prints
	text, depth := r.text, 0
	for i := r.pos; i < len(text); i++ {
		switch text[i] {
		case '\n':
			for strings.HasPrefix(text[i+1:], indent) {
				i += len(indent)
			}
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case '"':
			if i = endOfString(text, i); i < 0 {
				r.failed = true
				return
			}
		}
		if depth == 0 {
			r.pos = i + 1
			return
		}
	}
	r.failed = true
}
