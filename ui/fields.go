package ui

import (
	"cmp"

	"refit/ui/internal/editing"
	"refit/ui/internal/look"
	"refit/ui/internal/views"
)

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

func fieldIsVendors(m *model) string {
	if reason := noField(m); reason != "" {
		return reason
	}
	return textIf(m.field().Row(editing.Own).Source == editing.Vendor, "this is the vendor's value already")
}

func noField(m *model) string {
	return cmp.Or(noEditableObject(m), textIf(len(m.fields.visible(m)) == 0, "there is no field here"))
}
