package views

import (
	"strings"

	"refit/internal/app/plan"
	"refit/internal/app/report"
	"refit/internal/finding"
	"refit/ui/internal/look"
)

var (
	actionTones = map[plan.Action]look.Tone{plan.Refused: look.Bad, plan.Restart: look.Warning, plan.Update: look.Key, plan.Create: look.Good, plan.Orphan: look.Warning, plan.Unchanged: look.Faint}
	// signTones goes by the sign that a change starts with, as in a diff.
	signTones = map[byte]look.Tone{'+': look.Good, '-': look.Bad, '=': look.Faint}
)

// Plan gives the verdict, each object that changes with the gravest first, the findings, and then the unchanged objects.
func Plan(p report.Plan, width int) look.Text {
	objects := p.Ordered()
	changed := len(objects) - p.Count(plan.Unchanged)
	findings := planFindings(p, width-1)
	if changed > 0 {
		findings = append([]look.Line{nil}, findings...)
	}
	return joined(Lines(look.Indented(1, append(look.Plain.Wrapped(p.Verdict(), width-1), nil))...),
		planned(p, objects[:changed], width), Lines(look.Indented(1, findings)...), planned(p, objects[changed:], width))
}

func planned(p report.Plan, objects []plan.Object, width int) look.Text {
	return blocks(len(objects), func(i int) look.Text {
		o := objects[i]
		name := look.Plain.Of(p.Namesakes.Name(o.ID)).Shortened(width - 12)
		if o.Action == plan.Unchanged {
			name = name.As(look.Faint)
		}
		lines := []look.Line{look.Join(look.Strong.Of(" "), actionTones[o.Action].Of(string(o.Action)).Fit(11), name)}
		for _, change := range p.ChangesOf(o) {
			lines = append(lines, signTones[change[0]].Marked(look.Join(look.Spaces(12), signTones[change[0]].Of(change[:2])), change[2:], width)...)
		}
		return Lines(lines...)
	})
}

// planFindings words those that read alike once, over the objects that they are about.
func planFindings(p report.Plan, width int) (lines []look.Line) {
	var wordings []string
	alike := map[string][]finding.Finding{}
	for _, f := range p.Findings {
		words := strings.Join(append(f.Clauses(), string(f.Code), string(f.Severity)), "\n")
		if alike[words] == nil {
			wordings = append(wordings, words)
		}
		alike[words] = append(alike[words], f)
	}
	for _, words := range wordings {
		first := alike[words][0]
		lines = append(lines, look.Join(SeverityMark(first.Severity), look.Strong.Of(" "+string(first.Code))))
		lines = append(lines, look.Indented(2, Advice(first, width-2))...)
		for _, f := range alike[words] {
			if f.Target.Kind != "" {
				lines = append(lines, look.Key.Marked(look.Spaces(4), strings.TrimSpace(p.Namesakes.Name(f.Target)+" "+f.Setting), width)...)
			}
		}
		lines = append(lines, nil)
	}
	return lines
}
