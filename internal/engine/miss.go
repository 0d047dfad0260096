package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/rename"
	"refit/internal/text/suggest"
	"refit/internal/text/textfmt"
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
		id.Kind = s.Kinds[0]
	}
	if s.Namespace != nil {
		id.Namespace = string(*s.Namespace)
	}
	return id
}

func listIDs(ids []kube.ID, conjunction string, limit int) string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = id.String()
	}
	return textfmt.Join(texts, conjunction, limit)
}

func ambiguous(s search, found []*release.Object) finding.Finding {
	hint := "add kind or namespace to pick one, or use a glob for all"
	if ids := idsOf(found); len(slices.Compact(ids)) == 1 {
		hint = "the input holds it more than once; pass one release only"
	}
	f := finding.New(finding.Ambiguous, partialID(s.Selector), "%s fits %s; %s", s.Selector, listIDs(idsOf(found), "and", 5), hint)
	f.Candidates = idsOf(found)
	return f.At("", s.origin)
}

func (m *matching) noMatch(s search) finding.Finding {
	for _, doubt := range m.history.doubtsAbout[string(s.Name)] {
		if doubt.From.Container == "" && s.MatchesKindAndNamespace(doubt.From) {
			return doubtful(doubt).At("", s.origin)
		}
	}
	noun := "object"
	if s.workloadsOnly {
		noun = "workload"
	}
	f := finding.New(finding.NoMatch, partialID(s.Selector), "no %s matches %s", noun, s.Selector).At("", s.origin)
	if len(m.misses) < rankedMisses {
		f.Candidates = m.rank(s)
	}
	if len(f.Candidates) > 0 {
		f.Message += "; did you mean " + listIDs(f.Candidates[:min(len(f.Candidates), shownCandidates)], "or", shownCandidates) + "?"
	} else {
		f.Message += ";"
	}
	f.Message += " correct the rule, or mark it optional: true"
	if s.workloadsOnly && isFromHelm3(m.release) {
		f.Message += " (Helm 3 does not pass hooks to a post-renderer)"
	}
	return f
}

func isFromHelm3(current *release.Release) bool {
	return current.Name() == "stdin" && strings.HasPrefix(current.Documents()[0].Body, "# Source: ")
}

// doubtful explains a locked workload or container that has gone with no clear successor.
func doubtful(doubt rename.Doubt) finding.Finding {
	code, old := finding.NoMatch, textfmt.ShellWord(doubt.From.String())
	if slices.Contains([]string{rename.Tie, rename.Split, rename.Merge}, doubt.Reason) {
		code = finding.Ambiguous
	}
	f := finding.New(code, doubt.From, "it is gone, and nothing new is like it; drop its rules with: refit upgrade --drop %s", old)
	f.Former = doubt.From
	if len(doubt.Candidates) == 0 {
		return f
	}
	var ranked []string
	for i, candidate := range doubt.Candidates {
		f.Candidates = append(f.Candidates, candidate.ID)
		if i < shownCandidates {
			ranked = append(ranked, fmt.Sprintf("%s (%s)", candidate.ID, strings.Join(candidate.Evidence, ", ")))
		}
	}
	f.Message = fmt.Sprintf("it is gone, and has no clear successor (%s); the likeliest is %s; settle it with: refit upgrade --rename %s, or --drop %s",
		doubt.Reason, strings.Join(ranked, ", then "), textfmt.ShellWord(doubt.From.String()+"="+doubt.Candidates[0].ID.String()), old)
	return f
}

// rank orders what a name may have meant, with only the rule to go by.
func (m *matching) rank(s search) []kube.ID {
	scores := map[kube.ID]float64{}
	var ids []kube.ID
	for _, object := range m.release.Objects() {
		isOtherKind := len(s.Kinds) > 0 && !slices.Contains(s.Kinds, object.ID.Kind)
		if s.Excepts(object.ID.Name) || s.workloadsOnly && object.Layout == nil || !s.workloadsOnly && isOtherKind && object.ID.Name != string(s.Name) {
			continue
		}
		ids = append(ids, object.ID)
		scores[object.ID] = resemblance(string(s.Name), object.ID)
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

// noContainer explains a container rule, or an exception, that reached nothing in targets.
func (m *matching) noContainer(name rules.Pattern, targets []*release.Object) finding.Finding {
	var names []string
	var candidates []kube.ID
	for _, object := range targets {
		if doubt, isGone := m.history.doubtAbout(object.ID.In(string(name))); isGone {
			return doubtful(doubt)
		}
		for _, container := range object.Workload().Containers() {
			if !slices.Contains(names, container.Name) && len(names) < 100 {
				names, candidates = append(names, container.Name), append(candidates, object.ID.In(container.Name))
			}
		}
	}
	ranked := suggest.Rank(string(name), names)
	slices.SortStableFunc(candidates, func(a, b kube.ID) int { return slices.Index(ranked, a.Container) - slices.Index(ranked, b.Container) })
	f := finding.New(finding.NoMatch, targets[0].ID.In(string(name)), "no container matches %q; %s", name, suggest.Hint(string(name), names))
	if len(targets) > 1 {
		f.Target = kube.ID{Name: "*", Container: string(name)}
	}
	f.Candidates = candidates
	return f
}
