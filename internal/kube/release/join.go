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
	texts := make([]string, len(r.documents))
	for i, document := range r.documents {
		texts[i] = textOf(document)
	}
	if len(r.files) > 1 {
		isYAML := func(d *Document) bool { return !yamledit.IsJSON(d.Body) }
		setAllApart(texts, slices.ContainsFunc(r.documents, isYAML))
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// SetApart changes the texts of documents, from any files, so that they make one stream of YAML.
func SetApart(texts []string) []string {
	setAllApart(texts, true)
	return texts
}

func setAllApart(texts []string, needsMarkers bool) {
	isFirst := true
	for i, text := range texts {
		if text != "" {
			texts[i], isFirst = setApart(text, isFirst, needsMarkers), false
		}
	}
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
