// Package finding defines what refit tells its user: one list, the same in every interface.
package finding

import (
	"cmp"
	"fmt"
	"slices"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// Severity says whether a finding stops the run.
type Severity string

// An error fails the run, a warning only under --strict, and a note never.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Finding is one thing that the user should know.
type Finding struct {
	Code     Code
	Severity Severity
	// Target is the object or container concerned. For a rule that matches nothing, it
	// holds as much as the rule and the lock tell.
	Target kube.ID
	// Setting is a path in the overlay's words, such as resources.limits.memory.
	Setting string
	// Message says what is the matter, and what to do next.
	Message string
	Profile string
	// Location is in the overlay where a rule is concerned, and else in the release.
	Location Location

	// Origin leads from the overlay's root to the part that the finding is about.
	Origin tree.Path
	// Former is the identity that a renamed target has in the lock.
	Former kube.ID
	// Candidates are what a rule that matches nothing may have meant, likeliest first.
	Candidates []kube.ID
	// Fix is a part of a rule that would fix the finding, if one is known.
	Fix *tree.Value
}

// Location is a position in a file. Line and Column are 0 when unknown.
type Location struct {
	File         string
	Line, Column int
}

func (p Location) String() string {
	switch {
	case p.Column > 0:
		return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
	case p.Line > 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return p.File
}

// InputError is a fault that makes a file unreadable.
type InputError struct {
	Location      Location
	Problem, Hint string
}

func (e *InputError) Error() string { return fmt.Sprintf("%s: %s; %s", e.Location, e.Problem, e.Hint) }

// New returns a finding with its code's usual severity.
func New(code Code, target kube.ID, format string, args ...any) Finding {
	return Finding{Code: code, Severity: code.Severity(), Target: target, Message: fmt.Sprintf(format, args...)}
}

// As returns f with another severity.
func (f Finding) As(severity Severity) Finding {
	f.Severity = severity
	return f
}

// At returns f as being about a setting, and the part of the overlay at origin.
func (f Finding) At(setting string, origin tree.Path) Finding {
	f.Setting, f.Origin = setting, origin
	return f
}

// Count returns how many findings have the given severity.
func Count(findings []Finding, severity Severity) int {
	n := 0
	for i := range findings {
		if findings[i].Severity == severity {
			n++
		}
	}
	return n
}

// Fails reports whether findings hold an error or, when strict, a warning.
func Fails(findings []Finding, strict bool) bool {
	return Count(findings, Error) > 0 || strict && Count(findings, Warning) > 0
}

// Sort puts the worst first, and otherwise keeps the order.
func Sort(findings []Finding) {
	order := []Severity{Error, Warning, Note}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Compare(slices.Index(order, a.Severity), slices.Index(order, b.Severity))
	})
}
