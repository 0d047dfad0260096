// Package overlays makes seeded random overlays for any release, for property tests.
package overlays

import (
	"math/rand/v2"
	"slices"
	"testing"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/engine"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// Scope says how much of the format an overlay may use.
type Scope bool

// WorkloadsOnly leaves out objects and namespaces, which cannot run over their own output.
const (
	WorkloadsOnly Scope = false
	Everything    Scope = true
)

// attempts bounds the draws for one overlay. Most are valid at once.
const attempts = 30

// Random returns an overlay that applies to r without an error, and what it makes of r.
// One seed always gives one overlay. It is empty if r takes no edit at all.
func Random(tb testing.TB, r *release.Release, seed uint64, scope Scope) (*rules.Overlay, *engine.Result) {
	tb.Helper()
	g := generator{TB: tb, Rand: rand.New(rand.NewPCG(seed, 0)), release: r}
	for attempt := 0; ; attempt++ {
		value := rules.New("").Value()
		if attempt < attempts {
			value = g.fill(value, scope)
		}
		overlay, err := rules.Parse("random.yaml", yamledit.FormatCompact(value))
		if err != nil {
			tb.Fatalf("seed %d: %v\n%s", seed, err, yamledit.Format(value))
		}
		result, err := engine.Apply(engine.Input{Release: r, Overlay: overlay})
		if err != nil {
			tb.Fatal(err)
		}
		if attempt == attempts || !finding.Fails(result.Findings, false) {
			return overlay, result
		}
	}
}

type generator struct {
	testing.TB
	*rand.Rand
	release *release.Release
}

func pick[T any](g generator, choices []T) T { return choices[g.IntN(len(choices))] }

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g generator) sample(texts []string) *tree.Value {
	document, err := yamledit.Parse(pick(g, texts))
	if err != nil {
		g.Fatal(err)
	}
	return document.Value()
}

func (g generator) fill(overlay *tree.Value, scope Scope) *tree.Value {
	var workloads, objects *tree.Value
	for range min(1+g.IntN(3), 3*len(g.release.Workloads())) {
		workloads = workloads.Append(g.workloadRule(pick(g, g.release.Workloads())))
	}
	overlay = overlay.With("workloads", workloads)
	if scope == WorkloadsOnly {
		return overlay
	}
	for range g.IntN(3) {
		objects = objects.Append(g.objectRule(pick(g, g.release.Objects())))
	}
	overlay = overlay.With("objects", objects)
	if old := pick(g, g.release.Objects()).ID.Namespace; old != "" && g.oneIn(3) {
		overlay = overlay.With("namespaces", tree.NewStringMap(old, "relocated"))
	}
	return overlay
}

func selectorOf(id kube.ID) *tree.Value {
	return tree.NewStringMap("name", id.Name, "kind", id.Kind, "namespace", id.Namespace)
}

func (g generator) workloadRule(object *release.Workload) *tree.Value {
	w, rule := object.Parse(), selectorOf(object.ID)
	if g.oneIn(3) {
		rule = tree.NewStringMap("name", "*")
	}
	rule = g.edits(rule.With("allow", tree.NewStrings(string(finding.PlatformWidened))), w, "")
	for range min(g.IntN(3), len(w.Containers())) {
		name := pick(g, w.Containers()).Name
		pattern := pick(g, []string{name, name, "*"})
		rule = rule.With("containers", rule.Get("containers").Append(g.edits(tree.NewStringMap("name", pattern), w, setting.ContainerName(name))))
	}
	return rule
}

// edits adds settings to a rule, and removals of what the workload or container has.
func (g generator) edits(rule *tree.Value, w kube.Workload, at setting.ContainerName) *tree.Value {
	settings := slices.DeleteFunc(setting.All(at != ""), func(s *setting.Setting) bool { return !s.AppliesTo(w) })
	var removable []string
	for _, s := range settings {
		for _, leaf := range s.Leaves(s.Read(w, at)) {
			parent := setting.Path{Setting: s, Fields: leaf.Fields[:g.IntN(len(leaf.Fields)+1)]}
			if path := pick(g, []setting.Path{leaf, leaf, parent}); path.CheckRemovable() == nil {
				removable = append(removable, path.String())
			}
		}
	}
	for range min(g.IntN(3), len(removable)) {
		rule = rule.With("remove", rule.Get("remove").Append(tree.NewString(pick(g, removable))))
	}
	for range 1 + g.IntN(len(settings)/4+1) {
		key := pick(g, settings).Key
		if samples[key] == nil {
			g.Fatalf("the setting %s has no samples; add some to package overlays", key)
		}
		rule = rule.With(key, g.sample(samples[key]))
	}
	return rule
}

func (g generator) objectRule(object *release.Object) *tree.Value {
	rule := selectorOf(object.ID)
	switch {
	case g.oneIn(4):
		return rule.With("drop", tree.NewBool(true))
	case g.oneIn(6):
		return rule.With("patch", tree.NewMap().Set(tree.Keys("metadata", "name"), tree.NewString("our-"+object.ID.Name)))
	case object.AsWorkload() != nil && object.AsWorkload().Slot.Builtin != "":
		return rule.With("patch", tree.NewMap().Set(object.AsWorkload().Slot.Template.Key("spec"), g.sample(podPatches)))
	}
	return rule.With("patch", g.sample(objectPatches))
}
