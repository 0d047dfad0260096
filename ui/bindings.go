package ui

import (
	"math"
	"slices"

	tea "github.com/charmbracelet/bubbletea"
)

func newKeymap() keymap {
	return slices.Concat(paneKeys(), commonKeys(), formKeys(), dialogKeys(), questionKeys())
}

func paneKeys() keymap {
	return keymap{
		{inWorkloads, "enter e right l", "settings", "Go to the workload's settings", func(m *model) { m.focusOn(&m.settings) }, nil},
		{inWorkloads, "a", "add", "Add a setting, by name", (*model).pickSetting, noWorkloads},
		{inWorkloads, "space", "mark", "Mark the workload, so that an edit goes to several at once", (*model).toggleMark, onAllWorkloads},
		{inWorkloads, "esc", "", "Clear the filter, and then the marks", (*model).clearWorkloads, nil},

		{inSettings, "enter e right l", "edit", "Edit the value, or open the container", (*model).editRow, noRow},
		{inSettings, "a", "add", "Add an entry to the setting or, if it takes one value, another setting", (*model).addToRow, noRow},
		{inSettings, "d delete", "remove", "Remove the value from the result, even if it is the vendor's", (*model).removeRow, nothingToRemove},
		{inSettings, "r", "vendor's", "Go back to the vendor's value", (*model).resetRow, nothingToReset},
		{inSettings, "esc left h", "", "Clear the filter, or go back one level", (*model).leaveSettings, nil},

		{inFindings, "enter", "go to field", "Go to the field that the finding is about", (*model).jumpToFinding, noFinding},
		{inFindings, "a", "allow", "Allow the finding, for its workload if it has one", (*model).allowFinding, cannotAllow},

		{inDetail, "right l", "next tab", "Show the next tab", turnTab(1), nil},
		{inDetail, "left h", "", "Show the tab before", turnTab(-1), nil},
		{inDetail, "esc", "back", "Clear the filter, or go back to the pane before", (*model).leaveDetail, nil},

		{inPanes, "f", "fix", "Take the suggested fix for pods that do not fit", (*model).fix, noFix},
		{inPanes, "v", "review", "Review what has changed since the lock", (*model).openReview, nothingToReview},
		{inPanes, "c", "cpu/mem", "Edit the requests and limits of all containers in a grid", func(m *model) { m.openGrid(0) }, noWorkloads},
		{inPanes, "p", "pool", "Place on a node pool: select its label and tolerate its taints", (*model).pickPool, noNodes},
		{inPanes, "D", "DaemonSets", "Let the placement of all workloads reach DaemonSets, or no longer", (*model).toggleDaemonSets, notOnAllWorkloads},
		{inPanes, "x", "export", "Export the patched manifest, or files for another tool", (*model).export, nil},
		{inPanes, ": ctrl+p", "actions", "Search all actions and settings", (*model).pickAction, nil},
		{inPanes, "u z", "undo", "Undo", (*model).undo, nothingToUndo},
		{inPanes, "U Z ctrl+r", "", "Redo", (*model).redo, nil},
		{inPanes, "/", "filter", "Filter the pane as you type", (*model).startFilter, nil},
		{inPanes, "P", "profile", "Switch to another profile, or create one", (*model).pickProfile, nil},
		{inPanes, "N", "", "Name a node list, to see where the pods can run", func(m *model) { m.openForm(m.shown().NodesForm()) }, nil},
		{inPanes, "M", "", "Move a namespace", func(m *model) { m.openForm(m.shown().NamespaceForm()) }, nil},
		{inPanes, "E", "", "Edit the overlay as text in $EDITOR", (*model).editAsText, nil},
		{inPanes, "tab", "", "Go to the next pane", turnFocus(1), nil},
		{inPanes, "shift+tab", "", "Go to the pane before", turnFocus(-1), nil},
		{inPanes, "1", "", "Show the diff", showTab(diffTab), nil},
		{inPanes, "2 n", "", "Show the nodes, with the reasons against each", showTab(nodesTab), nil},
		{inPanes, "3 !", "", "Show the findings", showTab(findingsTab), nil},
		{inPanes, "4 o", "", "Show the overlay as it will be saved", showTab(overlayTab), nil},
		{inPanes, "5 y", "", "Show the workload's patched YAML", showTab(yamlTab), nil},
		{inPanes, "]", "", "Show the next tab, and stay in this pane", turnTab(1), nil},
		{inPanes, "[", "", "Show the tab before, and stay in this pane", turnTab(-1), nil},
		{inPanes, "ctrl+s", "save", "Save the overlay and its lock", (*model).save, nil},
		{inPanes, "?", "help", "List the keys", (*model).showHelp, nil},
		{inPanes, "q", "quit", "Quit", (*model).quit, nil},
	}
}

func commonKeys() keymap {
	return keymap{
		{inLists, "down j", "", "Down", moveBy(1), nil},
		{inLists, "up k", "", "Up", moveBy(-1), nil},
		{inLists, "pgdown ctrl+d ctrl+f", "", "A page down", turnPage(1), nil},
		{inLists, "pgup ctrl+u ctrl+b", "", "A page up", turnPage(-1), nil},
		{inLists, "g home", "", "To the top", moveBy(math.MinInt32), nil},
		{inLists, "G end", "", "To the bottom", moveBy(math.MaxInt32 / 2), nil},

		{anywhere, "ctrl+c", "", "Quit; with unsaved edits, ask once and obey the second time", (*model).interrupt, nil},
		{anywhere, "ctrl+z", "", "Suspend", func(m *model) { m.next = tea.Suspend }, nil},
	}
}

func formKeys() keymap {
	return keymap{
		{inForm, "enter", "ok", "Go to the next field, or apply if only optional ones are left", on((*form).confirm), nil},
		{inForm, "tab", "next field", "Go to the next field", on(func(f *form, _ *model) { f.step(1) }), nil},
		{inForm, "shift+tab", "", "Go to the field before", on(func(f *form, _ *model) { f.step(-1) }), nil},
		{inForm, "down ctrl+n", "choose", "Take the next suggestion, or go down if there is none", on(func(f *form, m *model) { f.choose(m, 1) }), nil},
		{inForm, "up ctrl+p", "", "Take the suggestion before, or go up if there is none", on(func(f *form, m *model) { f.choose(m, -1) }), nil},
		{inForm, "ctrl+s", "apply and save", "Apply and save", on((*form).submitAndSave), nil},
		{inForm, "esc", "cancel", "Cancel", (*model).close, nil},
		{inForm, "f1", "help", "Show the field's whole help, and the keys", (*model).showHelp, nil},

		{inGrid, "enter", "apply", "Apply all cells", on(func(g *grid, m *model) { g.submit(m) }), nil},
		{inGrid, "tab", "next cell", "Go to the next cell", on(func(g *grid, _ *model) { g.step(1) }), nil},
		{inGrid, "shift+tab", "", "Go to the cell before", on(func(g *grid, _ *model) { g.step(-1) }), nil},
		{inGrid, "right", "", "Go right", on(func(g *grid, m *model) { g.sideways(m, 1) }), nil},
		{inGrid, "left", "", "Go left", on(func(g *grid, m *model) { g.sideways(m, -1) }), nil},
		{inGrid, "down", "next row", "Go down", on(func(g *grid, _ *model) { g.step(columns) }), nil},
		{inGrid, "up", "", "Go up", on(func(g *grid, _ *model) { g.step(-columns) }), nil},
		{inGrid, "ctrl+s", "apply and save", "Apply and save", on((*grid).submitAndSave), nil},
		{inGrid, "esc", "cancel", "Cancel", (*model).close, nil},
		{inGrid, "f1", "help", "Show the field's whole help, and the keys", (*model).showHelp, nil},
	}
}

func dialogKeys() keymap {
	return keymap{
		{inPicker, "enter", "take", "Take the entry; typing narrows the list", on((*picker).take), nil},
		{inPicker, "down ctrl+n tab", "next", "Down", moveBy(1), nil},
		{inPicker, "up ctrl+p shift+tab", "", "Up", moveBy(-1), nil},
		{inPicker, "pgdown", "", "A page down", turnPage(1), nil},
		{inPicker, "pgup", "", "A page up", turnPage(-1), nil},
		{inPicker, "esc", "cancel", "Cancel", (*model).close, nil},

		{inFilter, "enter", "keep", "Keep the filter, and go back to the pane", (*model).close, nil},
		{inFilter, "down", "", "Down", moveBy(1), nil},
		{inFilter, "up", "", "Up", moveBy(-1), nil},
		{inFilter, "esc", "clear", "Clear the filter", on((*filter).clear), nil},

		{inReview, "enter a", "accept", "Accept: follow the rename, keep my value, or take note", on((*review).accept), cannotAccept},
		{inReview, "A", "accept all shown", "Accept all that is on the screen", on((*review).acceptShown), nil},
		{inReview, "t", "target", "Pick another target for the rule", on((*review).pickTarget), cannotRetarget},
		{inReview, "r", "vendor's", "Take the vendor's value in place of mine, for this workload or container only", on((*review).takeVendors), notAboutAValue},
		{inReview, "d", "drop rule", "Drop the rule, for this workload or container only", on((*review).dropRule), notAboutARule},
		{inReview, "u z", "undo", "Undo", (*model).undo, nothingToUndo},
		{inReview, "ctrl+s", "", "Save; what is not settled stays unreviewed", (*model).save, nil},
		{inReview, "esc q", "later", "Leave the rest for later", (*model).close, nil},
		{inReview, "?", "help", "List the keys", (*model).showHelp, nil},

		{inNews, "enter esc q", "go on", "Go on to the workloads", (*model).close, nil},
		{inNews, "ctrl+s", "save", "Save, which moves the lock to this release", answer((*model).save), nil},

		{inHelp, "esc q ? enter f1", "close", "Close the help", (*model).close, nil},
	}
}

func questionKeys() keymap {
	return keymap{
		{onQuit, "s ctrl+s", "save", "Save and quit", answer((*model).saveAndQuit), nil},
		{onQuit, "p", "print", "Print the manifest with the edits, and do not save them", answer((*model).leave), notPiping},
		{onQuit, "d", "discard", "Discard the edits and quit", answer((*model).discardAndQuit), nil},
		{onQuit, "esc c", "cancel", "Cancel", (*model).close, nil},

		{onConflict, "o", "overwrite", "Overwrite the file with my edits", on((*question).proceed), nil},
		{onConflict, "l", "load", "Load the file; undo brings my edits back", answer((*model).reload), nil},
		{onConflict, "esc c", "cancel", "Cancel", (*model).close, nil},

		{onDraft, "enter r", "restore", "Restore them", on((*question).proceed), nil},
		{onDraft, "d", "discard", "Discard them", answer(func(m *model) { m.drafts.Forget() }), nil},
		{onDraft, "esc", "later", "Not now; my next edit replaces them", (*model).close, nil},
	}
}
