package ui

import (
	"context"
	"errors"
	"fmt"
	"os"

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
	// slowStep waits for the frame that announces it, or is nil.
	slowStep func(*model)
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
	m.catchUp()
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
		m.takeMouse(msg)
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
	if d := m.docked(); d != nil && d.asForm().trial.view != nil {
		return d.asForm().trial.view
	}
	return m.session.Now()
}

// subject returns what an edit of settings would go to.
func (m *model) subject() editing.Subject {
	return editing.Subject{View: m.shown(), Chosen: m.workloads.chosen(m), Container: m.settings.container}
}

// do makes an edit, or says why there is none. It reports whether all went well.
func (m *model) do(edit editing.Edit, err error) bool { return m.attempt(edit, err) == nil }

// attempt is [model.do] for a caller that needs the error.
func (m *model) attempt(edit editing.Edit, err error) error {
	before, changed := m.session.Now(), false
	if err == nil {
		edit, err = edit.Finished()
	}
	if err == nil {
		changed, err = m.session.Do(edit)
	}
	switch {
	case err != nil:
		m.fail(err)
	case !changed:
		m.status = look.Faint.Of("nothing changed")
	default:
		m.status = m.editNote(edit, before)
		m.keepDraft()
	}
	return err
}

// editNote tells of an edit that was just made: a finding that it brought, why it was passed over, its caveat, or else what it changed.
func (m *model) editNote(edit editing.Edit, before *editing.View) look.Line {
	now, note := m.session.Now(), done(edit.Label)
	isSameRelease := now.Files() == before.Files()
	switch added, notes := now.FindingsSince(before), now.PassedOverSince(before); {
	case isSameRelease && len(added) > 0:
		return views.News(added, m.width-1)
	case isSameRelease && len(notes) > 0:
		return caution(now.EffectSince(before) + "; " + views.PassedOver(notes))
	case edit.Caveat != "":
		return caution(edit.Caveat)
	case isSameRelease && now.Overlay != before.Overlay:
		return look.Join(note.Shortened((maxStatusLines-1)*(m.width-3)), look.Faint.Of(" · "+now.EffectSince(before)))
	}
	return note
}

func done(what string) look.Line { return look.Join(look.Good.Of("✓ "), look.Plain.Of(what)) }

// caution is the status of something that was not done, or not all of it.
func caution(what string) look.Line {
	return look.Join(look.Warning.Of("! ").Bold(), look.Plain.Of(what))
}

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
