package upgrade

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/engine/match"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/rename"
	"refit/internal/yaml/tree"
)

// follower writes renames into an overlay.
type follower struct {
	*rewriter
	// workloads holds renames by the old name. A From with no kind stands for any of that name.
	workloads map[string][]rename.Rename
	// components holds the renames that change a component's own name.
	components []rename.Rename
	// containers maps a container's old name, inside its current workload, to its new name.
	containers map[kube.ID]string
	// oldNames holds the old names of those containers.
	oldNames map[rules.Pattern]bool
	// byHand is set where the user names the successor, and has yet to settle any other container that is gone.
	byHand bool
}

// follow returns the overlay with the renames written into it, if that meets the goal.
func follow(in state, renames []rename.Rename, g goal) (*rules.Overlay, error) {
	if len(renames) == 0 {
		return in.Overlay, nil
	}
	f := follower{
		rewriter: newRewriter(in), byHand: len(g.changes) > 0,
		workloads: map[string][]rename.Rename{}, containers: map[kube.ID]string{}, oldNames: map[rules.Pattern]bool{},
	}
	for _, r := range renames {
		if r.From.Container == "" && r.From.Component != r.To.Component && r.From.Component != "" && r.To.Component != "" {
			f.components = append(f.components, r)
		}
		if r.From.Container == "" {
			f.workloads[r.From.Name] = append(f.workloads[r.From.Name], r)
		} else {
			f.containers[r.To.In(r.From.Container)], f.oldNames[rules.Pattern(r.From.Container)] = r.To.Container, true
		}
	}
	return f.proven(f.rule, g)
}

// rule returns the rewritten rule, and any new ones that must come after it.
func (f *follower) rule(r *rule) []*tree.Value {
	value, workloadsOnly := r.value, r.ofWorkloads != nil
	if to := f.successors(r.Selector, workloadsOnly); len(to) > 0 {
		value = pointAt(f.matches, to[0], r.Selector, value, workloadsOnly)
	}
	value = f.renameComponent(r, value)
	var excepted []kube.ID
	value = rules.MapExceptions(value, func(name rules.Pattern) []rules.Pattern {
		exception := match.Exception(r.Selector, name, workloadsOnly)
		to := f.successors(exception, workloadsOnly)
		var names []rules.Pattern
		for _, id := range to {
			// An objects rule cannot except what has left its kinds, and need not.
			if exception.MatchesKind(id) {
				names, excepted = append(names, f.exceptionFor(r, id.Name)), append(excepted, id)
			}
		}
		// Of namesakes that were all renamed, a review settles one at a time.
		if len(to) == 0 || !f.byHand && len(to) < len(f.matches.Named(exception, workloadsOnly)) {
			names = append(names, name)
		}
		return names
	})
	s := split{
		leaving: f.outliers(r),
		shared:  func(staying []*release.Object) *tree.Value { return f.renameContainers(r, value, staying, true) },
		own: func(object *release.Object, copied *tree.Value) *tree.Value {
			if slices.Contains(excepted, object.ID) {
				return nil
			}
			return f.renameContainers(r, copied, []*release.Object{object}, false)
		},
	}
	for _, id := range excepted {
		s.excepted = append(s.excepted, id.Name)
	}
	return f.split(r, s)
}

// successors returns where an exact name that matches nothing has gone.
func (f *follower) successors(s rules.Selector, workloadsOnly bool) (to []kube.ID) {
	for _, r := range f.workloads[string(s.Name)] {
		// A bare name also means the Service of that name, which has not moved.
		isMeant := s.MatchesKindAndNamespace(r.From) || r.From.Kind == "" && (workloadsOnly || s.MatchesKind(r.To))
		if isMeant && len(f.matches.NamedNow(s, workloadsOnly)) == 0 && !slices.Contains(to, r.To.Object()) {
			to = append(to, r.To.Object())
		}
	}
	return to
}

// renameComponent gives a rule the new name of the component that it names.
func (f *follower) renameComponent(r *rule, value *tree.Value) *tree.Value {
	for _, renamed := range f.components {
		if string(r.Component) == renamed.From.Component && r.Matches(renamed.From) {
			return value.With("component", tree.NewString(renamed.To.Component))
		}
	}
	return value
}

// outliers returns the objects whose renamed containers a rule cannot name without changing what it does to the others.
func (f *follower) outliers(r *rule) (leaving []*release.Object) {
	if len(r.reached) < 2 || len(f.containers) == 0 {
		return nil
	}
	if r.ofObjects != nil {
		// A patch adds a container that it does not find, so all its objects must agree on the names.
		first, allAgree := f.renameInPatch(r.value, r.reached[0]), true
		for _, object := range r.reached {
			renamed := f.renameInPatch(r.value, object)
			if allAgree = allAgree && tree.Equal(renamed, first); renamed != r.value {
				leaving = append(leaving, object)
			}
		}
		if allAgree {
			return nil
		}
		return leaving
	}
	for _, inner := range r.ofWorkloads.Containers {
		for _, name := range append([]rules.Pattern{inner.Name}, inner.Except...) {
			leaving = append(leaving, f.withTakenName(name, r.reached)...)
		}
	}
	return leaving
}

// withTakenName returns the objects in which a container's new name is that of a container elsewhere, which the old name never meant.
func (f *follower) withTakenName(old rules.Pattern, objects []*release.Object) (found []*release.Object) {
	isTaken := map[string]bool{}
	for _, to := range f.moves(old, objects) {
		taken, isKnown := isTaken[to.Container]
		if !isKnown {
			taken = slices.ContainsFunc(objects, func(object *release.Object) bool {
				return slices.ContainsFunc(f.containersNamed(object, rules.Pattern(to.Container)), func(id kube.ID) bool {
					return f.containers[id.In(string(old))] != id.Container
				})
			})
			isTaken[to.Container] = taken
		}
		if taken {
			found = append(found, f.Release.Find(to))
		}
	}
	return found
}

// moves returns the new identities of the objects' containers that had a name.
func (f *follower) moves(old rules.Pattern, objects []*release.Object) (to []kube.ID) {
	if !f.oldNames[old] {
		return nil
	}
	for _, object := range objects {
		for _, w := range object.Workloads {
			if renamed, ok := f.containers[w.ID.In(string(old))]; ok {
				to = append(to, w.ID.In(renamed))
			}
		}
	}
	return to
}

// renameContainers returns a version of a rule with the container names that the given objects have.
// isOriginal says that value is the one in the file, which keeps its spelling, and not a copy.
func (f *follower) renameContainers(r *rule, value *tree.Value, objects []*release.Object, isOriginal bool) *tree.Value {
	switch {
	case len(objects) == 0 || len(f.containers) == 0:
		return value
	case r.ofObjects != nil:
		return f.renameInPatch(value, objects[0])
	}
	newNames := func(old rules.Pattern) []rules.Pattern { return f.newNames(old, objects) }
	var items []*tree.Value
	for i, inner := range r.ofWorkloads.Containers {
		item, names := value.Get("containers").Item(i), newNames(inner.Name)
		if isOriginal && len(names) > 1 {
			item = inner.AsTyped(item)
		}
		for _, name := range names {
			named := rules.MapExceptions(item, newNames)
			if name != inner.Name {
				named = named.With("name", tree.NewString(string(name)))
			}
			items = append(items, named)
		}
	}
	if len(items) == 0 {
		return value
	}
	return value.With("containers", tree.NewList(items...))
}

// newNames returns the container names that together mean, in the given objects, what the old one did.
func (f *follower) newNames(old rules.Pattern, objects []*release.Object) (names []rules.Pattern) {
	moves := f.moves(old, objects)
	if len(moves) == 0 || slices.ContainsFunc(objects, func(object *release.Object) bool { return f.stillMeans(old, object) }) {
		names = append(names, old)
	}
	for _, to := range moves {
		if name := rules.Pattern(to.Container); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// stillMeans reports whether an old container name keeps a meaning in an object once the renames are written.
func (f *follower) stillMeans(old rules.Pattern, object *release.Object) bool {
	isUnmoved := func(id kube.ID) bool { return f.containers[id.In(string(old))] == "" }
	return slices.ContainsFunc(f.containersNamed(object, old), isUnmoved) || f.byHand && slices.ContainsFunc(f.missingFrom(object, old), isUnmoved)
}

func (f *follower) renameInPatch(value *tree.Value, object *release.Object) *tree.Value {
	for _, path := range match.ContainersInPatch(value.Get("patch"), object) {
		name := tree.Keys("patch").Join(path).Key("name")
		if renamed, ok := f.containers[object.ID.In(value.At(name).Text())]; ok {
			value = value.Set(name, tree.NewString(renamed))
		}
	}
	return value
}

// keepFollowing returns the state of after, in which one identity of the lock has been settled. Renames are weighed against
// each other, so that can leave another unmatched; its rules are then given the new name, and go on doing what they did.
func keepFollowing(before state, after engine.Input, settled kube.ID) (state, error) {
	next, history := stateOf(after), before.history
	var lost []rename.Rename
	for _, r := range before.history.Renames {
		former, isRenamed := next.history.FormerID(r.To)
		isKept := isRenamed && (former == r.From || r.From.Container != "" && former.Container == r.From.Container)
		if !isKept && r.From != settled && r.From.In("") != settled {
			lost, history = append(lost, r), history.Unfollowed(r)
		}
	}
	before.Overlay = after.Overlay
	var err error
	if next.Overlay, err = follow(before, lost, goal{history: history}); err == nil {
		next.Overlay, err = before.inOwnFile(next, withCopies, renameHint(lost...))
	}
	return next, err
}
