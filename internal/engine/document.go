package engine

import (
	"errors"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// documentEdit is what became of one document. It holds no parsed value unless the
// document is a List, which keeps a large release small.
type documentEdit struct {
	// text is the marker and the body, and body is where the body starts in it.
	text string
	body int
	// outcomes has an entry for each of the document's objects.
	outcomes   []*Outcome
	findings   []finding.Finding
	attempts   []attempt
	signatures []string
}

// concerns reports whether this run has any reason to parse an object.
func (r *run) concerns(object *release.Object) bool {
	if len(r.rulesOf[object])+len(r.patchesOf[object]) > 0 || object.Layout != nil && (r.Thorough || r.history.differs()) {
		return true
	}
	if len(r.mirroring) > 0 && object.MayNameImages() {
		return true
	}
	for old := range r.namespaces {
		if object.ID.Kind == "Secret" || strings.Contains(object.Document.Body, old) {
			return true
		}
	}
	return false
}

// editDocument returns nil for a document that the run has no business with.
func (r *run) editDocument(document *release.Document) *documentEdit {
	if !slices.ContainsFunc(document.Objects, r.concerns) {
		return nil
	}
	parsed := document.Parse()
	d := &documentEdit{text: document.Text, body: len(document.Marker)}
	edited := map[*tree.Value]*tree.Value{}
	for _, object := range document.Objects {
		vendor := parsed.Value().At(object.Path)
		e := r.startEdit(object, vendor)
		if r.concerns(object) {
			e.perform()
		}
		edited[vendor] = e.value
		if len(object.Path) > 0 {
			e.listed = e.value
		}
		d.outcomes = append(d.outcomes, e.Outcome)
		d.findings = append(d.findings, e.findings...)
		d.attempts = append(d.attempts, e.attempts...)
	}
	if want := substitute(parsed.Value(), edited); want == nil {
		d.text, d.body = licenceHeader(document, parsed), 0
	} else if want != parsed.Value() {
		d.splice(document, parsed, want)
	}
	return d
}

// substitute puts the edited objects in place of the vendor's, through any Lists.
func substitute(value *tree.Value, edited map[*tree.Value]*tree.Value) *tree.Value {
	if object, ok := edited[value]; ok {
		return object
	}
	return value.With("items", value.Get("items").MapItems(func(item *tree.Value) *tree.Value { return substitute(item, edited) }))
}

// licenceHeader is what stays of a dropped document: the comments that open its file.
func licenceHeader(document *release.Document, parsed *yamledit.Document) string {
	if document.Line > 1 || document.Marker != "" {
		return ""
	}
	header := document.Body[:parsed.Offset(nil)]
	return header[:strings.LastIndexByte(header, '\n')+1]
}

func (d *documentEdit) splice(document *release.Document, parsed *yamledit.Document, want *tree.Value) {
	changed := document.Objects[max(slices.IndexFunc(d.outcomes, func(o *Outcome) bool { return o.Changed }), 0)]
	report := func(code finding.Code, at yamledit.Position, format string, args ...any) {
		f := finding.New(code, changed.ID, format, args...)
		f.Location = document.Location(at)
		d.findings = append(d.findings, f)
	}
	spliced, err := parsed.Splice(want)
	var duplicate *yamledit.DuplicateKey
	switch {
	case errors.As(err, &duplicate):
		report(finding.Refused, duplicate.Last, "duplicate key %s (lines %d and %d), of which Kubernetes keeps only the last; "+
			"merge the two in a copy of the file, and tell the vendor",
			duplicate.Key, document.Location(duplicate.First).Line, document.Location(duplicate.Last).Line)
	case err != nil:
		report(finding.Refused, parsed.Locate(changed.Path), "%v; pass it through a formatter such as yq first", err)
	default:
		d.text = document.Marker + spliced.Text
	}
	for _, alias := range spliced.Copied {
		report(finding.SideEffect, alias.Position, "alias %s became a copy of the old value, so that the edit does not leak through it", alias.Name)
	}
}
