package ui

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"refit/ui/internal/editing"
)

// maxPreviewed is how many workloads an edit may reach and still be applied anew on every key.
const maxPreviewed = 100

// form fills in an [editing.Form], and tries its edit on every key.
type form struct {
	spec    *editing.Form
	answers editing.Answers
	fields  list
	input   input
	// choices holds the options of the field under the cursor, narrowed by what was typed. Its cursor is -1 on none.
	choices list
	// answered holds the fields that an option of another has filled.
	answered editing.Answers
	// apply makes the edit, and reports whether the form is done.
	apply func(m *model, f *form) bool

	trial trial
}

// trial is what the answers so far would do.
type trial struct {
	edit    editing.Edit
	reading string
	err     error
	view    *editing.View
}

func newForm(m *model, spec *editing.Form) *form {
	f := &form{spec: spec, answers: maps.Clone(spec.Answers), apply: applyEdit}
	f.enter(f.indexOf(spec.Start))
	f.try(m)
	return f
}

func (m *model) openForm(spec *editing.Form) { m.open(newForm(m, spec)) }

func applyEdit(m *model, f *form) bool {
	if !m.do(f.trial.edit, nil) {
		return false
	}
	m.settings.show(m, func(r editing.Row) bool { return r.Source == editing.Own && r.Yours == f.trial.reading })
	return true
}

func (*form) scope() scope             { return inForm }
func (f *form) preview() *editing.View { return f.trial.view }
func (f *form) help() string           { return f.field().Help }
func (f *form) all() []editing.Field   { return f.spec.Fields(f.answers) }
func (f *form) field() editing.Field   { return f.all()[f.fields.cursor] }

// indexOf returns the place of a field, or that of the first if it is not shown.
func (f *form) indexOf(name string) int {
	return max(slices.IndexFunc(f.all(), func(field editing.Field) bool { return field.Name == name }), 0)
}

// answer fills in the current field. The cursor stays on it, though fields above may come and go.
func (f *form) answer(text string, others editing.Answers) {
	name := f.field().Name
	f.answers[name], f.answered = text, others
	maps.Copy(f.answers, others)
	f.fields.cursor = f.indexOf(name)
}

// options returns those of the current field that fit what was typed, with the ones that start so first.
func (f *form) options() []editing.Option {
	options := slices.Clone(filtered(&f.choices, f.field().Options, func(o editing.Option) string { return o.Text + o.Note }))
	rank := func(o editing.Option) int {
		return strings.Index(strings.ToLower(o.Text+" "+f.choices.filter), strings.ToLower(f.choices.filter))
	}
	slices.SortStableFunc(options, func(a, b editing.Option) int { return min(rank(a), 1) - min(rank(b), 1) })
	return options
}

// enter puts the cursor on a field.
func (f *form) enter(at int) {
	f.fields.cursor, f.choices = at, list{}
	answer := f.answers[f.field().Name]
	f.input = newInput(answer)
	if f.field().Closed {
		answer = cmp.Or(answer, f.field().Placeholder)
	}
	f.choices.cursor = slices.IndexFunc(f.options(), func(o editing.Option) bool { return o.Text == answer })
}

func (f *form) try(m *model) {
	f.trial = trial{}
	if _, f.trial.err = f.spec.Check(f.answers); f.trial.err == nil {
		f.trial.edit, f.trial.reading, f.trial.err = f.spec.Edit(f.answers)
	}
	if f.trial.err == nil && f.trial.edit.Reach <= maxPreviewed {
		f.trial.view, f.trial.err = m.session.Try(f.trial.edit.State)
	}
}

func (f *form) typed(m *model, key tea.KeyMsg) {
	if !f.input.take(key) {
		return
	}
	text := f.input.text()
	f.choices = list{filter: text, cursor: -1}
	if options := f.options(); f.field().Closed && text != "" && len(options) > 0 {
		text, f.choices.cursor = options[0].Text, 0
	}
	f.answer(text, nil)
	f.try(m)
}

func (f *form) choose(m *model, direction int) {
	options := f.options()
	if len(options) == 0 {
		f.step(direction)
		return
	}
	f.choices.cursor = (max(f.choices.cursor, -max(direction, 0)) + direction + len(options)) % len(options)
	option := options[f.choices.cursor]
	f.input = newInput(option.Text)
	f.answer(option.Text, option.Also)
	f.try(m)
}

func (f *form) step(delta int) {
	count := len(f.all())
	f.enter(((f.fields.cursor+delta)%count + count) % count)
}

func (f *form) confirm(m *model) {
	if at, err := f.spec.Check(f.answers); err != nil {
		f.enter(at)
		m.fail(err)
		return
	}
	if blank := f.firstBlank(); blank >= 0 && blank <= f.fields.cursor {
		f.enter(blank)
		m.fail(f.trial.err)
		return
	}
	isOpen := func(later editing.Field) bool {
		_, isAnswered := f.answered[later.Name]
		return later.Asked && !isAnswered
	}
	if slices.ContainsFunc(f.all()[f.fields.cursor+1:], isOpen) {
		f.step(1)
		return
	}
	f.submit(m)
}

// firstBlank returns the place of the field that the edit is waiting for, or -1.
func (f *form) firstBlank() int {
	var blank editing.Blank
	if !errors.As(f.trial.err, &blank) {
		return -1
	}
	return slices.IndexFunc(f.all(), func(field editing.Field) bool {
		return string(blank) == cmp.Or(field.Label, field.Name) && f.answers[field.Name] == ""
	})
}

// submit reports whether the form has closed.
func (f *form) submit(m *model) bool {
	if f.trial.err != nil {
		m.fail(f.trial.err)
		return false
	}
	self := m.dialog()
	if m.close(); !f.apply(m, f) {
		m.open(self)
		return false
	}
	return true
}

func (f *form) submitAndSave(m *model) {
	if f.submit(m) {
		m.save()
	}
}
