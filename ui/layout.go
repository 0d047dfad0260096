package ui

import (
	"slices"

	"refit/internal/text/textfmt"
)

const (
	minWidth, minHeight = 60, 16
	// From twoColumns on, the workloads stand beside the rest, and from threeColumns on so does the detail.
	twoColumns, threeColumns = 120, 220
	maxFloatWidth            = 110
)

func (m *model) view() string {
	if m.width < minWidth || m.height < minHeight {
		notice := plain.wrapped(m.tooSmall(), m.width)
		return m.theme.render(atMost(notice, m.height))
	}
	height := m.height - 3
	var body []line
	if m.width < twoColumns {
		body = m.folded(height)
	} else {
		body = m.unfolded(height)
	}
	if d, isFloating := m.dialog().(floating); isFloating {
		width := m.floatWidth()
		p := d.draw(m, inside(width), height-2)
		p.height, p.hasFocus = min(len(p.body), height-2), true
		body = over(body, stack(width, p), m.width)
	}
	return m.theme.render(slices.Concat([]line{m.header()}, body, []line{m.statusLine(), m.footer()}))
}

// floatWidth is the whole width where a margin would show only scraps of the panes.
func (m *model) floatWidth() int {
	if m.width < twoColumns {
		return m.width
	}
	return maxFloatWidth
}

func (m *model) tooSmall() string {
	return "refit needs " + textfmt.Count(minWidth, "column") + " and " + textfmt.Count(minHeight, "line") + ". Enlarge the window; nothing is lost."
}

// folded stacks the panes, and gives most of the height to the one in use.
func (m *model) folded(height int) []line {
	width := inside(m.width)
	if form, isOpen := m.dialog().(docked); isOpen {
		room := height - 3
		detail := room * 3 / 10
		return stack(m.width, m.sized(form, width, room-detail), m.sized(&m.liveDiff, width, detail))
	}
	room := height - 4
	workloads, detail := 1, room*3/10
	switch m.focus {
	case &m.workloads:
		workloads = min(len(m.shown().Release.Slots())+1, room/2)
	case &m.detail:
		detail = room - 1
	}
	settings := room - workloads - detail
	if m.focus == &m.workloads {
		// The settings are only a summary here. They give way to the reasons why pods do not fit.
		wanted := m.settings.summaryHeight(m, width)
		if m.detail.tab == nodesTab && m.subject().HasPendingPods() {
			wanted = 0
		}
		settings = min(settings, max(wanted, room/4))
		detail = room - workloads - settings
	}
	return stack(m.width, m.sized(&m.workloads, width, workloads), m.sized(&m.settings, width, settings), m.sized(&m.detail, width, detail))
}

func (m *model) unfolded(height int) []line {
	side := min(max(m.width*3/10, 40), 56)
	room := height - 3
	workloads := min(max(len(m.shown().Release.Slots())+2, room/3), room*2/3)
	left := stack(side, m.sized(&m.workloads, inside(side), workloads), m.sized(aboutPane{}, inside(side), room-workloads))
	var middle, last drawer = &m.settings, &m.detail
	if form, isOpen := m.dialog().(docked); isOpen {
		middle, last = form, &m.liveDiff
	}
	rest := m.width - side
	if m.width >= threeColumns {
		wide := rest * 13 / 20
		return beside(left, stack(wide, m.sized(middle, inside(wide), height-2)), stack(rest-wide, m.sized(last, inside(rest-wide), height-2)))
	}
	detail := room * 2 / 5
	if last == m.focus {
		detail = room * 3 / 4
	}
	return beside(left, stack(rest, m.sized(middle, inside(rest), room-detail), m.sized(last, inside(rest), detail)))
}

// drawer is anything that fills a pane.
type drawer interface {
	draw(m *model, width, height int) pane
}

func (m *model) sized(d drawer, width, height int) pane {
	p := d.draw(m, width, height)
	p.height = height
	return p
}
