package look

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textarea"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// Input is one line of text being typed. Bubbles edits it; it is drawn here, since its own view scrolls by characters and not by cells.
type Input struct {
	editor textinput.Model
	// isFresh makes the next character replace the whole text, as in a spreadsheet.
	isFresh bool
}

// NewInput returns an input whose text the first character typed replaces.
func NewInput(text string) Input {
	editor := textinput.New()
	editor.KeyMap.Paste.SetEnabled(false) // it would start a clipboard program; the terminal's own paste works
	editor.Cursor.SetMode(cursor.CursorStatic)
	editor.Focus()
	editor.SetValue(text)
	return Input{editor, true}
}

// ContinuedInput returns an input whose text typing adds to.
func ContinuedInput(text string) Input { return Input{NewInput(text).editor, false} }

// Text has no spaces around it.
func (in *Input) Text() string { return strings.TrimSpace(in.editor.Value()) }

// CanMove reports whether the cursor has a place in the text to its left or right.
func (in *Input) CanMove(direction int) bool {
	at := in.editor.Position() + direction
	return !in.isFresh && at >= 0 && at <= len([]rune(in.editor.Value()))
}

// Take passes a key to the text, and reports whether that changed.
func (in *Input) Take(key tea.KeyMsg) bool {
	before := in.editor.Value()
	if key.Paste {
		key.Runes = []rune(strings.TrimSpace(string(key.Runes)))
	}
	isReplaced := in.isFresh && key.Type == tea.KeyRunes && !key.Alt
	if isReplaced {
		in.editor.SetValue("")
	}
	in.isFresh = false
	in.editor, _ = in.editor.Update(key)
	return isReplaced || in.editor.Value() != before
}

// Draw shows the part of the text that the cursor is in.
func (in *Input) Draw(width int, placeholder string) Line {
	runes := []rune(in.editor.Value())
	switch {
	case len(runes) == 0:
		return Join(Selected.Of(" "), Faint.Of(placeholder)).Fit(width)
	case in.isFresh:
		return Selected.Of(string(runes)).Column(width)
	}
	at := in.editor.Position()
	runes = append(runes, ' ')
	before, under := Strong.Of(string(runes[:at])), Selected.Of(string(runes[at]))
	hidden := max(before.Width()+under.Width()+1-width, 0)
	return Join(before.Cut(hidden, before.Width()), under, Strong.Of(string(runes[at+1:]))).Fit(width)
}

// Area is several lines of text being typed.
type Area struct{ editor textarea.Model }

// NewArea puts the cursor at the end of text.
func NewArea(text string) *Area {
	a := &Area{textarea.New()}
	e, plain := &a.editor, Plain.Style()
	e.Prompt, e.MaxHeight, e.MaxWidth = "", 0, 0
	e.FocusedStyle = textarea.Style{Base: plain, CursorLine: plain, Text: plain, Prompt: plain, EndOfBuffer: plain, LineNumber: Faint.Style(), CursorLineNumber: Accent.Style()}
	e.KeyMap.Paste.SetEnabled(false)
	e.Cursor.Style = Inherited.Style()
	e.Cursor.SetMode(cursor.CursorStatic)
	e.Focus()
	e.SetValue(text)
	return a
}

// Text returns all the lines.
func (a *Area) Text() string { return a.editor.Value() }

// Take passes a key to the text, and reports whether that changed.
func (a *Area) Take(key tea.KeyMsg) bool {
	before := a.Text()
	if key.Paste {
		key.Runes = []rune(PastedText(key))
	}
	a.editor, _ = a.editor.Update(key)
	return a.Text() != before
}

// PastedText returns a paste with the line ends of a file, since terminals send their own.
func PastedText(key tea.KeyMsg) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(key.Runes))
}

// Draw shows the lines around the cursor.
func (a *Area) Draw(width, height int) []Line {
	a.editor.SetWidth(width)
	a.editor.SetHeight(height)
	a.editor.View() // it can scroll only through what it has laid out
	a.editor, _ = a.editor.Update(nil)
	lines := Rendered(a.editor.View())
	for i, l := range lines {
		if safe := Plain.Of(l.String()); safe.String() != ansi.Strip(l.Render()) {
			lines[i] = safe
		}
	}
	return lines
}
