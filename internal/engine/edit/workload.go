package edit

import (
	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/placement"
	"refit/internal/yaml/tree"
)

// pass is one run of a workload's rules.
type pass struct {
	editor     *setting.Editor
	attempts   []Attempt
	gaps       []gap
	narrowedBy *rules.Rule
	hasIntent  bool
}

// applySteps runs a workload's rules. An intent depends on settings that may come after it, so
// the steps are repeated until they change nothing: a second render then gives the same bytes.
func applySteps(w kube.Workload, steps []match.Step, nodes *placement.Nodes) *pass {
	first := applyOnce(w, steps, nodes)
	for range 3 {
		if !first.hasIntent {
			break
		}
		again := applyOnce(first.editor.Workload, steps, nodes).editor.Workload
		if tree.Equal(again.Value, first.editor.Workload.Value) {
			break
		}
		first.editor.Workload = again
	}
	return first
}

func applyOnce(w kube.Workload, steps []match.Step, nodes *placement.Nodes) *pass {
	p := &pass{editor: setting.Edit(w)}
	p.editor.Mirrors = mirrorsOfSteps(steps)
	for _, step := range steps {
		before := p.editor.Workload
		p.applyRemovals(step)
		p.applyValues(step)
		if w.IsDaemonSet() && step.Rule.Name.IsGlob() && p.narrowedBy == nil && placement.Narrowed(before, p.editor.Workload, nodes) != "" {
			p.narrowedBy = step.Rule
		}
	}
	for _, step := range steps {
		for _, part := range step.Parts {
			for _, removal := range part.Remove {
				p.editor.RestoreOrder(removal, part.Container)
			}
		}
	}
	return p
}

func sourceOf(step match.Step, origin finding.Origin) setting.Source {
	return setting.Source{Origin: origin, Exact: !step.Rule.Name.IsGlob()}
}

func (p *pass) applyRemovals(step match.Step) {
	for _, part := range step.Parts {
		for i, removal := range part.Remove {
			a := Attempt{
				Kind: Remove, Origin: part.Origin.Key("remove").Index(i), Name: removal.String(), Setting: removal,
				Target: p.editor.Workload.ID.In(string(part.Container)),
			}
			if a.Worked = p.editor.Remove(removal, part.Container, sourceOf(step, a.Origin)); !a.Worked {
				a.Nearest = removal.Nearest(p.editor.Workload, part.Container)
			}
			p.attempts = append(p.attempts, a)
		}
	}
}

// phases is the order of a rule's settings, after its removals.
var phases = []func(*setting.Setting) bool{
	func(s *setting.Setting) bool { return s.Shape == setting.Intent && s.Key != "imageMirrors" },
	// Labels come early, since other settings may pick the workload's pods by them.
	func(s *setting.Setting) bool { return s.Group == setting.Metadata },
	func(s *setting.Setting) bool { return s.Shape != setting.Intent && s.Group != setting.Metadata },
	func(s *setting.Setting) bool { return s.Key == "imageMirrors" },
}

func (p *pass) applyValues(step match.Step) {
	for _, isDue := range phases {
		for _, part := range step.Parts {
			for _, field := range part.Values.Fields() {
				if row := setting.Named(field.Key); isDue(row) {
					p.set(row, part.Container, field.Value, sourceOf(step, part.Origin.Key(field.Key)))
				}
			}
		}
	}
}

func (p *pass) set(row *setting.Setting, at setting.ContainerName, value *tree.Value, from setting.Source) {
	w := p.editor.Workload
	if w.HasField != nil {
		p.setInComponent(row, at, value, from)
		return
	}
	applies := row.AppliesTo(w)
	switch {
	case applies:
		p.editor.Set(row, at, value, from)
		p.hasIntent = p.hasIntent || row.Shape == setting.Intent
	case from.Exact:
		p.editor.Findings = append(p.editor.Findings, lacksSetting(w, row).At(row.Key, from.Origin))
	}
	if row.Key == "hostPaths" {
		p.attempts = append(p.attempts, hostPathAttempts(w, value, from.Origin)...)
	}
	if !from.Exact && row.DependsOnKind() {
		p.attempts = append(p.attempts, Attempt{Kind: Set, Origin: from.Origin, Name: row.Key, Target: w.ID, Worked: applies})
	}
}

func lacksSetting(w kube.Workload, row *setting.Setting) finding.Finding {
	if w.Builtin == "" {
		return finding.New(finding.Invalid, w.ID, "refit does not know where the kind %s keeps %s", w.ID.Kind, row.Key).
			WithHint("set it with an objects patch")
	}
	return finding.New(finding.Invalid, w.ID, "a %s has no %s", w.ID.Kind, row.Key).WithHint("delete it from the rule")
}
