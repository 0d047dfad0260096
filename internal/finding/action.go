package finding

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/text/textfmt"
)

// Action is a way to settle a finding, by changing the overlay or the lock. Its text is its label.
type Action string

// The first three accept what a finding says, as refit upgrade does for all findings at once.
const (
	FollowRename Action = "follow the rename"
	KeepMine     Action = "keep mine"
	TakeNote     Action = "take note"
	TakeVendors  Action = "take the vendor's"
	Retarget     Action = "point the rule at"
	DropRule     Action = "drop the rule"
)

// Accepts reports whether a settles a finding without changing what the overlay means.
func (a Action) Accepts() bool { return a == FollowRename || a == KeepMine || a == TakeNote }

// NeedsReview reports whether f is news since the lock, or a rule that has lost its target.
func (f Finding) NeedsReview() bool { return len(f.Actions) > 0 }

// Offers reports whether an action settles f.
func (f Finding) Offers(a Action) bool { return slices.Contains(f.Actions, a) }

// Acceptance returns the action that accepts f, or "" if it cannot be accepted.
func (f Finding) Acceptance() Action {
	if i := slices.IndexFunc(f.Actions, Action.Accepts); i >= 0 {
		return f.Actions[i]
	}
	return ""
}

// Clauses returns the problem, the details and the hint, for an interface that offers the actions itself.
func (f Finding) Clauses() []string {
	clauses := append([]string{f.Problem}, f.Details...)
	if f.Omitted > 0 {
		clauses = append(clauses, fmt.Sprintf("and %d more, which --format json lists", f.Omitted))
	}
	switch {
	case f.Command != "":
		return append(clauses, f.Hint+": "+f.Command)
	case f.Hint != "":
		return append(clauses, f.Hint)
	}
	return clauses
}

// Message words the finding as one line, with its actions as commands.
func (f Finding) Message() string {
	clauses := f.Clauses()
	if f.Acceptance() != "" && f.Severity != Note && f.Command == "" {
		clauses[len(clauses)-1] += ", then run refit upgrade"
	} else if decision := f.decision(); decision != "" {
		clauses = append(clauses, decision)
	}
	return strings.Join(clauses, "; ")
}

// MessageAndCommand returns the message without the command that it ends in, if it does, and that command.
func (f Finding) MessageAndCommand() (message, command string) {
	if f.Command == "" || f.decision() != "" {
		return f.Message(), ""
	}
	command, f.Command = f.Command, ""
	return strings.Join(f.Clauses(), "; "), command
}

// decision says how to settle a rule that has lost its target, or is "".
func (f Finding) decision() string {
	switch old := f.Former.Full(); {
	case f.Acceptance() != "" || f.Former.Name == "" || !f.Offers(DropRule):
		return ""
	case len(f.Candidates) == 0:
		return "drop its rules with: refit upgrade --drop " + textfmt.ShellWord(old)
	default:
		rename := textfmt.ShellWord(old + "=" + f.Candidates[0].Full())
		return "settle it with: refit upgrade --rename " + rename + ", or --drop " + textfmt.ShellWord(old)
	}
}
