// Package look is how the terminal UI draws: styled text that is safe to print, and the lists,
// tables, inputs and panes that are made of it. It knows nothing of releases.
package look

import (
	"io"
	"os"
	"strings"
	"sync"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Tone is what a piece of text means. The theme decides how that looks.
type Tone uint8

// The tones.
const (
	Plain Tone = iota
	Faint
	Strong
	Accent
	Good
	// Warning is for a mark or a word, since yellow is hard to read on a light background.
	Warning
	Bad
	// Yours and Inherited are values from the rule being edited, and from any other.
	Yours
	Inherited
	// Key is a key in YAML, and the fill of a bar.
	Key
	// Selected is what the cursor is on, and Found what a search has found.
	Selected
	Found
	// rendered is text with escapes of its own, from a component.
	rendered
	toneCount
)

// styles uses only the terminal's own colours, so it suits any background without asking.
var styles = sync.OnceValue(func() [toneCount]lipgloss.Style {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(termenv.ANSI) // left to itself, Lip Gloss drops reverse video under NO_COLOR and CI
	base := renderer.NewStyle()
	coloured := func(colour lipgloss.ANSIColor) lipgloss.Style {
		if os.Getenv("NO_COLOR") != "" {
			return base
		}
		return base.Foreground(colour)
	}
	const red, green, yellow, magenta, cyan, brightBlue = 1, 2, 3, 5, 6, 12
	return [toneCount]lipgloss.Style{
		Plain: base, Faint: base.Faint(true), Strong: base.Bold(true), Accent: coloured(cyan).Bold(true),
		Good: coloured(green), Warning: coloured(yellow), Bad: coloured(red),
		Yours: coloured(magenta).Bold(true), Inherited: coloured(cyan), Key: coloured(brightBlue),
		Selected: coloured(cyan).Reverse(true), Found: base.Reverse(true), rendered: base,
	}
})

// Style returns the tone as Bubbles' components take it.
func (t Tone) Style() lipgloss.Style { return styles()[t] }

type escapes struct{ on, off string }

// theme holds the escapes of each tone, as it is and in bold, so that no frame asks Lip Gloss for each word.
var theme = sync.OnceValue(func() (all [toneCount][2]escapes) {
	for t, style := range styles() {
		bold := style.Bold(Tone(t) != Faint && Tone(t) != rendered) // faint and bold exclude each other in many terminals
		for i, variant := range []lipgloss.Style{style, bold} {
			all[t][i].on, all[t][i].off, _ = strings.Cut(variant.Render("|"), "|")
		}
	}
	return all
})
