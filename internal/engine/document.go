package engine

import (
	"slices"

	"refit/internal/engine/assess"
	"refit/internal/engine/edit"
	"refit/internal/engine/splice"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// vendorDocument is one document on its way through every profile. It is parsed when first needed.
type vendorDocument struct {
	source    *release.Document
	parsed    *yamledit.Document
	giveBack  func()
	originals []*assess.Original
}

func (v *vendorDocument) parse() *yamledit.Document {
	if v.parsed == nil {
		v.parsed, v.giveBack = v.source.Borrow(nil)
		for _, object := range v.source.Objects {
			v.originals = append(v.originals, &assess.Original{Source: object, Parsed: v.parsed})
		}
	}
	return v.parsed
}

// close gives back the memory of the parse. A summary therefore holds values and locations, and never the parse.
func (v *vendorDocument) close() {
	if v.giveBack != nil {
		v.giveBack()
	}
}

func (v *vendorDocument) visit(visit func(*release.Object, func() *tree.Value)) {
	if visit == nil {
		return
	}
	for _, object := range v.source.Objects {
		visit(object, func() *tree.Value { return object.In(v.parse()) })
	}
}

// document is what became of one document. It holds no parsed value unless the document
// is a List, or the user's own in a dry run, which keeps a large release small.
type document struct {
	text, body string
	// summaries has an entry for each of the document's objects, and items their values where those are held.
	summaries []*assess.Summary
	items     []*tree.Value
}

// finish edits, assesses and splices one document. It returns nil for one that the overlay has no business with.
func finish(c *assess.Context, vendor *vendorDocument, dryRun bool) *document {
	source := vendor.source
	if !slices.ContainsFunc(source.Objects, c.Needs) {
		return nil
	}
	d, parsed := &document{text: source.Text, body: source.Body}, vendor.parse()
	edited := make([]*edit.Object, len(source.Objects))
	for i, object := range source.Objects {
		edited[i] = c.Plan.Object(object, object.In(parsed))
		d.summaries = append(d.summaries, assess.Summarize(c, vendor.originals[i], edited[i]))
		if len(object.Path) > 0 || dryRun && object.IsOwn() {
			d.items = append(d.items, edited[i].Result)
		}
	}
	last := d.summaries[len(d.summaries)-1]
	if dryRun {
		last.Findings = append(last.Findings, splice.DryRun(source, parsed, edited)...)
		return d
	}
	spliced := splice.Write(source, parsed, edited)
	d.text, d.body, last.Findings = spliced.Text, spliced.Body, append(last.Findings, spliced.Findings...)
	return d
}
