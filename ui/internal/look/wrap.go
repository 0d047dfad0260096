package look

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Wrapped breaks text into lines of at most width cells.
func (t Tone) Wrapped(text string, width int) (lines []Line) {
	for paragraph := range strings.SplitSeq(text, "\n") {
		var current Line
		for word := range strings.FieldsSeq(paragraph) {
			next := t.Of(word)
			if current != nil && current.Width()+1+next.Width() <= width {
				current = Join(current, Spaces(1), next).As(t)
				continue
			}
			pieces := next.brokenUp(width)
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

// Wrapped breaks a line at its spaces, and keeps its styles.
func (l Line) Wrapped(width int) (lines []Line) {
	for l.Width() > width && len(lines) < maxFolds {
		head := l.Cut(0, width+1).String()
		at := strings.LastIndex(head, " ")
		if at <= 0 {
			break
		}
		taken := ansi.StringWidth(head[:at])
		lines, l = append(lines, l.Cut(0, taken)), l.Cut(taken+1, l.Width())
	}
	return append(lines, l.Folded(width)...)
}

// Paragraphs is [Tone.Wrapped] with an empty line between paragraphs.
func (t Tone) Paragraphs(text string, width int) []Line {
	var all [][]Line
	for paragraph := range strings.SplitSeq(text, "\n") {
		all = append(all, t.Wrapped(paragraph, width))
	}
	return Spaced(all...)
}

// Spaced joins the blocks that have lines, with an empty line between.
func Spaced(blocks ...[]Line) (lines []Line) {
	for _, block := range blocks {
		if len(lines) > 0 && len(block) > 0 {
			lines = append(lines, nil)
		}
		lines = append(lines, block...)
	}
	return lines
}

// brokenUp breaks a long name after one of its separators or, if none is near the edge, at the edge.
func (l Line) brokenUp(width int) (lines []Line) {
	for l.Width() > max(width, 2) {
		head := l.Cut(0, width).String()
		upTo := func(separators string) int { return ansi.StringWidth(head[:strings.LastIndexAny(head, separators)+1]) }
		taken := upTo("/:=,@")
		if taken <= width/3 {
			taken = upTo("._-")
		}
		if taken <= width/3 {
			break
		}
		lines, l = append(lines, l.Cut(0, taken)), l.Cut(taken, l.Width())
	}
	return append(lines, l.Folded(width)...)
}

// maxFolds bounds the lines that one line becomes, since a certificate or a schema can be one line of a megabyte.
const maxFolds = 40

// Folded breaks a line wherever it reaches the width.
func (l Line) Folded(width int) (lines []Line) {
	width = max(width, 2)
	if l.Width() > width*maxFolds {
		l = l.Fit(width * maxFolds)
	}
	for total := l.Width(); total > width; total = l.Width() {
		head, taken := l.Cut(0, width), width
		if !strings.HasPrefix(l.String(), head.String()) { // a wide character is astride the edge
			taken--
		}
		lines, l = append(lines, head), l.Cut(taken, total)
	}
	return append(lines, l)
}

// Hanging puts first before the first line, and as many spaces before the others.
func Hanging(first Line, lines []Line) []Line {
	indented := make([]Line, len(lines))
	for i, l := range lines {
		indented[i], first = Join(first, l), Spaces(first.Width())
	}
	return indented
}

// Marked wraps text so that it hangs from a mark.
func (t Tone) Marked(mark Line, text string, width int) []Line {
	return Hanging(mark, t.Wrapped(text, width-mark.Width()))
}

// Indented puts n spaces before each line.
func Indented(n int, lines []Line) []Line { return Hanging(Spaces(n), lines) }

// Beside puts the lines of right after those of left, which are padded to a width.
func Beside(left []Line, width int, right []Line) []Line {
	lines := make([]Line, max(len(left), len(right)))
	copy(lines, left)
	for i := range right {
		lines[i] = Join(lines[i].Fit(width), right[i])
	}
	return lines
}

// AtMost keeps the first n lines, and marks the last if there were more.
func AtMost(lines []Line, n int) []Line {
	if len(lines) <= n || n <= 0 {
		return lines[:min(len(lines), max(n, 0))]
	}
	return append(slices.Clone(lines[:n-1]), Join(lines[n-1], Faint.Of(" …")))
}

// Footed returns body with foot at the bottom of a height, as far as there is room for it.
func Footed(body, foot []Line, height int) []Line {
	foot = AtMost(foot, height-len(body))
	return slices.Concat(body, make([]Line, max(height-len(body)-len(foot), 0)), foot)
}
