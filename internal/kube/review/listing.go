package review

import (
	"refit/internal/finding"
	"refit/internal/kube"
)

// mostClauses bounds the message of a finding. Its items have the rest.
const mostClauses = 6

// listing makes a finding of several clauses, the gravest first.
func listing(code finding.Code, target kube.ID, clauses, items []string) finding.Finding {
	f := finding.New(code, target, "%s", clauses[0])
	f.Details, f.Items = clauses[1:], items
	if len(clauses) > mostClauses {
		f.Details, f.Omitted = clauses[1:mostClauses-1], len(clauses)-mostClauses+1
	}
	return f
}
