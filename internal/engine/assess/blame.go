package assess

import (
	"cmp"
	"slices"

	"refit/internal/config/setting"
	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// blame points f at the part of the overlay most likely to have caused a problem at a path of the result.
func (w *Workload) blame(c *Context, f finding.Finding, path tree.Path) finding.Finding {
	owner, container := setting.Owner(w.Result, path)
	f.Target, f.Setting = f.Target.In(string(container)), cmp.Or(owner.String(), w.Source.Slot.InObject(w.Object.Unmoved, path).String())
	best := unrelated
	for _, t := range w.Touches() {
		if score := relevance(t, owner, container); score >= best {
			best, f.Origin = score, t.Origin
		}
	}
	if best >= sameSetting {
		return f
	}
	return w.Object.blamePatch(c, f, w.Source.Slot.InObject(w.Object.Unmoved, path))
}

// blamePatch points f at the object's last patch. Without one, f keeps its origin or else points into the release.
func (o *Object) blamePatch(c *Context, f finding.Finding, path tree.Path) finding.Finding {
	if rule := lastPatch(c, o.Source); !rule.IsZero() {
		f.Origin = rule.Key("patch").Join(path)
	}
	if f.Origin.IsZero() {
		f.Location = o.Locate(path)
	}
	return f
}

// How closely a part of the overlay bears on a problem.
const (
	unrelated = iota
	sameGroup
	sameSetting
	sameName
	samePart
)

func relevance(t match.Touch, owner setting.Path, container setting.ContainerName) int {
	switch {
	case t.Container != container || owner.Setting == nil || t.Setting.Group != owner.Group:
		return unrelated
	case t.Setting.Setting != owner.Setting:
		return sameGroup
	case t.Setting.Covers(owner) || owner.Covers(t.Setting):
		return samePart
	case t.Setting.Name == owner.Name:
		return sameName
	}
	return sameSetting
}

// placementOrigin is the last part of the overlay that bears on where the pods run, if any does.
func (w *Workload) placementOrigin(c *Context) finding.Origin {
	for _, t := range slices.Backward(w.Touches()) {
		if t.Setting.IsPlacement() || t.Setting.Key == "availability" {
			return t.Origin
		}
	}
	return lastPatch(c, w.Object.Source)
}

// surroundingsOrigin is the part of the overlay that changes what admits the workload's pods: a patch
// of such an object, or the move to another namespace.
func (w *Workload) surroundingsOrigin(c *Context) finding.Origin {
	for _, neighbour := range c.neighbours.AdmissionOf(w.Result) {
		if edited := c.changed[neighbour]; edited != nil && edited.Unmoved != edited.Vendor {
			return lastPatch(c, edited.Source).Key("patch")
		}
	}
	return c.Plan.Moves.OriginOf(w.Unmoved.ID.Namespace)
}

// lastPatch returns the last objects rule that reaches an object, if any does.
func lastPatch(c *Context, object *release.Object) finding.Origin {
	if patches := c.Matches.PatchesOf(object); len(patches) > 0 {
		return patches[len(patches)-1].Origin
	}
	return finding.Origin{}
}

// lastSetting returns where the last rule for the workload has a setting.
func (w *Workload) lastSetting(key string) (origin finding.Origin) {
	for _, step := range w.Steps {
		if step.Rule.Values.Get(key) != nil {
			origin = step.Rule.Origin.Key(key)
		}
	}
	return origin
}

// dropOrigin returns the part of the overlay that drops an object, if any does.
func dropOrigin(c *Context, object *release.Object) finding.Origin {
	for _, rule := range c.Matches.PatchesOf(object) {
		if rule.Drop {
			return rule.Origin.Key("drop")
		}
	}
	return finding.Origin{}
}

// locate spares a parse, unless the object is an item of a List.
func locate(object *release.Object) finding.Location {
	if len(object.Path) > 0 {
		return object.Locate(object.Document.Parse(), nil)
	}
	return object.Document.Location(yamledit.Position{Line: 1, Column: 1})
}
