package editing

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/patch"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// Object is one object of any kind, as an edit goes to it.
type Object struct {
	*View
	*release.Object
}

// Name calls the object for a message.
func (o Object) Name() string { return o.ID.Kind + " " + o.ID.Name }

func (o Object) vendorsValue() *tree.Value { return o.In(o.Document.Parse()) }

// IsDropped reports whether the overlay leaves the object out.
func (o Object) IsDropped() bool { return o.Outcome(o.Object).Dropped }

// Source says whose rule is the closest to reach the object.
func (o Object) Source() Source {
	switch {
	case len(o.ownRules()) > 0 || o.inlineAt() != nil || slices.ContainsFunc(o.Workloads, func(w *release.Workload) bool { return o.SourceOf(w) == Own }):
		return Own
	case o.IsChanged(o.Object):
		return Inherited
	}
	return Vendor
}

// ownRules returns the objects rules, in the section being edited, that reach this object and no other.
func (o Object) ownRules() []*rules.ObjectRule {
	return slices.DeleteFunc(slices.Clone(o.Matches.PatchesOf(o.Object)), func(r *rules.ObjectRule) bool {
		return r.Origin.Shared || rules.ProfileOf(r.Origin) != o.EditedProfile() || r.Name.IsGlob() || len(o.Matches.Named(r.Selector, false)) > 1
	})
}

// inlineAt returns where the section being edited holds the object itself, or nil.
func (o Object) inlineAt() tree.Path {
	for _, entry := range o.Overlay.Section(o.Profile).Add {
		if o.IsOwn() && entry.Path == "" && kube.IDOf(o.Overlay.Value().At(entry.Origin.Path)) == o.ID {
			return entry.Origin.Path
		}
	}
	return nil
}

// selector picks the object and none of its namesakes.
func (o Object) selector() *tree.Value {
	var namesakes []kube.ID
	for _, other := range o.Release.Objects() {
		if other.ID.Name == o.ID.Name && other.ID.Kind == o.ID.Kind {
			namesakes = append(namesakes, other.ID)
		}
	}
	selector := rules.SelectorFor(o.ID, namesakes)
	if len(selector.Kinds) == 0 {
		selector.Kinds = []string{o.ID.Kind}
	}
	return withFields(tree.NewStringMap("kind", selector.Kinds[0]), selector.Value())
}

// without returns the overlay's value less the object's own rules that a test picks.
func (o Object) without(isPicked func(*rules.ObjectRule) bool) *tree.Value {
	root := o.Overlay.Value()
	for _, r := range slices.Backward(o.ownRules()) {
		if isPicked(r) {
			root = rules.Without(root, r.Origin.Path)
		}
	}
	return root
}

func isAny(*rules.ObjectRule) bool    { return true }
func isDrop(r *rules.ObjectRule) bool { return r.Drop }

func (o Object) changed(root *tree.Value, label string) (Edit, error) {
	overlay, err := o.Overlay.Change(root)
	if err != nil {
		return Edit{}, err
	}
	return o.withOverlay(overlay, label), nil
}

// Drop returns the edit that leaves the object out of the result.
func (o Object) Drop() (Edit, error) {
	switch at := o.inlineAt(); {
	case o.IsDropped():
		return Edit{}, errors.New("it is dropped already; r brings it back")
	case at != nil:
		return o.changed(o.without(isAny).Prune(at, len(o.Overlay.Section(o.Profile).Origin.Path)), "delete your "+o.Name())
	}
	return o.changed(o.Overlay.WithLast(o.without(isAny), o.Profile, "objects", o.selector().With("drop", tree.NewBool(true))), "drop "+o.Name())
}

// Reset returns the edit that brings a dropped object back, or else deletes its patches.
func (o Object) Reset() (Edit, error) {
	switch own := o.ownRules(); {
	case slices.ContainsFunc(own, isDrop):
		return o.changed(o.without(isDrop), "bring back "+o.Name())
	case len(own) > 0 && !o.IsDropped():
		return o.changed(o.without(isAny), "delete the patch of "+o.Name())
	case o.IsOwn() && !o.IsDropped():
		return Edit{}, errors.New("this object is yours, so the vendor has no value; d drops it")
	case len(o.Matches.PatchesOf(o.Object)) > 0:
		at := o.Overlay.Locate(o.Matches.PatchesOf(o.Object)[0].Origin)
		return Edit{}, fmt.Errorf("this comes from the rule at %s:%d, which reaches more than this; change it there", at.File, at.Line)
	case o.IsChanged(o.Object):
		return Edit{}, errors.New("it has no patch; its changes come from workload settings or a namespace")
	}
	return Edit{}, errors.New("this is the vendor's object already")
}

// Text returns the object as it comes out, for an editor.
func (o Object) Text() string {
	if len(o.Path) == 0 {
		return o.Body(o.Document)
	}
	return yamledit.Format(o.View.Parse(o.Object))
}

// Rewrite returns the edit after which the object reads as text does.
func (o Object) Rewrite(text string) (Edit, error) {
	objects, err := parseObjects(text, o.Document.Parse().LostValues(o.Path))
	if err != nil {
		return Edit{}, err
	}
	if len(objects) != 1 {
		return Edit{}, errors.New("the text must hold this one object; a adds another")
	}
	return o.become(objects[0], "edit "+o.Name())
}

// become returns the edit that makes the object come out as wanted, by the settings that it has and the smallest patch.
func (o Object) become(wanted *tree.Value, label string) (Edit, error) {
	now := o.View.Parse(o.Object)
	if kube.IDOf(wanted) != kube.IDOf(now) {
		return Edit{}, errors.New("an edit cannot change the kind, name or namespace; drop this object and add another, or move the namespace")
	}
	delta := patch.Between(now, wanted)
	if delta == nil {
		return Edit{State: o.State}, nil
	}
	if at := o.inlineAt(); at != nil && len(o.ownRules()) == 0 {
		inline, err := patch.Apply(o.Overlay.Value().At(at), delta)
		if err != nil {
			return Edit{}, err
		}
		return o.changed(o.Overlay.Value().Set(at, inline), label)
	}
	o, err := o.withRulesFor(wanted)
	if err != nil {
		return Edit{}, err
	}
	base, err := o.unpatched()
	if err != nil {
		return Edit{}, err
	}
	edit, err := o.changed(o.withPatches(ownPatch{o.Object, patch.Between(base, wanted)}), label)
	if o.ID.Kind == "Secret" {
		edit.Caveat = "the overlay holds this Secret's values unencrypted"
	}
	return edit, err
}

// ownPatch is the one patch that an object is to have, which is nil for none.
type ownPatch struct {
	object  *release.Object
	changes *tree.Value
}

// withPatches returns the overlay's value with patches in place of their objects' own rules. A patch has to apply last,
// so it stays where it was only if no other rule for its object follows.
func (v *View) withPatches(patches ...ownPatch) *tree.Value {
	root := v.Overlay.Value()
	var stale []tree.Path
	var added []*tree.Value
	for _, p := range patches {
		o := Object{v, p.object}
		all, own := v.Matches.PatchesOf(p.object), o.ownRules()
		if p.changes != nil && len(own) == 1 && own[0] == all[len(all)-1] {
			root = root.Set(own[0].Origin.Path.Key("patch"), p.changes)
			continue
		}
		for _, r := range own {
			stale = append(stale, r.Origin.Path)
		}
		if p.changes != nil {
			added = append(added, o.selector().With("patch", p.changes))
		}
	}
	// The last goes first, so that the others keep their places.
	slices.SortFunc(stale, func(a, b tree.Path) int { return b[len(b)-1].Index - a[len(a)-1].Index })
	for _, path := range stale {
		root = rules.Without(root, path)
	}
	for _, rule := range added {
		root = v.Overlay.WithLast(root, v.Profile, "objects", rule)
	}
	return root
}

// withoutPatches renders the release without some objects' own rules.
func (v *View) withoutPatches(objects ...*release.Object) (*View, error) {
	none := make([]ownPatch, len(objects))
	for i, object := range objects {
		none[i].object = object
	}
	overlay, err := v.Overlay.Change(v.withPatches(none...))
	if err != nil {
		return nil, err
	}
	return v.session.Try(v.withOverlay(overlay, "").State)
}

// unpatched returns the object as it would come out without its own patches.
func (o Object) unpatched() (*tree.Value, error) {
	if len(o.ownRules()) == 0 {
		return o.View.Parse(o.Object), nil
	}
	if o.View.unpatched[o.Object] == nil {
		tried, err := o.withoutPatches(o.Object)
		if err != nil {
			return nil, err
		}
		o.View.unpatched[o.Object] = tried.Parse(tried.versionOf(o.Object))
	}
	return o.View.unpatched[o.Object], nil
}

// versionOf returns this view's version of an object of another, or nil. They differ once objects have been added.
func (v *View) versionOf(object *release.Object) *release.Object {
	if slices.Contains(v.Release.Objects(), object) {
		return object
	}
	return v.Release.Find(object.ID)
}

// parseObjects refuses a key that is there twice, unless the vendor has it so, since all under the first would be lost.
func parseObjects(text string, vendors []yamledit.LostValue) (objects []*tree.Value, err error) {
	if strings.TrimSpace(text) == "" {
		return nil, Blank("object")
	}
	parsed, err := release.Parse(release.File{Text: text})
	if err != nil {
		return nil, err
	}
	for _, object := range parsed.Objects() {
		document := object.Document.Parse()
		for _, lost := range document.LostValues(object.Path) {
			if !slices.ContainsFunc(vendors, func(known yamledit.LostValue) bool { return slices.Equal(known.Path, lost.Path) }) {
				return nil, &finding.InputError{Location: object.Document.Location(lost.Last), Problem: "the key " + lost.Key + " is there twice", Hint: "merge the two"}
			}
		}
		objects = append(objects, object.In(document))
	}
	if objects == nil {
		return nil, errors.New("this is no Kubernetes object; it needs apiVersion, kind and metadata.name")
	}
	return objects, nil
}
