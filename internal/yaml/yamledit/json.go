package yamledit

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"refit/internal/yaml/tree"
)

// IsJSON reports whether text is one JSON object.
func IsJSON(text string) bool {
	return startsLikeJSON(text) && json.Valid([]byte(strings.TrimLeft(text, leadingSpace)))
}

const leadingSpace = byteOrderMark + " \t\r\n"

func startsLikeJSON(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, leadingSpace), "{")
}

// JSONAsYAML rewrites the escapes of a JSON text that YAML lacks, \/ and surrogate pairs.
// Padding after each such string keeps every token in its column.
func JSONAsYAML(text string) string {
	mayHaveThem := strings.Contains(text, `\/`) || strings.Contains(text, `\ud`) || strings.Contains(text, `\uD`)
	if !mayHaveThem || !IsJSON(text) {
		return text
	}
	var masked strings.Builder
	for {
		start := strings.IndexByte(text, '"')
		if start < 0 {
			return masked.String() + text
		}
		end := quotedEnd(text, start)
		quoted, value := text[start:end], ""
		if strings.Contains(quoted, `\`) && json.Unmarshal([]byte(quoted), &value) == nil {
			respelled := string(tree.AppendQuoted(nil, value))
			if padding := utf8.RuneCountInString(quoted) - utf8.RuneCountInString(respelled); padding >= 0 {
				quoted = respelled + strings.Repeat(" ", padding)
			}
		}
		masked.WriteString(text[:start])
		masked.WriteString(quoted)
		text = text[end:]
	}
}
