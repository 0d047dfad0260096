package edit

import (
	"cmp"
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/slot"
	"refit/internal/yaml/tree"
)

// gap is a setting that a component has no place for, or no place for some part of.
type gap struct {
	target  kube.ID
	setting string
	origin  finding.Origin
	// part is the field that is missing. Problem and hint give another reason for which the setting was passed over.
	part, problem, hint string
}

// setInComponent applies as much of a setting as a component has a place for. An intent applies whole or not at all.
func (p *pass) setInComponent(row *setting.Setting, at setting.ContainerName, value *tree.Value, from setting.Source) {
	before := *p.editor
	before.Findings = slices.Clone(before.Findings)
	missing := gap{target: before.Workload.ID.In(string(at)), setting: row.Key, origin: from.Origin, part: row.Key}
	if path := row.Locate(before.Workload, at); !row.AppliesTo(before.Workload) || path != nil && !before.Workload.Has(path) {
		if row.Key == BudgetSetting {
			missing.problem = "it gets no budget, since only its operator knows the labels of its pods"
			missing.hint = "use the operator's own setting, or write a PodDisruptionBudget under add"
		}
		p.gaps = append(p.gaps, missing)
		return
	}
	p.editor.Set(row, at, value, from)
	p.hasIntent = p.hasIntent || row.Shape == setting.Intent
	isRefusal := func(f finding.Finding) bool { return f.Code == finding.Refused && f.Origin.Equal(from.Origin) }
	if i := slices.IndexFunc(p.editor.Findings, isRefusal); i >= 0 {
		missing.problem, missing.hint = p.editor.Findings[i].Problem, p.editor.Findings[i].Hint
		*p.editor = before
	} else if path := firstWithoutPlace(before.Workload, p.editor.Workload); path == nil {
		p.attempts = append(p.attempts, Attempt{Kind: Set, Origin: from.Origin, Name: row.Key, Target: missing.target, Worked: true})
		return
	} else if missing.part = fieldName(p.editor.Workload, path); row.Shape == setting.Intent {
		*p.editor = before
	}
	p.gaps = append(p.gaps, missing)
}

// firstWithoutPlace returns the first value that an edit sets and the object cannot hold, or nil.
func firstWithoutPlace(before, after kube.Workload) (found tree.Path) {
	after.Value.Walk(func(path tree.Path, value *tree.Value) bool {
		if found != nil || value == before.Value.At(path) {
			return false
		}
		if !after.Has(path) && len(path) > 0 && path[len(path)-1].Key != "name" && !tree.Equal(value, before.Value.At(path)) {
			found = slices.Clone(path)
		}
		return true
	})
	return found
}

// fieldName words a path from its pod or container on.
func fieldName(w kube.Workload, path tree.Path) string {
	for _, c := range w.Containers() {
		if at := c.Path(); path.HasPrefix(at) && len(path) > len(at) {
			return path[len(at):].String()
		}
	}
	return strings.TrimPrefix(path.String(), w.PodPath().String()+".")
}

// explainGaps words what was passed over. It is an error if the rule names the object, and none of its components took the setting.
func (o *Object) explainGaps(gaps []gap) (found []finding.Finding) {
	for _, g := range gaps {
		w := o.Workloads[slices.IndexFunc(o.Workloads, func(w *Workload) bool { return w.Source.ID == g.target.In("") })]
		rule := w.Steps[slices.IndexFunc(w.Steps, func(s match.Step) bool { return s.Rule.Origin.Contains(g.origin) })].Rule
		worked := slices.ContainsFunc(o.Attempts, func(a Attempt) bool { return a.Worked && a.Origin.Equal(g.origin) })
		problem := cmp.Or(g.problem, w.Source.Slot.Misfit(g.setting), "refit knows of no place for this component's "+g.part)
		f := finding.New(finding.PassedOver, g.target, "%s", problem).WithHint("%s", cmp.Or(w.Source.Slot.Row.Instead[g.setting], g.hint))
		if !rule.Name.IsGlob() && !rule.Component.IsGlob() && !worked {
			f.Code, f.Severity, f.Hint = finding.Invalid, finding.Error, cmp.Or(f.Hint, "delete it from the rule, or say where it is under kinds")
		}
		found = append(found, f.At(g.setting, g.origin))
	}
	return found
}

// noteSwitched marks the components that patches switch off, and names those that they switch on too late for the rules.
func (p *Plan) noteSwitched(o *Object, patched *tree.Value) {
	if len(o.Source.Components()) == 0 || len(p.Matches.PatchesOf(o.Source)) == 0 {
		return
	}
	var before []*slot.Slot
	var forAll *rules.Rule
	after := o.Source.SlotsIn(patched)
	for _, w := range o.Workloads {
		w.IsOff, before = !w.Source.Slot.IsAmong(after), append(before, w.Source.Slot)
		for _, step := range w.Steps {
			if forAll == nil && w.Source.Slot.IsComponent() && step.Rule.Component == "" {
				forAll = step.Rule
			}
		}
	}
	for _, s := range after {
		if id := o.Source.ID; forAll != nil && !s.IsAmong(before) {
			id.Component = s.Component
			f := finding.New(finding.PassedOver, id, "a patch adds this component, and patches apply after this rule")
			o.Findings = append(o.Findings, f.WithHint("give it these settings in the patch").At("", forAll.Origin))
		}
	}
}

// write puts an editor's result into the object.
func write(w *release.Workload, object *tree.Value, editor *setting.Editor) *tree.Value {
	if w.Slot.SelectsByAffinity {
		editor.SelectorToAffinity()
	}
	return w.Slot.Write(object, editor.Workload)
}

// inRuleOrder gives each field that components share the value that comes of their rules in order.
// Component by component, an early rule for one would override a later rule for another.
func (p *Plan) inRuleOrder(o *Object, start, value *tree.Value) *tree.Value {
	var applied []*rules.Rule
	var shared []tree.Path
	for i, w := range o.Workloads {
		for _, other := range o.Workloads[:i] {
			if len(w.Steps) > 0 && len(other.Steps) > 0 && !slices.Equal(p.Matches.RulesOf(w.Source), p.Matches.RulesOf(other.Source)) {
				for _, field := range w.Source.Slot.SharedWith(other.Source.Slot, value) {
					shared = append(shared, field.InObject)
				}
			}
		}
	}
	if len(shared) > 0 {
		applied = p.Matches.WorkloadRules()
	}
	ordered := start
	for _, rule := range applied {
		for _, w := range o.Workloads {
			if i := slices.IndexFunc(w.Steps, func(s match.Step) bool { return s.Rule == rule }); i >= 0 {
				ordered = write(w.Source, ordered, applySteps(w.Source.In(ordered), w.Steps[i:i+1], nil).editor)
			}
		}
	}
	for _, path := range shared {
		if !tree.Equal(value.At(path), ordered.At(path)) {
			value = value.Set(path, ordered.At(path))
		}
	}
	return value
}
