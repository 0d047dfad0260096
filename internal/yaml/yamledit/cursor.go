package yamledit

import (
	"strings"
	"unicode/utf8"
)

// cursor turns the full parser's positions into byte offsets. That parser counts
// columns in runes, skips a byte order mark, and knows five kinds of line break.
type cursor struct {
	text                 string
	offset, line, column int
}

func newCursor(text string) cursor {
	return cursor{text: text, offset: len(text) - len(strings.TrimPrefix(text, byteOrderMark)), line: 1, column: 1}
}

// seek costs only the distance moved, since nodes are visited in order.
func (c *cursor) seek(line, column int) int {
	if line < c.line || line == c.line && column < c.column {
		*c = newCursor(c.text)
	}
	for c.offset < len(c.text) && (c.line < line || c.line == line && c.column < column) {
		r, size := utf8.DecodeRuneInString(c.text[c.offset:])
		c.offset += size
		c.column++
		if r == '\n' || r == '\r' && byteAt(c.text, c.offset) != '\n' || r == 0x85 || r == 0x2028 || r == 0x2029 {
			c.line, c.column = c.line+1, 1
		}
	}
	return c.offset
}
