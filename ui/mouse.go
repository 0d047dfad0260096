package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"refit/ui/internal/look"
	"refit/ui/internal/views"
)

// mouseVariable, set to "off", starts with the mouse left to the terminal.
const mouseVariable = "REFIT_MOUSE"

type mouse struct {
	isOn bool
	// zones are the parts of the last frame.
	zones []zone
}

// zone is where a pane or a dialog was drawn.
type zone struct {
	part             drawer
	left, top, width int
	hasRule          bool
	lines            []look.Line
	// listTop is the first of the lines that its list has.
	listTop int
}

// fill draws the zone's part in a height.
func (z *zone) fill(m *model, height int) look.Pane {
	if z.hasRule {
		z.lines = make([]look.Line, 1)
	}
	p := z.part.draw(m, z.width-1, height-len(z.lines))
	if z.hasRule {
		z.lines[0] = p.Rule(z.width)
	}
	z.listTop = len(z.lines) + p.ListTop
	z.lines = slices.Concat(z.lines, p.Body, make([]look.Line, height))[:height]
	return p
}

func (ms mouse) command() tea.Cmd {
	if ms.isOn {
		return tea.EnableMouseCellMotion
	}
	return tea.DisableMouse
}

func (m *model) toggleMouse() {
	m.mouse.isOn = !m.mouse.isOn
	m.command(m.mouse.command())
	if m.status = look.Plain.Of("the mouse is on"); !m.mouse.isOn {
		m.status = look.Plain.Of("the mouse is off, so it selects text; " + mouseVariable + "=off starts that way")
	}
}

// wheelLines is how far one notch scrolls a text. In a list it moves by one entry.
const wheelLines = 3

func (m *model) takeMouse(msg tea.MouseMsg) {
	at := slices.IndexFunc(m.mouse.zones, func(z zone) bool {
		return msg.X >= z.left && msg.X < z.left+z.width && msg.Y >= z.top && msg.Y < z.top+len(z.lines)
	})
	if at < 0 || !m.mouse.isOn || m.inEditor != nil || m.hasLeft || msg.Action != tea.MouseActionPress {
		return
	}
	z := m.mouse.zones[at]
	if _, isFiltering := m.dialog().(*filter); isFiltering && msg.Button == tea.MouseButtonLeft {
		m.close()
	}
	// A form is about what was chosen when it opened, so the list behind it stays put.
	if d, isDialog := z.part.(dialog); m.dialog() != nil && (!isDialog || d != m.dialog()) && z.part != drawer(&m.liveDiff) && z.part != drawer(&m.liveNodes) {
		return
	}
	switch msg.Button {
	case tea.MouseButtonWheelUp:
		m.turnWheel(z.part, -1)
	case tea.MouseButtonWheelDown:
		m.turnWheel(z.part, 1)
	case tea.MouseButtonLeft:
		m.status = nil
		m.click(z, msg.X-z.left, msg.Y-z.top)
	}
}

func (m *model) turnWheel(part drawer, direction int) {
	switch part := part.(type) {
	case *grid:
		part.moveRow(direction)
	case scrolling:
		if _, isText := part.scroller(m).(*look.Pager); isText {
			direction *= wheelLines
		}
		part.scroller(m).Move(direction)
	}
}

// click follows a link, or else goes to a pane and its entry. A second click on that opens it.
func (m *model) click(z zone, column, row int) {
	if link := z.lines[row].KeyAt(column); link != "" && (m.dialog() == nil || m.docked() == nil) {
		m.follow(link)
		return
	}
	hadFocus := m.dialog() != nil
	if pane, isPane := z.part.(focusable); isPane && m.dialog() == nil {
		hadFocus = m.focus == pane
		m.focusOn(pane)
	}
	if part, isScrolling := z.part.(scrolling); isScrolling {
		if list, isList := part.scroller(m).(*look.List); isList && list.Click(row-z.listTop) && hadFocus && m.screen != reviewScreen {
			m.follow("enter")
		}
	}
}

func (m *model) follow(link string) {
	for order := range views.Orders {
		if link == order.Link() {
			m.sortBy(order)
		}
	}
	if b := m.keys.named(m.scopes(), link); b != nil {
		m.perform(b)
	}
}
