package views

import (
	"slices"

	"refit/ui/internal/look"
)

// Lines makes a text of lines that are at hand.
func Lines(lines ...look.Line) look.Text { return slices.Values(lines) }

// Notice is a text that says why there is nothing else.
func Notice(text string, width int) look.Text {
	return Lines(look.Indented(1, look.Faint.Wrapped(text, width-1))...)
}

// blocks makes a text of parts, and asks for each only when it is read.
func blocks(count int, part func(i int) look.Text) look.Text {
	return func(yield func(look.Line) bool) {
		for i := range count {
			for l := range part(i) {
				if !yield(l) {
					return
				}
			}
		}
	}
}

// joined puts texts one after the other.
func joined(texts ...look.Text) look.Text {
	return blocks(len(texts), func(i int) look.Text { return texts[i] })
}
