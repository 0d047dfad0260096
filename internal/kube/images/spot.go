package images

import (
	"strings"
	"sync"

	"refit/internal/yaml/tree"
)

// spot is where the walk is. It is linked to its parent, so that only a find costs a path.
type spot struct {
	parent *spot
	step   tree.Step
	// label stands for a list item in a place. A spot that is aside adds just its label, and nothing to the path.
	label string
	aside bool
	// name is what the value is called: its key, variable or flag.
	name      string
	container string
	inPod     bool
	// inContainer is also set in what has only the look of a container, such as a pull policy.
	inContainer bool
	// depth counts the strings that the value lies inside.
	depth int
	// all holds the spots of one walk, whose memory the next walk reuses.
	all *[]spot
}

var roots = sync.Pool{New: func() any { return &spot{all: new([]spot)} }}

func newRoot() *spot { return roots.Get().(*spot) }

// giveBack is for a root, under which no spot is used again.
func (s *spot) giveBack() {
	*s.all = (*s.all)[:0]
	roots.Put(s)
}

func (s *spot) child() *spot {
	*s.all = append(*s.all, spot{parent: s, name: s.name, container: s.container, inPod: s.inPod, inContainer: s.inContainer, depth: s.depth, all: s.all})
	return &(*s.all)[len(*s.all)-1]
}

func (s *spot) key(key string) *spot {
	next := s.child()
	next.step, next.name = tree.Step{Key: key}, nameUnder(s.name, key)
	return next
}

func (s *spot) item(i int, label string) *spot {
	next := s.child()
	next.step, next.label = tree.Step{Index: i, IsIndex: true}, label
	return next
}

// within returns the spot of a part of the string at s.
func (s *spot) within(label string) *spot {
	next := s.child()
	next.aside, next.label = true, label
	return next
}

func (s *spot) locate() (path tree.Path, place string) {
	if s.parent == nil {
		return nil, ""
	}
	path, place = s.parent.locate()
	if !s.aside && s.depth == 0 {
		path = append(path, s.step)
	}
	if s.label != "" {
		place += "[" + s.label + "]"
	} else if s.isInPlace() {
		place += "." + s.step.Key
	}
	return path, strings.TrimPrefix(place, ".")
}

// isInPlace reports whether s adds to a place. The value of a named entry goes by that name alone.
func (s *spot) isInPlace() bool {
	return s.label != "" || s.step.Key != "" && (s.step.Key != "value" || s.parent.label == "")
}

// lastInPlace returns the spot that gives the place of s its last part.
func (s *spot) lastInPlace() *spot {
	for s.parent != nil && !s.isInPlace() {
		s = s.parent
	}
	return s
}
