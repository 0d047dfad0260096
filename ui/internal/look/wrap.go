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
			pieces := next.Wrapped(width)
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

// Wrapped breaks a line at its spaces, or else as a long name, and keeps its styles.
func (l Line) Wrapped(width int) (lines []Line) {
	width = max(width, 2)
	for l = l.bounded(width); l.Width() > width; {
		head := ansi.Truncate(l.String(), width+1, "")
		at := strings.LastIndex(head, " ")
		taken, gap := ansi.StringWidth(head[:max(at, 0)]), 1
		if taken <= width/3 {
			taken, gap = l.nameBreak(width), 0
		}
		lines, l = append(lines, l.Cut(0, taken)), l.Cut(taken+gap, l.Width())
	}
	return append(lines, l)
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

// nameBreak returns the cells up to the last separator of a long name or, if none is near the edge, up to the edge.
func (l Line) nameBreak(width int) int {
	head := ansi.Truncate(l.String(), width, "")
	for _, separators := range []string{"/:=,@", "._-"} {
		if taken := ansi.StringWidth(head[:strings.LastIndexAny(head, separators)+1]); taken > width/3 {
			return taken
		}
	}
	return max(ansi.StringWidth(head), 1)
}

// maxFolds bounds the lines that one line becomes, since a certificate or a schema can be one line of a megabyte.
const maxFolds = 40

func (l Line) bounded(width int) Line {
	if l.Width() > width*maxFolds {
		return l.Fit(width * maxFolds)
	}
	return l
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
