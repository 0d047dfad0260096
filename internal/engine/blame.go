package engine

import (
	"slices"

	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/yaml/tree"
)

// blame points f at the part of the overlay most likely to have caused a fault at path.
func (e *objectEdit) blame(f finding.Finding, path tree.Path) finding.Finding {
	f.Setting = path.String()
	if e.object.Layout != nil {
		owner, at := setting.Owner(e.object.As(e.value), path)
		f.Target = f.Target.In(string(at))
		if owner.Setting != nil {
			f.Setting = owner.String()
		}
		best := unrelated
		for _, t := range touchesOf(e.steps) {
			if score := relevance(t, owner, at); score >= best {
				best, f.Origin = score, t.Origin
			}
		}
		if best >= sameSetting {
			return f
		}
	}
	if rule := e.lastPatch(); rule != nil {
		f.Origin = rule.Key("patch").Join(path)
	}
	if f.Origin == nil {
		f.Location = e.object.Location(path)
	}
	return f
}

// How closely a part of the overlay bears on a fault.
const (
	unrelated = iota
	sameGroup
	sameSetting
	sameName
	samePart
)

func relevance(t touch, owner setting.Path, at setting.ContainerName) int {
	switch {
	case t.at != at || owner.Setting == nil || t.Setting.Group != owner.Group:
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

// placementOrigin is the last part of the overlay that bears on where the pods run, or nil.
func (e *objectEdit) placementOrigin() tree.Path {
	for _, t := range slices.Backward(touchesOf(e.steps)) {
		if t.Setting.IsPlacement() || t.Setting.Key == "availability" {
			return t.Origin
		}
	}
	return e.lastPatch()
}

// lastPatch returns the path of the last objects rule that reaches the object, or nil.
func (e *objectEdit) lastPatch() tree.Path {
	if patches := e.patchesOf[e.object]; len(patches) > 0 {
		return patches[len(patches)-1].Path
	}
	return nil
}
