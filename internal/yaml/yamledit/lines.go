package yamledit

import "strings"

const byteOrderMark = "\ufeff"

func isBreak(c byte) bool { return c == '\n' || c == '\r' }
func isBlank(c byte) bool { return c == ' ' || c == '\t' }

// isSeparated reports whether white space, or the end of the text, is at offset.
func isSeparated(text string, offset int) bool {
	return offset >= len(text) || isBlank(text[offset]) || isBreak(text[offset])
}

func byteAt(text string, offset int) byte {
	if offset < 0 || offset >= len(text) {
		return 0
	}
	return text[offset]
}

// lineStart returns where the line that holds offset begins, after any byte order mark.
func lineStart(text string, offset int) int {
	start := offset
	for start > 0 && !isBreak(text[start-1]) {
		start--
	}
	if start == 0 && strings.HasPrefix(text[:offset], byteOrderMark) {
		return len(byteOrderMark)
	}
	return start
}

// lineEnd returns the offset of the first line break at or after offset.
func lineEnd(text string, offset int) int {
	for offset < len(text) && !isBreak(text[offset]) {
		offset++
	}
	return offset
}

// nextLine returns where the line after the one that holds offset begins.
func nextLine(text string, offset int) int {
	offset = lineEnd(text, offset)
	if strings.HasPrefix(text[offset:], "\r\n") {
		return offset + 2
	}
	return min(offset+1, len(text))
}

// lineBreakAt returns the break that ends offset's line or, failing that, the line before.
func lineBreakAt(text string, offset int) string {
	if end := lineEnd(text, offset); end < len(text) {
		return text[end:nextLine(text, end)]
	}
	if strings.HasSuffix(text[:lineStart(text, offset)], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func column(text string, offset int) int { return offset - lineStart(text, offset) }

func skipBlanks(text string, offset int) int {
	for offset < len(text) && isBlank(text[offset]) {
		offset++
	}
	return offset
}

func skipSpaces(text string, offset int) int {
	for offset+8 <= len(text) && text[offset:offset+8] == "        " {
		offset += 8
	}
	for offset < len(text) && text[offset] == ' ' {
		offset++
	}
	return offset
}

func skipBlanksBack(text string, offset int) int {
	for offset > 0 && isBlank(text[offset-1]) {
		offset--
	}
	return offset
}

// skipSpace returns the offset of the next token, past white space and comments.
func skipSpace(text string, offset int) int {
	for offset < len(text) {
		switch {
		case isSeparated(text, offset):
			offset++
		case text[offset] == '#':
			offset = lineEnd(text, offset)
		default:
			return offset
		}
	}
	return offset
}

// indentOf returns the white space that begins offset's line.
func indentOf(text string, offset int) string {
	start := lineStart(text, offset)
	return text[start:skipBlanks(text, start)]
}

// startsLine reports whether only white space precedes offset on its line.
func startsLine(text string, offset int) bool {
	offset = skipBlanksBack(text, offset)
	return offset == 0 || isBreak(text[offset-1]) || text[:offset] == byteOrderMark
}

// endsLine reports whether only white space or a comment follows offset on its line.
func endsLine(text string, offset int) bool {
	offset = skipBlanks(text, offset)
	return offset == len(text) || isBreak(text[offset]) || text[offset] == '#'
}

func spansLines(text string, start, end int) bool { return lineEnd(text[:end], start) < end }
