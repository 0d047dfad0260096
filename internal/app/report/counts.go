package report

import (
	"cmp"
	"strings"

	"refit/internal/finding"
	"refit/internal/text/textfmt"
)

// Counts is how many findings there are of each severity.
type Counts struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Notes    int `json:"notes"`
}

// CountsOf counts findings.
func CountsOf(findings []finding.Finding) Counts {
	return Counts{finding.Count(findings, finding.Error), finding.Count(findings, finding.Warning), finding.Count(findings, finding.Note)}
}

func (c Counts) String() string {
	var parts []string
	for i, n := range []int{c.Errors, c.Warnings, c.Notes} {
		if n > 0 {
			parts = append(parts, textfmt.Count(n, []string{"error", "warning", "note"}[i]))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "no findings")
}

// Summary counts findings, as "1 error, 2 notes".
func Summary(findings []finding.Finding) string { return CountsOf(findings).String() }
