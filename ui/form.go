package ui

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"refit/internal/kube/release"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
)

// form fills in an [editing.Form], and tries its edit on every key.
type form struct {
	spec    *editing.Form
	answers editing.Answers
	fields  look.List
	input   look.Input
	// area stands in for the input while the answer has several lines.
	area *look.Area
	// choices holds the options of the field under the cursor, narrowed by what was typed. Its cursor is -1 on none.
	choices look.List
	// replaced holds what the other fields had, which the answer to this one has filled.
	replaced editing.Answers
	// act, unless nil, is what the form does in place of an edit. Such a form floats, and previews nothing.
	act func(m *model, a editing.Answers) error

	trial trial
}

// trial is what the answers so far would do.
type trial struct {
	edit    editing.Edit
	reading string
	err     error
	// view is the release with the edit made, or while isDue is set with the one before.
	view  *editing.View
	isDue bool
}

// docked is a form. One that edits takes the place of the settings, so that its effect stays in view.
type docked interface {
	dialog
	drawer
	asForm() *form
	help() string
}

// docked returns the open form that edits, or nil.
func (m *model) docked() docked {
	for _, d := range m.dialogs {
		if d, isForm := d.(docked); isForm && d.asForm().act == nil {
			return d
		}
	}
	return nil
}

func newForm(m *model, spec *editing.Form, act func(*model, editing.Answers) error) *form {
	f := &form{spec: spec, answers: maps.Clone(spec.Answers), act: act}
	if act == nil {
		m.liveDiff, m.liveNodes = detailPane{}, detailPane{tab: nodesTab}
	}
	f.enter(f.indexOf(spec.Start))
	f.try(m)
	return f
}

func (m *model) openForm(spec *editing.Form) {
	if m.screen != objectsScreen && m.screen != workloadsScreen {
		m.show(workloadsScreen)
	}
	m.open(newForm(m, spec, nil))
}

// ask opens a form whose answers are for something else than an edit.
func (m *model) ask(spec *editing.Form, act func(*model, editing.Answers) error) {
	m.open(newForm(m, spec, act))
}

func (f *form) scope() scope {
	if f.area != nil {
		return inLines
	}
	return inForm
}

func (f *form) asForm() *form        { return f }
func (f *form) help() string         { return f.field().Help }
func (f *form) all() []editing.Field { return f.spec.Fields(f.answers) }
func (f *form) field() editing.Field { return f.all()[f.fields.Cursor] }

// hasTyping reports whether closing the form would lose anything.
func (f *form) hasTyping() bool {
	if f.area != nil && strings.TrimSpace(f.area.Text()) != "" {
		return true
	}
	for name, text := range f.answers {
		if text != f.spec.Answers[name] {
			return true
		}
	}
	return false
}

// cancel closes the form, but asks before it loses a text of several lines.
func (f *form) cancel(m *model) {
	isAtStake := func(field editing.Field) bool {
		text := f.answers[field.Name]
		return text != f.spec.Answers[field.Name] && (strings.Contains(text, "\n") || f.area != nil)
	}
	if !slices.ContainsFunc(f.all(), isAtStake) {
		m.close()
		return
	}
	m.open(&question{answers: onCancel, title: "Unapplied text", text: "What you have typed is not applied.", then: (*model).close})
}

// indexOf returns the place of a field, or that of the first if it is not shown.
func (f *form) indexOf(name string) int {
	return max(slices.IndexFunc(f.all(), func(field editing.Field) bool { return field.Name == name }), 0)
}

// answer fills in the current field, and maybe others with it. The cursor stays on it, though fields above may come and go.
func (f *form) answer(text string, others editing.Answers) {
	name := f.field().Name
	maps.Copy(f.answers, f.replaced)
	f.answers[name], f.replaced = text, editing.Answers{}
	for other, answer := range others {
		f.replaced[other], f.answers[other] = f.answers[other], answer
	}
	f.fields.Cursor = f.indexOf(name)
}

// options returns those of the current field that fit what was typed, with the ones that start so first.
func (f *form) options() []editing.Option {
	typed := f.choices.Filter()
	if complete := f.field().Complete; complete != nil {
		return slices.DeleteFunc(complete(typed), func(o editing.Option) bool { return !strings.HasPrefix(o.Text, typed) })
	}
	options := slices.Clone(look.Filtered(typed, f.field().Options, func(o editing.Option) string { return o.Text + o.Note }))
	rank := func(o editing.Option) int {
		return strings.Index(strings.ToLower(o.Text+" "+typed), strings.ToLower(typed))
	}
	slices.SortStableFunc(options, func(a, b editing.Option) int { return min(rank(a), 1) - min(rank(b), 1) })
	return options
}

// enter puts the cursor on a field.
func (f *form) enter(at int) {
	f.fields.Cursor, f.choices, f.replaced, f.area = at, look.List{}, nil, nil
	answer := f.answers[f.field().Name]
	if f.input = look.NewInput(answer); f.field().Lines && strings.Contains(answer, "\n") {
		f.area = look.NewArea(textIf(answer != "\n", answer))
	}
	if f.field().Closed {
		answer = cmp.Or(answer, f.field().Placeholder)
	}
	f.choices.Cursor = slices.IndexFunc(f.options(), func(o editing.Option) bool { return o.Text == answer })
}

// try works out the edit. Its preview follows in a message of its own, so that a key is on the screen
// before the release is rendered again, and keys that come fast share one preview.
func (f *form) try(m *model) {
	last := f.trial
	f.trial = trial{}
	if _, f.trial.err = f.spec.Check(f.answers); f.trial.err == nil {
		f.trial.edit, f.trial.reading, f.trial.err = f.spec.Edit(f.answers)
	}
	if f.trial.err == nil && f.act == nil && f.trial.edit.Reach <= editing.MaxPreviewed {
		if f.trial.view, f.trial.isDue = last.view, true; !last.isDue {
			m.tasks = append(m.tasks, func() tea.Msg { return previewDue{} })
		}
	}
}

// previewDue asks for the open form's preview.
type previewDue struct{}

func (m *model) preview() {
	if d := m.docked(); d != nil && d.asForm().trial.isDue {
		t := &d.asForm().trial
		t.isDue = false
		if t.edit, t.err = t.edit.Finished(); t.err != nil {
			t.view = nil
			return
		}
		t.view, t.err = m.session.Try(t.edit.State)
	}
}

func (f *form) typed(m *model, key tea.KeyMsg) {
	switch {
	case f.area != nil:
		if f.area.Take(key) {
			f.answer(f.area.Text(), nil)
			f.try(m)
		}
	case key.Paste && f.takeLines(m, look.PastedText(key)):
	case f.input.Take(key):
		f.takeInput(m)
	}
}

func (f *form) takeInput(m *model) {
	text := f.input.Text()
	f.choices = look.List{Cursor: -1}
	f.choices.SetFilter(text)
	if options := f.options(); f.field().Closed && text != "" && len(options) > 0 {
		text, f.choices.Cursor = options[0].Text, 0
	}
	var others editing.Answers
	if f.spec.Expand != nil {
		others = f.spec.Expand(f.field().Name, text)
	}
	f.answer(text, others)
	f.try(m)
}

// takeLines takes a paste that one line cannot hold, or that is YAML for the whole form. It reports whether it has.
func (f *form) takeLines(m *model, text string) bool {
	hasLines := strings.Contains(strings.TrimSpace(text), "\n")
	switch {
	case hasLines && f.field().Lines:
		f.answer(text, nil)
		f.enter(f.fields.Cursor)
		f.try(m)
	case f.spec.Paste != nil && (hasLines || editing.LooksLikeYAML(text) && f.fields.Cursor == 0):
		spec := f.spec.Paste(f.field().Name, text)
		m.close()
		m.openForm(spec)
	default:
		return false
	}
	return true
}

// passOn gives a key that the form has a binding for to its text.
func passOn(kind tea.KeyType) func(*model) {
	return func(m *model) { m.dialog().(docked).asForm().typed(m, tea.KeyMsg{Type: kind}) }
}

func (f *form) choose(m *model, direction int) {
	options := f.options()
	if len(options) == 0 {
		f.step(direction)
		return
	}
	f.choices.Cursor = (max(f.choices.Cursor, -max(direction, 0)) + direction + len(options)) % len(options)
	option := options[f.choices.Cursor]
	if f.input = look.NewInput(option.Text); f.field().Complete != nil {
		f.input = look.ContinuedInput(option.Text)
	}
	f.answer(option.Text, option.Also)
	f.try(m)
}

// completion returns what all that could complete the typed text start with, if that is more than it.
func (f *form) completion() string {
	typed := f.input.Text()
	if f.field().Complete == nil || typed == "" {
		return ""
	}
	var common []rune
	for _, option := range f.field().Complete(typed) {
		text := []rune(option.Text)
		if !strings.HasPrefix(option.Text, typed) {
			continue
		} else if common == nil {
			common = text
		}
		for !strings.HasPrefix(option.Text, string(common)) {
			common = common[:len(common)-1]
		}
	}
	return textIf(len(string(common)) > len(typed), string(common))
}

// next completes a path as a shell does, and else goes to the next field.
func (f *form) next(m *model) {
	if text := f.completion(); text != "" {
		f.input = look.ContinuedInput(text)
		f.takeInput(m)
	} else {
		f.step(1)
	}
}

func (f *form) step(delta int) {
	count := len(f.all())
	f.enter(((f.fields.Cursor+delta)%count + count) % count)
}

// nextAsked returns the place of the field that Enter goes on to, or -1 if it applies.
func (f *form) nextAsked() int {
	isOpen := func(later editing.Field) bool {
		_, isAnswered := f.replaced[later.Name]
		return later.Asked && !isAnswered
	}
	at := slices.IndexFunc(f.all()[f.fields.Cursor+1:], isOpen)
	switch {
	case at < 0:
		return -1
	case len(f.replaced) == 0:
		at = 0
	}
	return f.fields.Cursor + 1 + at
}

func (f *form) hint(_ *model, hint string) string {
	switch next := f.nextAsked(); {
	case hint == "apply" && next >= 0 && f.area == nil:
		return "next: " + cmp.Or(f.all()[next].Label, f.all()[next].Name)
	case hint == "apply":
		return f.spec.Verb
	case hint == "next field" && f.completion() != "":
		return "complete"
	case hint == "next field" && len(f.all()) == 1, hint == "choose" && len(f.options()) == 0, hint == "apply and save" && f.act != nil:
		return hidden
	}
	return ""
}

func (f *form) confirm(m *model) {
	if at, err := f.spec.Check(f.answers); err != nil {
		f.enter(at)
		m.fail(err)
	} else if blank := f.firstBlank(); blank >= 0 && blank <= f.fields.Cursor {
		f.enter(blank)
		m.fail(f.trial.err)
	} else if next := f.nextAsked(); next >= 0 {
		f.enter(next)
	} else {
		f.submit(m)
	}
}

// firstBlank returns the place of the field that the edit is waiting for, or -1.
func (f *form) firstBlank() int {
	blank, isBlank := errors.AsType[editing.Blank](f.trial.err)
	return slices.IndexFunc(f.all(), func(field editing.Field) bool {
		return isBlank && string(blank) == cmp.Or(field.Label, field.Name) && f.answers[field.Name] == ""
	})
}

// submit reports whether the form has closed.
func (f *form) submit(m *model) bool {
	if f.trial.err != nil {
		m.fail(f.trial.err)
		return false
	}
	self := m.dialog()
	if m.close(); !f.apply(m) {
		m.open(self)
		return false
	}
	return true
}

func (f *form) apply(m *model) bool {
	if f.act != nil {
		if f.trial.err = f.act(m, f.answers); f.trial.err != nil {
			m.fail(f.trial.err)
		}
		return f.trial.err == nil
	}
	before := m.session.Now()
	if !m.do(f.trial.edit, nil) {
		return false
	}
	if m.screen == workloadsScreen {
		m.settings.show(m, func(r editing.Row) bool { return r.Source == editing.Own && r.Yours == f.trial.reading })
	} else if m.objects.visible(m); f.spec.IsWide {
		m.objects.Show(func(o *release.Object) bool { return before.Release.Find(o.ID) == nil })
	} else if m.focus == &m.fields {
		m.fields.showNewSince(m, before)
	}
	return true
}

func (f *form) submitAndSave(m *model) {
	if f.submit(m) && f.act == nil {
		m.save()
	}
}
