package lock

import (
	"slices"

	"refit/internal/yaml/tree"
)

// ShareWith has a new entry use the memory of an earlier one, which may be nil, where they would be written alike.
// An upgrade holds both locks, and most workloads keep their values.
func (l *Workload) ShareWith(earlier *Workload) {
	if earlier == nil {
		return
	}
	if isWrittenAlike(l.Immutable, earlier.Immutable) {
		l.Immutable = earlier.Immutable
	}
	isAlike := func(a, b tree.Field) bool { return a.Key == b.Key && Values{a.Value}.isWrittenLike(Values{b.Value}) }
	if slices.EqualFunc(l.values.Fields(), earlier.values.Fields(), isAlike) {
		l.values = earlier.values
	}
}

// isWrittenLike lets the names be in any order, since the file has them sorted.
func (v Values) isWrittenLike(other Values) bool {
	return v.Len() == other.Len() && !slices.ContainsFunc(v.Fields(), func(f tree.Field) bool { return !isWrittenAlike(f.Value, other.Get(f.Key)) })
}

// isWrittenAlike is [tree.Equal], but the order of keys counts.
func isWrittenAlike(a, b *tree.Value) bool {
	return a.Kind() == b.Kind() && a.Text() == b.Text() && slices.EqualFunc(a.Items(), b.Items(), isWrittenAlike) &&
		slices.EqualFunc(a.Fields(), b.Fields(), func(a, b tree.Field) bool { return a.Key == b.Key && isWrittenAlike(a.Value, b.Value) })
}
