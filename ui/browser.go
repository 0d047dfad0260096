package ui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/filepicker"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"refit/ui/internal/look"
)

// browser picks a release from the file system.
type browser struct {
	files  filepicker.Model
	height int
	// greets is set where the picker stands in for the welcome.
	greets bool
}

var releaseTypes = []string{".yaml", ".yml", ".json"}

// hasFilesToPick reports whether the picker would offer anything in this folder.
func hasFilesToPick() bool {
	entries, _ := os.ReadDir(".") // a folder that cannot be read offers nothing
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		return !strings.HasPrefix(e.Name(), ".") && (!e.Type().IsRegular() || slices.Contains(releaseTypes, filepath.Ext(e.Name())))
	})
}

// Bubbles prints a name as it is, so its styles only mark what each line is, and the text goes through [look.Tone.Of].
const otherMark, cursorMark = "\x00o", "\x00c"

func (m *model) browse() {
	files := filepicker.New()
	files.CurrentDirectory, _ = filepath.Abs(".") // without one, it lists nothing
	files.AllowedTypes = releaseTypes
	files.ShowPermissions, files.ShowSize, files.AutoHeight, files.Cursor = false, false, false, cursorMark
	marked := func(mark string) lipgloss.Style {
		return look.Plain.Style().Transform(func(text string) string { return mark + look.Plain.Of(text).String() })
	}
	files.Styles = filepicker.Styles{
		Directory: marked(""), DisabledFile: marked(otherMark), File: marked(""), Symlink: marked(""), Selected: marked(""), DisabledSelected: marked(""),
		EmptyDirectory: look.Plain.Style().SetString("  " + otherMark + "nothing here"),
	}
	b := &browser{files, browserHeight(m.height), len(m.home.all) == 0}
	b.files.SetHeight(b.height)
	b.pass(files.Init()())
	m.open(b)
}

func browserHeight(window int) int { return min(max(window-2*bodyTop-look.BoxMargin, 1), 20) }

func (*browser) scope() scope { return inBrowser }

// pass gives Bubbles a message, and at once reads any folder that it then asks for.
func (b *browser) pass(msg tea.Msg) {
	var read tea.Cmd
	if b.files, read = b.files.Update(msg); read != nil {
		b.pass(read())
	}
}

func browseWith(kind tea.KeyType) func(*model) {
	return on(func(b *browser, _ *model) { b.pass(tea.KeyMsg{Type: kind}) })
}

func (b *browser) enter(m *model) {
	b.files.Path = ""
	folder := b.files.CurrentDirectory
	b.pass(tea.KeyMsg{Type: tea.KeyEnter})
	if err := checkFolder(b.files.CurrentDirectory); err != nil && folder != b.files.CurrentDirectory {
		m.fail(err)
		b.pass(tea.KeyMsg{Type: tea.KeyLeft})
	} else if b.files.Path != "" {
		b.take(m, b.files.Path)
	}
}

// checkFolder returns why a folder's entries cannot be listed and looked at. The final dot asks for the right to enter it.
func checkFolder(path string) error {
	folder, err := os.Open(path + string(filepath.Separator) + ".")
	if err != nil {
		return err
	}
	return folder.Close()
}

// refreshedView reads the folder again, or the nearest one above that is still there. Bubbles panics on an entry that has gone.
func (b *browser) refreshedView() string {
	for folder := &b.files.CurrentDirectory; checkFolder(*folder) != nil && *folder != filepath.Dir(*folder); {
		b.pass(tea.KeyMsg{Type: tea.KeyLeft})
	}
	b.pass(b.files.Init()())
	if view := b.files.View(); strings.Contains(view, cursorMark) {
		return view
	}
	b.goToTop()
	return b.files.View()
}

func (b *browser) goToTop() { b.pass(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("g")}) }

func (b *browser) takeFolder(m *model) { b.take(m, b.files.CurrentDirectory) }

func (*browser) take(m *model, path string) {
	here, _ := filepath.Abs(".")
	if relative, err := filepath.Rel(here, path); err == nil {
		path = relative
	}
	m.close()
	m.openLocation(path)
}

func (b *browser) draw(m *model, width, _ int) look.Pane {
	var greeting []look.Line
	if b.greets {
		greeting = append(look.Indented(3, look.Plain.Wrapped(pitch, width-4)), nil)
	}
	if height := browserHeight(m.height - len(greeting)); height != b.height {
		b.height = height
		b.files.SetHeight(height)
		b.goToTop()
	}
	var lines []look.Line
	for text := range strings.SplitSeq(strings.TrimRight(b.refreshedView(), "\n "), "\n") {
		cursor, tone := look.Off, look.Plain
		if rest, is := strings.CutPrefix(text, cursorMark); is {
			text, cursor = rest, look.On
		}
		text, isOther := strings.CutPrefix(strings.TrimSpace(text), otherMark)
		if info, err := os.Stat(filepath.Join(b.files.CurrentDirectory, text)); err == nil && info.IsDir() {
			text, tone = text+"/", look.Key
		} else if isOther {
			tone = look.Faint
		}
		lines = append(lines, cursor.Point(look.Spaces(1), tone.Of(text).Shortened(width-4), nil))
	}
	return look.Pane{Title: look.Heading("Open a release", true), Corner: look.Faint.Of(b.files.CurrentDirectory).Shortened(width / 2), Body: append(greeting, look.Footed(lines, nil, min(b.height, 8))...)}
}
