package capture

import (
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// widestInline is the longest text that stays on one line, without its key and indentation.
const widestInline = 100

// overlay writes the draft, under a comment that lists the leftovers.
func (d *draft) overlay(name string, left []Leftover) (*rules.Overlay, error) {
	var lines []string
	for _, leftover := range left {
		lines = append(lines, leftover.String())
	}
	value := d.value()
	return rules.Parse(name, comment("Left over from refit capture:", lines)+yamledit.FormatInlining(value, shortParts(value)))
}

// WithComment returns an overlay under a comment with a title and some lines. Without lines it adds none.
func WithComment(overlay *rules.Overlay, title string, lines []string) (*rules.Overlay, error) {
	return rules.Parse(overlay.Name, comment(title, lines)+overlay.Text())
}

func comment(title string, lines []string) string {
	var text strings.Builder
	if len(lines) > 0 {
		text.WriteString("# " + commentText(title) + "\n")
	}
	for _, line := range lines {
		text.WriteString("#   " + commentText(line) + "\n")
	}
	return text.String()
}

func commentText(text string) string {
	return strings.Map(func(r rune) rune {
		if tree.NeedsEscape(r) {
			return '?'
		}
		return r
	}, textfmt.Printable(text))
}

// shortParts returns the lists and maps of an overlay that read best on one line.
func shortParts(overlay *tree.Value) map[*tree.Value]bool {
	short := map[*tree.Value]bool{}
	overlay.Walk(func(path tree.Path, value *tree.Value) bool {
		if len(path) > 2 && isFlat(path, value) {
			text := yamledit.Inline(value)
			short[value] = len(text) <= widestInline && !strings.Contains(text, `\n`)
		}
		return !short[value]
	})
	return short
}

// isFlat reports whether value is a list of words, a list's entry that nests no further, or a few amounts.
func isFlat(path tree.Path, value *tree.Value) bool {
	isWords := func(v *tree.Value) bool { return v.Item(0).IsScalar() }
	nests := slices.ContainsFunc(value.Fields(), func(f tree.Field) bool { return f.Value.Len() > 0 && !isWords(f.Value) })
	switch last := path[len(path)-1]; {
	case value.Kind() != tree.Map:
		return isWords(value) && (last.Key != "remove" || value.Len() == 1)
	case last.IsIndex:
		isContainerRule := len(path) == 4 && path[2].Key == "containers"
		return !nests && !isContainerRule
	default:
		return !nests && slices.Contains([]string{"requests", "limits", "image"}, last.Key)
	}
}
