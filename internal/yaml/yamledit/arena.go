package yamledit

import "sync"

// arena hands out a document's nodes and entries from a few large allocations.
// No [tree.Value] points into it, so it can be used again once only the value is needed.
type arena struct {
	nodes   []node
	entries []entry
	// size is the length of each allocation.
	size int
}

const largestArena = 256

// arenaFor guesses a size from the usual length of a line.
func arenaFor(text string) *arena { return &arena{size: min(len(text)/16+4, largestArena)} }

var spareArenas = sync.Pool{New: func() any { return &arena{size: largestArena} }}

// borrowArena is for nodes that are not used after [arena.giveBack].
func borrowArena() *arena { return spareArenas.Get().(*arena) }

func (a *arena) giveBack() {
	a.nodes, a.entries = a.nodes[:0], a.entries[:0]
	spareArenas.Put(a)
}

func (a *arena) newNode(st style, start, end int) *node {
	if len(a.nodes) == cap(a.nodes) {
		a.nodes = make([]node, 0, a.size)
	}
	a.nodes = append(a.nodes, node{style: st, start: start, content: start, end: end})
	return &a.nodes[len(a.nodes)-1]
}

func (a *arena) copyOf(entries []entry) []entry {
	if len(entries) > a.size/2 {
		return append([]entry(nil), entries...)
	}
	if len(entries) > cap(a.entries)-len(a.entries) {
		a.entries = make([]entry, 0, a.size)
	}
	start := len(a.entries)
	a.entries = append(a.entries, entries...)
	return a.entries[start:len(a.entries):len(a.entries)]
}

// spareStacks holds what scanners have used for their pending entries.
var spareStacks = sync.Pool{New: func() any { return new([]entry) }}
