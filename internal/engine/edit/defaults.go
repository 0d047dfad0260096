package edit

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/engine/match"
	"refit/internal/kube"
	"refit/internal/kube/placement"
	"refit/internal/kube/validate"
)

// applyDefaults fills the gaps that all rules and patches have left in a workload.
func (p *Plan) applyDefaults(w *Workload, editor *setting.Editor) {
	applied := p.Matches.RulesOf(w.Source)
	if !slices.ContainsFunc(applied, hasDefaults) {
		return
	}
	// The rules are bound anew, since a patch may have added a container.
	before := editor.Workload
	steps, _ := match.Steps(p.Matches.History, before, applied)
	for _, d := range editor.SetDefaults(match.Defaults(steps), p.settingContext()) {
		w.Defaults = append(w.Defaults, match.Touch{Touch: rules.Touch{Setting: d.Path, Value: d.Value, Origin: d.Origin}, Container: d.Container})
	}
	if !before.IsDaemonSet() || w.NarrowedBy != nil || placement.Narrowed(before, editor.Workload, p.Nodes) == "" {
		return
	}
	for _, rule := range applied {
		narrows := func(t match.Touch) bool {
			return (t.Setting.Key == "nodeSelector" || t.Setting.Key == "affinity") && rule.Origin.Contains(t.Origin)
		}
		if w.NarrowedBy == nil && rule.Name.IsGlob() && slices.ContainsFunc(w.Defaults, narrows) {
			w.NarrowedBy = rule
		}
	}
}

func hasDefaults(rule *rules.Rule) bool {
	return rule.Defaults != nil || slices.ContainsFunc(rule.Containers, func(inner *rules.ContainerRule) bool { return inner.Defaults != nil })
}

// Touches returns all that the rules set or remove in the workload, after the defaults that it took.
func (w *Workload) Touches() []match.Touch { return slices.Concat(w.Defaults, match.Touches(w.Steps)) }

// problemsOf validates an edit in the namespace that the workload moves to.
func (p *Plan) problemsOf(before, after kube.Workload) []validate.Problem {
	after.ID = p.Moves.Apply(after.ID)
	return append(validate.Workload(after, p.Neighbours), validate.Edit(before, after, p.Neighbours)...)
}

// withLimitRanges leaves out the cluster's, so that the output is the same with and without a cluster.
func (p *Plan) withLimitRanges(w kube.Workload) kube.Workload {
	if p.Neighbours == nil {
		return w
	}
	w.ID = p.Moves.Apply(w.ID)
	return p.Neighbours.Over(nil).WithDefaultResources(w)
}
