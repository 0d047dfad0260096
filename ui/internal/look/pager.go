package look

import (
	"iter"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/viewport"
	"github.com/charmbracelet/x/ansi"
)

// Text is lines that are made only as far as they are read.
type Text = iter.Seq[Line]

// Pager scrolls through a text, and searches it. It reads little more than it shows, so a CRD opens as fast as a Service.
type Pager struct {
	viewport viewport.Model
	text     Text
	filter   string
	offset   int

	// read holds the lines so far, rendered. isWhole is set once there are no more.
	read    []string
	isWhole bool
	matches int
	// revealed counts the lines of interest in the last text.
	revealed map[string]int
}

// Show replaces the text, and stays as far down as it was.
func (p *Pager) Show(text Text) { p.text, p.read, p.isWhole = text, nil, false }

// revealLimit is how far [Pager.Reveal] looks.
const revealLimit = 150

// Reveal replaces the text, and scrolls to its first line of interest that the last one lacked. keyOf gives "" for any other line.
func (p *Pager) Reveal(text Text, height int, keyOf func(Line) string) {
	p.Show(text)
	at, isFound, counts := 0, false, map[string]int{}
	for l := range p.lines() {
		key := keyOf(l)
		if counts[key]++; key != "" && !isFound && counts[key] > p.revealed[key] {
			if isFound = true; at < p.offset || at >= p.offset+height-1 {
				p.offset = max(at-height/3, 0)
			}
		}
		if at++; at == revealLimit {
			break
		}
	}
	p.revealed = counts
}

// Move goes down by lines, or up.
func (p *Pager) Move(delta int) { p.GoTo(p.offset + delta) }

// GoTo puts a line at the top, as far as the text allows. They count from 0.
func (p *Pager) GoTo(line int) { p.offset = max(min(line, math.MaxInt32/4), 0) }

// Page keeps one line in view.
func (p *Pager) Page() int { return max(p.viewport.Height-1, 1) }

// Filter returns what is searched for.
func (p *Pager) Filter() string { return p.filter }

// SetFilter keeps only the lines that hold a text, and those around them.
func (p *Pager) SetFilter(text string) {
	p.filter, p.offset, p.revealed = text, 0, nil
	p.Show(p.text)
}

func (p *Pager) lines() Text {
	if p.filter == "" {
		return p.text
	}
	return p.search
}

// View returns the lines in view.
func (p *Pager) View(width, height int) []Line {
	if height <= 0 {
		return nil
	}
	if needed := p.offset + height + 1; !p.isWhole && len(p.read) < needed {
		p.readUpTo(2 * needed)
	}
	p.viewport.Width, p.viewport.Height = width, height
	p.viewport.SetYOffset(p.offset)
	p.offset = p.viewport.YOffset
	return Rendered(p.viewport.View())
}

func (p *Pager) readUpTo(limit int) {
	p.read, p.isWhole = nil, true
	for l := range p.lines() {
		if p.read = append(p.read, l.Render()); len(p.read) == limit {
			p.isWhole = false
			break
		}
	}
	p.viewport.SetContent(strings.Join(p.read, "\n"))
}

// Position says which way there is more to see.
func (p *Pager) Position() Line {
	if !p.isWhole {
		return Separated(Spaces(1), position(p.offset, 0), Faint.Of("↓ more"))
	}
	return position(p.offset, len(p.read)-p.offset-p.viewport.Height)
}

// FilterNote shows an active search with its count.
func (p *Pager) FilterNote() Line {
	if p.filter == "" {
		return nil
	}
	return Join(Accent.F("/%s %d", p.filter, p.matches), Accent.If(!p.isWhole, "+"), Accent.Of(" found"))
}

// searchContext is how many lines stay on each side of a match.
const searchContext = 2

// search gives the lines that match, with their context and the heading that they stand under.
func (p *Pager) search(yield func(Line) bool) {
	lower, pattern := strings.ToLower(p.filter), regexp.MustCompile("(?i)"+regexp.QuoteMeta(strings.ToValidUTF8(p.filter, "")))
	var heading, before []Line
	after, hasGap := 0, false
	p.matches = 0
	for l := range p.text {
		var due []Line
		switch text := l.String(); {
		case strings.Contains(strings.ToLower(text), lower):
			if hasGap && p.matches > 0 {
				due = []Line{Faint.If(heading == nil, " ┆")}
			}
			due = slices.Concat(due, heading, before, []Line{l.highlighted(text, pattern)})
			heading, before, after, hasGap = nil, nil, searchContext, false
			p.matches++
		case len(l) > 0 && l[0].tone == Strong:
			heading, before, after = []Line{l}, nil, 0
		case after > 0:
			due, after = []Line{l}, after-1
		case len(before) == searchContext:
			before, hasGap = append(before[1:], l), true
		default:
			before = append(before, l)
		}
		for _, l := range due {
			if !yield(l) {
				return
			}
		}
	}
}

func (l Line) highlighted(text string, pattern *regexp.Regexp) Line {
	for _, match := range pattern.FindAllStringIndex(text, -1) {
		from, to := ansi.StringWidth(text[:match[0]]), ansi.StringWidth(text[:match[1]])
		l = Join(l.Cut(0, from), l.Cut(from, to).As(Found), l.Cut(to, l.Width()))
	}
	return l
}
