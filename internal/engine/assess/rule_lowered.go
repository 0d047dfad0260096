package assess

import (
	"cmp"
	"slices"

	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube/apitypes"
)

// checkLowered points out where a rule for many workloads lowers a request, limit or priority of the vendor's.
// The words hold only what the rule says, so that a report can fold all its targets into one finding.
func checkLowered(c *Context, w *Workload) (found []finding.Finding) {
	if w.Vendor.Value == w.Unmoved.Value {
		return nil
	}
	var lowering []match.Touch
	for i, step := range w.Steps {
		if !slices.ContainsFunc(step.Parts, setsAmountOrPriority) {
			continue
		}
		for _, t := range match.Touches(w.Steps[i : i+1]) {
			lowering = slices.DeleteFunc(lowering, func(old match.Touch) bool { return old.Container == t.Container && t.Setting.Covers(old.Setting) })
			if step.Rule.Name.IsGlob() && t.Value != nil && t.Setting.SameValue(t.Value, t.Setting.Read(w.Unmoved, t.Container)) && w.lowers(c, t) {
				lowering = append(lowering, t)
			}
		}
	}
	for _, t := range lowering {
		f := finding.New(finding.Lowered, w.ID.In(string(t.Container)), "a glob rule lowers the vendor's value to %s", t.Value.Text())
		found = append(found, f.WithHint("to set it only where the vendor gives none, move it under defaults").At(t.Setting.String(), t.Origin))
	}
	return found
}

func setsAmountOrPriority(part match.Part) bool {
	return part.Values.Get("resources") != nil || part.Values.Get("priorityClassName") != nil
}

func (w *Workload) lowers(c *Context, t match.Touch) bool {
	switch p := t.Setting; p.Key {
	case "priorityClassName":
		return c.neighbours.Outranks(p.Read(w.Vendor, "").Text(), t.Value.Text())
	case "resources":
		// A limit is also the request, unless there is one.
		vendor := p.Setting.Read(w.Vendor, t.Container)
		return p.HasName && apitypes.IsLess(t.Value, cmp.Or(p.In(vendor), vendor.Get("limits", p.Name)))
	}
	return false
}
