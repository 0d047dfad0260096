package ui

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"refit/internal/external/source"
	"refit/internal/finding"
	"refit/internal/text/textfmt"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
)

// noticePrefix starts the line that tells the user why their text came back.
const noticePrefix = "# refit: "

// textEdit is something that the user edits as text.
type textEdit struct {
	// name says what it is, and file what a fault in the text itself is said to be in.
	name, file string
	// original is the text that the session has.
	original string
	rewrite  func(text string) (editing.Edit, error)
}

// keptText is what the user wrote and refit could not take. Its file stays until the text is taken or discarded.
type keptText struct{ text, path string }

// editorClosed reports that the user's editor has exited.
type editorClosed struct {
	textEdit
	path, given string
	err         error
}

func (m *model) editOverlay() {
	v := m.shown()
	m.editAsText(textEdit{v.Overlay.Name, v.Overlay.Name, v.Overlay.Text(), v.Rewrite}, m.subject().Line())
}

func (m *model) editObject() {
	object := m.object()
	m.editAsText(textEdit{object.ID.String(), "", object.Text(), object.Rewrite}, 1)
}

func (m *model) editAsText(e textEdit, line int) {
	kept, isKept := m.kept[e.name]
	if !isKept {
		m.launchEditor(e, e.original, line)
		return
	}
	m.open(&question{
		answers: onKeptText, title: "Your earlier text", text: "Your last text for " + e.name + " was not taken. It lacks any edit that you have made here since.",
		then:      func(m *model) { m.launchEditor(e, kept.text, 1) },
		otherwise: func(m *model) { m.forgetText(e); m.launchEditor(e, e.original, line) },
	})
}

func (m *model) forgetText(e textEdit) {
	if kept, isKept := m.kept[e.name]; isKept {
		_ = os.Remove(kept.path) // a temporary file that stays does no harm
		delete(m.kept, e.name)
	}
}

func (m *model) launchEditor(e textEdit, text string, line int) {
	file, err := os.CreateTemp("", "refit-*.yaml")
	if err == nil {
		_, err = file.WriteString(text)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		m.fail(err)
		return
	}
	closed := editorClosed{textEdit: e, path: file.Name(), given: text}
	m.inEditor = &closed
	m.command(tea.ExecProcess(editorCommand(file.Name(), line), func(err error) tea.Msg { return editorClosed{e, closed.path, text, err} }))
}

// editorCommand leaves the variable's arguments and quotes to the shell, as git does.
func editorCommand(path string, line int) *exec.Cmd {
	editor := strings.TrimSpace(cmp.Or(os.Getenv("KUBE_EDITOR"), os.Getenv("VISUAL"), os.Getenv("EDITOR")))
	if runtime.GOOS == "windows" {
		return exec.Command("cmd", slices.Concat([]string{"/C"}, strings.Fields(cmp.Or(editor, "notepad")), []string{path})...)
	}
	editor = cmp.Or(editor, "vi")
	if slices.Contains([]string{"vi", "vim", "nvim", "nano", "emacs", "micro", "kak"}, filepath.Base(editor)) {
		editor += fmt.Sprintf(" +%d", line)
	}
	return exec.Command("sh", "-c", editor+` "$1"`, "refit", path)
}

func (m *model) takeEditorsText(closed editorClosed) {
	m.inEditor = nil
	m.command(m.mouse.command())
	file, err := source.ReadFile(closed.path)
	if err != nil {
		m.fail(fmt.Errorf("the editor's file cannot be read: %w", err))
		return
	}
	text := file.Text
	if strings.HasPrefix(text, noticePrefix) {
		_, text, _ = strings.Cut(text, "\n")
	}
	m.forgetText(closed.textEdit)
	m.kept[closed.name] = keptText{file.Text, closed.path}
	switch where := "; your text stays in " + closed.path; {
	case closed.err != nil && text == closed.original:
		m.forgetText(closed.textEdit)
		m.fail(fmt.Errorf("the editor failed: %w; check KUBE_EDITOR, VISUAL or EDITOR", closed.err))
	case text == closed.original || strings.TrimSpace(text) == "":
		m.forgetText(closed.textEdit)
		m.status = look.Faint.Of("the text is unchanged or empty, so the edit is cancelled")
	case closed.err != nil:
		m.fail(fmt.Errorf("the editor failed (%w)%s", closed.err, where))
	case file.Text == closed.given:
		m.status = caution("the edit is cancelled" + where)
	default:
		m.takeText(closed.textEdit, text)
	}
}

// takeText makes the edit, or gives the text back with what is wrong.
func (m *model) takeText(e textEdit, text string) {
	edit, err := e.rewrite(text)
	failure := m.attempt(edit, err)
	if failure == nil {
		m.forgetText(e)
		return
	}
	line, problem := 1, explain(failure)
	if fault, isPlaced := errors.AsType[*finding.InputError](err); isPlaced && fault.Location.File == e.file {
		line = fault.Location.Line + 1
		problem = fmt.Sprintf("line %d: %s", line, explain(err))
	} else if isPlaced && e.file != "" {
		problem = err.Error()
	}
	m.launchEditor(e, noticePrefix+textfmt.Printable(problem)+" (leave the file unchanged to cancel)\n"+text, line)
}
