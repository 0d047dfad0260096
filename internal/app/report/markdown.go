package report

import (
	"cmp"
	"fmt"
	"strings"

	"refit/internal/finding"
	"refit/internal/text/lazy"
	"refit/internal/text/textfmt"
)

// mostMarkdown is GitHub's limit for a pull request's body or a comment, less some room for a line of the user's own.
const mostMarkdown = 64_000

// page is Markdown in the making, with at most so many rows in a list or table and so many characters in a text.
type page struct {
	strings.Builder
	rows, characters int
}

// fitMarkdown cuts lists and texts ever shorter until the report fits. The last try fits whatever they hold.
func fitMarkdown(write func(*page)) (text string) {
	for _, limits := range []struct{ rows, characters int }{{100, 2000}, {30, 1000}, {10, 400}, {3, 150}, {1, 60}} {
		p := &page{rows: limits.rows, characters: limits.characters}
		write(p)
		if text = p.String(); len(text) <= mostMarkdown {
			break
		}
	}
	return text
}

// tablesMarkdown is the report of a command that has only a summary and tables.
func tablesMarkdown(command, summary string, tables ...table) string {
	return fitMarkdown(func(p *page) {
		fmt.Fprintf(p, "## refit %s\n\n%s\n", command, p.text(summary))
		for _, t := range tables {
			p.table(t, false)
		}
	})
}

func (p *page) findings(groups []*group) {
	if len(groups) > 0 {
		p.WriteString("\n")
	}
	for _, g := range groups[:min(len(groups), p.rows)] {
		message, command := g.MessageAndCommand()
		head := string(g.Severity)
		if g.Severity != finding.Note {
			head = "**" + head + "**"
		}
		head += " `" + string(g.Code) + "`"
		if subject := g.subject(); subject != "" {
			head += " " + p.text(subject)
		}
		if !g.Origin.IsZero() {
			head += " (" + p.text(g.Location.String()) + ")"
		}
		// A command that is cut short could name another object.
		fmt.Fprintf(p, "- %s: %s", head, p.text(message))
		if command != "" && len(command) <= p.characters {
			p.WriteString(": " + codeSpan(command))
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
	case isPlain().MatchString(strings.NewReplacer("\\\n", "", "&&\n", "").Replace(command)):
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
	case isFolded && (!t.staysOpen || len(t.rows) > 10):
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
var isPlain = lazy.Regexp(`^[\w ./:=,+'"{}-]*$`)

func codeSpan(text string) string {
	if isPlain().MatchString(text) {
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
