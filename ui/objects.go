package ui

import (
	"cmp"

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

// fieldsPane shows the values of the object under the cursor, with the vendor's beside the user's.
type fieldsPane struct {
	look.Rows[editing.ObjectField]
	all    []editing.ObjectField
	rowsOf listKey
}

// largeObject is the size from which an object is read only once its fields are opened, and not as the cursor passes.
const largeObject = 32 << 10

func (*fieldsPane) scopes() []scope { return []scope{inFields} }

func (f *fieldsPane) scroller(m *model) look.Scroller { return f.Holding(len(f.visible(m))) }

func (f *fieldsPane) visible(m *model) []editing.ObjectField {
	if key := (listKey{view: m.shown(), filter: f.Filter()}); key != f.rowsOf {
		if object, has := m.objects.current(m); !has {
			f.all = nil
		} else if key.view != f.rowsOf.view {
			f.all = object.Fields()
		}
		f.Replace(look.Filtered(f.Filter(), f.all, func(field editing.ObjectField) string { return field.Name + " " + field.Result.Text() }),
			func(a, b editing.ObjectField) bool { return a.Name == b.Name })
		f.rowsOf = key
	}
	return f.Entries
}

func (f *fieldsPane) draw(m *model, width, height int) look.Pane {
	object, has := m.objects.current(m)
	if !has {
		return look.Pane{}
	}
	p := look.Pane{HasFocus: m.hasFocus(f), ListTop: 1}
	if p.Title = look.Heading(object.Name(), p.HasFocus); m.focus != f && f.all == nil && len(object.Document.Body) > largeObject {
		p.Body = []look.Line{look.Faint.F("   %d KiB; enter lists its fields", len(object.Document.Body)>>10)}
		return p
	}
	fields, source := f.visible(m), object.Source()
	rows := make([]editing.Row, len(fields))
	for i, field := range fields {
		rows[i] = field.Row(source)
	}
	table := views.NewSettings(rows, width)
	p.Body = append([]look.Line{table.Head()}, f.Window(len(rows), height-1, func(i int) []look.Line {
		if m.focus != f {
			return table.Lines(rows[i], true, look.Off)
		}
		return table.Lines(rows[i], true, f.At(i, p.HasFocus))
	})...)
	p.Title, p.Corner = look.Separated(look.Spaces(2), p.Title, f.FilterNote(len(fields), len(f.all))), f.Position()
	return p
}

// showNewSince moves the cursor to a field that the object did not have in an earlier view.
func (f *fieldsPane) showNewSince(m *model, earlier *editing.View) {
	object, has := m.objects.current(m)
	if !has || earlier.Release.Find(object.ID) == nil {
		return
	}
	object.View, object.Object = earlier, earlier.Release.Find(object.ID)
	known := map[string]bool{}
	for _, field := range object.Fields() {
		known[field.Name] = true
	}
	f.visible(m)
	f.Show(func(field editing.ObjectField) bool { return !known[field.Name] })
}

// field returns the one under the cursor, for a key that [noField] guards.
func (m *model) field() editing.ObjectField { return m.fields.visible(m)[m.fields.Cursor] }

func (m *model) editField() {
	form, err := m.object().FieldForm(m.field())
	if err != nil {
		m.fail(err)
		return
	}
	m.openForm(form)
}

func (m *model) addField()    { m.openForm(m.object().NewFieldForm()) }
func (m *model) removeField() { m.do(m.object().RemoveField(m.field())) }
func (m *model) resetField()  { m.do(m.object().ResetField(m.field())) }

func (m *model) leaveFields() {
	if !m.clearFilter() {
		m.focusOn(&m.objects)
	}
}

func noField(m *model) string {
	return cmp.Or(noEditableObject(m), textIf(len(m.fields.visible(m)) == 0, "there is no field here"))
}

func (m *model) pickNewObject() {
	var choices []choice
	for _, template := range editing.Templates {
		choices = append(choices, choice{template.Kind, template.About, func(m *model) { m.openForm(m.shown().AddForm(template)) }})
	}
	m.pick("Add an object", append(choices, choice{"File", "a file or folder of your objects", func(m *model) { m.openForm(m.shown().AddFileForm()) }}))
}
