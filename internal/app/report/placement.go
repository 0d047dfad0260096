package report

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/engine/assess"
	"refit/internal/text/textfmt"
)

// mostExclusions is how many groups of nodes the text explains for one workload.
const mostExclusions = 8

func (r Report) placementText() string {
	t := r.placementTable()
	if r.Upgrade != nil {
		return t.text()
	}
	var out strings.Builder
	out.WriteString(t.title + " (pods that fit/pods wanted, and the eligible nodes)\n")
	hasMore := false
	for i, line := range slices.Collect(strings.Lines(columns(t.rows))) {
		p := r.Placements[i]
		shown := r.exclusionsShown(p)
		out.WriteString(line)
		for _, reason := range reasons(p, shown) {
			out.WriteString("       " + textfmt.Printable(reason) + "\n")
		}
		hasMore = hasMore || shown < len(p.Excluded)
	}
	if hasMore {
		out.WriteString("  --verbose says why each other node is out.\n")
	}
	return out.String() + "  Note that " + r.Caveat() + ".\n" + r.totalsText()
}

func (r Report) exclusionsShown(p assess.Placement) int {
	switch {
	case r.Verbose:
		return len(p.Excluded)
	case p.Fits == p.Wanted && len(p.Eligible) > 0:
		return 0
	}
	return min(len(p.Excluded), mostExclusions)
}

// reasons explains the first groups of excluded nodes, what limits the pods, and what was not judged.
func reasons(p assess.Placement, shown int) (lines []string) {
	for _, exclusion := range p.Excluded[:shown] {
		lines = append(lines, "not "+exclusion.String())
	}
	if rest := len(p.Excluded) - shown; shown > 0 && rest > 0 {
		lines = append(lines, fmt.Sprintf("and %s of nodes", textfmt.Count(rest, "more group")))
	}
	if p.Limit != "" {
		lines = append(lines, p.Limit)
	}
	if p.CouldStart != "" && p.Deadlock == "" {
		lines = append(lines, p.CouldStart)
	}
	if p.NearMiss != "" {
		lines = append(lines, p.NearMiss)
	}
	return append(lines, p.NotSimulated...)
}
