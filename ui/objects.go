package ui

import (
	"refit/internal/kube/release"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
	"refit/ui/internal/views"
)

// objectsPane lists every object of the result, and those that are dropped.
type objectsPane struct {
	look.Rows[*release.Object]
	rowsOf listKey
}

func (*objectsPane) scopes() []scope { return []scope{inObjects} }

func (o *objectsPane) scroller(m *model) look.Scroller { return o.Holding(len(o.visible(m))) }

func (o *objectsPane) visible(m *model) []*release.Object {
	v := m.shown()
	if key := (listKey{view: v, filter: o.Filter()}); key != o.rowsOf {
		found := look.Filtered(o.Filter(), v.Release.Objects(), func(o *release.Object) string {
			return o.ID.Kind + " " + o.ID.Name + " " + o.ID.String() + textIf(v.IsChanged(o), " changed")
		})
		isAnother := o.rowsOf.view == nil || o.rowsOf.view.Release != v.Release
		o.Replace(found, func(a, b *release.Object) bool { return a == b || isAnother && a.ID == b.ID })
		o.rowsOf = key
	}
	return o.Entries
}

func (o *objectsPane) current(m *model) (editing.Object, bool) {
	o.visible(m)
	object, has := o.Current()
	return editing.Object{View: m.shown(), Object: object}, has
}

// object returns the one under the cursor, for a key that [noObject] guards.
func (m *model) object() editing.Object {
	object, _ := m.objects.current(m)
	return object
}

func (o *objectsPane) draw(m *model, width, height int) look.Pane {
	visible, table, p := o.visible(m), views.NewObjects(m.shown(), width), look.Pane{HasFocus: m.hasFocus(o)}
	if height > 1 {
		p.Body, p.ListTop = []look.Line{table.Head()}, 1
	}
	p.Body = append(p.Body, o.Window(len(visible), height-p.ListTop, func(i int) []look.Line {
		return []look.Line{table.Row(visible[i], o.At(i, p.HasFocus))}
	})...)
	if p.Title = o.FilterNote(len(visible), len(m.shown().Release.Objects())); height > 1 {
		p.Corner = o.Position()
	}
	return p
}

func (o *objectsPane) hint(m *model, hint string) string {
	return textIf(hint == "vendor's" && m.object().IsDropped(), "bring back")
}

func (m *model) leaveObjects() {
	if !m.clearFilter() {
		m.show(workloadsScreen)
	}
}

func (m *model) dropObject()  { m.do(m.object().Drop()) }
func (m *model) resetObject() { m.do(m.object().Reset()) }

func noObject(m *model) string {
	_, has := m.objects.current(m)
	return textIf(!has, "there is no object here")
}

func noEditableObject(m *model) string {
	if reason := noObject(m); reason != "" {
		return reason
	}
	return textIf(m.object().IsDropped(), "this object is dropped; r in the list brings it back")
}

func objectIsVendors(m *model) string {
	if reason := noObject(m); reason != "" {
		return reason
	}
	return textIf(!m.shown().IsChanged(m.object().Object), "this is the vendor's object already")
}

func (m *model) pickNewObject() {
	var choices []choice
	for _, template := range editing.Templates {
		choices = append(choices, choice{template.Kind, template.About, func(m *model) { m.openForm(m.shown().AddForm(template)) }})
	}
	m.pick("Add an object", append(choices, choice{"File", "a file or folder of your objects", func(m *model) { m.openForm(m.shown().AddFileForm()) }}))
}
