package edit

import (
	"refit/internal/config/rules"
	"refit/internal/engine/match"
	"refit/internal/kube/images"
	"refit/internal/yaml/tree"
)

// mirrorWhole moves the images of a ConfigMap or custom resource, and those that a workload has outside its pod's spec.
// It comes before the other edits, so that an image which the user sets later stays as it is set.
func (o *Object) mirrorWhole(m *match.Matches, value *tree.Value) *tree.Value {
	reaching := m.MirrorsOfWhole(o.Source)
	if len(reaching) == 0 {
		return value
	}
	others := MirrorsOf(reaching)
	for _, w := range o.Source.Workloads {
		others = append(others, MirrorsOf(m.RulesOf(w))...)
	}
	inReach := func(f images.Found) bool {
		w := o.Source.AsWorkload()
		return w == nil || !f.InPod || !f.Path.HasPrefix(w.In(o.Vendor).PodPath())
	}
	for _, rule := range reaching {
		var used []string
		value, used = images.Mirrors{Own: rule.Mirrors(), Others: others}.Apply(value, o.Vendor, inReach)
		for _, prefix := range used {
			o.MirrorsUsed = append(o.MirrorsUsed, rule.Origin.Key("imageMirrors", prefix))
		}
	}
	return value
}

// MirrorsOf returns the imageMirrors of those rules that have any.
func MirrorsOf(applied []*rules.Rule) (mirrors []*tree.Value) {
	for _, rule := range applied {
		if rule.HasMirrors() {
			mirrors = append(mirrors, rule.Mirrors())
		}
	}
	return mirrors
}

func mirrorsOfSteps(steps []match.Step) []*tree.Value {
	applied := make([]*rules.Rule, len(steps))
	for i, step := range steps {
		applied[i] = step.Rule
	}
	return MirrorsOf(applied)
}
