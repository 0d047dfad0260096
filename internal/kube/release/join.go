package release

import (
	"slices"
	"strings"

	"refit/internal/yaml/yamledit"
)

const byteOrderMark = "\ufeff"

// Join returns the pieces of one stream that holds the whole release, with textOf giving
// each document's marker and body. A single file gains nothing; several are set apart
// as kubectl needs them to be.
func (r *Release) Join(textOf func(*Document) string) []string {
	pieces := make([]string, 0, len(r.documents))
	isYAML := func(d *Document) bool { return !yamledit.IsJSON(d.Body) }
	needsMarkers := len(r.files) > 1 && slices.ContainsFunc(r.documents, isYAML)
	for _, document := range r.documents {
		text := textOf(document)
		if len(r.files) > 1 && text != "" {
			text = setApart(text, len(pieces) == 0, needsMarkers)
		}
		if text != "" {
			pieces = append(pieces, text)
		}
	}
	return pieces
}

func setApart(text string, isFirst, needsMarker bool) string {
	lineBreak := "\n"
	if strings.Contains(text, "\r\n") {
		lineBreak = "\r\n"
	}
	text = strings.TrimPrefix(text, byteOrderMark)
	// kubectl takes a stream that starts with a brace for JSON throughout.
	if needsMarker && !strings.HasPrefix(text, "---") && (!isFirst || yamledit.IsJSON(text)) {
		text = "---" + lineBreak + yamledit.JSONAsYAML(text)
	}
	if !strings.HasSuffix(text, "\n") {
		text += lineBreak
	}
	return text
}
