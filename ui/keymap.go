package ui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// scope is a part of the interface with keys of its own. Its text heads them in the help.
type scope string

const (
	inHome      scope = "Home"
	inBrowser   scope = "In the file picker"
	inWorkloads scope = "Workloads"
	inSettings  scope = "Settings"
	onWorkloads scope = "In any pane of the workloads"
	inObjects   scope = "Objects"
	inFields    scope = "An object's fields"
	inFindings  scope = "Findings"
	inDetail    scope = "Detail"
	inPanes     scope = "In any pane of the workloads or objects"
	inReview    scope = "In the review"
	inPlan      scope = "In the plan"
	inRelease   scope = "On any screen of a release"
	inLists     scope = "Moving"
	inForm      scope = "In a form"
	inLines     scope = "In a field of several lines"
	inGrid      scope = "In the resources grid"
	inPicker    scope = "In a picker"
	inFilter    scope = "While filtering"
	inJob       scope = "While downloading, or reading a cluster"
	inHelp      scope = "In the help"
	onError     scope = "On an error"
	onCancel    scope = "On cancelling a changed text of several lines"
	onQuit      scope = "On quitting with unsaved edits"
	onLeaving   scope = "On opening another overlay with unsaved edits"
	onConflict  scope = "When the overlay has changed on disk"
	onDraft     scope = "When unsaved edits were found"
	onKeptText  scope = "When a text from the editor was not taken"
	anywhere    scope = "Anywhere"
)

// hidden is the hint with which a [hinter] keeps a key out of the footer.
const hidden = "-"

// binding is one action. Dispatch, the footer, the help, the list of actions and docs/keys.md all read it.
type binding struct {
	scope scope
	// keys are as Bubble Tea spells them, with spaces between.
	keys string
	// hint is the word in the footer, or "" to stay out of it.
	hint string
	help string
	run  func(*model)
	// unless returns why the action cannot be taken now, or "". It may be nil.
	unless func(*model) string
}

func (b *binding) whyNot(m *model) string {
	if b.unless == nil {
		return ""
	}
	return b.unless(m)
}

// keyNames returns the keys as the screen shows them.
func (b *binding) keyNames() []string {
	return strings.Fields(strings.NewReplacer("pgup", "pgup", "pgdown", "pgdn", "up", "↑", "down", "↓", "left", "←", "right", "→", "ctrl+", "^").Replace(b.keys))
}

type keymap []binding

func (k keymap) find(scopes []scope, key tea.KeyMsg) *binding {
	if key.Paste {
		return nil
	}
	name := key.String()
	if key.Type == tea.KeySpace {
		name = "space"
	}
	return k.named(scopes, name)
}

func (k keymap) named(scopes []scope, key string) *binding {
	for _, b := range k.in(scopes...) {
		if slices.Contains(strings.Fields(b.keys), key) {
			return b
		}
	}
	return nil
}

// reachable returns the bindings of some scopes, less those whose first key an inner scope takes.
func (k keymap) reachable(scopes []scope) []*binding {
	var taken []string
	return slices.DeleteFunc(k.in(scopes...), func(b *binding) bool {
		keys := strings.Fields(b.keys)
		isTaken := slices.Contains(taken, keys[0])
		taken = append(taken, keys...)
		return isTaken
	})
}

func (k keymap) in(scopes ...scope) (found []*binding) {
	for _, s := range scopes {
		for i := range k {
			if k[i].scope == s {
				found = append(found, &k[i])
			}
		}
	}
	return found
}

// on makes an action of a method of the open dialog.
func on[D any](method func(D, *model)) func(*model) {
	return func(m *model) { method(m.dialog().(D), m) }
}
