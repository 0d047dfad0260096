package engine

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// matching says which rules reach which objects.
type matching struct {
	release *release.Release
	history *history
	byName  map[string][]*release.Object

	rulesOf   map[*release.Object][]*rules.Rule
	patchesOf map[*release.Object][]*rules.ObjectRule
	targets   map[*rules.Rule][]*release.Object
	globs     []*rules.Rule
	// followers maps a renamed workload or container to the names in the overlay that follow it.
	followers map[kube.ID][]tree.Path
	misses    []finding.Finding
}

func match(current *release.Release, h *history, sections []*rules.Section) *matching {
	m := &matching{
		release: current, history: h, byName: map[string][]*release.Object{},
		rulesOf: map[*release.Object][]*rules.Rule{}, patchesOf: map[*release.Object][]*rules.ObjectRule{},
		targets: map[*rules.Rule][]*release.Object{}, followers: map[kube.ID][]tree.Path{},
	}
	for _, object := range current.Objects() {
		m.byName[object.ID.Name] = append(m.byName[object.ID.Name], object)
	}
	for _, section := range sections {
		for _, rule := range section.Workloads {
			m.targets[rule] = m.pick(search{Selector: rule.Selector, origin: rule.Path.Key("name"), workloadsOnly: true})
			if rule.Name.IsGlob() {
				m.globs = append(m.globs, rule)
			}
			for _, object := range m.targets[rule] {
				m.rulesOf[object] = append(m.rulesOf[object], rule)
			}
		}
		for _, rule := range section.Objects {
			for _, object := range m.pick(search{Selector: rule.Selector, origin: rule.Path.Key("name")}) {
				m.patchesOf[object] = append(m.patchesOf[object], rule)
			}
		}
	}
	return m
}

// matchAll matches the rules of the base and of every profile.
func (in Input) matchAll() *matching { return match(in.Release, in.past(), in.Overlay.Sections()) }

// search is one name in the overlay that has to be found.
type search struct {
	rules.Selector
	origin        tree.Path
	workloadsOnly bool
}

func (m *matching) pick(s search) []*release.Object {
	found := slices.DeleteFunc(m.named(s), func(o *release.Object) bool { return !hasLabels(o, s.Selector) })
	for i, exception := range s.Except {
		found = m.except(found, search{
			Selector: rules.Selector{Name: exception, Optional: s.Optional || exception.IsGlob()},
			origin:   s.origin[:len(s.origin)-1].Key("except").Index(i), workloadsOnly: true,
		})
	}
	if !m.judgeCount(s, found) {
		return nil
	}
	return found
}

func (m *matching) except(found []*release.Object, exception search) (kept []*release.Object) {
	named := m.named(exception)
	var excepted []*release.Object
	for _, object := range found {
		if exception.Name.Matches(object.ID.Name) || !exception.Name.IsGlob() && slices.Contains(named, object) {
			excepted = append(excepted, object)
		} else {
			kept = append(kept, object)
		}
	}
	// Namesakes that the rule would not reach anyway do no harm.
	if len(named) == 0 || len(excepted) > 1 {
		m.judgeCount(exception, excepted)
	}
	return kept
}

// named returns the objects with the name, kind and namespace, or else the successors of locked ones.
func (m *matching) named(s search) []*release.Object {
	found := m.directly(s)
	isMissing := len(found) == 0
	for _, r := range m.history.renamedFrom[string(s.Name)] {
		if !s.MatchesKindAndNamespace(r.From) {
			continue
		}
		if isMissing {
			found = append(found, m.directly(search{Selector: exactly(r.To), workloadsOnly: true})...)
		}
		if slices.Contains(idsOf(found), r.To) {
			m.followers[r.To] = append(m.followers[r.To], s.origin)
		}
	}
	return found
}

func (m *matching) directly(s search) []*release.Object {
	pool := m.byName[string(s.Name)]
	if s.Name.IsGlob() {
		pool = m.release.Objects()
	}
	var found []*release.Object
	for _, object := range pool {
		if (object.Layout != nil || !s.workloadsOnly) && s.Matches(object.ID) {
			found = append(found, object)
		}
	}
	return found
}

func exactly(id kube.ID) rules.Selector {
	return rules.Selector{Name: rules.Pattern(id.Name), Kinds: []string{id.Kind}, Namespace: (*rules.Pattern)(&id.Namespace)}
}

// hasLabels looks at the workload's own labels and at its pods', since vendors label either.
func hasLabels(object *release.Object, s rules.Selector) bool {
	if s.MatchesLabels(object.Labels) {
		return true
	}
	ofPods := object.Workload().PodLabels()
	labels := ofPods
	for _, own := range object.Labels.Fields() {
		labels = labels.With(own.Key, own.Value)
	}
	return s.MatchesLabels(labels) || s.MatchesLabels(ofPods)
}

// judgeCount reports a name that matches too little or too much, and says whether it may apply.
func (m *matching) judgeCount(s search, found []*release.Object) bool {
	switch {
	case len(found) == 0 && !s.Optional:
		m.misses = append(m.misses, m.noMatch(s))
	case len(found) > 1 && !s.Name.IsGlob():
		m.misses = append(m.misses, ambiguous(s, found))
		return false
	}
	return true
}

func idsOf(objects []*release.Object) []kube.ID {
	ids := make([]kube.ID, len(objects))
	for i, object := range objects {
		ids[i] = object.ID
	}
	return ids
}
