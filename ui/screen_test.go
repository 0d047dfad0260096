package ui

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

const oddManifest = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: "存储控制器-存储控制器-存储控制器-存储控制器-存储控制器-\e[2J\a-the-end"
  annotations: {"note": "one\ntwo\e]0;title\a \u202e 🚀🚀🚀"}
spec:
  template:
    spec:
      containers:
        - {name: "容器\r\e[31m", image: "a\tb", args: ["", " ", "--x=\x9b"]}
`

func TestOddNamesKeepTheFrameWhole(t *testing.T) {
	d := onManifest(t, oddManifest).sees("存储控制器", "the-end")
	for _, width := range []int{60, 61, 80, 121, 240} {
		d.resize(width, 24).keys("enter G c 1 enter y G 3 1 ? esc : esc esc / 容器 enter enter G esc esc esc u")
	}
}

func TestAReleaseWithNoWorkloads(t *testing.T) {
	d := onManifest(t, "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: only}\n").sees("no workloads in this release")
	d.keys("a c space D enter enter a d r y 2 1 x").sees("Export")
}

func TestTooSmallKeepsTheState(t *testing.T) {
	onSample(t, "").keys("a replicas enter 7").resize(30, 8).sees("Enlarge the window").keys("8 enter ctrl+s").holds("").
		resize(80, 24).keys("enter").holds(controller("replicas: 7"))
}

func TestFilterNarrowsAndClears(t *testing.T) {
	d := onSample(t, "").keys("/ node").sees("/node 1/2").lacks("pebble-controller")
	d.keys("enter").sees("/node 1/2").keys("esc").sees("pebble-controller", "▸ pebble-node").lacks("/node 1/2")
}

func TestLettersAreTextInAField(t *testing.T) {
	d := onSample(t, "").keys("/ q?x").sees("/q?x 0/2").keys("esc esc esc esc")
	if d.hasLeft {
		t.Error("q in a field, or Esc, quit")
	}
}

func TestFastTypingIsSingleKeys(t *testing.T) {
	d := onSample(t, "").keys("gjj").sees("▸ pebble-node")
	d.keys("/").send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("down")}).sees("/down 0/2")
	d.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("?"), Alt: true}).sees("Help").lacks("/down")
}

func TestPasteIsNeverACommand(t *testing.T) {
	d := onSample(t, "").paste("f").sees("pasted text goes into a field").holds("")
	d.keys("a schedulerName enter").paste("quick\n").sees("schedulerName of").keys("enter").holds(controller("schedulerName: quick"))
}

func TestHelpAndFooterFollowTheScreen(t *testing.T) {
	d := onSample(t, "").sees("f fix", "? help").keys("f").lacks("f fix").sees("^s save")
	d.keys("enter ?").sees("r Go back to the vendor's value").lacks("Mark the workload")
	d.keys("esc : overlay space saved enter").sees("controlPlane: portable", "kind: Overlay")
}

func TestNoKeyIsBoundTwiceInAScope(t *testing.T) {
	seen := map[string]bool{}
	for _, b := range newKeymap() {
		for key := range strings.FieldsSeq(b.keys) {
			if id := string(b.scope) + " " + key; seen[id] || len(key) > 1 && keyNamed(key).Type == tea.KeyRunes {
				t.Errorf("%s is bound twice, or is no key", id)
			} else {
				seen[id] = true
			}
		}
	}
}
