package engine

import (
	"errors"
	"slices"
	"strings"

	"refit/internal/config/lock"
	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube/patch"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

func (e *objectEdit) applyPatches() {
	for _, rule := range e.patchesOf[e.object] {
		if rule.Drop {
			e.value = nil
			return
		}
		changes, origin := e.followContainers(rule, e.object, e.value), rule.Path.Key("patch")
		for _, touch := range patch.Touched(e.value, changes) {
			if touch.Wanted == nil {
				e.attempts = append(e.attempts, attempt{
					purpose: toRemove, origin: origin.Join(touch.Path), name: touch.Name, target: e.object.ID, worked: !touch.DeletesNothing(),
				})
			}
		}
		patched, err := patch.Apply(e.value, changes)
		if fault := (*patch.Error)(nil); errors.As(err, &fault) {
			e.add(finding.New(finding.Invalid, e.object.ID, "%s; %s", fault.Problem, fault.Hint).At(fault.Path.String(), origin.Join(fault.Path)))
			continue
		}
		e.value = patched
	}
}

// patchTouch is a part of the vendor's object that an objects rule sets or deletes.
type patchTouch struct {
	patch.Touch
	origin tree.Path
}

// patchTouches leaves Secrets out, so that their data reaches neither a lock nor a message.
func (m *matching) patchTouches(object *release.Object, vendor *tree.Value) []patchTouch {
	var touches []patchTouch
	for _, rule := range m.patchesOf[object] {
		if rule.Drop || object.ID.Kind == "Secret" {
			continue
		}
		for _, t := range patch.Touched(vendor, m.history.binder().followContainers(rule, object, vendor)) {
			t.Vendor, t.Wanted = lock.Redact(t.Name, t.Vendor), lock.Redact(t.Name, t.Wanted)
			touches = append(touches, patchTouch{t, rule.Path.Key("patch").Join(t.Path)})
		}
	}
	return touches
}

// patchedObjects returns what objects rules reach, in the order of the release.
func (m *matching) patchedObjects() []*release.Object {
	return slices.DeleteFunc(slices.Clone(m.release.Objects()), func(o *release.Object) bool { return m.patchesOf[o] == nil })
}

// lockedName returns a touch's name with the container names of the lock.
func (m *matching) lockedName(object *release.Object, t patchTouch) string {
	if object.Layout == nil {
		return t.Name
	}
	for _, container := range object.Workload().Containers() {
		if former, renamed := m.history.former[object.ID.In(container.Name)]; renamed {
			t.Name = strings.Replace(t.Name, "ontainers["+container.Name+"]", "ontainers["+former.Container+"]", 1)
		}
	}
	return t.Name
}

func (e *objectEdit) comparePatched() {
	if !e.history.differs() {
		return
	}
	for _, t := range e.patchTouches(e.object, e.vendor) {
		switch old, recorded := e.Lock.Objects[e.history.lockedAs(e.object.ID)].Lookup(e.lockedName(e.object, t)); {
		case !recorded || tree.Equal(old, t.Vendor) || old == nil && t.Vendor.IsUnset():
		case tree.Equal(t.Vendor, t.Wanted):
			e.adopt(e.object.ID, t.Name, t.origin)
		case t.Wanted == nil && t.Vendor.Kind() == tree.Map:
			// A whole entry that the user deletes, such as a container, changes with every release.
		default:
			e.add(vendorChanged(e.object.ID, setting.Show(old), setting.Show(t.Vendor), t.Wanted, setting.Show).At(t.Name, t.origin))
		}
	}
}
