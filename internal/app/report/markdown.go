package report

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"refit/internal/finding"
	"refit/internal/text/textfmt"
)

// mostMarkdown is GitHub's limit for a pull request's body or a comment, less some room for a line of the user's own.
const mostMarkdown = 64_000

// page is Markdown in the making, with at most so many rows in a list or table and so many characters in a text.
type page struct {
	strings.Builder
	rows, characters int
}

func (r Report) markdown() string {
	if r.Review != nil {
		return fitMarkdown(r.writeReview)
	}
	return fitMarkdown(r.writeFindings)
}

// fitMarkdown cuts lists and texts ever shorter until the report fits. The last try fits whatever they hold.
func fitMarkdown(write func(*page)) (text string) {
	for _, limits := range [][2]int{{100, 2000}, {30, 1000}, {10, 400}, {3, 150}, {1, 60}} {
		p := &page{rows: limits[0], characters: limits[1]}
		write(p)
		if text = p.String(); len(text) <= mostMarkdown {
			break
		}
	}
	return text
}

func (r Report) command() string {
	switch {
	case r.OldRelease != "":
		return "compare"
	case r.Upgrade != nil:
		return "upgrade"
	}
	return "check"
}

// writeFindings is the report where there is no other release to compare with.
func (r Report) writeFindings(p *page) {
	fmt.Fprintf(p, "## refit %s\n\n%s\n", r.command(), p.text(r.closingLine()))
	findings := table{title: "Findings", columns: []string{"severity", "code", "where", "what", "message"}}
	for _, g := range groupFindings(r.Findings, r.Namesakes) {
		findings.rows = append(findings.rows, []string{string(g.Severity), string(g.Code), g.Location.String(), g.subject(), g.message})
	}
	for _, t := range append([]table{findings}, r.upgradeTables()...) {
		p.table(t, false)
	}
	r.writePlacement(p, false)
}

// writeReview is a pull request's description: the verdict, the answers in brief, what needs reading, and then the rest, folded.
func (r Report) writeReview(p *page) {
	fmt.Fprintf(p, "## refit %s: %s\n\n**%s** %s\n\n", r.command(), p.text(r.title()), r.verdict(), p.text(r.closingLine()))
	for _, answer := range r.answers() {
		fmt.Fprintf(p, "- **%s** %s\n", answer[0], p.text(answer[1]))
	}
	found := r.inReviewOrder()
	foldsNotes := len(groupFindings(found, r.Namesakes)) > 8
	for _, topic := range topics {
		var open, folded []finding.Finding
		for _, f := range found {
			if topicOf(f) == topic && foldsNotes && f.Severity == finding.Note && topic != refusedTopic {
				folded = append(folded, f)
			} else if topicOf(f) == topic {
				open = append(open, f)
			}
		}
		command := ""
		if topic == leftTopic {
			command = r.cleanupToShow()
		}
		if len(open)+len(folded)+len(command) > 0 {
			fmt.Fprintf(p, "\n### %s\n", topic.title)
		}
		p.findings(groupFindings(open, r.Namesakes))
		if len(folded) > 0 {
			p.folded(textfmt.Count(len(folded), "note"), func() { p.findings(groupFindings(folded, r.Namesakes)) })
		}
		p.cleanup(r.cleanupTitle(), command)
		if remark := r.cleanupRemark(); topic == leftTopic && remark != "" {
			p.WriteString("\n" + remark + "\n")
		}
	}
	for _, t := range r.upgradeTables() {
		p.table(t, true)
	}
	r.writePlacement(p, true)
}

func (r Report) writePlacement(p *page, isFolded bool) {
	if p.table(r.placementTable(), isFolded); len(r.Placements) > 0 {
		p.WriteString("\nNote that " + r.Caveat() + ".\n")
	}
	p.table(r.totalsTable(), isFolded)
}

func (p *page) findings(groups []*group) {
	if len(groups) > 0 {
		p.WriteString("\n")
	}
	for _, g := range groups[:min(len(groups), p.rows)] {
		message, hasCommand := strings.CutSuffix(g.message, ": "+g.Command)
		head := fmt.Sprintf("%s `%s`", g.Severity, g.Code)
		if g.Severity != finding.Note {
			head = "**" + string(g.Severity) + "**" + strings.TrimPrefix(head, string(g.Severity))
		}
		if subject := g.subject(); subject != "" {
			head += " " + p.text(subject)
		}
		if !g.Origin.IsZero() {
			head += " (" + p.text(g.Location.String()) + ")"
		}
		// A command that is cut short could name another object.
		if fmt.Fprintf(p, "- %s: %s", head, p.text(message)); hasCommand && len(g.Command) <= p.characters {
			p.WriteString(": " + code(g.Command))
		}
		p.WriteString("\n")
	}
	p.more(len(groups))
}

func (p *page) cleanup(title, command string) {
	switch lines := strings.Split(command, "\n"); {
	case command == "":
	case len(command) > 10*p.characters:
		p.WriteString("\nThe clean-up command is too long to show; `--format json` has it.\n")
	case isPlain.MatchString(strings.NewReplacer("\\\n", "", "&&\n", "").Replace(command)):
		block := func() { fmt.Fprintf(p, "\n```sh\n%s\n```\n", command) }
		if len(lines) > 8 {
			p.folded(title, block)
		} else {
			p.WriteString("\n" + title + ":\n")
			block()
		}
	default:
		p.WriteString("\nThe clean-up command names objects with unusual characters; `--format json` has it.\n")
	}
}

// markdown writes a table by itself, under its title.
func (t table) markdown() string {
	p := &page{rows: 100, characters: 2000}
	p.table(t, false)
	return strings.TrimPrefix(p.String(), "\n")
}

func (p *page) table(t table, isFolded bool) {
	write := func() {
		fmt.Fprintf(p, "\n| %s |\n|%s\n", strings.Join(t.columns, " | "), strings.Repeat(" --- |", len(t.columns)))
		for _, row := range t.rows[:min(len(t.rows), p.rows)] {
			fmt.Fprintf(p, "| %s |\n", strings.Join(each(row, p.text), " | "))
		}
		p.more(len(t.rows))
	}
	switch {
	case len(t.rows) == 0:
	case isFolded && (!t.isNews || len(t.rows) > 10):
		p.folded(fmt.Sprintf("%s (%d)", t.title, cmp.Or(t.count, len(t.rows))), write)
	default:
		fmt.Fprintf(p, "\n### %s\n", t.title)
		write()
	}
}

func (p *page) folded(summary string, write func()) {
	fmt.Fprintf(p, "\n<details><summary>%s</summary>\n", summary)
	write()
	p.WriteString("\n</details>\n")
}

func (p *page) more(count int) {
	if count > p.rows {
		fmt.Fprintf(p, "\nAnd %d more; `--format json` has them all.\n", count-p.rows)
	}
}

// text returns anyone's text as Markdown that shows it, cut to the page's length.
func (p *page) text(text string) string {
	if runes := []rune(textfmt.Printable(text)); len(runes) > p.characters {
		text = string(runes[:p.characters]) + "…"
	}
	return escapeMarkdown(text)
}

// isPlain matches text that cannot end a code span or block.
var isPlain = regexp.MustCompile(`^[\w ./:=,+'"{}-]*$`)

func code(text string) string {
	if isPlain.MatchString(text) {
		return "`" + text + "`"
	}
	return escapeMarkdown(text)
}

// escapeMarkdown keeps text from becoming markup, HTML, a table's border or a mention.
func escapeMarkdown(text string) string {
	return strings.NewReplacer(
		`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`, "[", `\[`, "]", `\]`, "|", `\|`, "$", `\$`,
		"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "@<!---->", "://", `:<!---->//`,
	).Replace(textfmt.Printable(text))
}
