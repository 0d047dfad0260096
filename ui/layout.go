package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"refit/ui/internal/look"
)

const (
	minWidth, minHeight = 60, 16
	// wideWidth is where panes start to stand side by side.
	wideWidth     = 120
	maxFloatWidth = 100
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

func (m *model) view() string {
	m.mouse.zones = nil
	if m.isTooSmall() {
		notice := fmt.Sprintf("refit needs %d columns and %d lines. Enlarge the window; nothing is lost, and until then only Ctrl-C works.", minWidth, minHeight)
		if m.dialog() != nil && m.dialog().scope() == onQuit {
			notice = "There are unsaved edits. Ctrl-C again quits, and the next start offers them back."
		}
		return look.Block(look.Plain.Wrapped(notice, m.width), m.width, m.height)
	}
	height := m.height - 2*bodyTop
	body, top := m.compose(m.bands(height))
	if d, isFloating := m.dialog().(drawer); isFloating && m.dialog() != dialog(m.docked()) {
		body = m.float(d, body, height)
	}
	bar := m.screenBar(top)
	m.mouse.zones = append(m.mouse.zones, zone{top: bodyTop - 1, width: m.width, lines: []look.Line{bar}})
	return strings.Join([]string{look.Block([]look.Line{m.header(), bar}, m.width, bodyTop), body, look.Block([]look.Line{m.statusLine(), m.footer()}, m.width, bodyTop)}, "\n")
}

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
	switch {
	case m.screen == homeScreen && m.home.cancel == nil: // the first release is on its way
		return []band{m.across(sized{blank{}, height})}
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
	return m.screen == workloadsScreen && m.shown().Nodes() != nil && form.filling().spec.IsPlacement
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
		return []band{top, m.split(m.width*11/20, []sized{{form, rest}}, sized{&m.liveDiff, rest})}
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
	switch left := m.width * 9 / 20; {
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

// compose draws bands. The first pane has no rule of its own, unless it is a form: it is returned for the row of screens to stand in.
func (m *model) compose(bands []band) (frame string, first look.Pane) {
	var drawn []string
	top := bodyTop
	for _, b := range bands {
		var columns []string
		var rules [2][]int
		left, height := 0, 0
		for i, c := range b {
			var lines []look.Line
			for _, p := range c.panes {
				_, isForm := p.drawer.(docked)
				z := zone{part: p.drawer, left: left, top: top + len(lines), width: c.width, hasRule: isForm || left > 0 || top+len(lines) > bodyTop}
				if pane := z.fill(m, p.height); z.hasRule {
					rules[i] = append(rules[i], len(lines))
				} else {
					first = pane
				}
				lines, m.mouse.zones = append(lines, z.lines...), append(m.mouse.zones, z)
			}
			columns, left, height = append(columns, look.Block(lines, c.width, len(lines))), left+c.width+1, len(lines)
		}
		if len(columns) > 1 {
			columns = slices.Insert(columns, 1, divider(rules, height))
		}
		drawn, top = append(drawn, lipgloss.JoinHorizontal(lipgloss.Top, columns...)), top+height
	}
	return strings.Join(drawn, "\n"), first
}

// divider is the line between two columns, given the rows of the rules on each side.
func divider(rules [2][]int, height int) string {
	lines := make([]look.Line, height)
	for row := range lines {
		joint := "│"
		switch left, right := slices.Contains(rules[0], row), slices.Contains(rules[1], row); {
		case left && right && row == 0:
			joint = "┬"
		case right && row == 0:
			joint = "╭"
		case right:
			joint = "├"
		case left:
			joint = "┤"
		}
		lines[row] = look.Faint.Of(joint)
	}
	return look.Block(lines, 1, height)
}

// floatWidth is the whole width where a margin would show only scraps of the panes.
func (m *model) floatWidth() int {
	if m.width < maxFloatWidth+8 {
		return m.width
	}
	return maxFloatWidth
}

// float lays a dialog over the panes, which then take no clicks.
func (m *model) float(d drawer, body string, height int) string {
	width := m.floatWidth()
	p := d.draw(m, width-look.BoxMargin-1, height-look.BoxMargin)
	p.Body = p.Body[:min(len(p.Body), height-look.BoxMargin)]
	box := p.Box(width)
	left, top := (m.width-width)/2, (height-len(box))/3
	m.mouse.zones = []zone{{part: d, left: left + 1, top: bodyTop + top + 1, width: width - look.BoxMargin, lines: p.Body, listTop: p.ListTop}}
	return look.Over(body, box, left, top)
}
