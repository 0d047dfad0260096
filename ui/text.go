package ui

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"refit/internal/text/textfmt"
)

// tone is what a piece of text means. The theme decides how that looks.
type tone uint8

const (
	plain tone = iota
	faint
	strong
	accent
	good
	warning
	bad
	yours
	inherited
	selected
	toneCount
)

// theme holds the escapes before and after text of each tone.
type theme [toneCount]struct{ on, off string }

// newTheme uses only the terminal's own colours, so it suits any background without asking.
func newTheme() theme {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(termenv.ANSI) // left to itself, Lip Gloss drops reverse video under NO_COLOR and CI
	base := renderer.NewStyle()
	coloured := func(colour lipgloss.ANSIColor) lipgloss.Style {
		if os.Getenv("NO_COLOR") != "" {
			return base
		}
		return base.Foreground(colour)
	}
	const red, green, yellow, magenta, cyan = 1, 2, 3, 5, 6
	var t theme
	for tone, style := range [toneCount]lipgloss.Style{
		plain: base, faint: base.Faint(true), strong: base.Bold(true), accent: coloured(cyan).Bold(true),
		good: coloured(green), warning: coloured(yellow), bad: coloured(red),
		yours: coloured(magenta).Bold(true), inherited: coloured(cyan), selected: base.Reverse(true),
	} {
		t[tone].on, t[tone].off, _ = strings.Cut(style.Render("|"), "|")
	}
	return t
}

func (t *theme) render(lines []line) string {
	var out strings.Builder
	for i, l := range lines {
		if i > 0 {
			out.WriteByte('\n')
		}
		for _, s := range l {
			out.WriteString(t[s.tone].on + s.text + t[s.tone].off)
		}
	}
	return out.String()
}

type span struct {
	text string
	tone tone
}

// line is styled text. All of it starts in [tone.of], so no control character reaches the terminal.
type line []span

func (t tone) of(text string) line {
	if text == "" {
		return nil
	}
	return line{{textfmt.Printable(text), t}}
}

func (t tone) f(format string, args ...any) line { return t.of(fmt.Sprintf(format, args...)) }

// wrapped breaks text into lines of at most width cells.
func (t tone) wrapped(text string, width int) (lines []line) {
	for paragraph := range strings.SplitSeq(text, "\n") {
		var current line
		for word := range strings.FieldsSeq(paragraph) {
			next := t.of(word)
			if current != nil && current.width()+1+next.width() <= width {
				current = line{{current[0].text + " " + next[0].text, t}}
				continue
			}
			pieces := next.parted(width)
			if current != nil {
				lines = append(lines, current)
			}
			lines, current = append(lines, pieces[:len(pieces)-1]...), pieces[len(pieces)-1]
		}
		if current != nil {
			lines = append(lines, current)
		}
	}
	return lines
}

func join(parts ...line) line { return slices.Concat(parts...) }

func spaces(n int) line { return plain.of(strings.Repeat(" ", max(n, 0))) }

func (l line) String() string {
	var text strings.Builder
	for _, s := range l {
		text.WriteString(s.text)
	}
	return text.String()
}

func (l line) width() (cells int) {
	for _, s := range l {
		cells += ansi.StringWidth(s.text)
	}
	return cells
}

// as returns the line in one tone.
func (l line) as(t tone) line { return line{{l.String(), t}} }

// cut returns the cells from one column up to another. Half of a wide character becomes a space.
func (l line) cut(from, to int) (part line) {
	at := 0
	for _, s := range l {
		width := ansi.StringWidth(s.text)
		start, end := max(from-at, 0), min(to-at, width)
		if at += width; start >= end {
			continue
		}
		if start > 0 || end < width {
			s.text = cutCells(s.text, start, end)
		}
		part = append(part, s)
	}
	return part
}

func cutCells(text string, from, to int) string {
	var part strings.Builder
	for at := 0; text != "" && at < to; {
		cluster, width := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
		if at >= from && at+width <= to {
			part.WriteString(cluster)
		} else {
			part.WriteString(strings.Repeat(" ", max(min(at+width, to)-max(at, from), 0)))
		}
		text, at = text[len(cluster):], at+width
	}
	return part.String()
}

// parted breaks a long name after one of its separators or, if none is near the edge, at the edge.
func (l line) parted(width int) (lines []line) {
	for l.width() > max(width, 2) {
		head := l.cut(0, width).String()
		upTo := func(separators string) int { return ansi.StringWidth(head[:strings.LastIndexAny(head, separators)+1]) }
		taken := upTo("/:=,@")
		if taken <= width/3 {
			taken = upTo("._-")
		}
		if taken <= width/3 {
			break
		}
		lines, l = append(lines, l.cut(0, taken)), l.cut(taken, l.width())
	}
	return append(lines, l.folded(width)...)
}

// folded breaks a line wherever it reaches the width.
func (l line) folded(width int) []line {
	width = max(width, 2)
	var lines []line
	for total := l.width(); total > width; total = l.width() {
		head := l.cut(0, width)
		taken := width
		if !strings.HasPrefix(l.String(), head.String()) { // a wide character is astride the edge
			taken--
		}
		lines, l = append(lines, head), l.cut(taken, total)
	}
	return append(lines, l)
}

// fit pads the line, or cuts its end, to exactly width cells.
func (l line) fit(width int) line {
	if have := l.width(); have <= width {
		return join(l, spaces(width-have))
	}
	if width < 1 {
		return nil
	}
	return join(l.cut(0, width-1), faint.of("…"))
}

// shortened cuts the middle out of a line that is too long, since names share their beginnings.
func (l line) shortened(width int) line {
	have := l.width()
	if have <= width || width < 3 {
		return l.cut(0, width)
	}
	head := (width - 1) * 2 / 5
	return join(l.cut(0, head), line{{"…", l[0].tone}}, l.cut(have-(width-1-head), have))
}

// column is [line.shortened] and then padded.
func (l line) column(width int) line { return l.shortened(width).fit(width) }

// spread puts right at the end of a line of the given width, and left in the room that remains.
func spread(left, right line, width int) line {
	return join(left.fit(width-right.width()), right).fit(width)
}

// hanging puts first before the first line, and as many spaces before the others.
func hanging(first line, lines []line) []line {
	indented := make([]line, len(lines))
	for i, l := range lines {
		indented[i], first = join(first, l), spaces(first.width())
	}
	return indented
}

// atMost keeps the first n lines, and marks the last if there were more.
func atMost(lines []line, n int) []line {
	if len(lines) <= n || n <= 0 {
		return lines[:min(len(lines), max(n, 0))]
	}
	return append(slices.Clone(lines[:n-1]), join(lines[n-1], faint.of(" …")))
}

func textIf(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}
