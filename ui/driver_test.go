package ui

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

const overlayHeader = "apiVersion: refit/v1\nkind: Overlay\n"

// driver presses keys on a model that has no terminal, and checks every frame that it draws.
type driver struct {
	testing.TB
	*model
	overlayPath string
	// holdsTasks leaves work in the background undone, as if it were slow.
	holdsTasks bool
}

func sample(name string) string { return testenv.Root("testdata", name) }

// onSample opens the sample driver and its nodes, with the given rules if there are any.
func onSample(tb testing.TB, rules string) *driver {
	return drive(tb, Config{Release: []string{sample("driver-v1.yaml")}, Nodes: sample("nodes.yaml")}, rules)
}

func onManifest(tb testing.TB, manifest string) *driver {
	return drive(tb, Config{Release: []string{testenv.Write(tb, filepath.Join(tb.TempDir(), "release.yaml"), manifest)}}, "")
}

func drive(tb testing.TB, config Config, rules string) *driver {
	tb.Helper()
	if config.Overlay == "" && config.Release != nil {
		config.Overlay = filepath.Join(tb.TempDir(), "refit.yaml")
	}
	tb.Setenv("XDG_STATE_HOME", tb.TempDir())
	tb.Setenv("XDG_CACHE_HOME", tb.TempDir())
	tb.Setenv("KUBECONFIG", filepath.Join(tb.TempDir(), "none"))
	if rules != "" {
		testenv.Write(tb, config.Overlay, overlayHeader+rules)
	}
	m, err := open(context.Background(), config, newKeymap())
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = m.closeDrafts() })
	d := &driver{TB: tb, model: m, overlayPath: config.Overlay}
	return d.send(nil)
}

func keyNamed(name string) tea.KeyMsg {
	if name == "space" {
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}}
	}
	for kind := tea.KeyF20; kind <= tea.KeyBackspace; kind++ {
		if kind != tea.KeyRunes && kind.String() == name {
			return tea.KeyMsg{Type: kind}
		}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

// keys presses each word of script: the name of a key, or else text to type.
func (d *driver) keys(script string) *driver {
	d.Helper()
	for name := range strings.FieldsSeq(script) {
		d.send(keyNamed(name))
	}
	return d
}

func (d *driver) send(msg tea.Msg) *driver {
	d.Helper()
	d.update(msg)
	for d.screen(); len(d.tasks) > 0 && !d.holdsTasks; d.screen() {
		task := d.tasks[0]
		d.tasks = d.tasks[1:]
		d.update(task())
	}
	return d
}

func (d *driver) resize(width, height int) *driver {
	return d.send(tea.WindowSizeMsg{Width: width, Height: height})
}

// styleEscape matches the styles that refit uses, and so none that a manifest might smuggle in, such as a background or a blink.
var styleEscape = regexp.MustCompile(`\x1b\[(?:(?:[0127]|3[1-6]|94);?)*m`)

// screen returns the frame as plain text, having checked that it fits and holds nothing but styles and text.
func (d *driver) screen() string {
	d.Helper()
	frame := styleEscape.ReplaceAllString(d.view(), "")
	lines := strings.Split(frame, "\n")
	if len(lines) != d.height {
		d.Fatalf("%d lines on a screen of %d:\n%s", len(lines), d.height, frame)
	}
	for _, l := range lines {
		if width := ansi.StringWidth(l); width != d.width || strings.ContainsFunc(l, unicode.IsControl) {
			d.Fatalf("line %q takes %d of %d cells, or holds a control character:\n%s", l, width, d.width, frame)
		}
	}
	return frame
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// sees checks for texts on the screen, in which any run of spaces counts as one.
func (d *driver) sees(texts ...string) *driver {
	d.Helper()
	for _, text := range texts {
		if !strings.Contains(squeeze(d.screen()), text) {
			d.Fatalf("no %q on the screen:\n%s", text, d.screen())
		}
	}
	return d
}

func (d *driver) lacks(text string) *driver {
	d.Helper()
	if strings.Contains(squeeze(d.screen()), text) {
		d.Fatalf("%q is on the screen:\n%s", text, d.screen())
	}
	return d
}

// holds checks what the working overlay says, apart from its header and source.
func (d *driver) holds(rules string) *driver {
	d.Helper()
	overlay := d.session.Now().Overlay
	if got := overlay.Value().With("source", nil); !tree.Equal(got, testenv.Value(d, overlayHeader+rules)) {
		d.Fatalf("the overlay is\n%s\nbut should hold\n%s\n%s", overlay.Text(), rules, d.screen())
	}
	return d
}

func (d *driver) saved() string {
	text, _ := os.ReadFile(d.overlayPath)
	return string(text)
}

func (d *driver) paste(text string) *driver {
	d.Helper()
	return d.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Paste: true})
}

// edits stands in for the user's editor, which has been started: it rewrites the file, and exits.
func (d *driver) edits(rewrite func(text string) string) *driver {
	d.Helper()
	if d.inEditor == nil {
		d.Fatalf("no editor is open:\n%s", d.screen())
	}
	closed := *d.inEditor
	testenv.Write(d, closed.path, rewrite(closed.given))
	return d.send(closed)
}

// at returns the cell at which a text starts on the screen.
func (d *driver) at(text string) (x, y int) {
	d.Helper()
	before, _, isThere := strings.Cut(d.screen(), text)
	if !isThere {
		d.Fatalf("no %q on the screen:\n%s", text, d.screen())
	}
	return ansi.StringWidth(before[strings.LastIndex(before, "\n")+1:]), strings.Count(before, "\n")
}

func (d *driver) points(button tea.MouseButton, text string) *driver {
	d.Helper()
	x, y := d.at(text)
	return d.send(tea.MouseMsg{X: x, Y: y, Button: button})
}

// styled returns the frame's line that holds a text, with its escapes.
func (d *driver) styled(text string) string {
	d.Helper()
	_, y := d.at(text)
	return strings.Split(d.view(), "\n")[y]
}
