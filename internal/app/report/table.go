package report

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"refit/internal/text/textfmt"
)

// mostRows keeps a report on one screen, whatever the release's size. JSON has all rows.
const mostRows = 40

// table is one part of a report, which text and Markdown each lay out their own way.
type table struct {
	title   string
	columns []string
	rows    [][]string
	// count is how many things the rows stand for, if a row may hold several.
	count int
	// staysOpen keeps a short table open in a review, where others are folded.
	staysOpen bool
}

func (t table) text() string {
	text := t.title + "\n" + columns(t.rows[:min(len(t.rows), mostRows)])
	if len(t.rows) > mostRows {
		text += fmt.Sprintf("  and %d more; --format json has them all\n", len(t.rows)-mostRows)
	}
	return text
}

// columns aligns rows under a heading.
func columns(rows [][]string) string {
	var aligned, out strings.Builder
	writer := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(writer, strings.Join(each(row, textfmt.Printable), "\t"))
	}
	writer.Flush()
	for line := range strings.Lines(aligned.String()) {
		out.WriteString("  " + strings.TrimRight(line, " \n") + "\n")
	}
	return out.String()
}
