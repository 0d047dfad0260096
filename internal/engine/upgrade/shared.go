package upgrade

import (
	"errors"
	"fmt"
	"slices"

	"refit/internal/config/rules"
	"refit/internal/engine/drift"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/rename"
	"refit/internal/yaml/tree"
)

// A rewrite treats shared files like the overlay's own, but only in memory. The functions here then put those
// files back, make up for that with rules of the overlay's own, and prove that this means the same.

// standIn adds rules to here, which is wanted's overlay with its shared files as they were.
type standIn func(wanted state, here *rules.Overlay) (*rules.Overlay, error)

// changesShared reports whether a rewrite of s has changed a shared file.
func (s state) changesShared(rewritten *rules.Overlay) bool {
	return !slices.Equal(s.Overlay.Shared, rewritten.Shared)
}

// inOwnFile returns an overlay that means what next's does under next's lock, and extends the very files that s does.
// If it finds none, the error is a [*meaningError] with the hint.
func (s state) inOwnFile(next state, add standIn, hint string) (*rules.Overlay, error) {
	if !s.changesShared(next.Overlay) {
		return next.Overlay, nil
	}
	wanted := stateOf(next.Input)
	here, err := add(wanted, wanted.Overlay.WithSharedOf(s.Overlay))
	if err == nil {
		err = wanted.prove(here, goal{})
	}
	if refusal, isRefused := errors.AsType[*meaningError](err); isRefused {
		refusal.shared, refusal.hint = s.blockingRule(wanted, refusal.objects), hint
	}
	return here, err
}

// blockingRule returns the shared rule that would have had to change. Of several, it is one that goes on reaching the objects.
func (s state) blockingRule(wanted state, objects []*release.Object) (place finding.Location) {
	rewritten, best := newRewriter(wanted).rules, -1
	before, after := newRewriter(s), newRewriter(state{Input: s.Input, history: wanted.history})
	reaches := func(r *rule) bool {
		return slices.ContainsFunc(objects, func(object *release.Object) bool { return slices.Contains(r.reached, object) })
	}
	for i, r := range before.rules {
		isKept := func(other *rule) bool { return other.origin.File == r.origin.File && tree.Equal(other.value, r.value) }
		if !r.origin.Shared || slices.ContainsFunc(rewritten, isKept) {
			continue
		}
		rank := 0
		if reaches(after.rules[i]) {
			rank = 2
		} else if reaches(r) {
			rank = 1
		}
		if rank > best {
			place, best = s.Overlay.Locate(r.origin), rank
		}
	}
	return place
}

// renameHint says how to change a shared rule for some renames.
func renameHint(renames ...rename.Rename) string {
	hint := "give it the new name there, and keep the old one too while another release has it"
	if len(renames) == 1 {
		hint += fmt.Sprintf(" (%s is now %s)", shortName(renames[0].From), shortName(renames[0].To))
	}
	return hint
}

func shortName(id kube.ID) string {
	if id.Container != "" {
		return id.Container
	}
	return id.Title()
}

// settledHere is [state.inOwnFile] for what an action has made of a finding.
func (s state) settledHere(next state, f finding.Finding, action finding.Action, to kube.ID) (_ state, err error) {
	if !s.changesShared(next.Overlay) {
		return next, nil
	}
	add, hint := withOverrides(f), fmt.Sprintf("change it there, for instance with except: [%s]", f.Target.Name)
	switch isMiss := f.Acceptance() == ""; {
	case isMiss && f.Former == kube.ID{}:
		hint = "correct it there"
	case isMiss && action == finding.DropRule:
		// The name stays in the shared file, and means nothing here once the lock has forgotten it.
		add, hint, next.Lock = withCopies, "take the name out there", next.Lock.Without(f.Former)
	case action == finding.Retarget:
		add, hint = withCopies, renameHint(rename.Rename{From: f.Former, To: to})
	case f.Code == finding.Renamed:
		add, hint = withCopies, renameHint(rename.Rename{From: f.Former, To: f.Target})
	case action == finding.DropRule:
		// The shared rule goes on reaching the target, so the lock has to have the vendor's new value.
		accepted, err := accept(s, f)
		if next.Lock = accepted.Lock; err != nil {
			return next, err
		}
	}
	next.Overlay, err = s.inOwnFile(next, add, hint)
	return next, err
}

// decidedHere is [state.inOwnFile] for what a decision has made of the overlay.
func (s state) decidedHere(next state, d Decision, r rename.Rename) (_ state, err error) {
	hint := renameHint(r)
	if d.New == "" && s.changesShared(next.Overlay) {
		hint = "take the name out there"
		locked := r.From
		if locked.Container != "" {
			locked = s.lockedAs(r)
		}
		if s.Lock != nil && s.Lock.Find(locked) != nil {
			next.Lock, next.Dropped = next.Lock.Without(locked), append(slices.Clip(next.Dropped), rename.Unmatched{From: locked})
		}
	}
	next.Overlay, err = s.inOwnFile(next, withCopies, hint)
	return next, err
}

// followedHere returns the overlay with every clear rename written into it, so that it needs no lock to follow them.
func followedHere(s state) (_ *rules.Overlay, err error) {
	next := s
	if next.Overlay, err = follow(s, s.history.Renames, goal{history: drift.Compare(s.Release, nil)}); err != nil {
		return nil, err
	}
	next.Lock = nil
	return s.inOwnFile(next, withCopies, renameHint(s.history.Renames...))
}
