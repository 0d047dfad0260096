package upgrade

import (
	"fmt"
	"slices"

	"refit/internal/config/rules"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// changeFor returns the rules that take r's place if it is to change for one of its objects only.
// change returns nil for a rule that is left with nothing to do.
func (w *rewriter) changeFor(r *rule, object *release.Object, change func(*tree.Value) *tree.Value) []*tree.Value {
	if changed := change(r.value); len(r.reached) == 1 || tree.Equal(changed, r.value) {
		return only(changed)
	}
	return w.splitOff(r, object, change)
}

func (w *rewriter) splitOff(r *rule, object *release.Object, change func(*tree.Value) *tree.Value) []*tree.Value {
	return w.split(r, split{
		leaving: []*release.Object{object},
		shared:  func([]*release.Object) *tree.Value { return r.value },
		own: func(leaver *release.Object, copied *tree.Value) *tree.Value {
			if leaver != object {
				return copied
			}
			return change(copied)
		},
	})
}

// partChange edits an overlay's value at the given path, and tidies up after itself, as [rules.Without] does.
type partChange func(root *tree.Value, path tree.Path) *tree.Value

// changePart returns the overlay with a part of a rule changed for one workload or container, and for nothing else that the rule reaches.
func changePart(in state, origin finding.Origin, target kube.ID, change partChange) (*rules.Overlay, error) {
	w, object, outer := newRewriter(in), in.Release.Find(target), outermostRule(origin)
	if others := w.otherComponents(outer, target); len(others) > 0 {
		return nil, fmt.Errorf("the rule also reaches %s; give %s a rule of its own first", textfmt.Join(others, "and", 3), target.Component)
	}
	inThatRule := func(replacement func(*rule) []*tree.Value) func(*rule) []*tree.Value {
		return func(r *rule) []*tree.Value {
			if !r.origin.Equal(outer) || !slices.Contains(r.reached, object) {
				return only(r.value)
			}
			return replacement(r)
		}
	}
	// The change exempts the object from the proof, so the split is first proven without it.
	if _, err := w.proven(inThatRule(func(r *rule) []*tree.Value {
		if len(r.reached) == 1 {
			return only(r.value)
		}
		return w.splitOff(r, object, func(copied *tree.Value) *tree.Value { return copied })
	}), goal{}); err != nil {
		return nil, err
	}
	return w.proven(inThatRule(func(r *rule) []*tree.Value {
		return w.changeFor(r, object, func(value *tree.Value) *tree.Value {
			value, part := w.splitOffContainer(r, value, origin.Path[len(outer.Path):], target)
			alone := tree.Keys(r.list().Key).Index(0)
			return change(tree.NewMap().With(alone[0].Key, tree.NewList(value)), alone.Join(part)).At(alone)
		})
	}), goal{changes: []*release.Object{object}})
}

// otherComponents returns the components of the target's object that the rule at origin reaches too. No exception can tell them apart.
func (w *rewriter) otherComponents(origin finding.Origin, target kube.ID) (names []string) {
	for _, r := range w.rules {
		for _, reached := range w.matches.Targets(r.ofWorkloads) {
			if r.origin.Equal(origin) && reached.ID.Object() == target.Object() && reached.ID != target.In("") {
				names = append(names, reached.ID.Title())
			}
		}
	}
	return names
}

// splitOffContainer gives the target a container rule of its own, if part lies in one that reaches other containers
// of its workload. It returns where the part then is.
func (w *rewriter) splitOffContainer(r *rule, value *tree.Value, part tree.Path, target kube.ID) (*tree.Value, tree.Path) {
	if r.ofWorkloads == nil || target.Container == "" || len(part) < 2 || part[0].Key != "containers" || isInExcept(part[2:]) {
		return value, part
	}
	i, items := part[1].Index, slices.Clone(value.Get("containers").Items())
	inner := r.ofWorkloads.Containers[i]
	isOther := func(id kube.ID) bool { return id != target && !inner.Excepts(id.Container) }
	if !inner.Name.IsGlob() || !slices.ContainsFunc(w.containersNamed(w.Release.Find(target), inner.Name), isOther) {
		return value, part
	}
	own := inner.AsTyped(items[i]).With("except", nil).With("name", tree.NewString(target.Container))
	items[i] = rules.WithException(items[i], rules.Pattern(target.Container))
	return value.With("containers", tree.NewList(slices.Insert(items, i+1, own)...)), part[:1].Index(i + 1).Join(part[2:])
}

// isInExcept reports whether a path from a rule leads to its exceptions.
func isInExcept(part tree.Path) bool { return len(part) > 0 && part[0].Key == "except" }
