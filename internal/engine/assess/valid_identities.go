package assess

import (
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// move is a change of an object's identity, and the part of the overlay that makes it.
type move struct {
	to     kube.ID
	origin finding.Origin
}

// moveOf returns nil for an object that keeps its identity. One with only a generateName has none to share.
func moveOf(c *Context, o *Object) *move {
	to := kube.IDOf(o.Result)
	if to == o.ID || o.Result.Get("metadata", "name").Text() == "" {
		return nil
	}
	switch unmoved := kube.IDOf(o.Unmoved); {
	case unmoved.Namespace != to.Namespace:
		return &move{to, c.Plan.Moves.OriginOf(unmoved.Namespace)}
	case unmoved.Name != to.Name:
		return &move{to, c.Plan.Moves.OriginOf(unmoved.Name)} // a Namespace moves by its name
	}
	return &move{to, lastPatch(c, o.Source).Key("patch")}
}

// checkCollisions reports objects that the vendor keeps apart and the overlay gives one identity.
func checkCollisions(c *Context, r *Release) (found []finding.Finding) {
	if !slices.ContainsFunc(r.Summaries, func(s *Summary) bool { return s.moved != nil }) {
		return nil
	}
	holders := map[kube.ID]kube.ID{}
	for _, object := range c.Release.Objects() {
		holders[object.ID] = object.ID
	}
	for _, s := range r.Summaries {
		if s.moved != nil || s.Dropped {
			delete(holders, s.Source.ID)
		}
	}
	for _, s := range r.Summaries {
		if s.moved == nil {
			continue
		}
		if holder, isTaken := holders[s.moved.to]; !isTaken {
			holders[s.moved.to] = s.Source.ID
		} else if holder != s.Source.ID {
			f := finding.New(finding.Suspect, s.Source.ID, "this and %s both come out as %s, so one overwrites the other", holder, s.moved.to)
			if s.Source.IsOwn() || c.Release.Find(holder).IsOwn() {
				f.Code, f.Severity = finding.Duplicate, finding.Error
			}
			found = append(found, f.WithHint("rename or drop one with an objects rule").At("", s.moved.origin))
		}
	}
	return found
}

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
			if vendors.Document.File.InFolder {
				f.Hint = "if that file is a copy of yours, as from an export, let source name the vendor's files and not their folder; otherwise " + f.Hint
			}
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
