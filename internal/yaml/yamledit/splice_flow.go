package yamledit

import (
	"strings"

	"refit/internal/yaml/tree"
)

// editFlow carries out a plan on a collection in brackets.
func (s *splicer) editFlow(n *node, p plan, around layout) {
	lastKept := p.lastKept()
	trailingComma := commaAfter(s.text, &n.entries[len(n.entries)-1]) >= 0
	if len(p.first) > 0 {
		s.insertFirstInFlow(&n.entries[0], p.first, lastKept >= 0 || trailingComma, around)
	}
	for i := range n.entries {
		e, f := &n.entries[i], p.changes[i]
		if f.removed {
			s.forget(e.value)
			s.removeInFlow(e, i < lastKept || i == 0)
			continue
		}
		if f.want != nil {
			s.update(e, f.want, around)
		}
		alike := around
		if quotes, ok := commonQuotes(e.value); ok && around.inList {
			alike.flow.values = quotes
		}
		s.insertAfterInFlow(e, f.then, i < lastKept || trailingComma, alike)
	}
}

// hasOwnLines reports whether e shares its lines with nothing but its comma and a comment.
func (s *splicer) hasOwnLines(e *entry) bool {
	end := e.value.end
	if comma := commaAfter(s.text, e); comma >= 0 {
		if spansLines(s.text, end, comma) {
			return false
		}
		end = comma + 1
	}
	return startsLine(s.text, e.start) && endsLine(s.text, end)
}

// flowLines formats new entries on lines of their own, indented like e.
func (s *splicer) flowLines(e *entry, added []tree.Field, endWithComma bool, around layout) []string {
	indent := indentOf(s.text, e.start)
	lines := make([]string, len(added))
	for i, field := range added {
		if lines[i] = indent + around.flow.entry(field, !around.inList, indent); endWithComma || i < len(added)-1 {
			lines[i] += ","
		}
	}
	return lines
}

// flowRun formats new entries one after another, for the line that holds offset.
func (s *splicer) flowRun(offset int, added []tree.Field, around layout) string {
	indent := ""
	if around.flow.unit != "" {
		indent = indentOf(s.text, offset)
	}
	parts := make([]string, len(added))
	for i, field := range added {
		parts[i] = around.flow.entry(field, !around.inList, indent)
	}
	return strings.Join(parts, ","+around.flow.space)
}

func (s *splicer) insertFirstInFlow(first *entry, added []tree.Field, endWithComma bool, around layout) {
	if s.hasOwnLines(first) {
		s.insertLines(lineStart(s.text, first.start), s.flowLines(first, added, endWithComma, around))
		return
	}
	text := s.flowRun(first.start, added, around)
	if endWithComma {
		text += "," + around.flow.space
	}
	s.replace(first.start, first.start, text)
}

// insertAfterInFlow adds entries after e, and settles the comma that ends them all.
func (s *splicer) insertAfterInFlow(e *entry, added []tree.Field, endWithComma bool, around layout) {
	end, comma := e.value.end, commaAfter(s.text, e)
	if len(added) > 0 && s.hasOwnLines(e) {
		if comma < 0 {
			s.replace(end, end, ",")
		}
		s.insertLines(nextLine(s.text, end), s.flowLines(e, added, endWithComma, around))
		return
	}
	if len(added) > 0 {
		s.replace(end, end, ","+around.flow.space+s.flowRun(end, added, around))
	}
	if comma >= 0 && !endWithComma {
		s.replace(comma, comma+1, "")
	}
}

// removeInFlow takes out e with its comma, and the blanks on one side of it.
func (s *splicer) removeInFlow(e *entry, blanksAfter bool) {
	if s.hasOwnLines(e) {
		s.replace(lineStart(s.text, e.start), nextLine(s.text, e.value.end), "")
		return
	}
	start, comma := e.start, commaAfter(s.text, e)
	if !blanksAfter && !startsLine(s.text, start) {
		start = skipBlanksBack(s.text, start)
	}
	s.replace(start, e.value.end, "")
	if comma < 0 {
		return
	}
	end := comma + 1
	if blanksAfter && !endsLine(s.text, end) {
		end = skipBlanks(s.text, end)
	}
	s.replace(comma, end, "")
}

func (s *splicer) replaceInFlow(e *entry, want *tree.Value, around layout) {
	n := e.value
	if n.value.Kind() == tree.String && want.IsScalar() && n.style >= plain && n.style <= doubleQuoted {
		around.flow.values = n.style
	}
	around.inList = true
	text := s.flowRun(n.start, []tree.Field{{Value: want}}, around)
	if n.style == omitted && n.start == e.after {
		text = " " + text
	}
	s.replace(n.start, n.end, text)
}
