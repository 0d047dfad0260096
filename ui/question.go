package ui

import "refit/ui/internal/look"

// question asks for one of the keys of its scope.
type question struct {
	answers     scope
	title, text string
	// then is what agreeing does, and otherwise what the other answer does, in a scope that has one.
	then, otherwise func(*model)
}

func (q *question) scope() scope { return q.answers }

func (q *question) proceed(m *model) { answer(q.then)(m) }
func (q *question) decline(m *model) { answer(q.otherwise)(m) }

// answer closes the question, and then acts.
func answer(action func(*model)) func(*model) {
	return func(m *model) {
		m.close()
		action(m)
	}
}

func (q *question) widest(m *model) int {
	widest := len(q.text)
	for _, l := range q.keyLines(m) {
		widest = max(widest, l.Width())
	}
	return widest + 2
}

func (q *question) keyLines(m *model) (keys []look.Line) {
	for _, b := range m.keys.in(q.answers) {
		if b.whyNot(m) == "" {
			keys = append(keys, look.Join(look.Accent.Of(b.keyNames()[0]).Fit(7), look.Plain.Of(b.help)).Pressing(b.keyNames()[0]))
		}
	}
	return keys
}

func (q *question) draw(m *model, width, height int) look.Pane {
	keys := q.keyLines(m)
	lines := look.Spaced(look.AtMost(look.Plain.Wrapped(q.text, width-2), height-len(keys)-3), keys)
	return look.Pane{Title: look.Heading(q.title, true), Body: append(append([]look.Line{nil}, look.Indented(2, lines)...), nil)}
}

// report shows an error that is too long for the status line.
func (m *model) report(title string, err error) {
	m.open(&question{answers: onError, title: title, text: err.Error()})
}
