package look

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"refit/internal/text/textfmt"
)

type span struct {
	text   string
	cells  int
	tone   Tone
	isBold bool
	// key is the one that a click on the text stands for, or "".
	key string
}

// Line is styled text. All of it starts in [Tone.Of], so no control character reaches the terminal.
type Line []span

// Of returns text in the tone.
func (t Tone) Of(text string) Line {
	if text == "" {
		return nil
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		text = textfmt.Printable(text)
		return Line{{text: text, cells: ansi.StringWidth(text), tone: t}}
	}
	return Line{{text: text, cells: len(text), tone: t}}
}

// F is [Tone.Of] with a format.
func (t Tone) F(format string, args ...any) Line { return t.Of(fmt.Sprintf(format, args...)) }

// If is [Tone.Of] where something holds, and else nothing.
func (t Tone) If(holds bool, text string) Line {
	if !holds {
		return nil
	}
	return t.Of(text)
}

// Rendered takes the view of a component, which must have been given only printable text.
func Rendered(view string) (lines []Line) {
	for text := range strings.SplitSeq(view, "\n") {
		lines = append(lines, Line{{text: text, cells: ansi.StringWidth(text), tone: rendered}})
	}
	return lines
}

// Join puts parts end to end.
func Join(parts ...Line) Line { return slices.Concat(parts...) }

// Separated joins the parts that are not empty, with a separator between.
func Separated(separator Line, parts ...Line) (l Line) {
	for _, part := range parts {
		if len(l) > 0 && len(part) > 0 {
			l = append(l, separator...)
		}
		l = append(l, part...)
	}
	return l
}

// Listed gives as many whole names as fit a width, and counts the rest.
func Listed(names []Line, width int) (l Line) {
	for i, name := range names {
		next, more := Separated(Faint.Of(", "), l, name), Faint.If(i < len(names)-1, fmt.Sprint(" +", len(names)-1-i))
		switch {
		case next.Width()+more.Width() <= width:
			l = next
		case i == 0:
			return Join(name.Fit(width-more.Width()), more)
		default:
			return Join(l, Faint.F(" +%d", len(names)-i))
		}
	}
	return l
}

// Spaces returns n of them.
func Spaces(n int) Line { return Plain.Repeated(" ", n) }

// Repeated returns a character that takes one cell, n times.
func (t Tone) Repeated(character string, n int) Line {
	if n <= 0 {
		return nil
	}
	return Line{{text: strings.Repeat(character, n), cells: n, tone: t}}
}

// Render returns the line with its escapes.
func (l Line) Render() string {
	var out strings.Builder
	all := theme()
	for _, s := range l {
		e := all[s.tone][0]
		if s.isBold {
			e = all[s.tone][1]
		}
		out.WriteString(e.on)
		out.WriteString(s.text)
		out.WriteString(e.off)
	}
	return out.String()
}

// String returns the bare text.
func (l Line) String() string {
	var text strings.Builder
	for _, s := range l {
		if s.tone == rendered {
			s.text = ansi.Strip(s.text)
		}
		text.WriteString(s.text)
	}
	return text.String()
}

// Width counts cells.
func (l Line) Width() (cells int) {
	for _, s := range l {
		cells += s.cells
	}
	return cells
}

// Only returns the text that is in some tones.
func (l Line) Only(tones ...Tone) string {
	return slices.DeleteFunc(slices.Clone(l), func(s span) bool { return !slices.Contains(tones, s.tone) }).String()
}

// As returns the line in one tone.
func (l Line) As(t Tone) Line { return Line{{text: l.String(), cells: l.Width(), tone: t}} }

// Bold returns the line in bold, with its colours kept.
func (l Line) Bold() Line { return l.with(func(s *span) { s.isBold = true }) }

// Pressing makes a click on the line stand for a key.
func (l Line) Pressing(key string) Line { return l.with(func(s *span) { s.key = key }) }

func (l Line) with(change func(*span)) Line {
	l = slices.Clone(l)
	for i := range l {
		change(&l[i])
	}
	return l
}

// KeyAt returns the key that a click on a column stands for, or "".
func (l Line) KeyAt(column int) string {
	for _, s := range l {
		if column -= s.cells; column < 0 {
			return s.key
		}
	}
	return ""
}

// Cut returns the cells from one column up to another. Half of a wide character becomes a space.
func (l Line) Cut(from, to int) (part Line) {
	at := 0
	for _, s := range l {
		start, end := max(from-at, 0), min(to-at, s.cells)
		if at += s.cells; start >= end {
			continue
		}
		if end-start < s.cells {
			s.text, s.cells = cutCells(s.text, start, end), end-start
		}
		part = append(part, s)
	}
	return part
}

func cutCells(text string, from, to int) string {
	head := ansi.Truncate(text, to, "")
	part, lead := ansi.TruncateLeft(head, from, ""), ""
	if ansi.StringWidth(part) > ansi.StringWidth(head)-from {
		part, lead = ansi.TruncateLeft(head, from+1, ""), " "
	}
	return lead + part + strings.Repeat(" ", max(to-from-len(lead)-ansi.StringWidth(part), 0))
}

// Fit pads the line, or cuts its end, to exactly width cells.
func (l Line) Fit(width int) Line {
	if have := l.Width(); have <= width {
		return Join(l, Spaces(width-have))
	}
	if width < 1 {
		return nil
	}
	return Join(l.Cut(0, width-1), Faint.Of("…"))
}

// Shortened cuts the middle out of a line that is too long, since names share their beginnings.
func (l Line) Shortened(width int) Line {
	have := l.Width()
	if have <= width || width < 3 {
		return l.Cut(0, width)
	}
	head := (width - 1) * 2 / 5
	return Join(l.Cut(0, head), l[0].tone.Of("…"), l.Cut(have-(width-1-head), have))
}

// Column is [Line.Shortened] and then padded.
func (l Line) Column(width int) Line { return l.Shortened(width).Fit(width) }

// Right is [Line.Column] with the padding on the left.
func (l Line) Right(width int) Line { return Join(Spaces(width-l.Width()), l).Column(width) }

// Spread puts right at the end of a line of the given width, and left in the room that remains.
func Spread(left, right Line, width int) Line {
	return Join(left.Fit(width-right.Width()), right).Fit(width)
}
