package assess

import (
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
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
