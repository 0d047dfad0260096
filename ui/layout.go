package ui

import (
	"refit/ui/internal/look"
)

const (
	minWidth, minHeight = 60, 16
	// wideWidth is where panes start to stand side by side.
	wideWidth     = 120
	maxFloatWidth = 100
	minDiffWidth  = 36
	// bodyTop is the line under the header and the row of screens. The status line and the footer take as many.
	bodyTop = 2
)

// A band lies across the screen, and is columns side by side. Each column is panes, one below the other.
type (
	band   []column
	column struct {
		width int
		panes []sized
	}
	// sized is a pane with its height, which includes its rule.
	sized struct {
		drawer
		height int
	}
)

func (m *model) isTooSmall() bool { return m.width < minWidth || m.height < minHeight }
func (m *model) isWide() bool     { return m.width >= wideWidth }

type blank struct{}

func (blank) draw(*model, int, int) look.Pane { return look.Pane{} }

// across returns a band of one column.
func (m *model) across(panes ...sized) band { return band{{m.width, panes}} }

// split returns a band of two.
func (m *model) split(leftWidth int, left []sized, right ...sized) band {
	return band{{leftWidth, left}, {m.width - leftWidth - 1, right}}
}

func (m *model) bands(height int) []band {
	form := m.docked()
	if form != nil && form.asForm().spec.ChangesNoObject {
		m.liveDiff.turnTo(overlayTab)
	} else {
		m.liveDiff.turnTo(diffTab)
	}
	switch {
	case m.screen == homeScreen && m.home.cancel == nil: // the first release is on its way
		return []band{m.across(sized{blank{}, height})}
	case m.screen == homeScreen && len(m.home.all) == 0:
		return []band{m.across(sized{&m.home, height})}
	case m.screen == homeScreen:
		return m.listAndText(&m.home, homeAbout{}, m.home.wanted(), m.width/2, height)
	case form != nil && !m.isWide():
		return []band{m.foldedForm(form, height)}
	case m.screen == reviewScreen && form == nil:
		return m.reviewBands(height)
	case m.screen == planScreen:
		return []band{m.across(sized{&m.plan, height})}
	case m.screen == objectsScreen:
		return m.objectBands(form, height)
	case m.isWide():
		return m.workloadBands(form, height)
	}
	return []band{m.foldedWorkloads(height)}
}

// listAndText sets a list beside what its cursor is on or, in a narrow window, above it.
func (m *model) listAndText(list, text drawer, rows, listWidth, height int) []band {
	if m.isWide() {
		return []band{m.split(listWidth, []sized{{list, height}}, sized{text, height})}
	}
	most := height * 2 / 5
	if m.screen == homeScreen {
		most = height * 7 / 10
	}
	rows = min(max(rows, 1), most)
	return []band{m.across(sized{list, rows}, sized{text, height - rows})}
}

// reviewBands fills the room under a short list with the vendor's other changes.
func (m *model) reviewBands(height int) []band {
	rows, left := len(m.review.visible(m)), m.width*9/20
	if !m.isWide() || rows > height/2 || m.review.current(m) == nil || !m.shown().DiffersFromLock() {
		return m.listAndText(&m.review, &m.evidence, rows, left, height)
	}
	rows = max(rows+1, height/4)
	return []band{m.split(left, []sized{{&m.review, rows}, {&m.changes, height - rows}}, sized{&m.evidence, height})}
}

// showsLiveNodes reports whether an open form is worth watching on the nodes.
func (m *model) showsLiveNodes(form docked) bool {
	return m.screen == workloadsScreen && m.shown().Nodes() != nil && form.asForm().spec.IsPlacement
}

func (m *model) foldedForm(form docked, height int) band {
	if m.showsLiveNodes(form) {
		return m.across(sized{form, height * 3 / 5}, sized{&m.liveNodes, height - height*3/5})
	}
	return m.across(sized{form, height * 7 / 10}, sized{&m.liveDiff, height - height*7/10})
}

// workloadBands keeps the table on top. It gives up lines to the pane that has the focus.
func (m *model) workloadBands(form docked, height int) []band {
	table := m.workloads.wanted(m, m.width)
	if m.focus == &m.workloads && form == nil {
		table = min(table, height-max(height*3/10, 7))
	} else if table > height/2 {
		table = height * 3 / 10
	}
	top, rest, left := m.across(sized{&m.workloads, table}), height-table, m.width/2
	switch {
	case form != nil && m.showsLiveNodes(form):
		return []band{top, m.split(left, []sized{{form, rest}}, sized{&m.liveNodes, rest / 2}, sized{&m.liveDiff, rest - rest/2})}
	case form != nil:
		left = m.width * 11 / 20
		if g, isGrid := form.(*grid); isGrid {
			left = min(max(left, g.label+columns*cellWidth+1), m.width-minDiffWidth)
		}
		return []band{top, m.split(left, []sized{{form, rest}}, sized{&m.liveDiff, rest})}
	case m.focus == &m.detail:
		return []band{top, m.across(sized{&m.detail, rest})}
	case m.detail.tab == nodesTab && rest >= 24: // the grid is short, and leaves room to see what a fix changes
		return []band{top, m.split(left, []sized{{&m.settings, rest}}, sized{&m.detail, rest / 2}, sized{&m.liveDiff, rest - rest/2})}
	}
	return []band{top, m.split(left, []sized{{&m.settings, rest}}, sized{&m.detail, rest})}
}

// foldedWorkloads stacks the panes, and gives most of the height to the one in use.
func (m *model) foldedWorkloads(height int) band {
	if m.focus != &m.workloads {
		return m.foldedBelow(&m.workloads, &m.settings, height)
	}
	// The settings are only a summary here. They give way to the reasons why pods do not fit.
	if m.detail.tab == nodesTab && m.subject().HasPendingPods() {
		table := min(m.workloads.wanted(m, m.width), height/2)
		return m.across(sized{&m.workloads, table}, sized{&m.detail, height - table})
	}
	table := min(m.workloads.wanted(m, m.width), height-max(height/4, 5))
	rest := height - table
	settings := rest - 1
	if rest >= 10 {
		settings = min(len(m.settings.summary(m, m.width-1))+1, rest-5)
	}
	return m.across(sized{&m.workloads, table}, sized{&m.settings, settings}, sized{&m.detail, rest - settings})
}

// foldedBelow leaves a list only the row of its cursor.
func (m *model) foldedBelow(list drawer, middle focusable, height int) band {
	if m.focus == middle {
		return m.across(sized{list, 1}, sized{middle, height*7/10 - 1}, sized{&m.detail, height - height*7/10})
	}
	return m.across(sized{list, 1}, sized{&m.detail, height - 1})
}

func (m *model) objectBands(form docked, height int) []band {
	list, half := []sized{{&m.objects, height}}, height/2
	switch left := m.width / 2; {
	case !m.isWide() && m.focus == &m.objects:
		rows := min(len(m.shown().Release.Objects())+1, height-max(height/3, 5))
		return []band{m.across(sized{&m.objects, rows}, sized{&m.fields, height - rows - 1}, sized{&m.detail, 1})}
	case !m.isWide() || m.focus == &m.detail && form == nil:
		return []band{m.foldedBelow(&m.objects, &m.fields, height)}
	case form != nil:
		return []band{m.split(left, list, sized{form, half}, sized{&m.liveDiff, height - half})}
	default:
		fields := height * 2 / 5
		if m.focus == &m.fields && len(m.fields.visible(m)) > fields {
			fields = height * 2 / 3
		}
		return []band{m.split(left, list, sized{&m.fields, fields}, sized{&m.detail, height - fields})}
	}
}
