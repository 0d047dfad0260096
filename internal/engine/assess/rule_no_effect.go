package assess

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/engine/edit"
	"refit/internal/finding"
	"refit/internal/kube"
)

// withAdoptedAsWorked counts a removal that the vendor has now made itself as one that worked, since adopted says it better.
func withAdoptedAsWorked(attempts []edit.Attempt, found []finding.Finding) []edit.Attempt {
	attempts = slices.Clone(attempts)
	for _, f := range found {
		for i, a := range attempts {
			isPlacement := f.Setting == PlacementSetting && a.Target == f.Target && a.Setting.Setting != nil && a.Setting.IsPlacement()
			attempts[i].Worked = a.Worked || f.Code == finding.Adopted && (isPlacement || a.Origin.Equal(f.Origin))
		}
	}
	return attempts
}

// checkNoEffect reports the parts of the overlay that found their targets, and did nothing to any.
func checkNoEffect(c *Context, r *Release) (found []finding.Finding) {
	worked := map[string]bool{}
	var firsts []edit.Attempt
	for _, s := range r.Summaries {
		for _, a := range s.attempts {
			origin := a.Origin.String()
			if _, seen := worked[origin]; !seen {
				firsts = append(firsts, a)
			}
			worked[origin] = worked[origin] || a.Worked
		}
	}
	for _, a := range firsts {
		if !worked[a.Origin.String()] && a.Kind != edit.MoveNamespace {
			found = append(found, noEffect(a).At(a.Name, a.Origin))
		}
	}
	for _, old := range c.Plan.Moves.From() {
		if origin := c.Plan.Moves.OriginOf(old); !worked[origin.String()] {
			f := finding.New(finding.NoEffect, kube.ID{}, "nothing in the release is in namespace %q", old)
			found = append(found, f.WithHint("correct the name, or delete the entry").At("namespaces", origin))
		}
	}
	return found
}

func noEffect(a edit.Attempt) finding.Finding {
	if a.Kind == edit.Set {
		return finding.New(finding.NoEffect, a.Target, "none of the rule's workloads has %s", a.Name).WithHint("delete it from the rule")
	}
	if a.Kind == edit.MoveHostPath {
		return finding.New(finding.NoEffect, a.Target, "none of the rule's workloads uses this folder of the host").
			WithHint("correct the path, or delete the entry")
	}
	f := finding.New(finding.NoEffect, a.Target, "there is nothing to remove")
	if a.Nearest != "" {
		return f.WithHint("did you mean %s?", a.Nearest)
	}
	return f.WithHint("correct the path, or delete it from the rule")
}

// checkEmptySettings reports `tolerations: []` and the like, which look as if they cleared something.
func checkEmptySettings(c *Context, _ *Release) (found []finding.Finding) {
	for _, rule := range c.Matches.WorkloadRules() {
		targets := c.Matches.Targets(rule)
		if len(targets) == 0 {
			continue
		}
		found = append(found, emptySettings(targets[0].ID, rule.Edits)...)
		for _, inner := range rule.Containers {
			found = append(found, emptySettings(targets[0].ID, inner.Edits)...)
		}
	}
	return found
}

func emptySettings(target kube.ID, edits rules.Edits) (found []finding.Finding) {
	for _, field := range edits.Values.Fields() {
		row := setting.Named(field.Key)
		isCleared := slices.ContainsFunc(edits.Remove, func(p setting.Path) bool { return p.Setting == row })
		if isCleared || len(row.Leaves(field.Value)) > 0 {
			continue
		}
		f := finding.New(finding.NoEffect, target, "an empty value adds nothing").WithHint("delete it")
		if (setting.Path{Setting: row}).CheckRemovable() == nil {
			f = f.WithHint("to clear the vendor's, write remove: [%s]", field.Key)
		}
		found = append(found, f.At(field.Key, edits.Origin.Key(field.Key)))
	}
	return found
}
