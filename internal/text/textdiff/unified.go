package textdiff

import (
	"fmt"
	"strconv"
	"strings"
)

const unifiedContext = 3

// Piece is a stretch of a file, before and after. It may start or end within a line.
type Piece struct {
	Old, New string
}

// Unified returns the unified diff of a file that is cut into consecutive pieces, or "" if
// nothing differs. Equal pieces are never split into lines, so they cost almost nothing.
func Unified(oldName, newName string, pieces ...Piece) string {
	hunks := hunksOf(runsOf(pieces), unifiedContext)
	if len(hunks) == 0 {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", headerName(oldName), headerName(newName))
	for _, hunk := range hunks {
		hunk.writeTo(&out)
	}
	return out.String()
}

func (h hunk) writeTo(out *strings.Builder) {
	var before, after lineRange
	for _, line := range h {
		before.include(line.OldNumber)
		after.include(line.NewNumber)
	}
	fmt.Fprintf(out, "@@ -%s +%s @@\n", before, after)
	for _, line := range h {
		out.WriteByte([...]byte{Context: ' ', Added: '+', Removed: '-'}[line.Kind])
		out.WriteString(line.Text)
		if !strings.HasSuffix(line.Text, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}

// lineRange is one side of a hunk. Given its context, only that of an empty file has no lines.
type lineRange struct {
	first, count int
}

func (r *lineRange) include(number int) {
	if number == 0 {
		return
	}
	if r.count == 0 {
		r.first = number
	}
	r.count++
}

func (r lineRange) String() string {
	if r.count == 1 {
		return strconv.Itoa(r.first)
	}
	return fmt.Sprintf("%d,%d", r.first, r.count)
}

// headerName formats a file name so that patch and git read all of it: a tab ends
// a name with spaces, and any other special character is quoted as in C.
func headerName(name string) string {
	var quoted strings.Builder
	for _, b := range []byte(name) {
		switch {
		case b == '"' || b == '\\':
			quoted.Write([]byte{'\\', b})
		case b < ' ' || b == 0x7f:
			fmt.Fprintf(&quoted, `\%03o`, b)
		default:
			quoted.WriteByte(b)
		}
	}
	switch {
	case quoted.String() != strings.Trim(name, " "):
		return `"` + quoted.String() + `"`
	case strings.Contains(name, " "):
		return name + "\t"
	}
	return name
}
