package match

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/rename"
	"refit/internal/text/suggest"
)

// slotsOf returns the workload and the components that a rule takes of an object that it has picked.
func (m *Matches) slotsOf(object *release.Object, q query) []*release.Workload {
	slots := object.Workloads
	if q.Component != "" {
		slots = m.componentsOf(object, q)
	} else if object.AsWorkload() != nil && !q.AsksForComponents() {
		slots = slots[:1]
	}
	needsLabels := len(object.Workloads) > 1 && !q.MatchesLabels(object.Labels)
	if !q.NoDaemonSets && !needsLabels {
		return slots
	}
	return slices.DeleteFunc(slices.Clone(slots), func(w *release.Workload) bool {
		return q.NoDaemonSets && w.IsDaemonSet() || needsLabels && !podsHaveLabels(w, q.Selector)
	})
}

// componentsOf returns the components that fit a rule's name for them, or else the one that had it in the lock.
func (m *Matches) componentsOf(object *release.Object, q query) (found []*release.Workload) {
	for _, w := range object.Components() {
		if q.Component.Matches(w.ID.Component) {
			found = append(found, w)
		}
	}
	for _, w := range object.Components() {
		if former, _ := m.History.FormerID(w.ID); len(found) == 0 && former.Component == string(q.Component) {
			rule := q.origin.At(rules.RuleOf(q.origin.Path))
			found, m.Followers[w.ID] = append(found, w), append(m.Followers[w.ID], rule.Key("component"))
		}
	}
	return found
}

// wasWorkload reports whether an exact name meant a workload in the lock, and so must not pass to a custom resource.
func (m *Matches) wasWorkload(s rules.Selector) bool {
	isMeant := func(id kube.ID) bool { return id == id.Object() && s.MatchesKindAndNamespace(id) }
	return slices.ContainsFunc(m.History.RenamesFrom(string(s.Name)), func(r rename.Rename) bool { return isMeant(r.From) }) ||
		slices.ContainsFunc(m.History.UnmatchedNamed(string(s.Name)), func(d rename.Unmatched) bool { return isMeant(d.From) })
}

// noSlot explains a rule that has found its objects, and takes nothing of them.
func (m *Matches) noSlot(rule *rules.Rule, objects []*release.Object) finding.Finding {
	var names []string
	var candidates []kube.ID
	for _, object := range objects {
		for _, gone := range m.History.UnmatchedNamed(object.ID.Name) {
			if gone.From.Object() == object.ID && gone.From.Container == "" && gone.From.Component == string(rule.Component) {
				return noSuccessor(gone).At("", rule.Origin.Key("component"))
			}
		}
		for _, w := range object.Components() {
			if !slices.Contains(names, w.ID.Component) {
				names, candidates = append(names, w.ID.Component), append(candidates, w.ID)
			}
		}
	}
	if rule.Component == "" || slices.ContainsFunc(names, rule.Component.Matches) {
		f := miss(finding.NoMatch, partialID(rule.Selector), "no workload matches %s", rule.Selector)
		return f.WithHint("correct the rule, or mark it optional: true").At("", rule.Origin.Key("name"))
	}
	target := kube.ID{Name: string(rule.Name)}
	if len(objects) == 1 {
		target = objects[0].ID
	}
	target.Component = string(rule.Component)
	f := miss(finding.NoMatch, target, "no component matches %q", rule.Component).WithHint("%s", suggest.Hint(string(rule.Component), names))
	ranked := suggest.Rank(string(rule.Component), names)
	slices.SortStableFunc(candidates, func(a, b kube.ID) int { return slices.Index(ranked, a.Component) - slices.Index(ranked, b.Component) })
	f.Candidates = candidates
	return f.At("", rule.Origin.Key("component"))
}
