package ui

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/term"
)

var errNoTerminal = errors.New("editing needs a terminal; without one, use refit render for the patched manifest, or refit check for findings")

// terminal is where keys come from and frames go, which leaves stdin and stdout free for pipes.
type terminal struct{ in, out *os.File }

func openTerminal() (terminal, error) {
	inDevice, outDevice := "/dev/tty", "/dev/tty"
	if runtime.GOOS == "windows" {
		inDevice, outDevice = "CONIN$", "CONOUT$"
	}
	t := terminal{terminalOr(os.Stdin, inDevice), terminalOr(os.Stdout, outDevice)}
	if t.in == nil || t.out == nil || os.Getenv("TERM") == "dumb" {
		t.close()
		return terminal{}, errNoTerminal
	}
	return t, nil
}

// terminalOr returns standard if it is a terminal, and else the device, or nil.
func terminalOr(standard *os.File, device string) *os.File {
	if term.IsTerminal(standard.Fd()) {
		return standard
	}
	file, _ := os.OpenFile(device, os.O_RDWR, 0)
	return file
}

func (t terminal) close() {
	for _, file := range []*os.File{t.in, t.out} {
		if file != nil && file != os.Stdin && file != os.Stdout {
			file.Close()
		}
	}
}

// panicGuard turns a panic into an orderly exit. Bubble Tea's own guard prints to stdout,
// which may be a pipe to kubectl.
type panicGuard struct {
	model  *model
	quit   func()
	report string
}

func (g *panicGuard) Init() tea.Cmd { return tea.Batch(g.model.mouse.command(), g.model.due()) }

func (g *panicGuard) Update(msg tea.Msg) (self tea.Model, cmd tea.Cmd) {
	self = g
	defer g.catch()
	if g.report == "" {
		g.model.update(msg)
		cmd = g.model.due()
	}
	return self, cmd
}

func (g *panicGuard) View() string {
	defer g.catch()
	if g.report != "" {
		return ""
	}
	return g.model.view()
}

func (g *panicGuard) catch() {
	if problem := recover(); problem != nil {
		g.report = fmt.Sprintf("panic: %v\n\n%s", problem, debug.Stack())
		go g.quit()
	}
}
