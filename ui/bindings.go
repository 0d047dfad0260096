package ui

import (
	"slices"

	"refit/internal/finding"

	tea "github.com/charmbracelet/bubbletea"
)

func newKeymap() keymap {
	return slices.Concat(homeKeys(), workloadKeys(), objectKeys(), paneKeys(), reviewKeys(), releaseKeys(), commonKeys(), formKeys(), dialogKeys(), questionKeys())
}

func homeKeys() keymap {
	return keymap{
		{inHome, "enter right l", "open", "Open the overlay", (*model).openOverlay, noOverlay},
		{inHome, "V", "newer version", "Open it, and pick a newer version of its release", (*model).openOverlayAndMove, noReadableOverlay},
		{inHome, "o", "file", "Pick a release or an overlay from the files", (*model).browse, nil},
		{inHome, "u", "URL", "Type the URL or the path of a release", (*model).askLocation, nil},
		{inHome, "/", "filter", "Filter the overlays as you type", (*model).startFilter, noOverlays},
		{inHome, "esc", "", "Clear the filter, or go back to the open release", (*model).leaveHome, nil},
		{inHome, "m", "", "Turn the mouse off, or on", (*model).toggleMouse, nil},
		{inHome, "?", "help", "List the keys", (*model).showHelp, nil},
		{inHome, "q", "quit", "Quit", (*model).quit, nil},

		{inBrowser, "enter right l", "open", "Open the file, or go into the folder", on((*browser).enter), nil},
		{inBrowser, "left h backspace", "up", "Go to the folder above", browseWith(tea.KeyLeft), nil},
		{inBrowser, "a", "all this folder", "Open all of this folder as one release", on((*browser).takeFolder), nil},
		{inBrowser, "u", "URL", "Type a URL or a path", answer((*model).askLocation), nil},
		{inBrowser, "down j", "", "Down", browseWith(tea.KeyDown), nil},
		{inBrowser, "up k", "", "Up", browseWith(tea.KeyUp), nil},
		{inBrowser, "pgdown", "", "A page down", browseWith(tea.KeyPgDown), nil},
		{inBrowser, "pgup", "", "A page up", browseWith(tea.KeyPgUp), nil},
		{inBrowser, "esc q", "close", "Close the picker", (*model).close, nil},
	}
}

func workloadKeys() keymap {
	return keymap{
		{inWorkloads, "enter e right l", "settings", "Go to the workload's settings", func(m *model) { m.focusOn(&m.settings) }, nil},
		{inWorkloads, "a", "add", "Add a setting, by name", (*model).pickSetting, noWorkloads},
		{inWorkloads, "s", "sort", "Sort by memory, cpu, pods or name, and go to the first", (*model).sortNext, noWorkloads},
		{inWorkloads, "space", "mark", "Mark the workload, so that an edit goes to several at once", (*model).toggleMark, onAllWorkloads},
		{inWorkloads, "esc", "", "Clear the filter, and then the marks", (*model).clearWorkloads, nil},

		{inSettings, "enter e right l", "edit", "Edit the value, or open the container", (*model).editRow, noRow},
		{inSettings, "a", "add", "Add an entry to the setting or, if it takes one value, another setting", (*model).addToRow, noRow},
		{inSettings, "d delete", "remove", "Remove the value from the result, even if it is the vendor's", (*model).removeRow, nothingToRemove},
		{inSettings, "r", "vendor's", "Go back to the vendor's value; a rule for many gets an exception", (*model).resetRow, nothingToReset},
		{inSettings, "esc left h", "", "Clear the filter, or go back one level", (*model).leaveSettings, nil},

		{onWorkloads, "f", "fix", "Take the suggested fix for pods that do not fit", (*model).fix, noFix},
		{onWorkloads, "c", "cpu/mem", "Edit the requests and limits of all containers in a grid", func(m *model) { m.openGrid(0) }, noWorkloads},
		{onWorkloads, "p", "pool", "Place on a pool: select its label and tolerate its taints", (*model).pickPool, noPools},
		{onWorkloads, "D", "DaemonSets", "Let the placement of all workloads reach DaemonSets, or not", (*model).toggleDaemonSets, notOnAllWorkloads},
	}
}

func objectKeys() keymap {
	return keymap{
		{inObjects, "enter right l", "fields", "Go to the object's fields", func(m *model) { m.focusOn(&m.fields) }, noObject},
		{inObjects, "/", "filter", "Filter by kind, name or namespace, or by the word changed", (*model).startFilter, nil},
		{inObjects, "e", "$EDITOR", "Edit the object in $EDITOR; refit works out the patch", (*model).editObject, noEditableObject},
		{inObjects, "d delete", "drop", "Drop the object from the result", (*model).dropObject, noEditableObject},
		{inObjects, "r", "vendor's", "Bring the object back, or delete its patch", (*model).resetObject, objectIsVendors},
		{inObjects, "a", "add", "Add an object of your own", (*model).pickNewObject, nil},
		{inObjects, "esc", "", "Clear the filter, or go back to the workloads", (*model).leaveObjects, nil},

		{inFields, "enter e right l", "edit", "Edit the value", (*model).editField, noField},
		{inFields, "a", "add", "Add a key to a ConfigMap or Secret, or a field to any other object", (*model).addField, noEditableObject},
		{inFields, "d delete", "remove", "Remove the value or, on its name, a whole list item", (*model).removeField, noField},
		{inFields, "r", "vendor's", "Go back to the vendor's value", (*model).resetField, fieldIsVendors},
		{inFields, "esc left h", "back", "Clear the filter, or go back to the objects", (*model).leaveFields, nil},
	}
}

func paneKeys() keymap {
	return keymap{
		{inFindings, "enter", "go to field", "Go to the field that the finding is about", (*model).jumpToFinding, noFinding},
		{inFindings, "a", "allow", "Allow the finding, for its workload if it has one", (*model).allowFinding, cannotAllow},

		{inDetail, "right l", "next tab", "Show the next tab", turnTab(1), nil},
		{inDetail, "left h", "", "Show the tab before", turnTab(-1), nil},
		{inDetail, "/", "search", "Keep the lines that hold a text, with those around them", (*model).startFilter, nil},
		{inDetail, "esc", "back", "Clear the search, or go back to the pane before", (*model).leaveDetail, nil},

		{inPanes, "]", "", "Show the next tab, and stay in this pane", turnTab(1), nil},
		{inPanes, "[", "", "Show the tab before, and stay in this pane", turnTab(-1), nil},
	}
}

func reviewKeys() keymap {
	return keymap{
		{inReview, "enter a", "accept", "Accept: follow the rename, keep my value, or take note", (*model).accept, cannotAccept},
		{inReview, "r", "vendor's", "Take the vendor's value in place of mine, for the entry's workloads or containers only", settleWith(finding.TakeVendors), unlessOffered(finding.TakeVendors, "this is not about a value of yours")},
		{inReview, "t", "target", "Pick another target for the rule, or several", (*model).pickTarget, unlessOffered(finding.Retarget, "this is not about a rule's target")},
		{inReview, "d", "drop rule", "Drop the rule, for the entry's workloads or containers only", settleWith(finding.DropRule), unlessOffered(finding.DropRule, "this is not about a rule")},
		{inReview, "A", "accept all shown", "Accept all that is on the screen", (*model).acceptShown, nothingPending},
		{inReview, "space", "", "Settle alike findings one by one", (*model).takeApart, notAGroup},
		{inReview, "esc q", "later", "Leave the rest for later; a save locks only what is settled", (*model).leaveReview, nil},

		{inPlan, "c", "another context", "Plan for another kubeconfig context", (*model).pickPlanContext, nil},
		{inPlan, "/", "search", "Keep the lines that hold a text, with those around them", (*model).startFilter, nil},
		{inPlan, "esc", "back", "Clear the search, or go back to the workloads", (*model).leavePlan, nil},
	}
}

func releaseKeys() keymap {
	return keymap{
		{inRelease, "w", "", "Show the workloads", showScreen(workloadsScreen), nil},
		{inRelease, "O", "", "Show all objects", showScreen(objectsScreen), nil},
		{inRelease, "v", "", "Review what has changed since the lock", showScreen(reviewScreen), nothingToReview},
		{inRelease, "L", "", "Plan what applying would do to a cluster, which is only read", (*model).showPlan, nil},
		{inRelease, "H", "", "Go home, to the other overlays under this folder", (*model).goHome, nil},
		{inRelease, "u z", "undo", "Undo", (*model).undo, nothingToUndo},
		{inRelease, "U Z ctrl+r", "", "Redo", (*model).redo, nil},
		{inRelease, "/", "filter", "Filter the pane as you type", (*model).startFilter, nil},
		{inRelease, ": ctrl+p", "actions", "Search all actions and settings", (*model).pickAction, nil},
		{inRelease, "x", "export", "Export the patched manifest, or files for another tool", (*model).export, nil},
		{inRelease, "V", "version", "Move to a newer version of the release", (*model).pickVersion, nil},
		{inRelease, "C", "cluster", "Read a cluster by its context, to see where the pods can run", (*model).pickCluster, nil},
		{inRelease, "N", "", "Name a node list, to see where the pods can run", func(m *model) { m.openForm(m.shown().NodesForm()) }, nil},
		{inRelease, "P", "profile", "Switch to another profile, or create one", (*model).pickProfile, nil},
		{inRelease, "M", "", "Move a namespace", func(m *model) { m.openForm(m.shown().NamespaceForm()) }, nil},
		{inRelease, "E", "", "Edit the overlay as text in $EDITOR", (*model).editOverlay, nil},
		{inRelease, "tab", "", "Go to the next pane", turnFocus(1), nil},
		{inRelease, "shift+tab", "", "Go to the pane before", turnFocus(-1), nil},
		{inRelease, "1", "", "Show the diff", showTab(diffTab), nil},
		{inRelease, "2 n", "", "Show the nodes, with the reasons against each", showTab(nodesTab), nil},
		{inRelease, "3 !", "", "Show the findings", showTab(findingsTab), nil},
		{inRelease, "4 o", "", "Show the overlay as it will be saved", showTab(overlayTab), nil},
		{inRelease, "5 y", "", "Show the patched YAML of the workload or object", showTab(yamlTab), nil},
		{inRelease, "m", "", "Turn the mouse off, so that it selects text, or on", (*model).toggleMouse, nil},
		{inRelease, "ctrl+s", "save", "Save the overlay and its lock", (*model).save, nil},
		{inRelease, "W", "", "Save as another file", (*model).saveAs, nil},
		{inRelease, "?", "help", "List the keys", (*model).showHelp, nil},
		{inRelease, "q", "quit", "Quit", (*model).quit, nil},
	}
}

func commonKeys() keymap {
	return keymap{
		{inLists, "down j", "", "Down", moveBy(1), nil},
		{inLists, "up k", "", "Up", moveBy(-1), nil},
		{inLists, "pgdown ctrl+d ctrl+f", "", "A page down", turnPage(1), nil},
		{inLists, "pgup ctrl+u ctrl+b", "", "A page up", turnPage(-1), nil},
		{inLists, "g home", "", "To the top", moveBy(-farthest), nil},
		{inLists, "G end", "", "To the bottom", moveBy(farthest), nil},

		{anywhere, "ctrl+c", "", "Quit; with unsaved edits, ask once and obey the second time", (*model).interrupt, nil},
		{anywhere, "ctrl+z", "", "Suspend", func(m *model) { m.command(tea.Suspend) }, nil},
	}
}

func formKeys() keymap {
	return keymap{
		{inForm, "enter", "apply", "Go to the next field, or apply if only optional ones are left", on((*form).confirm), nil},
		{inForm, "tab", "next field", "Complete a path, or go to the next field", on((*form).next), nil},
		{inForm, "shift+tab", "", "Go to the field before", on(func(f *form, _ *model) { f.step(-1) }), nil},
		{inForm, "down ctrl+n", "choose", "Take the next suggestion, or go down if there is none", on(func(f *form, m *model) { f.choose(m, 1) }), nil},
		{inForm, "up ctrl+p", "", "Take the suggestion before, or go up if there is none", on(func(f *form, m *model) { f.choose(m, -1) }), nil},
		{inForm, "esc", "cancel", "Cancel; it asks first if you have changed a text of several lines", on((*form).cancel), nil},
		{inForm, "ctrl+s", "apply and save", "Apply and save", on((*form).submitAndSave), nil},
		{inForm, "f1", "help", "Show the field's whole help, and the keys", (*model).showHelp, nil},

		{inLines, "ctrl+d", "apply", "Apply", on(func(f *form, m *model) { f.submit(m) }), nil},
		{inLines, "enter", "new line", "Start a new line", passOn(tea.KeyEnter), nil},
		{inLines, "down", "", "Down", passOn(tea.KeyDown), nil},
		{inLines, "up", "", "Up", passOn(tea.KeyUp), nil},

		{inGrid, "enter", "apply", "Apply all cells", on(func(g *grid, m *model) { g.submit(m) }), nil},
		{inGrid, "tab", "next cell", "Go to the next cell", on(func(g *grid, _ *model) { g.step(1) }), nil},
		{inGrid, "shift+tab", "", "Go to the cell before", on(func(g *grid, _ *model) { g.step(-1) }), nil},
		{inGrid, "right", "", "Go right", on(func(g *grid, m *model) { g.sideways(m, 1) }), nil},
		{inGrid, "left", "", "Go left", on(func(g *grid, m *model) { g.sideways(m, -1) }), nil},
		{inGrid, "down", "next row", "Go down", on(func(g *grid, _ *model) { g.step(columns) }), nil},
		{inGrid, "up", "", "Go up", on(func(g *grid, _ *model) { g.step(-columns) }), nil},
		{inGrid, "pgdown", "", "A page down", on(func(g *grid, _ *model) { g.moveRow(g.window.Page()) }), nil},
		{inGrid, "pgup", "", "A page up", on(func(g *grid, _ *model) { g.moveRow(-g.window.Page()) }), nil},
		{inGrid, "ctrl+s", "apply and save", "Apply and save", on((*grid).submitAndSave), nil},
		{inGrid, "esc", "cancel", "Cancel", (*model).close, nil},
		{inGrid, "f1", "help", "Show the field's whole help, and the keys", (*model).showHelp, nil},
	}
}

func dialogKeys() keymap {
	return keymap{
		{inPicker, "enter", "pick", "Pick the entry; typing narrows the list", on((*picker).take), nil},
		{inPicker, "space", "mark", "Mark the entry, where several can be picked", on((*picker).mark), nil},
		{inPicker, "down ctrl+n tab", "next", "Down", moveBy(1), nil},
		{inPicker, "up ctrl+p shift+tab", "", "Up", moveBy(-1), nil},
		{inPicker, "pgdown", "", "A page down", turnPage(1), nil},
		{inPicker, "pgup", "", "A page up", turnPage(-1), nil},
		{inPicker, "esc", "cancel", "Cancel", (*model).close, nil},

		{inFilter, "enter", "keep", "Keep the filter, and go back to the pane", (*model).close, nil},
		{inFilter, "down", "", "Down", moveBy(1), nil},
		{inFilter, "up", "", "Up", moveBy(-1), nil},
		{inFilter, "esc", "clear", "Clear the filter", on((*filter).clear), nil},

		{inJob, "esc", "cancel", "Cancel", on((*job).abort), nil},

		{inHelp, "down j", "scroll", "Scroll down; the other moving keys work too", moveBy(1), nil},
		{inHelp, "esc q ? enter f1", "close", "Close the help", (*model).close, nil},
	}
}

func questionKeys() keymap {
	return keymap{
		{onError, "enter esc q", "close", "Close", (*model).close, nil},

		{onCancel, "d", "discard", "Discard it", on((*question).proceed), nil},
		{onCancel, "esc c", "go on", "Go on editing", (*model).close, nil},

		{onQuit, "s ctrl+s", "save", "Save and quit", answer((*model).saveAndQuit), nil},
		{onQuit, "p", "print", "Print the manifest with the edits, and do not save them", answer((*model).printAndQuit), notPiping},
		{onQuit, "d", "discard", "Discard the edits and quit", answer((*model).discardAndQuit), nil},
		{onQuit, "esc c", "cancel", "Cancel", (*model).close, nil},

		{onLeaving, "s ctrl+s", "save", "Save them first", on((*question).proceed), nil},
		{onLeaving, "d", "discard", "Discard them", on((*question).decline), nil},
		{onLeaving, "esc c", "cancel", "Cancel", (*model).close, nil},

		{onConflict, "o", "overwrite", "Overwrite the file with my edits", on((*question).proceed), nil},
		{onConflict, "l", "load", "Load the file; undo brings my edits back", answer((*model).reload), nil},
		{onConflict, "esc c", "cancel", "Cancel", (*model).close, nil},

		{onDraft, "enter r", "restore", "Restore them", on((*question).proceed), nil},
		{onDraft, "d", "discard", "Discard them", answer(func(m *model) { m.drafts.Forget() }), nil},
		{onDraft, "esc", "later", "Not now; my next edit replaces them", (*model).close, nil},

		{onKeptText, "enter r", "go on", "Go on with that text", on((*question).proceed), nil},
		{onKeptText, "d", "discard", "Discard it, and start afresh", on((*question).decline), nil},
		{onKeptText, "esc c", "cancel", "Cancel", (*model).close, nil},
	}
}
