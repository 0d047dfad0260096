package report

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
)

// Findings writes findings for a terminal, each with its place first as compilers do.
func Findings(findings []finding.Finding, namesakes kube.Namesakes) string {
	var out strings.Builder
	for _, g := range groupFindings(findings, namesakes) {
		head := []string{g.Location.String(), fmt.Sprintf("%s [%s]", g.Severity, g.Code), g.subject()}
		head = slices.DeleteFunc(head, func(part string) bool { return part == "" })
		fmt.Fprintf(&out, "%s\n    %s\n", textfmt.Printable(strings.Join(head, ": ")), textfmt.Printable(g.message))
	}
	return out.String()
}

func (r Report) text() string {
	var parts []string
	if r.Review != nil {
		parts = append(parts, textfmt.Printable(r.title())+"\n")
	}
	for _, t := range r.upgradeTables() {
		parts = append(parts, t.text())
	}
	if len(r.Placements) > 0 {
		parts = append(parts, r.placementText())
	}
	if len(r.Findings) > 0 {
		parts = append(parts, r.findingsText(r.inReviewOrder()))
	}
	if command := r.cleanupToShow(); command != "" {
		parts = append(parts, r.cleanupTitle()+"\n"+columns(each(strings.Split(command, "\n"), func(line string) []string { return []string{line} })))
	}
	if remark := r.cleanupRemark(); remark != "" {
		parts = append(parts, remark+"\n")
	}
	return strings.Join(append(parts, textfmt.Printable(r.closingLine())+"\n"), "\n")
}

func (r Report) findingsText(findings []finding.Finding) string {
	if !r.Verbose {
		return Findings(findings, r.Namesakes)
	}
	return strings.Join(each(findings, func(f finding.Finding) string { return Findings([]finding.Finding{f}, r.Namesakes) }), "")
}

func (r Report) closingLine() string {
	return strings.TrimSpace(fmt.Sprintf("%s: %s. %s", r.Release, Summary(r.Findings), r.Outcome))
}
