package views

import (
	"refit/internal/app/plan"
	"refit/internal/app/report"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
)

var (
	actionTones = map[plan.Action]look.Tone{plan.Refused: look.Bad, plan.Restart: look.Warning, plan.Update: look.Key, plan.Create: look.Good, plan.Orphan: look.Warning, plan.Unchanged: look.Faint}
	// signTones goes by the sign that a change starts with, as in a diff.
	signTones = map[byte]look.Tone{'+': look.Good, '-': look.Bad, '=': look.Faint}
)

// Plan gives the verdict and the findings, and then each object with its changes, the gravest first.
func Plan(p report.Plan, width int) look.Text {
	head := look.Plain.Wrapped(p.Verdict(), width-1)
	for _, f := range p.Findings {
		head = look.Spaced(head, append([]look.Line{FindingHead(editing.Alike{f}, look.Off, width-1)}, look.Indented(2, Advice(f, width-3))...))
	}
	objects := p.Ordered()
	return joined(Lines(look.Indented(1, append(head, nil))...), blocks(len(objects), func(i int) look.Text {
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
	}))
}
