package assess

import (
	"refit/internal/engine/edit"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// checkDuplicates reports an added object whose identity is taken, since one would overwrite the other.
func checkDuplicates(c *Context, _ *Release) (found []finding.Finding) {
	vendor, added := c.Release.Vendor(), map[kube.ID]*release.Object{}
	for _, object := range c.Release.Objects() {
		if !object.IsOwn() {
			continue
		}
		var f finding.Finding
		switch vendors, earlier := vendor.Find(object.ID), added[object.ID]; {
		case vendors != nil && !vendors.IsOwn():
			f = finding.New(finding.Duplicate, object.ID, "the vendor has this object too, at %s", placeOf(c, vendors))
			f.Hint = "rename yours, or take it out of add and patch the vendor's under objects"
		case earlier != nil:
			f = finding.New(finding.Duplicate, object.ID, "this object is added twice, also at %s", placeOf(c, earlier))
			f.Hint = "keep one; a profile can patch it under objects"
		default:
			added[object.ID] = object
			continue
		}
		if parsed := object.Document.Parse(); object.In(parsed).Get("metadata", "name").Text() != "" {
			found = append(found, f.In("", object.Locate(parsed, tree.Keys("metadata", "name"))))
		}
	}
	return found
}

// checkRepeatedObjects notes an object that two files of the release hold, each in its own way.
func checkRepeatedObjects(c *Context, _ *Release) (found []finding.Finding) {
	if !c.ValidateAll || len(c.Release.Files()) < 2 {
		return nil
	}
	holders := map[kube.ID]*release.Object{}
	for _, object := range c.Release.Objects() {
		if object.IsOwn() {
			continue
		}
		earlier := holders[object.ID]
		if holders[object.ID] = object; earlier == nil || earlier.Document.File == object.Document.File || isDroppedByRule(c, object) {
			continue
		}
		parsed := object.Document.Parse()
		if value := object.In(parsed); value.Get("metadata", "name").Text() != "" && !tree.Equal(value, earlier.Parse()) {
			f := finding.New(finding.DuplicateObject, object.ID, "the release has another version of it at %s, which this one overwrites", placeOf(c, earlier))
			found = append(found, f.As(finding.Note).WithHint("keep one, and patch it under objects").In("", object.Locate(parsed, tree.Keys("metadata", "name"))))
		}
	}
	return found
}

// placeOf returns the line on which an object starts.
func placeOf(c *Context, object *release.Object) finding.Location {
	var at finding.Location
	if origin := object.Document.File.Origin; origin.IsZero() {
		at = object.Locate(object.Document.Parse(), nil)
	} else {
		at = c.Overlay.Locate(origin)
	}
	at.Column = 0
	return at
}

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
