package match

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/rename"
	"refit/internal/kube/slot"
	"refit/internal/text/suggest"
)

const (
	shownCandidates = 3
	// rankedMisses bounds the costly part of explaining an overlay that fits nothing.
	rankedMisses = 100
)

// partialID is as much of an identity as a selector tells.
func partialID(s rules.Selector) kube.ID {
	id := kube.ID{Name: string(s.Name)}
	if len(s.Kinds) == 1 {
		id.Kind, id.Group, _ = strings.Cut(s.Kinds[0], ".")
	}
	if s.Namespace != nil {
		id.Namespace = string(*s.Namespace)
	}
	return id
}

// miss starts a finding about a name in the overlay that has to be corrected.
func miss(code finding.Code, target kube.ID, format string, args ...any) finding.Finding {
	return finding.New(code, target, format, args...).WithActions(finding.Retarget, finding.DropRule)
}

// IsSpare reports whether a miss is no fault, since a shared rule need not match in every release.
// It is one if the lock has the name, and the vendor may have renamed that.
func IsSpare(miss finding.Finding) bool {
	return miss.Origin.Shared && miss.Code == finding.NoMatch && (miss.Former == kube.ID{} || len(miss.Candidates) == 0)
}

func (m *Matches) ambiguous(q query, found []*release.Object) finding.Finding {
	f := miss(finding.Ambiguous, partialID(q.Selector), "%s fits %s", q.Selector, m.Release.Namesakes().Join(IDs(found), "and", 5))
	f.Candidates, f.Hint = IDs(found), "add kind or namespace to pick one, or use a glob for all"
	switch first := found[0].ID; {
	case len(slices.Compact(IDs(found))) == 1:
		f.Hint = "the input holds it more than once, so pass one release only"
	case m.Release.Namesakes()[first.Ungrouped()]:
		f.Hint = fmt.Sprintf("give the kind with its API group, as in kind: %s", first.GroupKind())
	}
	return f.At("", q.origin)
}

func (m *Matches) noMatch(q query) finding.Finding {
	for _, gone := range m.History.UnmatchedNamed(string(q.Name)) {
		if gone.From.Container == "" && q.MatchesKindAndNamespace(gone.From) && cmp.Or(q.Component, "*").Matches(gone.From.Component) {
			return m.withHookHint(noSuccessor(gone).At("", q.origin))
		}
	}
	noun := "object"
	if q.workloadsOnly {
		noun = "workload"
	}
	f := miss(finding.NoMatch, partialID(q.Selector), "no %s matches %s", noun, q.Selector).At("", q.origin)
	if q.drops && m.wasLocked(q.Selector) {
		return f.WithHint("the vendor has removed it, so mark the rule optional: true; delete the rule only after the upgrade, or the clean-up will list what you never applied")
	}
	f.Hint = "correct the rule, or mark it optional: true"
	if len(m.Misses) < rankedMisses && !q.origin.Shared {
		f.Candidates = m.rank(q)
	}
	if likeliest := f.Candidates[:min(len(f.Candidates), shownCandidates)]; len(likeliest) > 0 {
		f.Hint = "did you mean " + m.Release.Namesakes().Join(likeliest, "or", shownCandidates) + "? " + f.Hint
	}
	if q.workloadsOnly && !q.origin.Shared {
		f = m.withCustomResources(f, q)
	}
	if q.workloadsOnly {
		f = m.withHookHint(f)
	}
	return f
}

// wasLocked reports whether a selector fits an object of the locked release, if that is another one.
func (m *Matches) wasLocked(s rules.Selector) bool {
	return m.History.Differs() && slices.ContainsFunc(slices.Collect(maps.Keys(m.History.LockedFacts())), s.Matches)
}

// withCustomResources explains the miss of a rule whose name fits custom resources that it cannot reach.
func (m *Matches) withCustomResources(f finding.Finding, q query) finding.Finding {
	for _, object := range m.NamedNow(q.Selector, false) {
		switch {
		case len(object.Components()) > 0 && q.Name.IsGlob() && !q.AsksForComponents():
			return f.WithHint(`add kind: "*" to reach operators' custom resources, such as %s`, object.ID)
		case len(object.Workloads) == 0 && slot.Table(nil).Has(object.ID) && !q.Name.IsGlob():
			return f.WithDetail("%s makes no pods of its own, as it is set up", object.ID).WithHint("use an objects patch, or mark the rule optional: true")
		case len(object.Workloads) == 0 && !kube.IsBuiltinGroup(object.ID.Group) && !q.Name.IsGlob():
			f = f.WithDetail("refit does not know where the kind %s keeps its pods' settings", object.ID.Kind)
			if rows := slot.Suggest(object.Parse(), object.Schema(), nil); len(rows) > 0 {
				return f.WithHint("%s", slot.Offer(rows))
			}
			return f.WithHint("add a row for it under kinds, or use an objects patch")
		}
	}
	return f
}

func (m *Matches) withHookHint(f finding.Finding) finding.Finding {
	if isFromHelm3(m.Release) {
		f.Hint += " (Helm 3 does not pass hooks to a post-renderer)"
	}
	return f
}

func isFromHelm3(current *release.Release) bool {
	return current.Name() == "stdin" && strings.HasPrefix(current.Documents()[0].Body, "# Source: ")
}

// noSuccessor explains a locked workload or container that is gone, and that no rule can follow.
func noSuccessor(gone rename.Unmatched) finding.Finding {
	code := finding.NoMatch
	if slices.Contains([]string{rename.Tie, rename.Split, rename.Merge}, gone.Reason) {
		code = finding.Ambiguous
	}
	f := miss(code, gone.From, "it is gone, and nothing new is like it")
	f.Former = gone.From
	if len(gone.Candidates) == 0 {
		return f
	}
	var ranked []string
	for i, candidate := range gone.Candidates {
		f.Candidates = append(f.Candidates, candidate.ID)
		if i < shownCandidates {
			ranked = append(ranked, fmt.Sprintf("%s (%s)", candidate.ID, strings.Join(candidate.Evidence, ", ")))
		}
	}
	f.Problem = fmt.Sprintf("it is gone, and has no clear successor (%s)", gone.Reason)
	return f.WithDetail("the likeliest is %s", strings.Join(ranked, ", then "))
}

// rank orders what a name may have meant, with only the rule to go by.
func (m *Matches) rank(q query) []kube.ID {
	scores := map[kube.ID]float64{}
	var ids []kube.ID
	for _, object := range m.Release.Objects() {
		isPlausible := q.MatchesKind(object.ID) || object.ID.Name == string(q.Name)
		if q.workloadsOnly {
			isPlausible = len(object.Workloads) > 0
		}
		if isPlausible && !q.Excepts(object.ID.Name) {
			ids, scores[object.ID] = append(ids, object.ID), resemblance(string(q.Name), object.ID)
		}
	}
	slices.SortStableFunc(ids, func(a, b kube.ID) int { return cmp.Compare(scores[b], scores[a]) })
	return ids[:min(len(ids), 20)]
}

// resemblance counts a name's words that id has, in its name or as its kind, and then its spelling.
func resemblance(name string, id kube.ID) float64 {
	split := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune("-_.:*? ", r) })
	}
	words, has, shared := split(name), split(id.Name+" "+id.Kind), 0.0
	for _, word := range words {
		if slices.Contains(has, word) {
			shared++
		}
	}
	return shared/float64(max(len(words), 1)) + suggest.Similarity(name, id.Name)
}

// NoContainer explains a container rule, or an exception, that reached nothing in a rule's workloads.
func (m *Matches) NoContainer(name rules.Pattern, rule *rules.Rule) finding.Finding {
	const mostCandidates = 100
	var names []string
	var candidates []kube.ID
	targets := m.targets[rule]
	for _, w := range targets {
		if gone, isGone := m.History.MissingContainer(w.ID.In(string(name))); isGone {
			return noSuccessor(gone)
		}
	}
	for _, w := range targets[:min(len(targets), mostCandidates)] {
		for _, container := range w.Parse().Containers() {
			if !slices.Contains(names, container.Name) && len(names) < mostCandidates {
				names, candidates = append(names, container.Name), append(candidates, w.ID.In(container.Name))
			}
		}
	}
	ranked := suggest.Rank(string(name), names)
	slices.SortStableFunc(candidates, func(a, b kube.ID) int { return slices.Index(ranked, a.Container) - slices.Index(ranked, b.Container) })
	f := miss(finding.NoMatch, targets[0].ID.In(string(name)), "no container matches %q", name)
	if len(targets) > 1 {
		f.Target = kube.ID{Name: "*", Container: string(name)}
	}
	f.Candidates, f.Hint = candidates, suggest.Hint(string(name), names)
	return f
}
