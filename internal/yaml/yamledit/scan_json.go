package yamledit

import (
	"encoding/json"
	"strings"

	"refit/internal/yaml/tree"
)

// jsonDocument reads a text that is one JSON object, as kubectl get -o json prints it.
func (s *scanner) jsonDocument(w wanted) *node {
	s.mostValues = MaxJSONValues
	root := s.jsonValue(w)
	if strings.TrimLeft(s.text[s.pos:], " \r\n") != "" {
		return s.giveUp()
	}
	s.indent = -1
	return root
}

// jsonToken moves past white space, and returns the byte there.
func (s *scanner) jsonToken() byte {
	for {
		s.pos = skipSpaces(s.text, s.pos)
		if c := byteAt(s.text, s.pos); c != '\t' && !isBreak(c) {
			return c
		}
		s.pos++
	}
}

func (s *scanner) jsonValue(w wanted) *node {
	first, start := s.jsonToken(), s.pos
	switch first {
	case '{':
		return s.jsonCollection(tree.Map, '}', w)
	case '[':
		return s.jsonCollection(tree.List, ']', w)
	case '"':
		text := s.jsonString()
		return s.leaf(w, doubleQuoted, start, s.pos, func() scalar { return scalar{tree.String, text} })
	}
	for s.pos < len(s.text) && strings.IndexByte(",]} \t\r\n", s.text[s.pos]) < 0 {
		s.pos++
	}
	word := s.text[start:s.pos]
	if word != "true" && word != "false" && word != "null" && (strings.Trim(word, "0123456789+-.eE") != "" || !json.Valid([]byte(word))) {
		return s.giveUp()
	}
	return s.plainLeaf(start, s.pos, word, w)
}

func (s *scanner) jsonCollection(kind tree.Kind, closer byte, w wanted) *node {
	start, mark := s.pos, s.open()
	s.pos = min(s.pos+1, len(s.text))
	for count := 0; s.jsonToken() != closer; count++ {
		if count > 0 && !s.take(',') || 2*count >= MaxValues {
			return s.giveUp()
		}
		s.jsonToken()
		e, inner := entry{start: s.pos, after: s.pos}, w.item(count)
		if kind == tree.Map {
			if e.key = s.jsonString(); !s.take(':') || s.pos-e.start > maxKeyLength {
				return s.giveUp()
			}
			e.after, inner = s.pos, w.under(e.key)
		}
		e.value = s.jsonValue(inner)
		s.add(e)
	}
	s.pos++
	n := s.close(mark, kind, start, w)
	if n != nil {
		n.style, n.end = flow, s.pos
	}
	return n
}

// take moves past c, if that is next.
func (s *scanner) take(c byte) bool {
	if byteAt(s.text, s.pos) != c {
		return false
	}
	s.pos++
	return true
}

func (s *scanner) jsonString() string {
	start := s.pos
	if byteAt(s.text, start) == '"' {
		s.pos = quotedEnd(s.text, start)
	}
	quoted := s.text[start:s.pos]
	if len(quoted) < 2 || s.pos == len(s.text) || strings.ContainsAny(quoted, "\t\r\n") {
		s.giveUp()
		return ""
	}
	if !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1]
	}
	var text string
	if !hasOnlyEscapes(quoted, `"\/nrtu`) || json.Unmarshal([]byte(quoted), &text) != nil {
		s.giveUp()
	}
	return text
}
