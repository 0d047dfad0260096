package ui

import (
	"math"
	"slices"

	"refit/internal/kube"
	"refit/ui/internal/look"
)

// screen is one arrangement of panes.
type screen int

const (
	homeScreen screen = iota
	workloadsScreen
	objectsScreen
	reviewScreen
	planScreen
)

func (s screen) scopes() []scope {
	switch s {
	case homeScreen:
		return nil
	case workloadsScreen:
		return []scope{onWorkloads, inPanes, inRelease}
	case objectsScreen:
		return []scope{inPanes, inRelease}
	}
	return []scope{inRelease}
}

// drawer is anything that fills a pane or a dialog.
type drawer interface {
	draw(m *model, width, height int) look.Pane
}

// scrolling is a pane or dialog to move in.
type scrolling interface {
	scroller(m *model) look.Scroller
}

// focusable is a pane that can take the keys.
type focusable interface {
	drawer
	scrolling
	scopes() []scope
}

// panes returns those of the screen, in the order that Tab visits them.
func (m *model) panes() []focusable {
	switch m.screen {
	case homeScreen:
		return []focusable{&m.home}
	case objectsScreen:
		return []focusable{&m.objects, &m.fields, &m.detail}
	case planScreen:
		return []focusable{&m.plan}
	case reviewScreen:
		return []focusable{&m.review, &m.evidence}
	}
	return []focusable{&m.workloads, &m.settings, &m.detail}
}

func (m *model) show(s screen) {
	if m.screen = s; s == objectsScreen && m.detail.tab == nodesTab { // few objects run pods
		m.detail.turnTo(diffTab)
	}
	m.focusOn(m.panes()[0])
	m.followSelection()
}

func showScreen(s screen) func(*model) { return func(m *model) { m.show(s) } }

func (m *model) focusOn(p focusable) {
	if p == &m.detail && m.focus != p {
		m.detail.cameFrom = m.focus
	}
	if m.focus = p; p == &m.workloads && m.settings.container != "" {
		m.settings = settingsPane{}
	}
}

// hasFocus reports whether keys go to a pane, or to its filter.
func (m *model) hasFocus(p focusable) bool {
	_, isFiltering := m.dialog().(*filter)
	return m.focus == p && (m.dialog() == nil || isFiltering)
}

func turnFocus(direction int) func(*model) {
	return func(m *model) {
		panes := m.panes()
		m.focusOn(panes[(slices.Index(panes, m.focus)+direction+len(panes))%len(panes)])
	}
}

// active returns what the moving keys go to.
func (m *model) active() look.Scroller {
	if d, isScrolling := m.dialog().(scrolling); isScrolling {
		return d.scroller(m)
	}
	return m.focus.scroller(m)
}

const farthest = math.MaxInt32 / 4

func moveBy(delta int) func(*model) { return func(m *model) { m.active().Move(delta) } }

func turnPage(direction int) func(*model) {
	return func(m *model) { m.active().Move(direction * m.active().Page()) }
}

// selection is what the panes below a list are about.
type selection struct {
	screen screen
	id     kube.ID
	marked int
}

// followSelection starts those panes afresh once the list's cursor has moved.
func (m *model) followSelection() {
	now := selection{screen: m.screen}
	switch {
	case m.docked() != nil:
		return
	case m.screen == workloadsScreen:
		if now.marked = len(m.workloads.marked); m.workloads.current(m) != nil {
			now.id = m.workloads.current(m).ID
		}
	case m.screen == objectsScreen:
		if object, has := m.objects.current(m); has {
			now.id = object.ID
		}
	}
	if now != m.selected {
		m.selected, m.settings, m.fields = now, settingsPane{}, fieldsPane{}
		m.detail.restart()
		m.liveDiff.restart()
	}
}
