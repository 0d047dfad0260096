package yamledit

import "refit/internal/yaml/tree"

// style is how a node is written.
type style uint8

const (
	omitted style = iota // a null that takes no bytes
	plain
	singleQuoted
	doubleQuoted
	blockScalar
	alias
	block
	flow
	barePair // the map in [key: value]
)

// node is a value together with its position in the text.
type node struct {
	value   *tree.Value
	entries []entry
	// target is the node that an alias stands for.
	target *node
	// start is before any anchor or tag, content after them. end is just past the last token.
	start, content, end int
	style               style
	anchored            bool
	// hasAlias is set if the node or any part of it is an alias.
	hasAlias bool
}

// entry is a key with its value, or a list item.
type entry struct {
	key   string
	value *node
	// start is at the key or the dash; after is just past the colon or the dash.
	// A key that has no colon has an after of -1.
	start, after int
	isMerge      bool
	// repeated is set on each but the last of the entries with one key.
	repeated bool
}

func (n *node) resolved() *node {
	if n != nil && n.style == alias {
		return n.target
	}
	return n
}

// child returns the entry that step leads to, looking through aliases and merge keys.
func (n *node) child(step tree.Step) *entry {
	if n = n.resolved(); n == nil || step.IsIndex != (n.value.Kind() == tree.List) {
		return nil
	}
	if step.IsIndex {
		if step.Index < 0 || step.Index >= len(n.entries) {
			return nil
		}
		return &n.entries[step.Index]
	}
	var inherited *entry
	for i := range n.entries {
		e := &n.entries[i]
		if !e.isMerge && !e.repeated && e.key == step.Key {
			return e
		}
		for _, source := range e.mergeSources() {
			if inherited == nil {
				inherited = source.child(step)
			}
		}
	}
	return inherited
}

// mergeSources returns the maps that a `<<` entry brings in, strongest first.
func (e *entry) mergeSources() []*node {
	if !e.isMerge {
		return nil
	}
	if e.value.value.Kind() != tree.List {
		return []*node{e.value}
	}
	var sources []*node
	for _, item := range e.value.resolved().entries {
		sources = append(sources, item.value)
	}
	return sources
}

func (n *node) walk(visit func(*node)) {
	if n == nil {
		return
	}
	visit(n)
	for i := range n.entries {
		n.entries[i].value.walk(visit)
	}
}

func (n *node) hasRepeatedKey() bool {
	for i := range n.entries {
		if e := &n.entries[i]; e.repeated || e.value.hasRepeatedKey() {
			return true
		}
	}
	return false
}

func listValue(entries []entry) *tree.Value {
	items := make([]*tree.Value, len(entries))
	for i := range entries {
		items[i] = entries[i].value.value
	}
	return tree.NewList(items...)
}

// mapValue returns the map that entries make, and marks the repeated ones.
func mapValue(entries []entry, d dialect) *tree.Value {
	fields := fieldSet{fields: make([]tree.Field, 0, len(entries))}
	var merges, repeats bool
	for i := range entries {
		if e := &entries[i]; e.isMerge {
			merges = true
			for _, field := range inherit(e.mergeSources(), func(n *node) *tree.Value { return n.value }).Fields() {
				fields.put(field, d == kubectl)
			}
		} else if !fields.put(tree.Field{Key: e.key, Value: e.value.value}, true) {
			repeats = true
		}
	}
	if repeats || merges {
		seen := map[string]bool{}
		for i := len(entries) - 1; i >= 0; i-- {
			if e := &entries[i]; !e.isMerge {
				e.repeated, seen[e.key] = seen[e.key], true
			}
		}
	}
	return tree.NewMap(fields.fields...)
}

// inherit returns the keys that merge sources give together.
func inherit(sources []*node, valueOf func(*node) *tree.Value) *tree.Value {
	var fields fieldSet
	for _, source := range sources {
		for _, field := range valueOf(source).Fields() {
			fields.put(field, false)
		}
	}
	return tree.NewMap(fields.fields...)
}

// fieldSet collects fields by key, and indexes them once a search would be slow.
type fieldSet struct {
	fields []tree.Field
	index  map[string]int
}

// put reports whether the key is new.
func (s *fieldSet) put(field tree.Field, overwrite bool) bool {
	if i := s.find(field.Key); i >= 0 {
		if overwrite {
			s.fields[i] = field
		}
		return false
	}
	s.fields = append(s.fields, field)
	return true
}

func (s *fieldSet) find(key string) int {
	if len(s.fields) < 32 {
		for i := range s.fields {
			if s.fields[i].Key == key {
				return i
			}
		}
		return -1
	}
	if s.index == nil {
		s.index = map[string]int{}
	}
	for i := len(s.index); i < len(s.fields); i++ {
		s.index[s.fields[i].Key] = i
	}
	if i, ok := s.index[key]; ok {
		return i
	}
	return -1
}
