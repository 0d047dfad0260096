package assess

import (
	"refit/internal/engine/edit"
	"refit/internal/finding"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// inlineDocuments returns the documents that are in no file but the overlay, by the name that their locations have.
func inlineDocuments(r *release.Release) map[string]*release.Document {
	inline := map[string]*release.Document{}
	for _, document := range r.Documents() {
		if !document.File.Origin.IsZero() {
			inline[document.File.Name] = document
		}
	}
	return inline
}

// originIn returns the part of the overlay that a location in an inline document stands for.
func originIn(document *release.Document, at finding.Location) finding.Origin {
	origin, parsed := document.File.Origin, document.Parse()
	if origin.Path[len(origin.Path)-1].Key == edit.BudgetSetting {
		return origin
	}
	parsed.Value().Walk(func(path tree.Path, _ *tree.Value) bool {
		if document.Location(parsed.Locate(path)) == at {
			origin = document.File.Origin.Join(path)
		}
		return true
	})
	return origin
}

// locatedInOverlay gives a finding about a part of the overlay, or about an object that is written there, its line.
func locatedInOverlay(c *Context, f finding.Finding, inline map[string]*release.Document) finding.Finding {
	if document := inline[f.Location.File]; document != nil && f.Origin.IsZero() {
		f.Origin = originIn(document, f.Location)
	}
	if !f.Origin.IsZero() {
		f.Location = c.Overlay.Locate(f.Origin)
	}
	return f
}
