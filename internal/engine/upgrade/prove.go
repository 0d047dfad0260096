package upgrade

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/engine/drift"
	"refit/internal/engine/edit"
	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube/release"
	"refit/internal/parallel"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// goal is what a rewritten overlay must do: give every object, in every profile, what the old one gives it.
type goal struct {
	// changes holds the objects that the user has asked to change, which are exempt.
	changes []*release.Object
	// history has only the renames that the rewritten overlay may still follow. If it is nil, that is all of them.
	history *drift.History
}

// meaningError is a rewrite that was refused, since it would change more than was asked for.
type meaningError struct {
	profile string
	// objects come out differently. Without any, miss is a name that would stop matching.
	objects []*release.Object
	miss    finding.Finding
	// shared, if set, is the rule of a shared file that would have to change, and hint says how.
	shared finding.Location
	hint   string
}

func (e *meaningError) Error() string { return strings.Join(e.finding().Clauses(), "; ") }

func (e *meaningError) finding() finding.Finding {
	f := finding.New(finding.Refused, e.miss.Target, "refit cannot rewrite the overlay without breaking a rule (%s)", e.miss.Problem)
	if len(e.objects) > 0 {
		names := textfmt.Join(fullNames(match.IDs(e.objects)), "and", 3)
		f = finding.New(finding.Refused, e.objects[0].ID, "refit cannot rewrite the overlay without changing what it does to %s", names)
	}
	if f.Profile = e.profile; e.hint != "" {
		f.Problem = fmt.Sprintf(
			"the rule at %s:%d has to change, since nothing in this overlay can make up for it, and refit leaves a shared file alone",
			e.shared.File, e.shared.Line)
		f.Location, f.Hint = e.shared, e.hint
		return f
	}
	return f.WithHint("make this change in the overlay by hand")
}

// proven is [rewriter.replace], for a result that meets the goal. If it does not, the error is a [*meaningError].
func (w *rewriter) proven(change func(*rule) []*tree.Value, g goal) (*rules.Overlay, error) {
	for {
		overlay, err := w.replace(change)
		if err == nil {
			err = w.prove(overlay, g)
		}
		refusal, isRefused := errors.AsType[*meaningError](err)
		if !isRefused || !w.quoteStrings(refusal.objects) && !w.nameByGlob(refusal.objects) {
			return overlay, err
		}
	}
}

// quoteStrings writes the objects' rules with their strings as typed, in case the splicer has moved and so respelt one.
// It reports whether that is new.
func (w *rewriter) quoteStrings(objects []*release.Object) (isNew bool) {
	for _, r := range w.rules {
		if i := slices.IndexFunc(objects, func(object *release.Object) bool { return slices.Contains(r.reached, object) }); i >= 0 && !r.isQuoted {
			typed := r.copyFor(objects[i])
			isNew = isNew || !tree.Equal(typed, r.value)
			r.value, r.isQuoted = typed, true
		}
	}
	return isNew
}

// nameByGlob has the objects' copies of rules go by a glob, and reports whether that is new.
func (w *rewriter) nameByGlob(objects []*release.Object) (isNew bool) {
	for _, object := range objects {
		isNew, w.asGlob[object] = isNew || !w.asGlob[object], true
	}
	return isNew
}

// comparison is one profile before and after a rewrite.
type comparison struct {
	profile       string
	before, after *edit.Plan
}

// prove renders each profile under the overlay of s and under its rewrite, and compares. It parses only the
// objects whose rules differ, and each of those once.
func (s state) prove(rewritten *rules.Overlay, g goal) error {
	if rewritten == s.Overlay {
		return nil
	}
	if g.history == nil {
		g.history = s.history
	}
	var comparisons []comparison
	for _, profile := range s.AllProfiles() {
		before, err := s.Overlay.Active(profile)
		after, errAfter := rewritten.Active(profile)
		if err = errors.Join(err, errAfter); err != nil {
			return fmt.Errorf("the rewritten overlay cannot be checked: %w", err)
		}
		comparisons = append(comparisons, comparison{
			profile: profile,
			before:  edit.NewPlan(match.Rules(s.history, before), nil),
			after:   edit.NewPlan(match.Rules(g.history, after), nil),
		})
	}
	objects := slices.DeleteFunc(slices.Clone(s.Release.Objects()), func(object *release.Object) bool { return slices.Contains(g.changes, object) })
	firstToDiffer := parallel.Map(objects, func(object *release.Object) int {
		var vendor *tree.Value
		return slices.IndexFunc(comparisons, func(c comparison) bool {
			if s.hasSameRules(c, object) {
				return false
			}
			if vendor == nil {
				vendor = object.Parse()
			}
			return !isSameOutcome(c.before.Object(object, vendor), c.after.Object(object, vendor))
		})
	})
	for i, c := range comparisons {
		refusal := &meaningError{profile: c.profile}
		for j, object := range objects {
			if firstToDiffer[j] == i {
				refusal.objects = append(refusal.objects, object)
			}
		}
		if len(refusal.objects) > 0 {
			return refusal
		}
		if misses := faultyMisses(c.after); len(g.changes) == 0 && len(misses) > len(faultyMisses(c.before)) {
			refusal.miss = misses[len(misses)-1]
			return refusal
		}
	}
	return nil
}

func faultyMisses(plan *edit.Plan) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(plan.Matches.Misses), match.IsSpare)
}

func isSameOutcome(before, after *edit.Object) bool {
	hasSameBudget := func(a, b *edit.Workload) bool { return tree.Equal(a.Budget.Value, b.Budget.Value) }
	return tree.Equal(before.Result, after.Result) && slices.EqualFunc(before.Workloads, after.Workloads, hasSameBudget) &&
		finding.Count(after.Findings, finding.Error) <= finding.Count(before.Findings, finding.Error)
}

// hasSameRules reports whether an object gets the same edits in the same order, which needs no parse to tell.
func (s state) hasSameRules(c comparison, object *release.Object) bool {
	before, after := c.before.Matches, c.after.Matches
	hasSameMirrors := func(a, b *rules.Rule) bool { return tree.Equal(a.Mirrors(), b.Mirrors()) }
	if !slices.EqualFunc(before.MirrorsOfWhole(object), after.MirrorsOfWhole(object), hasSameMirrors) {
		return false
	}
	if !before.Reaches(object) && !after.Reaches(object) {
		return true
	}
	if !slices.EqualFunc(before.PatchesOf(object), after.PatchesOf(object), func(a, b *rules.ObjectRule) bool { return a.Content == b.Content }) {
		return false
	}
	// A container rule with an exact name does nothing to a workload that lacks it.
	bearing := func(r *rules.Rule) []*rules.ContainerRule {
		return slices.DeleteFunc(slices.Clone(r.Containers), func(inner *rules.ContainerRule) bool {
			return !inner.Name.IsGlob() && len(s.containersNamed(object, inner.Name)) == 0
		})
	}
	isSameInner := func(a, b *rules.ContainerRule) bool { return a.Content == b.Content }
	isSame := func(a, b *rules.Rule) bool {
		return a.Content == b.Content && a.Name.IsGlob() == b.Name.IsGlob() &&
			(slices.EqualFunc(a.Containers, b.Containers, isSameInner) || slices.EqualFunc(bearing(a), bearing(b), isSameInner))
	}
	return !slices.ContainsFunc(object.Workloads, func(w *release.Workload) bool {
		return s.history.HasRenamedContainer(w) || !slices.EqualFunc(before.RulesOf(w), after.RulesOf(w), isSame)
	})
}
