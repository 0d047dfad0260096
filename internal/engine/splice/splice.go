// Package splice writes edited objects back into the vendor's text, and changes no other byte.
package splice

import (
	"errors"
	"slices"
	"strings"

	"refit/internal/engine/edit"
	"refit/internal/finding"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// Document is a document as it comes out.
type Document struct {
	// Text has the marker, and Body is the rest of it.
	Text, Body string
	// Findings says where the text could not be edited, or needed a second change.
	Findings []finding.Finding
}

// Write returns a document with its objects as edited. parsed is the parse that they were read from.
func Write(document *release.Document, parsed *yamledit.Document, edited []*edit.Object) Document {
	want := wanted(parsed, edited)
	if want == nil {
		header := licenceHeader(document, parsed)
		return Document{Text: header, Body: header}
	}
	if want == parsed.Value() {
		return Document{Text: document.Text, Body: document.Text[len(document.Marker):]}
	}
	spliced, err := parsed.SpliceAfter(document.Marker, want)
	out := Document{Text: document.Text, Findings: explain(document, parsed, edited, spliced.Copied, err)}
	if err == nil {
		out.Text = spliced.Text
	}
	out.Body = out.Text[len(document.Marker):]
	return out
}

// DryRun returns the findings of [Write] that need no text to be made.
func DryRun(document *release.Document, parsed *yamledit.Document, edited []*edit.Object) []finding.Finding {
	want := wanted(parsed, edited)
	if want == nil || want == parsed.Value() {
		return nil
	}
	copied, err := parsed.DryRun(want)
	return explain(document, parsed, edited, copied, err)
}

// wanted returns the document's value with the edited objects in place of the vendor's, through any Lists.
func wanted(parsed *yamledit.Document, edited []*edit.Object) *tree.Value {
	results := make(map[*tree.Value]*tree.Value, len(edited))
	for _, o := range edited {
		results[o.Vendor] = o.Result
	}
	var substitute func(*tree.Value) *tree.Value
	substitute = func(value *tree.Value) *tree.Value {
		if result, isObject := results[value]; isObject {
			return result
		}
		return value.With("items", value.Get("items").MapItems(substitute))
	}
	return substitute(parsed.Value())
}

// licenceHeader is what stays of a dropped document: the comments that open its file.
func licenceHeader(document *release.Document, parsed *yamledit.Document) string {
	if document.Line > 1 || document.Marker != "" {
		return ""
	}
	header := document.Body[:parsed.Offset(nil)]
	return header[:strings.LastIndexByte(header, '\n')+1]
}

func explain(document *release.Document, parsed *yamledit.Document, edited []*edit.Object, copied []yamledit.Alias, err error) []finding.Finding {
	if err == nil && len(copied) == 0 {
		return nil
	}
	changed := edited[max(slices.IndexFunc(edited, (*edit.Object).IsChanged), 0)].Source
	var found []finding.Finding
	if duplicate := (*yamledit.DuplicateKey)(nil); errors.As(err, &duplicate) {
		first, last := document.Location(duplicate.First), document.Location(duplicate.Last)
		f := finding.New(finding.Refused, changed.ID, "duplicate key %s (lines %d and %d), of which Kubernetes keeps only the last",
			duplicate.Key, first.Line, last.Line)
		found = append(found, f.WithHint("merge the two in a copy of the file, and tell the vendor").In("", last))
	} else if err != nil {
		f := finding.New(finding.Refused, changed.ID, "%v", err).WithHint("pass it through a formatter such as yq first")
		found = append(found, f.In("", changed.Locate(parsed, nil)))
	}
	for _, alias := range copied {
		f := finding.New(finding.SideEffect, changed.ID, "alias %s became a copy of the old value, so that the edit does not leak through it", alias.Name)
		found = append(found, f.In("", document.Location(alias.Position)))
	}
	return found
}
