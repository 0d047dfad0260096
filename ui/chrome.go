package ui

import (
	"path/filepath"
	"slices"

	"refit/internal/engine/assess"
	"refit/internal/finding"
)

func (m *model) header() line {
	v := m.shown()
	state := join(faint.of("  profile "), plain.of("base"))
	if v.Profile != "" {
		state = join(faint.of("  profile "), yours.of(v.Profile).shortened(16*len(v.Overlay.SplitProfiles(v.Profile))))
	}
	if v.Cluster != nil {
		state = join(state, faint.of("  nodes "), plain.of(filepath.Base(v.Cluster.Name)).shortened(m.width/6))
	}
	var unsaved line
	if m.session.IsUnsaved() {
		unsaved = yours.of(" ● unsaved")
	}
	room := m.width - state.width() - unsaved.width() - len(" refit  ") - 1
	files := plain.of(v.Release.Name() + " → " + v.Overlay.Name)
	if files.width() > room {
		files = plain.of(filepath.Base(v.Release.Name()) + " → " + filepath.Base(v.Overlay.Name)).shortened(room)
	}
	return spread(join(accent.of(" refit  "), files, unsaved), join(state, spaces(1)), m.width)
}

// statusLine says what the last key did or, failing that, what the cursor is on.
func (m *model) statusLine() line {
	text := m.status
	if f, isFiltering := m.dialog().(*filter); isFiltering {
		text = join(warning.of("/"), f.input.draw(m.width-3, ""))
	} else if text == nil && m.dialog() == nil {
		text = m.cursorNote()
	}
	return join(spaces(1), text).fit(m.width)
}

// footer shows the keys that would do something now, as far as they fit. Save, help and quit always do.
func (m *model) footer() line {
	var first, last []line
	room := m.width
	for _, b := range m.keys.in(m.scopes()...) {
		if b.hint == "" || b.whyNot(m) != "" || b.scope == inPanes && b.hint == "save" && !m.session.IsUnsaved() {
			continue
		}
		hint := join(spaces(1), accent.of(b.keyNames()[0]), plain.of(" "+b.hint+" "))
		switch {
		case b.hint == "help" || b.scope == inPanes && (b.hint == "save" || b.hint == "quit"):
			last, room = append(last, hint), room-hint.width()
		case b.hint == "fix":
			first = slices.Insert(first, 0, hint)
		default:
			first = append(first, hint)
		}
	}
	var shown line
	for _, hint := range first {
		if shown.width()+hint.width() <= room+1 {
			shown = join(shown, hint)
		}
	}
	return join(shown.cut(0, room+1), spaces(room-shown.width()), join(last...)).cut(0, m.width)
}

func markOf(severity finding.Severity) line {
	switch severity {
	case finding.Error:
		return bad.of("✗")
	case finding.Warning:
		return warning.of("!")
	}
	return faint.of("i")
}

// badge shows how many of a workload's pods fit.
func badge(v *assess.Placement) line {
	switch {
	case v == nil:
		return nil
	case v.Wanted == 0:
		return faint.of("0/0 –")
	case v.Fits < v.Wanted:
		return bad.f("%d/%d ✗", v.Fits, v.Wanted)
	}
	return good.f("%d/%d ✓", v.Fits, v.Wanted)
}
