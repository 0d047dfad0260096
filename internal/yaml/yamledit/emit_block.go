package yamledit

import (
	"strings"

	"refit/internal/yaml/tree"
)

// blockStyle is how the lines around an edit are laid out.
type blockStyle struct {
	// mapIndent and listIndent are how far a nested map or list sits from its key.
	mapIndent, listIndent int
	// dashWidth is the distance from a dash to its item.
	dashWidth int
	// quoteLines keeps multi-line strings in quotes, on one line.
	quoteLines bool
	// inlineLists puts a key's list of scalars in brackets, on the key's line.
	inlineLists bool
	// inlined holds further lists and maps that go on one line.
	inlined map[*tree.Value]bool
}

var defaultStyle = blockStyle{mapIndent: 2, listIndent: 2, dashWidth: 2}

// Format writes a value as a new YAML document in block style.
func Format(v *tree.Value) string { return defaultStyle.document(v) }

// FormatCompact is [Format] with each list of scalars on one line.
func FormatCompact(v *tree.Value) string {
	st := defaultStyle
	st.inlineLists = true
	return st.document(v)
}

// FormatInlining is [Format] with the given parts of v each on one line.
func FormatInlining(v *tree.Value, inlined map[*tree.Value]bool) string {
	st := defaultStyle
	st.inlined = inlined
	return st.document(v)
}

func (st blockStyle) document(v *tree.Value) string {
	if v.Len() == 0 {
		return scalarText(v, plain, false) + "\n"
	}
	return strings.Join(st.collection(v, 0), "\n") + "\n"
}

// Inline writes a value as YAML on one line.
func Inline(v *tree.Value) string {
	if v.Len() == 0 {
		return scalarText(v, plain, false)
	}
	return flowStyle{space: " "}.text(v, "")
}

func spaces(n int) string { return strings.Repeat(" ", n) }

// collection returns the lines of a map or list whose entries start at column indent.
func (st blockStyle) collection(v *tree.Value, indent int) (lines []string) {
	for _, field := range v.Fields() {
		lines = st.field(lines, field, indent)
	}
	for _, item := range v.Items() {
		lines = st.item(lines, item, indent, plain)
	}
	return lines
}

func (st blockStyle) field(lines []string, field tree.Field, indent int) []string {
	head, body := st.underKey(field.Value, indent, plain)
	line := spaces(indent) + keyText(field.Key, plain, false) + ":"
	if head != "" {
		line += " " + head
	}
	return append(append(lines, line), body...)
}

func (st blockStyle) item(lines []string, item *tree.Value, indent int, preferred style) []string {
	head, body := st.underDash(item, indent, preferred)
	return append(append(lines, spaces(indent)+"-"+spaces(st.dashWidth-1)+head), body...)
}

// underKey returns what goes on the line of a key at column indent, and the lines below it.
func (st blockStyle) underKey(v *tree.Value, indent int, preferred style) (head string, body []string) {
	switch {
	case v.Len() == 0:
		return st.scalar(v, indent+st.mapIndent, preferred)
	case st.inlineLists && v.Item(0).IsScalar(), st.inlined[v]:
		return Inline(v), nil
	case v.Kind() == tree.List:
		return "", st.collection(v, indent+st.listIndent)
	}
	return "", st.collection(v, indent+st.mapIndent)
}

// underDash is underKey for a list item.
func (st blockStyle) underDash(v *tree.Value, indent int, preferred style) (head string, body []string) {
	if v.Len() == 0 {
		return st.scalar(v, indent+st.dashWidth, preferred)
	}
	if st.inlined[v] {
		return Inline(v), nil
	}
	lines := st.collection(v, indent+st.dashWidth)
	return lines[0][indent+st.dashWidth:], lines[1:]
}

func (st blockStyle) scalar(v *tree.Value, indent int, preferred style) (head string, body []string) {
	header, lines := literalLines(v)
	if lines == nil || st.quoteLines || preferred == doubleQuoted {
		return scalarText(v, preferred, false), nil
	}
	for i, line := range lines {
		if line != "" {
			lines[i] = spaces(indent) + line
		}
	}
	return header, lines
}

// learn returns st with what the entries of the block collection n show of the layout.
func (st blockStyle) learn(text string, n *node) blockStyle {
	for i := range n.entries {
		e := &n.entries[i]
		if e.value.style != block {
			continue
		}
		switch offset := column(text, e.value.content) - column(text, e.start); {
		case n.value.Kind() == tree.List:
			st = st.learnDash(text, e)
		case e.value.value.Kind() == tree.List:
			st.listIndent = max(offset, 0)
			st = st.learnDash(text, &e.value.entries[0])
		case offset > 0:
			st.mapIndent = offset
		}
	}
	return st
}

func (st blockStyle) learnDash(text string, item *entry) blockStyle {
	if item.value.style != omitted && !spansLines(text, item.start, item.value.start) {
		st.dashWidth = max(item.value.start-item.start, 2)
	}
	return st
}
