// Package textfmt formats lists and counts for messages, and escapes untrusted text.
package textfmt

import (
	"fmt"
	"slices"
	"strings"
)

// Join formats a list as "a, b and c", naming at most limit entries.
func Join(words []string, conjunction string, limit int) string {
	if len(words) > limit {
		words = append(slices.Clone(words[:limit]), fmt.Sprintf("%d more", len(words)-limit))
	}
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// Count formats a number with its noun, as "1 node" or "3 nodes".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Truncate shortens a long value for a message.
func Truncate(text string) string {
	const longest = 120
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return text
}
