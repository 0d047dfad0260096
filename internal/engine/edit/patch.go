package edit

import (
	"errors"

	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/patch"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// applyPatches returns value after the object's objects rules, or nil if one drops it.
func (o *Object) applyPatches(m *match.Matches, value *tree.Value) *tree.Value {
	for _, rule := range m.PatchesOf(o.Source) {
		if rule.Drop {
			return nil
		}
		bound := match.BindPatch(m.History, rule, o.Source, value)
		o.Containers, o.Findings = append(o.Containers, bound.Containers...), append(o.Findings, bound.Misses...)
		for _, touch := range patch.Touched(value, bound.Value) {
			if touch.Wanted == nil {
				o.Attempts = append(o.Attempts, Attempt{
					Kind: Remove, Origin: bound.Origin.Join(touch.Path), Name: touch.Name, Target: o.Source.ID, Worked: !touch.DeletesNothing(),
				})
			}
		}
		patched, err := patch.Apply(value, bound.Value)
		if fault := (*patch.Error)(nil); errors.As(err, &fault) {
			f := finding.New(finding.Invalid, o.Source.ID, "%s", fault.Problem).WithHint("%s", fault.Hint)
			o.Findings = append(o.Findings, f.At(fault.Path.String(), bound.Origin.Join(fault.Path)))
			continue
		}
		for _, loss := range patch.Losses(value, bound.Value) {
			o.Findings = append(o.Findings, listReplaced(o.Source.ID, loss).At(loss.Name, bound.Origin.Join(loss.Path)))
		}
		value = patched
	}
	return value
}

// noteOverridden points out the values of workload rules that a patch replaces, since patches apply later wherever they stand.
func (o *Object) noteOverridden(ruled, patched *tree.Value) {
	if ruled == patched {
		return
	}
	for _, w := range o.Workloads {
		before, after := w.Source.In(ruled), w.Source.In(patched)
		for _, t := range match.Touches(w.Steps) {
			if t.Value == nil || !t.Setting.SameValue(t.Value, t.Setting.Read(before, t.Container)) || t.Setting.SameValue(t.Value, t.Setting.Read(after, t.Container)) {
				continue
			}
			f := finding.New(finding.NoEffect, w.Source.ID.In(string(t.Container)), "a patch under objects overrides this value").As(finding.Note)
			o.Findings = append(o.Findings, f.WithHint("to use it, take the field out of the patch").At(t.Setting.String(), t.Origin))
		}
	}
}

func listReplaced(target kube.ID, loss patch.Loss) finding.Finding {
	lost := textfmt.Printable(textfmt.Join(loss.Parts, "and", 4))
	f := finding.New(finding.ListReplaced, target, "the patch replaces the vendor's list, which loses %s", lost)
	return f.WithHint("add the entry %s to keep the vendor's, or {$patch: replace} if this is meant", loss.Marker)
}
