package match

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
)

// query is one name in the overlay that has to be found.
type query struct {
	rules.Selector
	origin        finding.Origin
	workloadsOnly bool
	// drops is set for the name of a rule that drops its objects.
	drops bool
}

// pick returns the objects that a query selects, and records a miss or a followed rename.
func (m *Matches) pick(q query) []*release.Object {
	found := slices.DeleteFunc(m.follow(q), func(o *release.Object) bool { return !hasLabels(o, q.Selector) })
	rule := q.origin.At(rules.RuleOf(q.origin.Path))
	for i, exception := range q.Except {
		found = m.except(found, query{
			Selector: Exception(q.Selector, exception, q.workloadsOnly), origin: rule.Key("except").Index(i), workloadsOnly: q.workloadsOnly,
		})
	}
	if !m.checkCount(q, found) {
		return nil
	}
	return found
}

// Exception returns what one of a rule's exceptions names: any workload or, for an objects rule, any object of its kinds.
func Exception(rule rules.Selector, name rules.Pattern, workloadsOnly bool) rules.Selector {
	s := rules.Selector{Name: name, Optional: rule.Optional || name.IsGlob()}
	if !workloadsOnly {
		s.Kinds = rule.Kinds
	} else if rule.AsksForComponents() {
		s.Kinds = []string{"*"}
	}
	return s
}

func (m *Matches) except(found []*release.Object, exception query) (kept []*release.Object) {
	named := m.follow(exception)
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
		m.checkCount(exception, excepted)
	}
	return kept
}

// follow is [Matches.Named], and records the renames that the name follows.
func (m *Matches) follow(q query) []*release.Object {
	found := m.Named(q.Selector, q.workloadsOnly)
	for _, r := range m.History.RenamesFrom(string(q.Name)) {
		if q.MatchesKindAndNamespace(r.From) && r.From.Object() != r.To.Object() && slices.Contains(IDs(found), r.To.Object()) {
			m.Followers[r.To] = append(m.Followers[r.To], q.origin)
		}
	}
	return found
}

// Named returns the objects with a selector's name, kind and namespace, or else the successors of locked ones.
func (m *Matches) Named(s rules.Selector, workloadsOnly bool) []*release.Object {
	found := m.NamedNow(s, workloadsOnly)
	if len(found) > 0 {
		return found
	}
	for _, r := range m.History.RenamesFrom(string(s.Name)) {
		isMeant := r.From.Component == "" && s.Component == "" || r.From.Component != "" && (s.AsksForComponents() || !m.wasWorkload(s))
		if isMeant && s.MatchesKindAndNamespace(r.From) && !slices.Contains(IDs(found), r.To.Object()) {
			found = append(found, m.NamedNow(exactly(r.To), true)...)
		}
	}
	return found
}

// NamedNow is [Matches.Named] without following renames.
func (m *Matches) NamedNow(s rules.Selector, workloadsOnly bool) (found []*release.Object) {
	pool := m.byName[string(s.Name)]
	if s.Name.IsGlob() {
		pool = m.Release.Objects()
	}
	for _, object := range pool {
		if (!workloadsOnly || len(object.Workloads) > 0) && s.Matches(object.ID) {
			found = append(found, object)
		}
	}
	if !workloadsOnly {
		return found
	}
	if s.Component != "" {
		return slices.DeleteFunc(found, func(o *release.Object) bool { return len(o.Components()) == 0 })
	}
	isWorkload := func(o *release.Object) bool { return o.AsWorkload() != nil }
	// Where Kubernetes has a workload of that kind, the bare kind means that.
	meansWorkloads := s.NamesOnlyBuiltinKinds() && slices.ContainsFunc(found, isWorkload)
	if s.AsksForComponents() && !meansWorkloads || !s.Name.IsGlob() && !slices.ContainsFunc(found, isWorkload) && !m.wasWorkload(s) {
		return found
	}
	return slices.DeleteFunc(found, func(o *release.Object) bool { return !isWorkload(o) })
}

func exactly(id kube.ID) rules.Selector {
	return rules.Selector{Name: rules.Pattern(id.Name), Kinds: []string{id.GroupKind()}, Namespace: (*rules.Pattern)(&id.Namespace)}
}

// hasLabels looks at the workload's own labels and at its pods', since vendors label either.
func hasLabels(object *release.Object, s rules.Selector) bool {
	if s.MatchesLabels(object.Labels) {
		return true
	}
	return slices.ContainsFunc(object.Workloads, func(w *release.Workload) bool { return podsHaveLabels(w, s) })
}

func podsHaveLabels(w *release.Workload, s rules.Selector) bool {
	ofPods := w.PodLabels()
	labels := ofPods
	for _, own := range w.Object.Labels.Fields() {
		labels = labels.With(own.Key, own.Value)
	}
	return s.MatchesLabels(labels) || s.MatchesLabels(ofPods)
}

// checkCount records a name that matches too little or too much, and says whether it may apply.
func (m *Matches) checkCount(q query, found []*release.Object) bool {
	switch {
	case len(found) == 0 && !q.Optional:
		m.Misses = append(m.Misses, m.noMatch(q))
	case len(found) > 1 && !q.Name.IsGlob():
		m.Misses = append(m.Misses, m.ambiguous(q, found))
		return false
	}
	return true
}

// IDs returns the identities of objects.
func IDs(objects []*release.Object) []kube.ID {
	ids := make([]kube.ID, len(objects))
	for i, object := range objects {
		ids[i] = object.ID
	}
	return ids
}
