package upgrade

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// withCopies stands in for renames. What the shared rules stop doing to an object goes first among the overlay's own.
func withCopies(wanted state, here *rules.Overlay) (_ *rules.Overlay, err error) {
	w, left := newRewriter(wanted), wanted
	left.Overlay = here
	remaining := newRewriter(left).rules
	for _, r := range slices.Backward(w.rules) {
		if !r.origin.Shared || slices.Contains(here.Shared, r.file) {
			continue
		}
		var copies []*tree.Value
		for _, object := range r.reached {
			if lost := r.lostPart(object, remaining); lost != nil {
				copies = append(copies, only(w.ruleOfItsOwn(r, object, lost))...)
			}
		}
		if len(copies) > 0 {
			if here, err = here.WithRulesFirst(r.profile, r.list().Key, copies...); err != nil {
				return nil, err
			}
		}
	}
	return here, nil
}

// lostPart returns as much of r as none of the remaining rules does to an object, or nil.
func (r *rule) lostPart(object *release.Object, remaining []*rule) *tree.Value {
	var alike []*rule
	for _, other := range remaining {
		if other.origin.File == r.origin.File && other.profile == r.profile && other.content() == r.content() && slices.Contains(other.reached, object) {
			alike = append(alike, other)
		}
	}
	if len(alike) == 0 {
		return r.copyFor(object)
	} else if r.ofWorkloads == nil {
		return nil
	}
	copied := r.copyFor(object)
	var lost *tree.Value
	for i, inner := range r.ofWorkloads.Containers {
		isSame := func(other *rules.ContainerRule) bool {
			return other.Name == inner.Name && len(other.Remove) == len(inner.Remove) &&
				tree.Equal(other.Values, inner.Values) && tree.Equal(other.Defaults, inner.Defaults)
		}
		if !slices.ContainsFunc(alike, func(other *rule) bool { return slices.ContainsFunc(other.ofWorkloads.Containers, isSame) }) {
			lost = lost.Append(copied.Get("containers").Item(i))
		}
	}
	if lost == nil {
		return nil
	}
	return r.Selector.Value().With("containers", lost)
}
