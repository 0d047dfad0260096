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

// Finding is one thing that the user should know. It is data, which each interface words in its own way.
type Finding struct {
	Code     Code
	Severity Severity
	// Target is the object or container concerned, under the vendor's name. For a rule that
	// matches nothing, it holds as much as the rule and the lock tell.
	Target kube.ID
	// Setting is a path in the overlay's words, such as resources.limits.memory.
	Setting string
	// Problem says what is the matter, Details give the evidence, and Hint says what to do in any interface.
	Problem string
	Details []string
	Hint    string
	// Items lists in full what the problem and the details sum up, such as each permission.
	Items []string
	// Omitted counts the details that are left out, and that only the items have.
	Omitted int
	// Values are those that the problem compares, if it does.
	Values *Values
	// Command is a shell command that carries out the hint, or "".
	Command string
	// Deletes is the vendor's object that the command deletes, if it does, by its identity in the cluster.
	Deletes kube.ID
	Profile string
	// Location is in the overlay where a rule is concerned, and else in the release.
	Location Location
	// Origin is the part of an overlay that the finding is about, if any.
	Origin Origin
	// Actions are the ways to settle a finding that awaits review.
	Actions []Action
	// IsFromReview is set for what comes of comparing the lock's facts. The lock lists such a finding once it is accepted.
	IsFromReview bool
	// IsUpToOperator is set for a fault that would be none if an operator read the value, and not Kubernetes.
	IsUpToOperator bool
	// Former is the identity that a renamed or missing target has in the lock.
	Former kube.ID
	// Candidates are what a rule that matches nothing may have meant, likeliest first.
	Candidates []kube.ID
	// Fix is a part of a rule that would fix the finding, if one is known.
	Fix *tree.Value
}

// New returns a finding with its code's usual severity, and the given problem.
func New(code Code, target kube.ID, format string, args ...any) Finding {
	return Finding{Code: code, Severity: code.Severity(), Target: target, Problem: fmt.Sprintf(format, args...)}
}

// WithDetail returns f with one more piece of evidence.
func (f Finding) WithDetail(format string, args ...any) Finding {
	f.Details = append(slices.Clip(f.Details), fmt.Sprintf(format, args...))
	return f
}

// WithHint returns f with what to do about it.
func (f Finding) WithHint(format string, args ...any) Finding {
	f.Hint = fmt.Sprintf(format, args...)
	return f
}

// WithActions returns f with more ways to settle it.
func (f Finding) WithActions(actions ...Action) Finding {
	f.Actions = slices.Concat(f.Actions, actions)
	return f
}

// As returns f with another severity.
func (f Finding) As(severity Severity) Finding {
	f.Severity = severity
	return f
}

// At returns f as being about a setting, and the part of an overlay at origin.
func (f Finding) At(setting string, origin Origin) Finding {
	f.Setting, f.Origin = setting, origin
	return f
}

// In returns f as being about a setting or field, at a location in the release.
func (f Finding) In(setting string, location Location) Finding {
	f.Setting, f.Origin, f.Location = setting, Origin{}, location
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

// Values is one setting in the locked release, in this one, and in the overlay, in words. Each is "" where there is nothing.
type Values struct{ Old, New, Mine string }
