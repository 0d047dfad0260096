package yamledit

import (
	"strings"

	"refit/internal/yaml/tree"
)

// editBlock carries out a plan on a collection in block style.
func (s *splicer) editBlock(n *node, p plan, around layout) {
	first := &n.entries[0]
	indent := column(s.text, first.start)
	handled := 0
	if !startsLine(s.text, first.start) {
		handled = s.editDashLine(n, p, around)
	} else if len(p.first) > 0 {
		s.insertLines(s.aboveFirstEntry(n), s.newLines(n, 0, p.first, around))
	}
	for i := handled; i < len(n.entries); i++ {
		e, f := &n.entries[i], p.changes[i]
		if f.removed {
			s.forget(e.value)
			s.replace(lineStart(s.text, e.start), s.removalEnd(e, indent), "")
		} else if f.want != nil {
			s.update(e, f.want, around)
		}
		if len(f.then) > 0 {
			s.insertLines(s.belowEntry(e, indent), s.newLines(n, i, f.then, around))
		}
	}
}

// editDashLine deals with a first entry that shares its line with the parent's dash.
// It returns how many entries it has removed.
func (s *splicer) editDashLine(n *node, p plan, around layout) (removed int) {
	start := n.entries[0].start
	indent, lineBreak := column(s.text, start), lineBreakAt(s.text, start)
	added := strings.TrimLeft(strings.Join(s.newLines(n, 0, p.first, around), lineBreak), " ")
	if !p.changes[0].removed {
		if added != "" {
			s.replace(start, start, added+lineBreak+spaces(indent))
		}
		return 0
	}
	end := start
	for removed < len(n.entries) && p.changes[removed].removed && (removed == 0 || end+indent == n.entries[removed].start) {
		s.forget(n.entries[removed].value)
		end = s.removalEnd(&n.entries[removed], indent)
		removed++
	}
	switch {
	case added != "":
		s.replace(start, end, added+lineBreak)
	case removed < len(n.entries) && end+indent == n.entries[removed].start:
		s.replace(start, end+indent, "")
	default:
		s.replace(skipBlanksBack(s.text, start), end, lineBreak)
	}
	return removed
}

// aboveFirstEntry returns the start of n's first line, or of the comments that introduce it.
// Comments that open a document are about all of it, and stay first.
func (s *splicer) aboveFirstEntry(n *node) int {
	line, indent := lineStart(s.text, n.content), column(s.text, n.content)
	for n != s.root && line > 0 {
		above := lineStart(s.text, len(strings.TrimSuffix(strings.TrimSuffix(s.text[:line], "\n"), "\r")))
		if first := skipSpaces(s.text, above); first-above != indent || s.text[first] != '#' {
			break
		}
		line = above
	}
	return line
}

// belowEntry returns the start of the line after e, and after the comments indented under it.
func (s *splicer) belowEntry(e *entry, indent int) int {
	line := nextLine(s.text, e.value.end)
	for {
		first := skipSpaces(s.text, line)
		if first-line <= indent || byteAt(s.text, first) != '#' {
			return line
		}
		line = nextLine(s.text, first)
	}
}

func (s *splicer) removalEnd(e *entry, indent int) int {
	if !s.cautious {
		return nextLine(s.text, e.value.end)
	}
	// Left behind, these lines could become part of a block scalar above.
	end := s.belowEntry(e, indent)
	for end < len(s.text) && isBreak(byteAt(s.text, skipSpaces(s.text, end))) {
		end = nextLine(s.text, end)
	}
	return end
}

// insertLines adds lines at the start of a line, with the line break of the line above.
func (s *splicer) insertLines(offset int, lines []string) {
	if len(lines) == 0 {
		return
	}
	above := max(offset-1, 0)
	if strings.HasSuffix(s.text[:offset], "\r\n") {
		above--
	}
	lineBreak := lineBreakAt(s.text, above)
	s.replace(offset, offset, strings.Join(lines, lineBreak)+lineBreak)
}

// newLines formats new entries of n in the manner of entry number neighbour.
func (s *splicer) newLines(n *node, neighbour int, added []tree.Field, around layout) []string {
	e := &n.entries[neighbour]
	indent, st := column(s.text, n.entries[0].start), around.block
	var lines []string
	for _, field := range added {
		switch like := e.value; {
		case !around.inList:
			lines = st.field(lines, field, indent)
		case like.style == flow && len(like.entries) > 0 && field.Value.Len() > 0 && !spansLines(s.text, like.start, like.end):
			text := around.flow.learn(s.text, like, false).text(field.Value, "")
			lines = append(lines, spaces(indent)+"-"+spaces(st.learnDash(s.text, e).dashWidth-1)+text)
		default:
			quotes, _ := commonQuotes(n)
			lines = st.learnDash(s.text, e).item(lines, field.Value, indent, quotes)
		}
	}
	return lines
}

// replaceInBlock gives e a whole new value, and keeps the comment on its first line.
func (s *splicer) replaceInBlock(e *entry, want *tree.Value, around layout) {
	n := e.value
	head, body := s.formatInBlock(e, want, around)
	isBelow := spansLines(s.text, e.after, n.content)
	start, end := n.start, n.end
	switch {
	case n.style == blockScalar && !isBelow:
		end = s.beforeComment(start)
	case isBelow && n.style != block && n.style != blockScalar && head != "" && body == nil && n.start == n.content:
		s.replace(start, end, head)
		return
	case isBelow:
		start, end = e.after, e.after
		if !spansLines(s.text, e.after, n.start) {
			end = s.beforeComment(n.start)
		}
	}
	switch {
	case head == "":
		start = skipBlanksBack(s.text, start)
	case around.inList && want.Len() > 0:
		start, head = e.after, spaces(around.block.dashWidth-1)+head
	case start == e.after:
		head = " " + head
	}
	s.replace(start, end, head)
	below := nextLine(s.text, end)
	s.insertLines(below, body)
	if n.end > end {
		s.removeBelow(n, below)
	}
}

// beforeComment returns where the anchor, tag or block header at offset ends on its line.
func (s *splicer) beforeComment(offset int) int {
	line, _, _ := strings.Cut(s.text[offset:lineEnd(s.text, offset)], " #")
	return skipBlanksBack(s.text, offset+len(line))
}

// removeBelow takes out the lines of n from below on, apart from comments before or after it.
func (s *splicer) removeBelow(n *node, below int) {
	if n.style == blockScalar && n.content < below {
		s.replace(below, nextLine(s.text, n.end), "")
		return
	}
	start := n.content
	if n.start >= below {
		start = n.start
	}
	if comment := skipBlanks(s.text, n.end); n.style != block && byteAt(s.text, comment) == '#' && !s.cautious {
		s.replace(start, comment, "")
		return
	}
	s.replace(lineStart(s.text, start), nextLine(s.text, n.end), "")
}

func (s *splicer) formatInBlock(e *entry, want *tree.Value, around layout) (head string, body []string) {
	n, st, indent := e.value, around.block, column(s.text, e.start)
	if n.style == blockScalar && want.Kind() == tree.String {
		// The old lines keep their indentation, so only those that differ change.
		first := skipSpace(s.text[:n.end], nextLine(s.text[:n.end], n.content))
		return st.scalar(want, max(len(indentOf(s.text, first)), indent+1), plain)
	}
	preferred := plain
	if n.style == singleQuoted || n.style == doubleQuoted {
		preferred = n.style
	}
	if around.inList {
		return st.underDash(want, indent, preferred)
	}
	return st.underKey(want, indent, preferred)
}
