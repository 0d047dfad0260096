package ui

import (
	"context"
	"os"
	"path/filepath"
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
	if config.Overlay == "" {
		config.Overlay = filepath.Join(tb.TempDir(), "refit.yaml")
	}
	tb.Setenv("XDG_STATE_HOME", tb.TempDir())
	if rules != "" {
		testenv.Write(tb, config.Overlay, overlayHeader+rules)
	}
	m, err := open(context.Background(), config, newKeymap())
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = m.drafts.Close() })
	d := &driver{tb, m, config.Overlay}
	d.screen()
	return d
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
	d.screen()
	return d
}

func (d *driver) resize(width, height int) *driver {
	return d.send(tea.WindowSizeMsg{Width: width, Height: height})
}

// screen returns the frame as plain text, having checked that it fits and holds nothing but styles and text.
func (d *driver) screen() string {
	d.Helper()
	frame := d.view()
	for _, escapes := range d.theme {
		for _, escape := range []string{escapes.on, escapes.off} {
			if escape != "" {
				frame = strings.ReplaceAll(frame, escape, "")
			}
		}
	}
	lines, isTooSmall := strings.Split(frame, "\n"), d.width < minWidth || d.height < minHeight
	if len(lines) > d.height || len(lines) < d.height && !isTooSmall {
		d.Fatalf("%d lines on a screen of %d:\n%s", len(lines), d.height, frame)
	}
	for i, l := range lines {
		mayBeShort := isTooSmall || i == len(lines)-1
		if width := ansi.StringWidth(l); width > d.width || width < d.width && !mayBeShort || strings.ContainsFunc(l, unicode.IsControl) {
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
