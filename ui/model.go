package ui

import (
	"errors"
	"fmt"
	"os"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"refit/internal/finding"
	"refit/ui/internal/editing"
	"refit/ui/internal/recovery"
)

// model ties a session to the screen. Each pane and dialog keeps its own state, and draws from the session.
type model struct {
	session *editing.Session
	drafts  *recovery.Keeper
	keys    keymap
	theme   theme
	// output is [Config.Output].
	output        string
	width, height int

	workloads workloadsPane
	settings  settingsPane
	detail    detailPane
	// liveDiff stands in for the detail while a form is open.
	liveDiff detailPane
	focus    focusable
	// dialogs are open over the panes, with the one that gets the keys last.
	dialogs []dialog
	// status says what the last key did.
	status line

	// next is what Bubble Tea should do after this message.
	next       tea.Cmd
	isInEditor bool
	hasLeft    bool
	// stopped is why the program ends, unless the user left in the ordinary way.
	stopped error
}

// focusable is one of the three panes.
type focusable interface {
	drawer
	lister
	scopes() []scope
}

// dialog takes the keys while it is open.
type dialog interface{ scope() scope }

// A floating dialog covers the panes. A docked one takes the place of the settings, so that
// the diff stays in view.
type (
	floating interface {
		drawer
		floats()
	}
	docked interface {
		drawer
		preview() *editing.View
		help() string
	}
)

// typist is a dialog in which letters are text.
type typist interface {
	typed(m *model, key tea.KeyMsg)
}

func newModel(session *editing.Session, drafts *recovery.Keeper, keys keymap, output string) *model {
	m := &model{session: session, drafts: drafts, keys: keys, theme: newTheme(), output: output, width: 80, height: 24}
	m.focus = &m.workloads
	m.workloads.start(session.Now())
	if m.subject().HasPendingPods() {
		m.detail.tab = nodesTab
	}
	if nothingToReview(m) == "" {
		m.openReview()
	}
	m.offerDraft()
	return m
}

func (m *model) update(msg tea.Msg) tea.Cmd {
	m.next = nil
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 { // a serial line has no size
			m.width, m.height = msg.Width, msg.Height
		}
	case tea.KeyMsg:
		for _, key := range m.separate(msg) {
			if !m.hasLeft && !m.isInEditor {
				m.press(key)
			}
		}
	case editorClosed:
		m.takeEditorsText(msg)
	case os.Signal:
		if msg != os.Interrupt || !m.isInEditor { // there, Ctrl-C is meant for the editor
			m.stop(fmt.Errorf("stopped by a signal (%s)", msg))
		}
	}
	return m.next
}

// separate undoes Bubble Tea's merging of fast typing: jjj is three keys, and Esc before a key is not Alt.
func (m *model) separate(msg tea.KeyMsg) (keys []tea.KeyMsg) {
	_, isTyping := m.dialog().(typist)
	isWordEdit := isTyping && (msg.Type == tea.KeyBackspace || msg.Type == tea.KeyRunes && strings.ContainsRune("bfd", msg.Runes[0]))
	isOneByte := msg.Type == tea.KeyRunes || msg.Type == tea.KeySpace || msg.Type >= 0
	if msg.Alt && isOneByte && !isWordEdit {
		keys, msg.Alt = append(keys, tea.KeyMsg{Type: tea.KeyEsc}), false
	}
	if msg.Type != tea.KeyRunes || msg.Paste || msg.Alt {
		return append(keys, msg)
	}
	for _, r := range msg.Runes {
		keys = append(keys, tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
	return keys
}

func (m *model) press(key tea.KeyMsg) {
	m.status = nil
	if b := m.keys.find(m.scopes(), key); b != nil {
		m.perform(b)
	} else if t, isTyping := m.dialog().(typist); isTyping {
		t.typed(m, key)
	} else if key.Paste {
		m.status = warning.of("pasted text goes into a field; open one first")
	}
}

func (m *model) perform(b *binding) {
	if reason := b.whyNot(m); reason != "" {
		m.status = warning.of(reason)
		return
	}
	b.run(m)
}

// scopes returns those whose keys work now, innermost first.
func (m *model) scopes() []scope {
	d := m.dialog()
	if d == nil {
		return append(m.focus.scopes(), inPanes, inLists, anywhere)
	}
	_, isTyping := d.(typist)
	if _, isList := d.(lister); isList && !isTyping {
		return []scope{d.scope(), inLists, anywhere}
	}
	return []scope{d.scope(), anywhere}
}

func (m *model) dialog() dialog {
	if len(m.dialogs) == 0 {
		return nil
	}
	return m.dialogs[len(m.dialogs)-1]
}

func (m *model) open(d dialog) { m.dialogs = append(m.dialogs, d) }
func (m *model) close()        { m.dialogs = m.dialogs[:len(m.dialogs)-1] }

// shown returns what the screen draws: the session, with an open form's edit already made.
func (m *model) shown() *editing.View {
	if form, isOpen := m.dialog().(docked); isOpen && form.preview() != nil {
		return form.preview()
	}
	return m.session.Now()
}

// subject returns what an edit would go to.
func (m *model) subject() editing.Subject {
	return editing.Subject{View: m.shown(), Chosen: m.workloads.chosen(m.shown()), Container: m.settings.container}
}

// do makes an edit, or says why there is none. It reports whether all went well.
func (m *model) do(edit editing.Edit, err error) bool {
	before, changed := m.session.Now(), false
	if err == nil {
		changed, err = m.session.Do(edit)
	}
	switch {
	case err != nil:
		m.fail(err)
	case !changed:
		m.status = faint.of("nothing changed")
	default:
		m.status = join(good.of("✓ "), plain.of(edit.Label))
		if news := m.session.Now().FindingsSince(before); len(news) > 0 {
			m.status = findingLine(news[0])
		} else if edit.Caveat != "" {
			m.status = warning.of("! " + edit.Caveat)
		}
		m.keepDraft()
	}
	return err == nil
}

func (m *model) fail(err error) { m.status = bad.of("✗ " + explain(err)) }

// explain leaves out the place of a fault in an overlay that the user has not seen as text.
func explain(err error) string {
	var fault *finding.InputError
	if errors.As(err, &fault) {
		return fault.Problem + "; " + fault.Hint
	}
	return err.Error()
}
