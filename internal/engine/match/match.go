// Package match finds the objects, workloads and containers that an overlay's rules name.
// A name that the vendor has changed since the lock follows its target.
package match

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/engine/drift"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
)

// Matches says which rules reach which objects.
type Matches struct {
	Release *release.Release
	History *drift.History
	// Sections are the parts of the overlay that apply, in order.
	Sections []*rules.Section
	// Followers maps a renamed workload to the names in the overlay that follow it.
	Followers map[kube.ID][]finding.Origin
	// Misses are the names that match nothing, or too much.
	Misses []finding.Finding

	byName    map[string][]*release.Object
	rulesOf   map[*release.Workload][]*rules.Rule
	patchesOf map[*release.Object][]*rules.ObjectRule
	targets   map[*rules.Rule][]*release.Workload
	globs     []*rules.Rule
	mirrors   []*rules.Rule
}

// Rules matches the rules of some sections of an overlay.
func Rules(history *drift.History, sections []*rules.Section) *Matches {
	m := &Matches{
		Release: history.Release, History: history, Sections: sections, Followers: map[kube.ID][]finding.Origin{},
		byName:    make(map[string][]*release.Object, len(history.Release.Objects())),
		rulesOf:   make(map[*release.Workload][]*rules.Rule, len(history.Release.Workloads())),
		patchesOf: map[*release.Object][]*rules.ObjectRule{}, targets: map[*rules.Rule][]*release.Workload{},
	}
	for _, object := range m.Release.Objects() {
		m.byName[object.ID.Name] = append(m.byName[object.ID.Name], object)
	}
	for _, section := range sections {
		for _, rule := range section.Workloads {
			m.addWorkloadRule(rule)
			if rule.HasMirrors() {
				m.mirrors = append(m.mirrors, rule)
			}
		}
		for _, rule := range section.Objects {
			for _, object := range m.pick(query{Selector: rule.Selector, origin: rule.Origin.Key("name"), drops: rule.Drop}) {
				m.patchesOf[object] = append(m.patchesOf[object], rule)
			}
		}
	}
	return m
}

func (m *Matches) addWorkloadRule(rule *rules.Rule) {
	if rule.Name.IsGlob() {
		m.globs = append(m.globs, rule)
	}
	q := query{Selector: rule.Selector, origin: rule.Origin.Key("name"), workloadsOnly: true}
	objects := m.pick(q)
	for _, object := range objects {
		for _, w := range m.slotsOf(object, q) {
			m.targets[rule], m.rulesOf[w] = append(m.targets[rule], w), append(m.rulesOf[w], rule)
		}
	}
	if len(objects) > 0 && len(m.targets[rule]) == 0 && !rule.Optional {
		m.Misses = append(m.Misses, m.noSlot(rule, objects))
	}
}

// RulesOf returns the workload rules that reach a workload, in the order that they apply.
func (m *Matches) RulesOf(w *release.Workload) []*rules.Rule { return m.rulesOf[w] }

// PatchesOf returns the objects rules that reach an object, in the order that they apply.
func (m *Matches) PatchesOf(object *release.Object) []*rules.ObjectRule { return m.patchesOf[object] }

// Reaches reports whether any rule reaches an object, or one of its components.
func (m *Matches) Reaches(object *release.Object) bool {
	hasRules := func(w *release.Workload) bool { return len(m.rulesOf[w]) > 0 }
	return len(m.patchesOf[object]) > 0 || slices.ContainsFunc(object.Workloads, hasRules)
}

// Targets returns the workloads that a rule reaches.
func (m *Matches) Targets(rule *rules.Rule) []*release.Workload { return m.targets[rule] }

// Globs returns the workload rules whose names are globs.
func (m *Matches) Globs() []*rules.Rule { return m.globs }

// WorkloadRules returns every workload rule, in the order that they apply.
func (m *Matches) WorkloadRules() (all []*rules.Rule) {
	for _, section := range m.Sections {
		all = append(all, section.Workloads...)
	}
	return all
}

// ObjectsNamed returns the release's objects of a name, which the caller must not change.
func (m *Matches) ObjectsNamed(name string) []*release.Object { return m.byName[name] }
