package ui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/bubbles/spinner"
	tea "github.com/charmbracelet/bubbletea"

	"refit/internal/finding"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
	"refit/ui/internal/recovery"
	"refit/ui/internal/views"
)

// model ties a session to the screen. Each pane and dialog keeps its own state, and draws from the session.
type model struct {
	ctx           context.Context
	config        Config
	keys          keymap
	width, height int

	// opened is all that goes with one release. Its session is nil until there is one.
	opened
	home   homePane
	screen screen
	focus  focusable
	// dialogs are open over the panes, with the one that gets the keys last.
	dialogs []dialog
	// status says what the last key did.
	status look.Line
	mouse  mouse

	// commands and tasks are for Bubble Tea to carry out after this message. running counts the tasks that have yet to end.
	commands []tea.Cmd
	tasks    []func() tea.Msg
	running  int
	spinner  spinner.Model
	// inEditor is set while the user's editor has the terminal.
	inEditor *editorClosed
	hasLeft  bool
	// stopped is why the program ends, unless the user left in the ordinary way.
	stopped error
}

type opened struct {
	session *editing.Session
	drafts  *recovery.Keeper
	// kept holds the texts that came back from the editor and could not be taken, by what they are of.
	kept map[string]keptText

	workloads workloadsPane
	settings  settingsPane
	objects   objectsPane
	fields    fieldsPane
	review    reviewPane
	evidence  evidencePane
	changes   changesPane
	plan      planPane
	detail    detailPane
	// liveDiff and liveNodes stand in for the detail while a form is open. The diff also fills the room under the nodes.
	liveDiff, liveNodes detailPane
	// selected is what the panes below the list were last started for.
	selected selection
}

// dialog takes the keys while it is open. It floats over the panes, unless it is a form that edits.
type dialog interface{ scope() scope }

// typist is a dialog in which letters are text.
type typist interface {
	typed(m *model, key tea.KeyMsg)
}

func newModel(ctx context.Context, config Config, keys keymap) *model {
	m := &model{ctx: ctx, config: config, keys: keys, width: 80, height: 24, spinner: spinner.New(spinner.WithSpinner(spinner.MiniDot))}
	m.mouse.isOn = os.Getenv(mouseVariable) != "off"
	m.show(homeScreen)
	return m
}

// begin starts on a release, with its review if it differs from the lock.
func (m *model) begin(session *editing.Session) {
	_ = m.closeDrafts() // that overlay is saved, or its edits are given up
	m.home.stop()
	m.opened = opened{session: session, drafts: recovery.For(session.Files().OverlayPath), kept: map[string]keptText{}}
	m.liveNodes.tab = nodesTab
	m.workloads.start(m)
	m.show(workloadsScreen)
	if m.subject().HasPendingPods() {
		m.detail.tab = nodesTab
	}
	if nothingToReview(m) == "" {
		m.show(reviewScreen)
	}
	m.offerDraft()
}

func (m *model) update(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 { // a serial line has no size
			m.width, m.height = msg.Width, msg.Height
		}
	case tea.KeyMsg:
		for _, key := range m.separate(msg) {
			if !m.hasLeft && m.inEditor == nil {
				m.press(key)
			}
		}
	case tea.MouseMsg:
		m.point(msg)
	case tea.ResumeMsg:
		m.command(m.mouse.command())
	case spinner.TickMsg:
		m.spin(msg)
	case previewDue:
		m.preview()
	case finished:
		m.running--
		msg(m)
	case editorClosed:
		m.takeEditorsText(msg)
	case os.Signal:
		if msg != os.Interrupt || m.inEditor == nil { // there, Ctrl-C is meant for the editor
			m.stop(fmt.Errorf("stopped by a signal (%s)", msg))
		}
	}
	m.followSelection()
}

func (m *model) command(cmd tea.Cmd) { m.commands = append(m.commands, cmd) }

// due hands Bubble Tea what it has to do.
func (m *model) due() tea.Cmd {
	all := m.commands
	for _, task := range m.tasks {
		all = append(all, task)
	}
	m.commands, m.tasks = nil, nil
	return tea.Batch(all...)
}

// separate undoes Bubble Tea's merging of fast typing: jjj is three keys, and Esc before a key is not Alt.
func (m *model) separate(msg tea.KeyMsg) (keys []tea.KeyMsg) {
	if msg.Type == tea.KeyRunes && len(msg.Runes) == 0 { // a paste of an empty clipboard
		return nil
	}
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
	t, isTyping := m.dialog().(typist)
	switch b := m.keys.find(m.scopes(), key); {
	case b != nil:
		m.perform(b)
	case m.isTooSmall():
	case isTyping:
		t.typed(m, key)
	case key.Paste:
		m.status = look.Warning.Of("pasted text goes into a field; open one first")
	}
	m.followSelection()
}

func (m *model) perform(b *binding) {
	if reason := b.whyNot(m); reason != "" {
		m.status = look.Warning.Of(reason)
		return
	}
	b.run(m)
}

// scopes returns those whose keys work now, innermost first.
func (m *model) scopes() []scope {
	d := m.dialog()
	_, isTyping := d.(typist)
	_, isList := d.(scrolling)
	switch {
	case m.isTooSmall():
		return []scope{anywhere}
	case d == nil:
		return append(append(m.focus.scopes(), m.screen.scopes()...), inLists, anywhere)
	case isList && !isTyping:
		return []scope{d.scope(), inLists, anywhere}
	case d.scope() == inLines:
		return []scope{inLines, inForm, anywhere}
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
	if d := m.docked(); d != nil && d.filling().trial.view != nil {
		return d.filling().trial.view
	}
	return m.session.Now()
}

// subject returns what an edit of settings would go to.
func (m *model) subject() editing.Subject {
	return editing.Subject{View: m.shown(), Chosen: m.workloads.chosen(m), Container: m.settings.container}
}

// do makes an edit, or says why there is none. It reports whether all went well.
func (m *model) do(edit editing.Edit, err error) bool {
	before, changed := m.session.Now(), false
	if err == nil {
		edit, err = edit.Finished()
	}
	if err == nil {
		changed, err = m.session.Do(edit)
	}
	switch now := m.session.Now(); {
	case err != nil:
		m.fail(err)
	case !changed:
		m.status = look.Faint.Of("nothing changed")
	default:
		m.status = done(edit.Label)
		if now.Overlay != before.Overlay && m.session.Files() == before.Files() {
			effect := look.Faint.Of(" · " + now.EffectSince(before))
			m.status = look.Join(m.status.Fit(min(m.status.Width(), m.width-effect.Width()-1)), effect)
		}
		if news := now.FindingsSince(before); len(news) > 0 && m.session.Files() == before.Files() {
			m.status = views.FindingLine(news[0])
		} else if edit.Caveat != "" {
			m.status = look.Warning.Of("! " + edit.Caveat)
		}
		m.keepDraft()
	}
	return err == nil
}

func done(what string) look.Line { return look.Join(look.Good.Of("✓ "), look.Plain.Of(what)) }

func (m *model) fail(err error) { m.status = look.Bad.Of("✗ " + explain(err)) }

// explain leaves out the place of a fault in an overlay that the user has not seen as text.
func explain(err error) string {
	if fault, isPlaced := errors.AsType[*finding.InputError](err); isPlaced {
		return fault.Problem + "; " + fault.Hint
	}
	return err.Error()
}

func textIf(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}
