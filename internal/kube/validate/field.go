package validate

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"

	"refit/internal/kube"
	"refit/internal/text/suggest"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// field is a place in an object, present or not, against which rules record problems.
// Rules read the tree and not Go structs, so that they can quote values as they were typed.
type field struct {
	*tree.Value
	parent *field
	step   tree.Step
	run    *run
}

// run holds the problems of one object, and its fields, whose memory the next object reuses.
type run struct {
	version  kube.Version
	problems []Problem
	fields   []field
}

var runs = sync.Pool{New: func() any { return new(run) }}

func newRoot(object *tree.Value, version kube.Version) *field {
	r := runs.Get().(*run)
	r.version = version
	return &field{Value: object, run: r}
}

// finish returns what was recorded under a root, whose fields must not be used again.
func (f *field) finish() []Problem {
	problems := f.run.problems
	*f.run = run{fields: f.run.fields[:0]}
	runs.Put(f.run)
	return problems
}

func (f *field) child(step tree.Step, value *tree.Value) *field {
	r := f.run
	r.fields = append(r.fields, field{Value: value, parent: f, step: step, run: r})
	return &r.fields[len(r.fields)-1]
}

func (f *field) at(keys ...string) *field {
	for _, key := range keys {
		f = f.child(tree.Step{Key: key}, f.Get(key))
	}
	return f
}

func (f *field) item(i int) *field { return f.child(tree.Step{Index: i, IsIndex: true}, f.Item(i)) }

func (f *field) follow(path tree.Path) *field {
	for i, step := range path {
		f = f.child(step, f.At(path[i:i+1]))
	}
	return f
}

// each yields a list's items or a map's values.
func (f *field) each() iter.Seq[*field] {
	return func(yield func(*field) bool) {
		for i := range f.Len() {
			if !yield(f.part(i)) {
				return
			}
		}
	}
}

func (f *field) part(i int) *field {
	if f.Kind() == tree.List {
		return f.item(i)
	}
	entry := f.Fields()[i]
	return f.child(tree.Step{Key: entry.Key}, entry.Value)
}

// name is the key that f, or the list that holds it, lies under.
func (f *field) name() string {
	if f.step.IsIndex {
		return f.parent.name()
	}
	return f.step.Key
}

// described quotes a scalar for a message, as in `effect "Never"`.
func (f *field) described() string {
	if f.IsUnset() {
		return "an unset " + f.name()
	}
	return f.name() + " " + f.String()
}

func (f *field) isSet() bool { return !f.IsUnset() }

func (f *field) isFalse() bool { return f.Kind() == tree.Bool && !f.IsTrue() }

// intOr returns a whole number, or fallback when f is not one.
func (f *field) intOr(fallback int64) int64 {
	if n, ok := f.Int(); ok {
		return n
	}
	return fallback
}

func (f *field) report(invalid bool, problem, hint string) {
	var path tree.Path
	for step := f; step.parent != nil; step = step.parent {
		path = append(path, step.step)
	}
	slices.Reverse(path)
	f.run.problems = append(f.run.problems, Problem{Invalid: invalid, Path: path, Problem: problem, Hint: hint, culprit: f.step.Key + f.Text()})
}

// becauseOf says that the last problem lies in the given text, and not in the key and value of f.
func (f *field) becauseOf(text string) { f.run.problems[len(f.run.problems)-1].culprit = text }

func (f *field) refuse(problem, hint string) { f.report(true, problem, hint) }

func (f *field) suspect(problem, hint string) { f.report(false, problem, hint) }

// require refuses a field that is unset or "", and reports whether it is there.
func (f *field) require() bool {
	missing := f.IsUnset() || f.Kind() == tree.String && f.Text() == ""
	if missing {
		f.refuse(fmt.Sprintf("%s needs a value for %s", f.parent.owner(), f.name()), "set "+f.name())
	}
	return !missing
}

// requireEntries refuses a list that is unset or empty.
func (f *field) requireEntries() {
	if f.Len() == 0 {
		f.refuse(fmt.Sprintf("%s needs at least one entry in %s", f.parent.owner(), f.name()), "add one")
	}
}

// owner describes the map that a field is missing from.
func (f *field) owner() string {
	switch name := f.Get("name"); {
	case f.parent == nil:
		return "the object"
	case f.step.IsIndex && name.Text() != "":
		return fmt.Sprintf("%s in %s", name, f.name())
	case f.step.IsIndex:
		return "an entry of " + f.name()
	}
	return f.name()
}

// forbid refuses a field that is set under the given circumstance, such as "on a Windows pod".
func (f *field) forbid(circumstance string) {
	if f.isSet() {
		f.refuse(fmt.Sprintf("%s cannot be set %s", f.name(), circumstance), "remove "+f.name())
		f.becauseOf("")
	}
}

// oneOf refuses a value that is set and not listed. List "" where it stands for the default.
func (f *field) oneOf(valid ...string) {
	if f.IsUnset() || slices.Contains(valid, f.Text()) {
		return
	}
	choices := slices.DeleteFunc(slices.Clone(valid), func(choice string) bool { return choice == "" })
	f.refuse(f.described()+" is not supported", suggest.Hint(f.Text(), choices))
}

func (f *field) requireOneOf(valid ...string) {
	if f.require() {
		f.oneOf(valid...)
	}
}

func (f *field) between(low, high int64) {
	if n := f.intOr(low); n < low || n > high {
		f.refuse(f.described()+" is out of range", fmt.Sprintf("use a number from %d to %d", low, high))
	}
}

func (f *field) atLeast(low int64) {
	if f.intOr(math.MaxInt64) < low {
		f.refuse(fmt.Sprintf("%s is below %d", f.described(), low), fmt.Sprintf("use %d or more", low))
	}
}

func (f *field) atMost(high int64) {
	if f.intOr(high) > high {
		f.refuse(fmt.Sprintf("%s is above %d", f.described(), high), fmt.Sprintf("use %d or less", high))
	}
}

func (f *field) atMostEntries(limit int) {
	if f.Len() > limit {
		f.refuse(fmt.Sprintf("%s has more than %d entries", f.name(), limit), fmt.Sprintf("keep %d at most", limit))
	}
}

// notNegative checks the counts under keys.
func (f *field) notNegative(keys ...string) {
	for _, key := range keys {
		f.at(key).atLeast(0)
	}
}

// exactlyOne requires exactly one of the alternatives under keys.
func (f *field) exactlyOne(keys ...string) {
	var chosen []string
	for _, key := range keys {
		if !f.Get(key).IsUnset() {
			chosen = append(chosen, key)
		}
	}
	switch {
	case len(chosen) == 0:
		f.refuse(fmt.Sprintf("%s needs one of %s", f.owner(), textfmt.Join(keys, "or", len(keys))), "set one of them")
	case len(chosen) > 1:
		f.refuse(fmt.Sprintf("%s has both %s", f.owner(), strings.Join(chosen, " and ")), "keep one of them")
	}
}

// unique refuses the items of a list that repeat an earlier one's value under key.
func (f *field) unique(key string) {
	for repeat := range f.repeats(key) {
		repeat.refuse(fmt.Sprintf("%s is in %s twice", repeat.described(), f.name()), "change or remove one of them")
	}
}

func (f *field) repeats(key string) iter.Seq[*field] {
	return func(yield func(*field) bool) {
		if f.Len() < 2 {
			return
		}
		seen := make(map[string]bool, f.Len())
		for i, item := range f.Items() {
			text := item.Get(key).Text()
			if seen[text] && !yield(f.item(i).at(key)) {
				return
			}
			seen[text] = text != ""
		}
	}
}
