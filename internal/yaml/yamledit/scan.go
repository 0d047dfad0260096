package yamledit

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"

	"refit/internal/yaml/tree"
)

// scan is the fast path. It reads JSON and the everyday block style that tools emit, and gives
// up on anything else, so it never has to explain an error: parseFully does that.
// It is fuzzed against the full parser.
func scan(text string, d dialect, w wanted, nodes *arena) (root *node, ok bool) {
	if !isOrdinaryText(text) {
		return nil, false
	}
	stack := spareStacks.Get().(*[]entry)
	s := scanner{text: text, dialect: d, arena: nodes, pending: *stack, mostValues: MaxValues}
	defer func() {
		*stack = s.pending[:0]
		spareStacks.Put(stack)
	}()
	s.advance()
	if byteAt(text, s.pos) == '{' {
		root = s.jsonDocument(w)
	} else if s.atDash() {
		root = s.blockList(w)
	} else if s.indent >= 0 {
		root = s.blockMap(w)
	}
	return root, !s.gaveUp && s.indent < 0
}

// isOrdinaryText reports whether text has only printable characters, tabs and LF or CRLF.
func isOrdinaryText(text string) bool {
	for i := 0; i < len(text); i++ {
		for i+8 < len(text) && arePrintable(text[i:i+8]) {
			i += 8
		}
		c := text[i]
		if c-' ' < 0x7f-' ' || c == '\n' {
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		allowed := c == '\t' || c == '\r' && byteAt(text, i+1) == '\n' || size > 1 && !tree.NeedsEscape(r)
		if !allowed {
			return false
		}
		i += size - 1
	}
	return true
}

// arePrintable tests eight bytes at once for lying between a space and a tilde.
func arePrintable(eight string) bool {
	const ones = 0x0101010101010101
	word := binary.LittleEndian.Uint64([]byte(eight))
	return (word|(word+ones)|(word-' '*ones))&(0x80*ones) == 0
}

type scanner struct {
	text    string
	dialect dialect
	// pos is at the next token, and indent is its column, or -1 at the end.
	pos, indent int
	depth       int
	// values counts the keys and values so far.
	values, mostValues int
	gaveUp             bool
	arena              *arena
	// pending holds the entries of the collections that are still open.
	pending []entry
}

// wanted says whether to build a node, and which of its keys. The rest is only checked.
type wanted struct {
	build bool
	keys  Selection
	// like is a guess at the value. Each part that turns out to be right is used, and not built again.
	like *tree.Value
}

func (w wanted) under(key string) wanted {
	if w.like != nil {
		w.like = w.like.Get(key)
	}
	if w.build && w.keys != nil {
		w.keys, w.build = w.keys[key]
	}
	return w
}

func (w wanted) item(i int) wanted {
	w.like = w.like.Item(i)
	return w
}

func (s *scanner) giveUp() *node {
	s.gaveUp, s.pos, s.indent = true, len(s.text), -1
	return nil
}

// nextLine is quicker than the function of that name, since the text has no lone CR.
func (s *scanner) nextLine(offset int) int {
	if byteAt(s.text, offset) == '\n' {
		return offset + 1
	}
	if length := strings.IndexByte(s.text[offset:], '\n'); length >= 0 {
		return offset + length + 1
	}
	return len(s.text)
}

// advance moves from the start of a line to the next token.
func (s *scanner) advance() {
	for s.pos < len(s.text) {
		token := skipSpaces(s.text, s.pos)
		switch c := byteAt(s.text, token); {
		case c == '\t', token == s.pos && (strings.HasPrefix(s.text[token:], "---") || strings.HasPrefix(s.text[token:], "...")):
			s.giveUp()
		case c == '#' || c == 0 || isBreak(c):
			s.pos = s.nextLine(token)
		default:
			s.indent, s.pos = token-s.pos, token
			return
		}
	}
	s.indent = -1
}

// finishLine moves on from offset, after which only a comment may be on the line.
func (s *scanner) finishLine(offset int) {
	rest := skipSpaces(s.text, offset)
	if c := byteAt(s.text, rest); c != 0 && !isBreak(c) && (c != '#' || rest == offset) {
		s.giveUp()
		return
	}
	s.pos = s.nextLine(rest)
	s.advance()
}

func (s *scanner) atDash() bool { return byteAt(s.text, s.pos) == '-' && isSeparated(s.text, s.pos+1) }

// open starts a collection, and returns the mark to pass to close.
func (s *scanner) open() int {
	if s.depth++; s.depth > MaxDepth {
		s.giveUp()
	}
	return len(s.pending)
}

func (s *scanner) add(e entry) {
	if e.value == nil {
		return
	}
	if s.values += 2; s.values > s.mostValues {
		s.giveUp()
	}
	s.pending = append(s.pending, e)
}

func (s *scanner) close(mark int, kind tree.Kind, start int, w wanted) *node {
	s.depth--
	if !w.build || s.gaveUp {
		return nil
	}
	n := s.arena.newNode(block, start, 0)
	n.entries, s.pending = s.arena.copyOf(s.pending[mark:]), s.pending[:mark]
	if len(n.entries) > 0 {
		n.end = n.entries[len(n.entries)-1].value.end
	}
	switch {
	case w.like.Kind() == kind && consistsOf(w.like, n.entries):
		n.value = w.like
	case kind == tree.List:
		n.value = listValue(n.entries)
	default:
		n.value = mapValue(n.entries, s.dialect)
	}
	return n
}

// consistsOf reports whether a list or map has just the values of entries, in their order.
func consistsOf(collection *tree.Value, entries []entry) bool {
	if collection.Kind() == tree.List {
		return slices.EqualFunc(collection.Items(), entries, func(item *tree.Value, e entry) bool { return item == e.value.value })
	}
	return slices.EqualFunc(collection.Fields(), entries, func(f tree.Field, e entry) bool { return f.Value == e.value.value && f.Key == e.key })
}

func (s *scanner) blockMap(w wanted) *node {
	start, indent, mark := s.pos, s.indent, s.open()
	for s.indent == indent && !s.gaveUp {
		e := entry{start: s.pos}
		if e.key, e.after = s.key(false); e.after < 0 {
			return s.giveUp()
		}
		e.value = s.blockValue(e.after, indent, true, w.under(e.key))
		s.add(e)
	}
	if s.indent > indent {
		return s.giveUp()
	}
	return s.close(mark, tree.Map, start, w)
}

func (s *scanner) blockList(w wanted) *node {
	start, indent, mark := s.pos, s.indent, s.open()
	for s.indent == indent && s.atDash() {
		e := entry{start: s.pos, after: s.pos + 1}
		e.value = s.blockValue(e.after, indent, false, w.item(len(s.pending)-mark))
		s.add(e)
	}
	if s.indent > indent {
		return s.giveUp()
	}
	return s.close(mark, tree.List, start, w)
}

// blockValue reads what follows a colon or dash whose collection is at column parent.
func (s *scanner) blockValue(after, parent int, inMap bool, w wanted) *node {
	s.pos = skipSpaces(s.text, after)
	if c := byteAt(s.text, s.pos); c == 0 || c == '#' || isBreak(c) {
		s.finishLine(after)
		if s.indent < parent || s.indent == parent && (!inMap || !s.atDash()) {
			return s.leaf(w, omitted, after, after, func() scalar { return scalar{kind: tree.Null} })
		}
	} else if inMap {
		return s.inlineValue(parent, w)
	} else {
		s.indent = parent + 1 + s.pos - after
	}
	if s.atDash() {
		return s.blockList(w)
	}
	if _, afterKey := s.key(false); afterKey >= 0 {
		return s.blockMap(w)
	}
	return s.inlineValue(parent, w)
}

func (s *scanner) inlineValue(parent int, w wanted) *node {
	switch byteAt(s.text, s.pos) {
	case '|', '>':
		return s.blockScalar(parent, w)
	case '"', '\'', '[', '{':
		n := s.flowValue(w)
		s.finishLine(s.pos)
		return n
	}
	return s.plainScalar(parent, w)
}

// flowValue reads a value in flow style, and leaves pos just past it.
func (s *scanner) flowValue(w wanted) *node {
	start := s.pos
	switch byteAt(s.text, start) {
	case '"', '\'':
		return s.quotedScalar(w)
	case '[':
		return s.flowCollection(tree.List, ']', w)
	case '{':
		return s.flowCollection(tree.Map, '}', w)
	}
	s.pos = s.flowPlainEnd(start)
	return s.plainLeaf(start, s.pos, s.text[start:s.pos], w)
}

// flowCollection reads brackets that close on the line where they open.
func (s *scanner) flowCollection(kind tree.Kind, closer byte, w wanted) *node {
	start, mark := s.pos, s.open()
	for s.pos = skipSpaces(s.text, min(s.pos+1, len(s.text))); byteAt(s.text, s.pos) != closer; {
		e, inner := entry{start: s.pos, after: s.pos}, w.item(len(s.pending)-mark)
		if kind == tree.Map {
			if e.key, e.after = s.key(true); e.after < 0 {
				return s.giveUp()
			}
			s.pos, inner = skipSpaces(s.text, e.after), w.under(e.key)
		}
		e.value = s.flowValue(inner)
		s.add(e)
		s.pos = skipSpaces(s.text, s.pos)
		if c := byteAt(s.text, s.pos); c == ',' {
			s.pos = skipSpaces(s.text, s.pos+1)
		} else if c != closer {
			return s.giveUp()
		}
	}
	s.pos++
	n := s.close(mark, kind, start, w)
	if n != nil {
		n.style, n.end = flow, s.pos
	}
	return n
}

func (s *scanner) leaf(w wanted, st style, start, end int, read func() scalar) *node {
	if !w.build {
		return nil
	}
	n := s.arena.newNode(st, start, end)
	if value := read(); w.like.Kind() == value.kind && w.like.Text() == value.text {
		n.value = w.like
	} else {
		n.value = tree.NewScalar(value.kind, value.text)
	}
	return n
}
