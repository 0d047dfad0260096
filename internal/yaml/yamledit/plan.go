package yamledit

import (
	"slices"

	"refit/internal/yaml/tree"
)

// plan says what becomes of a collection's entries.
type plan struct {
	// changes has one element for each entry.
	changes []entryChange
	// first holds the new entries that go before all the old ones.
	first []tree.Field
}

type entryChange struct {
	removed bool
	// want is the entry's new value, or nil to leave its text alone.
	want *tree.Value
	// then holds the new entries that follow this one. List items have no key.
	then []tree.Field
}

// insert adds a new entry after entry i, or before all of them for -1.
func (p *plan) insert(i int, field tree.Field) {
	if i < 0 {
		p.first = append(p.first, field)
	} else {
		p.changes[i].then = append(p.changes[i].then, field)
	}
}

// lastKept returns the index of the last entry that stays, or -1.
func (p *plan) lastKept() int {
	i := len(p.changes) - 1
	for i >= 0 && p.changes[i].removed {
		i--
	}
	return i
}

func planList(n *node, want *tree.Value) plan {
	p := plan{changes: make([]entryChange, len(n.entries))}
	previous, next := -1, 0
	insertUpTo := func(end int) {
		for ; next < end; next++ {
			p.insert(previous, tree.Field{Value: want.Item(next)})
		}
	}
	for i, j := range align(n.value.Items(), want.Items()) {
		if j < 0 {
			p.changes[i].removed = true
			continue
		}
		insertUpTo(j)
		p.changes[i].want, previous, next = want.Item(j), i, j+1
	}
	insertUpTo(want.Len())
	return p
}

func (s *splicer) planMap(n *node, want *tree.Value) plan {
	p := plan{changes: make([]entryChange, len(n.entries))}
	wanted := fieldSet{fields: want.Fields()}
	inherited, lastMerge := s.planMerges(n, want, &p)
	// written maps the place of a key in want to its entry.
	written := slices.Repeat([]int{-1}, want.Len())
	for i := range n.entries {
		e := &n.entries[i]
		if e.isMerge {
			continue
		}
		at := wanted.find(e.key)
		var value *tree.Value
		if at >= 0 {
			value = want.Fields()[at].Value
		}
		overridden := s.dialect == kubectl && i < lastMerge && inherited.Get(e.key) != nil
		switch {
		case e.repeated:
			if s.duplicate == nil && !tree.Equal(n.value.Get(e.key), value) {
				s.duplicate = s.Document.duplicate(n, e)
			}
		case overridden:
			p.changes[i].removed = !tree.Equal(inherited.Get(e.key), value)
		case value == nil, e.after < 0 && value.Kind() != tree.Null:
			p.changes[i].removed = true
		default:
			p.changes[i].want, written[at] = value, i
		}
	}
	previous := -1
	for at, field := range want.Fields() {
		if written[at] >= 0 {
			previous = written[at]
		} else if !tree.Equal(inherited.Get(field.Key), field.Value) {
			// kubectl ignores an override that comes before the << line.
			p.insert(max(previous, lastMerge), field)
		}
	}
	return p
}

// planMerges returns what a map inherits through `<<`, and the index of its last such entry.
// An entry that would bring in an unwanted key goes, and its keys are then written out.
func (s *splicer) planMerges(n *node, want *tree.Value, p *plan) (inherited *tree.Value, last int) {
	last = -1
	for i := range n.entries {
		sources := n.entries[i].mergeSources()
		if len(sources) == 0 {
			continue
		}
		brought := inherit(sources, s.current)
		isLost := func(source *node) bool {
			return s.current(source) == nil || source.style != alias && !s.isIntact(source)
		}
		isUnwanted := func(field tree.Field) bool {
			// To kubectl the keys 80 and "80" differ, so one would not override the other.
			mayBeTyped := resolve(field.Key).Kind() != tree.String
			return want.Get(field.Key) == nil || mayBeTyped && !tree.Equal(want.Get(field.Key), field.Value)
		}
		if slices.ContainsFunc(sources, isLost) || slices.ContainsFunc(brought.Fields(), isUnwanted) {
			p.changes[i].removed = true
			if sources[0].style == alias {
				s.noteCopy(sources[0])
			}
			continue
		}
		for _, field := range brought.Fields() {
			if s.dialect == kubectl || inherited.Get(field.Key) == nil {
				inherited = inherited.With(field.Key, field.Value)
			}
		}
		last = i
	}
	return inherited, last
}
