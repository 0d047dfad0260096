package engine

import (
	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/placement"
	"refit/internal/yaml/tree"
)

// pass is one run of a workload's rules.
type pass struct {
	*setting.Editor
	attempts []attempt
	// narrowedBy is the first glob rule that takes a DaemonSet off nodes.
	narrowedBy *rules.Rule
	hasIntent  bool
}

// edit applies the steps. An intent depends on settings that may come after it, so
// the steps are repeated until they change nothing: a second run then gives the same bytes.
func edit(w kube.Workload, steps []step, nodes *placement.Nodes) *pass {
	first := editOnce(w, steps, nodes)
	for range 3 {
		if !first.hasIntent {
			break
		}
		again := editOnce(first.Workload, steps, nodes).Workload
		if tree.Equal(again.Value, first.Workload.Value) {
			break
		}
		first.Workload = again
	}
	return first
}

func editOnce(w kube.Workload, steps []step, nodes *placement.Nodes) *pass {
	p := &pass{Editor: setting.Edit(w)}
	for _, s := range steps {
		before := p.Workload
		p.apply(s)
		if w.IsDaemonSet() && s.rule.Name.IsGlob() && p.narrowedBy == nil && placement.Narrowed(before, p.Workload, nodes) != "" {
			p.narrowedBy = s.rule
		}
	}
	for _, s := range steps {
		for _, part := range s.parts {
			for _, removal := range part.Remove {
				p.RestoreOrder(removal, part.at)
			}
		}
	}
	return p
}

// phases is the order of a rule's settings, after its removals.
var phases = []func(*setting.Setting) bool{
	func(s *setting.Setting) bool { return s.Shape == setting.Intent && s.Key != "imageMirrors" },
	// Labels come early, since other settings may pick the workload's pods by them.
	func(s *setting.Setting) bool { return s.Group == setting.Metadata },
	func(s *setting.Setting) bool { return s.Shape != setting.Intent && s.Group != setting.Metadata },
	func(s *setting.Setting) bool { return s.Key == "imageMirrors" },
}

func (p *pass) apply(s step) {
	for _, part := range s.parts {
		for i, removal := range part.Remove {
			origin := part.Path.Key("remove").Index(i)
			found := p.Remove(removal, part.at, s.origin(origin))
			p.attempts = append(p.attempts, attempt{
				purpose: toRemove, origin: origin, name: removal.String(), target: p.Workload.ID.In(string(part.at)), worked: found,
			})
		}
	}
	for _, isDue := range phases {
		for _, part := range s.parts {
			for _, field := range part.Values.Fields() {
				if row := setting.Named(field.Key); isDue(row) {
					p.set(row, part.at, field.Value, s.origin(part.Path.Key(field.Key)))
				}
			}
		}
	}
}

func (p *pass) set(row *setting.Setting, at setting.ContainerName, value *tree.Value, origin setting.Origin) {
	w := p.Workload
	applies := row.AppliesTo(w)
	switch {
	case applies:
		p.Set(row, at, value, origin)
		p.hasIntent = p.hasIntent || row.Shape == setting.Intent
	case origin.Exact && w.Builtin == "":
		f := finding.New(finding.Invalid, w.ID, "refit does not know where a %s keeps %s; set it with an objects patch", w.ID.Kind, row.Key)
		p.Findings = append(p.Findings, f.At(row.Key, origin.Path))
	case origin.Exact:
		f := finding.New(finding.Invalid, w.ID, "a %s has no %s; delete it from the rule", w.ID.Kind, row.Key)
		p.Findings = append(p.Findings, f.At(row.Key, origin.Path))
	}
	if !origin.Exact && row.DependsOnKind() {
		p.attempts = append(p.attempts, attempt{purpose: toSet, origin: origin.Path, name: row.Key, target: w.ID, worked: applies})
	}
}
