package upgrade

import (
	"errors"
	"slices"

	"refit/internal/config/rules"
	"refit/internal/engine/match"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

var errNotNamed = errors.New("no rule names it alone; copy the name from refit upgrade --dry-run")

// dropWorkload deletes the rules and exceptions that name a workload which is gone, unless they mean a namesake that is not.
func dropWorkload(in state, id kube.ID) (state, error) {
	w, successors := newRewriter(in), in.successorsOf(id)
	namesOnlyIt := func(s rules.Selector, workloadsOnly bool) bool {
		isOfWorkloads := workloadsOnly || slices.ContainsFunc(s.Kinds, func(kind string) bool { return slices.Contains(kube.WorkloadKinds(), kind) })
		isOther := func(object *release.Object) bool { return !slices.Contains(successors, object) }
		return string(s.Name) == id.Name && (id.Kind == "" && isOfWorkloads || s.MatchesKindAndNamespace(id)) &&
			!slices.ContainsFunc(w.matches.Named(s, workloadsOnly), isOther)
	}
	overlay, err := w.proven(func(r *rule) []*tree.Value {
		workloadsOnly := r.ofWorkloads != nil
		namesItsComponent := id.Component != "" && string(r.Component) == id.Component && r.Name.Matches(id.Name) &&
			(id.Kind == "" || r.MatchesKindAndNamespace(id)) && (len(r.reached) == 0 || slices.Equal(r.reached, successors))
		if namesItsComponent || namesOnlyIt(r.Selector, workloadsOnly) && (id.Component == "" || in.Release.Find(id) == nil) {
			return nil
		}
		return only(rules.MapExceptions(r.value, func(name rules.Pattern) []rules.Pattern {
			if namesOnlyIt(match.Exception(r.Selector, name, workloadsOnly), workloadsOnly) {
				return nil
			}
			return []rules.Pattern{name}
		}))
	}, goal{changes: successors})
	if err == nil && overlay == in.Overlay {
		err = errNotNamed
	}
	in.Overlay = overlay
	return in, err
}

// dropContainer takes a container that is gone, by its old name in its current workload, out of the rules for that workload.
func dropContainer(in state, id kube.ID) (state, error) {
	w, object, name := newRewriter(in), in.Release.Find(id), rules.Pattern(id.Container)
	isNamed, isKept := false, false
	// isSpare notes a mention of the container, and reports whether the rule's other workloads can do without it.
	isSpare := func(r *rule, mention rules.Pattern) bool {
		if mention != name {
			return false
		}
		isNeeded := slices.ContainsFunc(r.reached, func(other *release.Object) bool {
			return other != object && len(in.containersNamed(other, name))+len(in.missingFrom(other, name)) > 0
		})
		isNamed, isKept = true, isKept || isNeeded
		return !isNeeded
	}
	overlay, err := w.proven(func(r *rule) []*tree.Value {
		switch {
		case !slices.Contains(r.reached, object):
			return only(r.value)
		case r.ofObjects != nil:
			return w.changeFor(r, object, func(value *tree.Value) *tree.Value {
				rest := withoutPatchedContainer(value, object, id.Container)
				isNamed = isNamed || rest != value
				return rest
			})
		}
		items := r.value.Get("containers").MapItems(func(item *tree.Value) *tree.Value {
			if isSpare(r, rules.Pattern(item.Get("name").Text())) {
				return nil
			}
			return rules.MapExceptions(item, func(exception rules.Pattern) []rules.Pattern {
				return slices.DeleteFunc([]rules.Pattern{exception}, func(p rules.Pattern) bool { return isSpare(r, p) })
			})
		})
		if items == r.value.Get("containers") {
			return only(r.value)
		} else if rest := r.value.With("containers", items.OrNil()); !rules.DoesNothing(rest) {
			return only(rest)
		}
		return nil
	}, goal{changes: []*release.Object{object}})
	if err == nil && !isNamed {
		err = errNotNamed
	}
	if isKept && in.Lock != nil {
		// The name stays for the others, and means nothing here once the lock has forgotten it.
		in.Lock = in.Lock.Without(in.history.LockedAs(id.In("")).In(id.Container))
	}
	in.Overlay = overlay
	return in, err
}

func withoutPatchedContainer(value *tree.Value, object *release.Object, name string) *tree.Value {
	for _, path := range slices.Backward(match.ContainersInPatch(value.Get("patch"), object)) {
		if at := tree.Keys("patch").Join(path); value.At(at).Get("name").Text() == name {
			value = value.Prune(at, 0)
		}
	}
	if value.Get("patch") == nil && value.Get("drop") == nil {
		return nil
	}
	return value
}

// successorsOf returns the objects that rules for a locked workload follow. An id with no kind stands for any of its name.
func (s state) successorsOf(id kube.ID) (objects []*release.Object) {
	for _, r := range s.history.RenamesFrom(id.Name) {
		if r.From == id || id.Kind == "" && r.From.Component == id.Component {
			objects = append(objects, s.Release.Find(r.To))
		}
	}
	return objects
}

// missingFrom returns an object's locked containers of a name that are gone with no successor.
func (s state) missingFrom(object *release.Object, name rules.Pattern) (missing []kube.ID) {
	for _, w := range object.Workloads {
		if _, isGone := s.history.MissingContainer(w.ID.In(string(name))); isGone {
			missing = append(missing, w.ID.In(string(name)))
		}
	}
	return missing
}
