package views

import (
	"slices"
	"strings"

	"refit/internal/app/plan"
	"refit/internal/app/report"
	"refit/internal/kube/live"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
)

var actionTones = map[plan.Action]look.Tone{plan.Refused: look.Bad, plan.Restart: look.Warning, plan.Update: look.Key, plan.Create: look.Good, plan.Orphan: look.Warning, plan.Unchanged: look.Faint}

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
		name := look.Strong.Of(p.Namesakes.Name(o.ID)).Shortened(width - 12)
		if o.Action == plan.Unchanged {
			name = name.As(look.Faint)
		}
		lines := []look.Line{look.Join(look.Strong.Of(" "), actionTones[o.Action].Of(string(o.Action)).Bold().Fit(11), name)}
		add := func(sign look.Line, parts ...look.Line) {
			lines = append(lines, look.Hanging(look.Join(look.Spaces(3), sign), inOneOrApart(parts, width-5))...)
		}
		for _, c := range p.ChangesOf(o) {
			sign, first, second := signed(c.Change)
			tone := look.Faint
			if c.IsHandEdit {
				tone = look.Strong
			}
			add(sign, look.Join(look.Plain.Of(c.Field+": "), first), second, tone.If(c.Remarks != nil, "("+strings.Join(c.Remarks, "; ")+")"))
		}
		for _, c := range o.Lingering {
			add(look.Faint.Of("= "), look.Faint.F("%s: %s (stays: %s)", c.Field, c.New, c.Author()))
		}
		return Lines(lines...)
	})
}

// inOneOrApart starts a part on a new line unless all of it fits on the last.
func inOneOrApart(parts []look.Line, width int) (lines []look.Line) {
	for _, part := range parts {
		switch last := len(lines) - 1; {
		case part == nil:
		case last >= 0 && lines[last].Width()+1+part.Width() <= width:
			lines[last] = look.Join(lines[last], look.Spaces(1), part)
		default:
			lines = append(lines, part.Wrapped(width)...)
		}
	}
	return lines
}

// signed gives a change the sign and the colours that it would have in a diff.
func signed(c live.Change) (sign, first, second look.Line) {
	switch {
	case c.Old == "":
		return look.Good.Of("+ "), look.Good.Of(c.New), nil
	case c.New == "":
		return look.Bad.Of("- "), look.Bad.Of(c.Old), nil
	}
	return look.Key.Of("~ "), look.Bad.Of(c.Old), look.Join(look.Faint.Of("→ "), look.Good.Of(c.New))
}

// planFindings words those that read alike once, over the objects that they are about.
func planFindings(p report.Plan, width int) (lines []look.Line) {
	for _, alike := range editing.Grouped(p.Findings, nil) {
		together := len(alike)
		if !alike.ReadsAlike() {
			together = 1
		}
		for found := range slices.Chunk(alike, together) {
			lines = append(lines, look.Join(SeverityMark(found[0].Severity), look.Strong.Of(" "+string(found[0].Code))))
			lines = append(lines, look.Indented(2, Advice(found[0], width-2))...)
			for _, f := range found {
				if f.Target.Kind != "" {
					lines = append(lines, look.Key.Marked(look.Spaces(4), strings.TrimSpace(p.Namesakes.Name(f.Target)+" "+f.Setting), width)...)
				}
			}
			lines = append(lines, nil)
		}
	}
	return lines
}
