package yamledit

import (
	"strings"

	"refit/internal/yaml/tree"
)

// flowStyle is how the brackets around an edit are laid out.
type flowStyle struct {
	keys, values style
	// space follows colons and commas; padding is inside braces.
	space, padding string
	// unit is one level of indentation. Without it, a value stays on one line.
	unit          string
	lineBreak     string
	trailingComma bool
}

// text formats v for a line that starts with indent.
func (st flowStyle) text(v *tree.Value, indent string) string {
	if v.Len() == 0 {
		return scalarText(v, st.values, true)
	}
	inner := indent + st.unit
	var parts []string
	for _, field := range v.Fields() {
		parts = append(parts, st.entry(field, true, inner))
	}
	for _, item := range v.Items() {
		parts = append(parts, st.text(item, inner))
	}
	opener, closer, padding := "[", "]", ""
	if v.Kind() == tree.Map {
		opener, closer, padding = "{", "}", st.padding
	}
	if st.unit == "" {
		return opener + padding + strings.Join(parts, ","+st.space) + padding + closer
	}
	if st.trailingComma {
		parts[len(parts)-1] += ","
	}
	return opener + st.lineBreak + inner + strings.Join(parts, ","+st.lineBreak+inner) + st.lineBreak + indent + closer
}

func (st flowStyle) entry(field tree.Field, inMap bool, indent string) string {
	if !inMap {
		return st.text(field.Value, indent)
	}
	return keyText(field.Key, st.keys, true) + ":" + st.space + st.text(field.Value, indent)
}

// learn returns st with what the flow collection n, which has entries, shows of the layout.
func (st flowStyle) learn(text string, n *node, strictJSON bool) flowStyle {
	first, last := &n.entries[0], &n.entries[len(n.entries)-1]
	isMultiline := spansLines(text, n.content, n.end)
	switch {
	case !isMultiline || hasOnlyOneLineCollections(text, n):
		st.unit = ""
	case startsLine(text, first.start):
		st.unit = strings.TrimPrefix(indentOf(text, first.start), indentOf(text, n.content))
		st.lineBreak, st.trailingComma = lineBreakAt(text, n.content), commaAfter(text, last) >= 0
	}
	if n.value.Kind() == tree.Map && !spansLines(text, n.content, first.start) {
		st.padding = spaces(min(first.start-n.content-1, 1))
	}
	if strictJSON {
		st.keys, st.values = doubleQuoted, doubleQuoted
		if n.value.Kind() == tree.Map {
			st.space = spaces(min(first.value.start-first.after, 1))
		}
		return st
	}
	if n.value.Kind() == tree.Map {
		if st.keys = plain; text[first.start] == '"' && text[last.start] == '"' {
			st.keys = doubleQuoted
		}
	}
	if quotes, ok := commonQuotes(n); ok {
		st.values = quotes
	}
	return st
}

func hasOnlyOneLineCollections(text string, n *node) bool {
	found := false
	for i := range n.entries {
		if child := n.entries[i].value; len(child.entries) > 0 {
			if spansLines(text, child.start, child.end) {
				return false
			}
			found = true
		}
	}
	return found && n.value.Kind() == tree.List
}

// commonQuotes returns the quotes that all the strings directly in n share, or else plain.
// Strings that cannot do without quotes show no preference, and do not count.
func commonQuotes(n *node) (quotes style, hasStrings bool) {
	quotes = plain
	for i := range n.entries {
		child := n.entries[i].value
		if child.value.Kind() != tree.String || child.style > doubleQuoted || !isSafePlain(child.value.Text(), false) {
			continue
		}
		if hasStrings && child.style != quotes {
			return plain, true
		}
		quotes, hasStrings = child.style, true
	}
	return quotes, hasStrings
}

func commaAfter(text string, e *entry) int {
	if next := skipSpace(text, e.value.end); byteAt(text, next) == ',' {
		return next
	}
	return -1
}
