package match

import (
	"strings"

	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/engine/drift"
	"refit/internal/finding"
	"refit/internal/kube/patch"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// Patch is an objects rule's patch, bound to one object.
type Patch struct {
	Origin finding.Origin
	// Value has the current names of renamed containers, since an outdated name would add an empty container.
	Value      *tree.Value
	Containers []ContainerMatch
	// Misses names a container that is gone. The patch is then empty.
	Misses []finding.Finding
}

// BindPatch binds a rule's patch to an object, whose value so far is given.
func BindPatch(h *drift.History, rule *rules.ObjectRule, object *release.Object, value *tree.Value) Patch {
	p := Patch{Origin: rule.Origin.Key("patch"), Value: rule.PatchFor(value)}
	for _, path := range ContainersInPatch(p.Value, object) {
		name, origin := p.Value.At(path).Get("name").Text(), p.Origin.Join(path).Key("name")
		found := Containers(h, object.AsWorkload().In(value), rules.Pattern(name), origin)
		p.Containers = append(p.Containers, found...)
		if len(found) == 1 {
			p.Value = p.Value.Set(path.Key("name"), tree.NewString(found[0].Container.Container))
		} else if gone, isGone := h.MissingContainer(object.ID.In(name)); isGone && p.Value.At(path).Get("$patch") == nil {
			p.Value, p.Misses = tree.NewMap(), []finding.Finding{noSuccessor(gone).At("", origin)}
			break
		}
	}
	return p
}

// ContainersInPatch returns the paths of the container entries in a patch of object.
func ContainersInPatch(changes *tree.Value, object *release.Object) (paths []tree.Path) {
	if w := object.AsWorkload(); w != nil {
		for _, container := range w.In(changes).Containers() {
			paths = append(paths, container.Path())
		}
	}
	return paths
}

// PatchedField is a part of the vendor's object that an objects rule sets or deletes, with its values as a lock may hold them.
type PatchedField struct {
	patch.Touch
	Origin finding.Origin
	// LockedName is Name with the container names of the lock.
	LockedName string
	// Raw has the values themselves, for comparing. They must reach neither a lock nor a message.
	Raw patch.Touch
}

// PatchedFields leaves Secrets out, so that their data reaches neither a lock nor a message.
func (m *Matches) PatchedFields(object *release.Object, vendor *tree.Value) (fields []PatchedField) {
	for _, rule := range m.patchesOf[object] {
		if rule.Drop || object.ID.Kind == "Secret" {
			continue
		}
		bound := BindPatch(m.History, rule, object, vendor)
		for _, t := range patch.Touched(vendor, bound.Value) {
			raw := t
			t.Vendor, t.Wanted = lock.Redact(t.Name, t.Vendor), lock.Redact(t.Name, t.Wanted)
			fields = append(fields, PatchedField{t, bound.Origin.Join(t.Path), m.lockedName(object, vendor, t.Name), raw})
		}
	}
	return fields
}

func (m *Matches) lockedName(object *release.Object, vendor *tree.Value, name string) string {
	if w := object.AsWorkload(); w != nil {
		for _, container := range w.In(vendor).Containers() {
			if former, isRenamed := m.History.FormerID(w.ID.In(container.Name)); isRenamed {
				path := container.Path()
				list := path[len(path)-2].Key
				name = strings.Replace(name, list+"["+container.Name+"]", list+"["+former.Container+"]", 1)
			}
		}
	}
	return name
}
