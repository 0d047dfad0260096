package tree

import (
	"slices"
	"strconv"
	"strings"
)

// Step is a map key or, when IsIndex is set, a position in a list.
type Step struct {
	Key     string
	Index   int
	IsIndex bool
}

// Path leads from a value down to one of its parts.
type Path []Step

// Keys returns the path that follows the given map keys.
func Keys(keys ...string) Path { return Path(nil).Key(keys...) }

// Key returns a copy of p that goes on through map keys.
func (p Path) Key(keys ...string) Path {
	longer := append(make(Path, 0, len(p)+len(keys)), p...)
	for _, key := range keys {
		longer = append(longer, Step{Key: key})
	}
	return longer
}

// Index returns a copy of p that goes on to a list item.
func (p Path) Index(i int) Path { return p.Join(Path{{Index: i, IsIndex: true}}) }

// Join returns a copy of p that goes on along rest.
func (p Path) Join(rest Path) Path { return slices.Concat(p, rest) }

// HasPrefix reports whether p is prefix, or leads through it.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

// String formats p as Kubernetes does, such as spec.containers[0].image.
func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		switch {
		case step.IsIndex:
			b.WriteString("[" + strconv.Itoa(step.Index) + "]")
		case i > 0:
			b.WriteString("." + step.Key)
		default:
			b.WriteString(step.Key)
		}
	}
	return b.String()
}

// At returns the part of v that path leads to, or nil.
func (v *Value) At(path Path) *Value {
	for _, step := range path {
		if step.IsIndex {
			v = v.Item(step.Index)
		} else {
			v = v.Get(step.Key)
		}
	}
	return v
}

// Walk calls visit for v and every value in it, parents first. Returning false
// skips a value's parts. The path is reused, so clone it to keep it.
func (v *Value) Walk(visit func(Path, *Value) bool) { v.walk(make(Path, 0, 16), visit) }

func (v *Value) walk(path Path, visit func(Path, *Value) bool) {
	if v == nil || !visit(path, v) {
		return
	}
	for _, field := range v.Fields() {
		field.Value.walk(append(path, Step{Key: field.Key}), visit)
	}
	for i, item := range v.Items() {
		item.walk(append(path, Step{Index: i, IsIndex: true}), visit)
	}
}
