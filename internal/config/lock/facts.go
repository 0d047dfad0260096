package lock

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/kube/review"
	"refit/internal/parallel"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// factsByID is what the section "facts" holds: an entry for every object of the release.
type factsByID = map[kube.ID]*review.Facts

// Facts returns the facts of every object of the locked release, which the caller must not change. It returns
// nil for a lock that has none. They are parsed on the first call, since only another release needs them.
func (l *Lock) Facts() (map[kube.ID]*review.Facts, error) {
	if l.facts == nil {
		return nil, nil
	}
	return l.facts()
}

// HasFacts is false for a lock that an earlier refit wrote.
func (l *Lock) HasFacts() bool { return l.facts != nil }

// WithFacts returns the lock with the facts of its release.
func (l *Lock) WithFacts(facts map[kube.ID]*review.Facts) *Lock {
	next := *l
	next.facts = func() (factsByID, error) { return facts, nil }
	return &next
}

// withFactsCarriedOver gives a workload's new identity the privileges and the account of its old one.
func (l *Lock) withFactsCarriedOver(from, to kube.ID) *Lock {
	facts, _ := l.Facts()
	old := facts[from]
	if old == nil || facts[to] != nil {
		return l
	}
	facts = maps.Clone(facts)
	facts[to] = &review.Facts{RenamedFrom: from.Full(), Account: old.Account, Privileges: old.Privileges, Hardening: old.Hardening}
	return l.WithFacts(facts)
}

// reviewKey changes with what a finding says, so that to accept one release's finding accepts no other's.
func reviewKey(f finding.Finding) string {
	sum := sha256.Sum256([]byte(strings.Join(slices.Concat([]string{f.Setting, f.Problem}, f.Details, f.Items), "\n")))
	return fmt.Sprintf("%s %s %x", f.Code, f.Target.Full(), sum[:4])
}

// WithReviewed returns the lock with a finding about the next release accepted.
func (l *Lock) WithReviewed(f finding.Finding) *Lock {
	next := *l
	next.reviewed = append(slices.Clip(l.reviewed), reviewKey(f))
	return &next
}

// IsReviewed reports whether the user has accepted a finding about the next release.
func (l *Lock) IsReviewed(f finding.Finding) bool {
	return len(l.reviewed) > 0 && slices.Contains(l.reviewed, reviewKey(f))
}

// cutFacts takes the entries of the section "facts" out of a lock's text, and leaves blank lines.
func cutFacts(text string) (rest, section piece) {
	start := strings.Index(text, "\nfacts:")
	if start < 0 {
		return piece{text: text}, piece{}
	}
	start += 1 + strings.IndexByte(text[start+1:], '\n') + 1
	end := start
	for line := range strings.Lines(text[start:]) {
		if !strings.ContainsAny(line[:1], "- #\n") {
			break
		}
		end += len(line)
	}
	section = piece{text[start:end], strings.Count(text[:start], "\n")}
	return piece{text: text[:start] + strings.Repeat("\n", strings.Count(section.text, "\n")) + text[end:]}, section
}

// batchesOf cuts a list into lists of a few entries, so that a long one is never parsed whole.
func batchesOf(section piece) (batches []piece) {
	const size = 16 << 10
	for text, linesAbove := section.text, section.linesAbove; text != ""; {
		end := len(text)
		if next := strings.Index(text[min(size, end):], "\n- "); next >= 0 {
			end = size + next + 1
		}
		batches = append(batches, piece{text[:end], linesAbove})
		text, linesAbove = text[end:], linesAbove+strings.Count(text[:end], "\n")
	}
	return batches
}

// lazyFacts returns what reads the section on demand, or nil if there is none.
func lazyFacts(name string, section piece) func() (factsByID, error) {
	if section.text == "" {
		return nil
	}
	type batch struct {
		facts factsByID
		err   *finding.InputError
	}
	return sync.OnceValues(func() (factsByID, error) {
		all := make(factsByID, strings.Count(section.text, "\n- ")+1)
		for _, b := range parallel.Map(batchesOf(section), func(p piece) batch {
			facts, err := read(name, p, nil, (*reader).facts)
			return batch{facts, err}
		}) {
			if b.err != nil {
				return nil, b.err
			}
			maps.Copy(all, b.facts)
		}
		return all, nil
	})
}

func (r *reader) facts() factsByID {
	facts := factsByID{}
	for i, entry := range r.list(nil) {
		path, f := tree.Path{}.Index(i), &review.Facts{}
		r.requireFit(path, apitypes.Decode(without(entry, "id"), f))
		facts[r.id(path)] = f
	}
	return facts
}

// factsText returns an entry for each object. A rule, a version or a privilege has a line to itself, so that a diff shows which changed.
func (l *Lock) factsText() []string {
	facts, _ := l.Facts() // a damaged section has stopped the run, unless this lock is about to be replaced
	return parallel.Map(slices.SortedFunc(maps.Keys(facts), kube.Compare), func(id kube.ID) string {
		entry, inlined := tree.NewStringMap("id", id.Full()), map[*tree.Value]bool{}
		for _, field := range tree.From(facts[id]).Fields() {
			entry = entry.With(field.Key, field.Value)
			items := field.Value.Items()
			for _, item := range items {
				inlined[item] = field.Key != "webhooks"
				for _, part := range item.Fields() {
					for _, inner := range part.Value.Items() {
						inlined[inner] = true
					}
				}
			}
		}
		return yamledit.FormatInlining(tree.NewList(entry), inlined)
	})
}
