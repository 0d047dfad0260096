package yamledit

import (
	"strconv"
	"strings"

	"refit/internal/yaml/tree"
)

// maxKeyLength stays below the 1024 characters that YAML allows an implicit key.
const maxKeyLength = 1000

// key reads the key at pos without moving, and returns the offset after its colon, or -1.
func (s *scanner) key(inFlow bool) (key string, after int) {
	start, ok := s.pos, false
	var end int
	switch c := byteAt(s.text, start); {
	case c == '"' || c == '\'':
		end = quotedEnd(s.text, start)
		key, ok = unquote(s.text[start:end])
	case inFlow:
		end = s.flowPlainEnd(start)
	default:
		end = s.plainEnd(start)
	}
	if byteAt(s.text, end) != ':' || !isSeparated(s.text, end+1) || end-start > maxKeyLength {
		return "", -1
	}
	if text := s.text[start:end]; startsPlain(text) && text != "<<" {
		key, ok = resolveKey(text, s.dialect)
	}
	if !ok {
		return "", -1
	}
	return key, end + 1
}

func startsPlain(text string) bool {
	if text == "" {
		return false
	}
	switch text[0] {
	case '-':
		return !isSeparated(text, 1)
	case '?', ':', ',', '[', ']', '{', '}', '#', '&', '*', '!', '|', '>', '\'', '"', '%', '@', '`', ' ', '\t':
		return false
	}
	return true
}

// plainEnd returns where the unquoted text at start stops on its line.
func (s *scanner) plainEnd(start int) int {
	text, end := s.text, start
	for ; end < len(text); end++ {
		c := text[end]
		if c > ':' {
			continue
		}
		if c < ' ' || c == ':' && isSeparated(text, end+1) || c == '#' && byteAt(text, end-1) == ' ' {
			break
		}
	}
	return max(start, skipBlanksBack(text, end))
}

func (s *scanner) flowPlainEnd(start int) int {
	end := start
	for ; end < len(s.text); end++ {
		c := s.text[end]
		if c < ' ' || strings.IndexByte(",[]{}?#", c) >= 0 || c == ':' && isSeparated(s.text, end+1) {
			break
		}
	}
	return max(start, skipBlanksBack(s.text, end))
}

func (s *scanner) plainLeaf(start, end int, text string, w wanted) *node {
	if !startsPlain(text) || isNotFinite(text) {
		return s.giveUp()
	}
	return s.leaf(w, plain, start, end, func() scalar { return resolveFinite(text) })
}

// plainScalar reads unquoted text, which goes on over the lines indented beyond parent.
func (s *scanner) plainScalar(parent int, w wanted) *node {
	start := s.pos
	end := s.plainEnd(start)
	n := s.plainLeaf(start, end, s.text[start:end], w)
	for !s.gaveUp {
		s.finishLine(end)
		if s.indent <= parent {
			break
		}
		if w.build || strings.Contains(s.text[end:s.pos], "#") {
			return s.giveUp()
		}
		if end = s.plainEnd(s.pos); end == s.pos {
			return s.giveUp()
		}
	}
	return n
}

// quotedEnd returns the offset past the closing quote, or the text's length if there is none.
func quotedEnd(text string, start int) int {
	quote := text[start]
	for i := start + 1; i < len(text); i++ {
		switch {
		case quote == '"' && text[i] == '\\', quote == '\'' && text[i] == quote && byteAt(text, i+1) == quote:
			i++
		case text[i] == quote:
			return i + 1
		}
	}
	return len(text)
}

// unquote reads a quoted scalar that is on one line, and has only the common escapes.
func unquote(quoted string) (string, bool) {
	if len(quoted) < 2 || strings.Contains(quoted, "\n") {
		return "", false
	}
	inner := quoted[1 : len(quoted)-1]
	if quoted[0] == '\'' {
		return strings.ReplaceAll(inner, "''", "'"), true
	}
	if !hasOnlyEscapes(inner, `"\nt`) {
		return "", false
	}
	text, err := strconv.Unquote(quoted)
	return text, err == nil
}

func hasOnlyEscapes(text, allowed string) bool {
	for {
		_, rest, found := strings.Cut(text, `\`)
		if !found {
			return true
		}
		if rest == "" || strings.IndexByte(allowed, rest[0]) < 0 {
			return false
		}
		text = rest[1:]
	}
}

func (s *scanner) quotedScalar(w wanted) *node {
	start := s.pos
	s.pos = quotedEnd(s.text, start)
	quoted, st := s.text[start:s.pos], singleQuoted
	if quoted[0] == '"' {
		st = doubleQuoted
	}
	if s.pos == len(s.text) || strings.Contains(quoted, "\n---") || strings.Contains(quoted, "\n...") {
		return s.giveUp()
	}
	if !w.build && (st == singleQuoted || hasOnlyEscapes(quoted, "\"\\nrt \r\n")) {
		return nil
	}
	text, ok := unquote(quoted)
	if !ok {
		return s.giveUp()
	}
	return s.leaf(w, st, start, s.pos, func() scalar { return scalar{tree.String, text} })
}

func (s *scanner) blockScalar(parent int, w wanted) *node {
	start := s.pos
	header := s.text[start:lineEnd(s.text, start)]
	body := nextLine(s.text, start)
	first := skipSpaces(s.text, body)
	isCommon := header == "|" || header == "|-" || !w.build && (header == ">" || header == ">-" || header == "|+")
	if !isCommon || first-body <= parent || isSeparated(s.text, first) {
		return s.giveUp()
	}
	end := blockScalarEnd(s.text, start, parent)
	n := s.leaf(w, blockScalar, start, end, func() scalar {
		return scalar{tree.String, literalText(s.text[body:end], first-body, header == "|" && end < len(s.text))}
	})
	s.finishLine(end)
	return n
}

func literalText(body string, indent int, finalBreak bool) string {
	var text strings.Builder
	for line := range strings.Lines(body) {
		content := strings.TrimRight(line, "\r\n")
		text.WriteString(content[min(indent, len(content)):])
		if len(content) < len(line) || finalBreak {
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// blockScalarEnd returns the end of the last line that gives the scalar at start any content.
func blockScalarEnd(text string, start, parent int) int {
	end, indent, keepsBlankLines := start+1, 0, false
	for ; end < len(text) && strings.IndexByte("+-123456789", text[end]) >= 0; end++ {
		keepsBlankLines = keepsBlankLines || text[end] == '+'
		if text[end] > '0' {
			indent = max(parent, 0) + int(text[end]-'0')
		}
	}
	for line := nextLine(text, end); line < len(text); {
		first := skipSpaces(text, line)
		last := lineEnd(text, first)
		if first < last && indent == 0 {
			indent = max(first-line, parent+1, 1)
		}
		if first < last && first-line < indent {
			break
		}
		if keepsBlankLines || indent > 0 && last-line > indent {
			end = last
		}
		line = nextLine(text, last)
	}
	return end
}
