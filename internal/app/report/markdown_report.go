package report

import (
	"fmt"

	"refit/internal/finding"
	"refit/internal/text/textfmt"
)

func (r Report) markdown() string {
	if r.Review != nil {
		return fitMarkdown(r.writeReview)
	}
	return fitMarkdown(r.writeFindings)
}

func (r Report) command() string {
	switch {
	case r.OldRelease != "":
		return "compare"
	case r.Upgrade != nil:
		return "upgrade"
	}
	return "check"
}

// writeFindings is the report where there is no other release to compare with.
func (r Report) writeFindings(p *page) {
	fmt.Fprintf(p, "## refit %s\n\n%s\n", r.command(), p.text(r.closingLine()))
	findings := table{title: "Findings", columns: findingColumns}
	for _, g := range groupFindings(r.Findings, r.Namesakes) {
		findings.rows = append(findings.rows, g.cells())
	}
	for _, t := range append([]table{findings}, r.upgradeTables()...) {
		p.table(t, false)
	}
	r.writePlacement(p, false)
}

// writeReview is a pull request's description: the verdict, the answers in brief, what needs reading, and then the rest, folded.
func (r Report) writeReview(p *page) {
	fmt.Fprintf(p, "## refit %s: %s\n\n**%s** %s\n\n", r.command(), p.text(r.title()), r.verdict(), p.text(r.closingLine()))
	for _, answer := range r.answers() {
		fmt.Fprintf(p, "- **%s** %s\n", answer.question, p.text(answer.text))
	}
	found := r.inReviewOrder()
	foldsNotes := len(groupFindings(found, r.Namesakes)) > 8
	for _, topic := range topics {
		var open, folded []finding.Finding
		for _, f := range found {
			if topicOf(f) == topic && foldsNotes && f.Severity == finding.Note && topic != refusedTopic {
				folded = append(folded, f)
			} else if topicOf(f) == topic {
				open = append(open, f)
			}
		}
		command := ""
		if topic == leftTopic {
			command = r.cleanupToShow()
		}
		if len(open)+len(folded)+len(command) > 0 {
			fmt.Fprintf(p, "\n### %s\n", topic.title)
		}
		p.findings(groupFindings(open, r.Namesakes))
		if len(folded) > 0 {
			p.folded(textfmt.Count(len(folded), "note"), func() { p.findings(groupFindings(folded, r.Namesakes)) })
		}
		p.cleanup(r.cleanupTitle(), command)
		if remark := r.cleanupRemark(); topic == leftTopic && remark != "" {
			p.WriteString("\n" + remark + "\n")
		}
	}
	for _, t := range r.upgradeTables() {
		p.table(t, true)
	}
	r.writePlacement(p, true)
}

func (r Report) writePlacement(p *page, isFolded bool) {
	p.table(r.placementTable(), isFolded)
	if len(r.Placements) > 0 {
		p.WriteString("\nNote that " + r.Caveat() + ".\n")
	}
	p.table(r.totalsTable(), isFolded)
}
