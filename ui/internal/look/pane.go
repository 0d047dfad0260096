package look

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/progress"
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Pane is a titled part of the screen.
type Pane struct {
	Title, Corner Line
	Body          []Line
	// ListTop is the line of the body on which its list starts.
	ListTop  int
	HasFocus bool
}

// Rule draws the pane's title and corner into a thin line. Where both do not fit, the corner gives way.
func (p Pane) Rule(width int) Line {
	tone := Faint
	if p.HasFocus {
		tone = Inherited
	}
	padded := func(l Line) Line {
		if l.Width() == 0 {
			return nil
		}
		return Join(Spaces(1), l, Spaces(1))
	}
	corner := padded(p.Corner)
	if p.Title.Width()+corner.Width()+4 > width && corner.Width() > width/3 {
		corner = nil
	}
	title := padded(p.Title.Shortened(width - 4 - corner.Width()))
	return Join(tone.Of("─"), title, tone.Repeated("─", width-2-title.Width()-corner.Width()), corner, tone.Of("─")).Fit(width)
}

// Block renders lines as a rectangle of exactly the given size.
func Block(lines []Line, width, height int) string {
	rendered := make([]string, height)
	for i := range rendered {
		var l Line
		if i < len(lines) {
			l = lines[i]
		}
		rendered[i] = l.Fit(width).Render()
	}
	return strings.Join(rendered, "\n")
}

// BoxMargin is what a box takes of a width.
const BoxMargin = 2

// Box draws the pane in a frame, as a dialog.
func (p Pane) Box(width int) []Line {
	p.HasFocus = true
	frame := Plain.Style().Border(lipgloss.RoundedBorder(), false, true, true).BorderForeground(Inherited.Style().GetForeground())
	top := Join(Inherited.Of("╭"), p.Rule(width-BoxMargin), Inherited.Of("╮"))
	return slices.Concat([]Line{top}, Rendered(frame.Render(Block(p.Body, width-BoxMargin, max(len(p.Body), 1)))))
}

// Over lays a box on a dimmed background, with its corner at the given cell.
func Over(background string, box []Line, left, top int) string {
	lines := Rendered(background)
	width := lines[0].Width()
	for i, behind := range lines {
		if lines[i] = behind.As(Faint); i >= top && i < top+len(box) {
			lines[i] = Join(lines[i].Cut(0, left-1).Fit(left), box[i-top], Spaces(1), lines[i].Cut(left+box[0].Width()+1, width)).Cut(0, width)
		}
	}
	return Block(lines, width, len(lines))
}

// Heading is a pane's title, which stands out while it has the focus.
func Heading(text string, hasFocus bool) Line {
	if hasFocus {
		return Accent.Of(text)
	}
	return Strong.Of(text)
}

// Tab is one of a row of tabs, with the key that opens it.
func Tab(key, name string, count Line, isShown, hasFocus bool) Line {
	label := Join(Faint.Of(key+" "), Plain.Of(name))
	switch {
	case isShown && hasFocus:
		label = Selected.Of(" " + key + " " + name + " ")
	case isShown:
		label = Strong.Of("[" + key + " " + name + "]")
	}
	return Separated(Spaces(1), label, count).Pressing(key)
}

// Meter shows how much of a whole is taken.
func Meter(t Tone, part float64, width int) Line {
	bar := progress.New(progress.WithWidth(width), progress.WithoutPercentage(), progress.WithColorProfile(termenv.Ascii), progress.WithFillCharacters('━', '─'))
	drawn := bar.ViewAs(part)
	full := strings.TrimRight(drawn, "─")
	return Join(t.Of(full), Faint.Of(drawn[len(full):]))
}

// Bar shows an amount, and in a thin line how far it may grow. Both are parts of the width; any amount takes half a cell.
func Bar(t Tone, amount, limit float64, width int) Line {
	halves := func(part float64) int { return min(int(part*float64(2*width)+0.999), 2*width) }
	half := "╸"
	if halves(limit) > halves(amount) {
		half = "╾" // the thin line goes on without a gap
	}
	filled := Join(t.Repeated("━", halves(amount)/2), t.Repeated(half, halves(amount)%2))
	return Join(filled, Faint.Repeated("─", halves(limit)/2-filled.Width())).Fit(width)
}
