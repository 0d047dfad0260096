package report

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/kube/placement"
	"refit/internal/text/textfmt"
)

// mostMarkdownRows keeps a report within what a pull request's comment may hold.
const mostMarkdownRows = 100

func (r Report) markdown() string {
	verb := "check"
	if r.Upgrade != nil {
		verb = "upgrade"
	}
	parts := []string{fmt.Sprintf("## refit %s\n\n%s\n", verb, escapeMarkdown(r.closingLine()))}
	findings := table{title: "Findings", columns: []string{"severity", "code", "where", "what", "message"}}
	for _, g := range groupFindings(r.Findings, r.Namesakes) {
		findings.rows = append(findings.rows, []string{string(g.Severity), string(g.Code), g.Location.String(), g.subject(), g.message})
	}
	for _, t := range slices.Concat([]table{findings}, r.upgradeTables(), []table{r.placementTable()}) {
		if len(t.rows) > 0 {
			parts = append(parts, t.markdown())
		}
	}
	if len(r.Placements) > 0 {
		parts = append(parts, "Note that "+placement.Caveat+".\n")
	}
	return strings.Join(parts, "\n")
}

func (t table) markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "### %s\n\n| %s |\n|%s\n", t.title, strings.Join(t.columns, " | "), strings.Repeat(" --- |", len(t.columns)))
	for _, row := range t.rows[:min(len(t.rows), mostMarkdownRows)] {
		fmt.Fprintf(&out, "| %s |\n", strings.Join(each(row, escapeMarkdown), " | "))
	}
	if len(t.rows) > mostMarkdownRows {
		fmt.Fprintf(&out, "\nAnd %d more; `--format json` has them all.\n", len(t.rows)-mostMarkdownRows)
	}
	return out.String()
}

// escapeMarkdown keeps text from becoming markup, HTML, a table's border or a mention.
func escapeMarkdown(text string) string {
	return strings.NewReplacer(
		`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`, "[", `\[`, "]", `\]`, "|", `\|`, "$", `\$`,
		"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "@<!---->", "://", `:<!---->//`,
	).Replace(textfmt.Printable(text))
}
