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
)

// noticePrefix starts the line that tells the user why their text came back.
const noticePrefix = "# refit: "

// editorClosed reports that the user's editor has exited.
type editorClosed struct {
	path, given string
	err         error
}

func (m *model) editAsText() { m.launchEditor(m.shown().Overlay.Text(), m.subject().Line()) }

func (m *model) launchEditor(text string, line int) {
	file, err := os.CreateTemp("", "refit-*.yaml")
	if err == nil {
		_, err = file.WriteString(text)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		m.fail(err)
		return
	}
	m.isInEditor = true
	m.next = tea.ExecProcess(editorCommand(file.Name(), line), func(err error) tea.Msg { return editorClosed{file.Name(), text, err} })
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
	m.isInEditor = false
	file, err := source.ReadFile(closed.path)
	_ = os.Remove(closed.path) // a temporary file that stays does no harm
	if err = cmp.Or(closed.err, err); err != nil {
		m.fail(fmt.Errorf("the editor failed: %w; check KUBE_EDITOR, VISUAL or EDITOR", err))
		return
	}
	if file.Text == closed.given {
		m.status = faint.of("the text is unchanged, so the edit is cancelled")
		return
	}
	text := file.Text
	if strings.HasPrefix(text, noticePrefix) {
		_, text, _ = strings.Cut(text, "\n")
	}
	edit, err := m.shown().Rewrite(text)
	if err == nil && m.do(edit, nil) {
		return
	}
	line, problem := 1, strings.TrimPrefix(m.status.String(), "✗ ")
	if fault := new(finding.InputError); errors.As(err, &fault) && fault.Location.File != m.shown().Overlay.Name {
		problem = err.Error()
	} else if errors.As(err, &fault) {
		line = fault.Location.Line + 1
		problem = fmt.Sprintf("line %d: %s", line, explain(err))
	}
	m.launchEditor(noticePrefix+textfmt.Printable(problem)+" (leave the file unchanged to cancel)\n"+text, line)
}
