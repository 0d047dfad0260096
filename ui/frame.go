package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"refit/ui/internal/look"
)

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
	foot := append(m.statusLines(), m.footer())
	for range len(foot) - bodyTop {
		body = body[:strings.LastIndex(body, "\n")]
	}
	return strings.Join([]string{look.Block([]look.Line{m.header(), bar}, m.width, bodyTop), body, look.Block(foot, m.width, len(foot))}, "\n")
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

// A compact dialog says how wide its contents are.
type compact interface{ widest(*model) int }

// floatWidth is the whole width where a margin would show only scraps of the panes.
func (m *model) floatWidth(d drawer) int {
	if m.width < maxFloatWidth+8 {
		return m.width
	}
	if _, isHelp := d.(*help); isHelp && m.width >= twoColumns+8 {
		return min(m.width, 2*maxFloatWidth)
	}
	if c, isCompact := d.(compact); isCompact {
		return min(max(c.widest(m)+look.BoxMargin+2, minWidth), maxFloatWidth)
	}
	return maxFloatWidth
}

// float lays a dialog over the panes, which then take no clicks.
func (m *model) float(d drawer, body string, height int) string {
	width := m.floatWidth(d)
	p := d.draw(m, width-look.BoxMargin-1, height-look.BoxMargin)
	p.Body = p.Body[:min(len(p.Body), height-look.BoxMargin)]
	box := p.Box(width)
	left, top := (m.width-width)/2, (height-len(box))/3
	m.mouse.zones = []zone{{part: d, left: left + 1, top: bodyTop + top + 1, width: width - look.BoxMargin, lines: p.Body, listTop: p.ListTop}}
	return look.Over(body, box, left, top)
}
