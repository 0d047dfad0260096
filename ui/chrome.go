package ui

import (
	"cmp"
	"path/filepath"
	"slices"

	keyhelp "github.com/charmbracelet/bubbles/help"
	"github.com/charmbracelet/bubbles/key"

	"refit/ui/internal/look"
	"refit/ui/internal/views"
)

func (m *model) header() look.Line {
	name := look.Accent.Of(" refit  ")
	if m.screen == homeScreen {
		folder, _ := filepath.Abs(".") // without one, there is only less to show
		return look.Join(name, look.Faint.Of(folder).Shortened(m.width-name.Width()))
	}
	v := m.shown()
	var profile, cluster look.Line
	if v.Profile != "" {
		profile = look.Join(look.Faint.Of("profile "), look.Yours.Of(v.Profile).Shortened(m.width/4))
	}
	if v.Cluster != nil {
		cluster = look.Plain.Of(filepath.Base(v.Cluster.Name)).Shortened(m.width / 5)
	}
	state := look.Join(look.Separated(look.Faint.Of(" · "), profile, cluster, look.Faint.If(m.isWide(), "Kubernetes "+v.Kubernetes.String())), look.Spaces(1))
	unsaved := look.Yours.If(m.session.IsUnsaved(), " ● unsaved")
	room := m.width - name.Width() - unsaved.Width() - state.Width() - 2
	var files look.Line
	for _, shorten := range []func(string) string{func(path string) string { return path }, lastTwo, filepath.Base} {
		if files = look.Join(look.Strong.Of(shorten(v.Release.Name())), look.Faint.Of(" → "), look.Plain.Of(shorten(v.Overlay.Name))); files.Width() <= min(room, 48) {
			break
		}
	}
	return look.Spread(look.Join(name, files.Shortened(room), unsaved), state, m.width)
}

// lastTwo keeps a file's folder, which often has the product's name or its version.
func lastTwo(path string) string {
	return filepath.Join(filepath.Base(filepath.Dir(path)), filepath.Base(path))
}

// screenBar is the row of screens, and the rule of the pane below it.
func (m *model) screenBar(first look.Pane) look.Line {
	if m.screen == homeScreen {
		return first.Rule(m.width)
	}
	v := m.shown()
	tab := func(key, name string, s screen, count look.Line) look.Line {
		return look.Tab(key, name, count, m.screen == s, true)
	}
	tabs := []look.Line{
		tab("w", "Workloads", workloadsScreen, look.Faint.F("%d", len(v.Release.Slots()))),
		tab("O", "Objects", objectsScreen, look.Faint.F("%d", len(v.Release.Objects()))),
	}
	if now := m.session.Now(); len(now.Pending()) > 0 {
		tabs = append(tabs, tab("v", "Review", reviewScreen, look.Warning.F("%d", len(now.Pending()))))
	} else if now.DiffersFromLock() || m.screen == reviewScreen {
		tabs = append(tabs, tab("v", "Review", reviewScreen, nil))
	}
	tabs = append(tabs, tab("L", "Plan", planScreen, nil))
	first.Corner = look.Separated(look.Spaces(2), first.Title, first.Corner)
	first.Title = look.Separated(look.Spaces(3), tabs...)
	if first.Title.Width()+first.Corner.Width()+6 > m.width {
		first.Title = tabs[min(int(m.screen-workloadsScreen), len(tabs)-1)]
	}
	return first.Rule(m.width)
}

// statusLine says what the last key did or, failing that, what the cursor is on.
func (m *model) statusLine() look.Line {
	text := m.status
	if f, isFiltering := m.dialog().(*filter); isFiltering {
		text = look.Join(look.Accent.Of("/"), f.input.Draw(m.width-3, ""))
	} else if text == nil && m.dialog() == nil && m.screen != homeScreen {
		text = m.cursorNote()
	}
	return look.Join(look.Spaces(1), text)
}

// maxStatusLines is how many lines the status may take, since a fix comes last and must not be cut.
const maxStatusLines = 3

// statusLines is the status line, which grows upwards over the panes until the next key.
func (m *model) statusLines() []look.Line {
	if m.dialog() != nil || m.status.Width() < m.width {
		return []look.Line{m.statusLine()}
	}
	return look.Indented(1, look.AtMost(m.status.Wrapped(m.width-3), maxStatusLines))
}

// cursorNote is the most useful single line about what the cursor is on.
func (m *model) cursorNote() look.Line {
	switch m.focus {
	case &m.settings:
		return m.settings.note(m)
	case &m.fields:
		if len(m.fields.visible(m)) > 0 {
			return look.Faint.Of(m.field().Name).Shortened(m.width - 2)
		}
	case &m.objects:
		if object, has := m.objects.current(m); has && len(object.FindingsOn(object.ID)) > 0 {
			return views.FindingLine(object.FindingsOn(object.ID)[0], m.width-1)
		}
	case &m.workloads, &m.detail:
		if m.screen == workloadsScreen {
			return m.workloads.note(m)
		}
	}
	return nil
}

// hinter is a pane or dialog whose keys do different things at different times.
type hinter interface {
	// hint returns what the footer says in place of a binding's hint, or "".
	hint(m *model, hint string) string
}

// footer shows the keys that would do something now, as far as they fit. Save, help and quit always do.
func (m *model) footer() look.Line {
	rewording, _ := m.focus.(hinter)
	if m.dialog() != nil {
		rewording, _ = m.dialog().(hinter)
	}
	var first, last []key.Binding
	for _, b := range m.keys.reachable(m.scopes()) {
		if b.hint == "" || b.whyNot(m) != "" || b.scope == inRelease && b.hint == "save" && !m.session.IsUnsaved() && !m.shown().DiffersFromLock() {
			continue
		}
		hint := b.hint
		if rewording != nil {
			hint = cmp.Or(rewording.hint(m, hint), hint)
		}
		switch shown := key.NewBinding(key.WithKeys(b.keys), key.WithHelp(b.keyNames()[0], look.Plain.Of(hint).String())); {
		case hint == hidden:
		case b.hint == "help" || b.hint == "quit" || b.scope == inRelease && b.hint == "save":
			last = append(last, shown)
		case b.hint == "fix":
			first = slices.Insert(first, 0, shown)
		default:
			first = append(first, shown)
		}
	}
	line := keyhelp.Model{ShortSeparator: "  ", Styles: keyhelp.Styles{ShortKey: look.Accent.Style(), ShortDesc: look.Plain.Style(), ShortSeparator: look.Plain.Style()}}
	right := look.Join(look.Spaces(2), look.Rendered(line.ShortHelpView(last))[0], look.Spaces(1))
	room := m.width - right.Width() - 1
	// Bubbles cuts the row only where its ellipsis fits, and else lets it run over.
	used := -len(line.ShortSeparator)
	first = slices.DeleteFunc(first, func(b key.Binding) bool {
		used += len(line.ShortSeparator) + look.Plain.Of(b.Help().Key+" "+b.Help().Desc).Width()
		return used > room
	})
	return look.Spread(look.Join(look.Spaces(1), look.Rendered(line.ShortHelpView(first))[0]), right, m.width)
}
