package tree

import (
	"sync"
	"sync/atomic"
)

const (
	// leastIndexed is the size from which a map may get an index.
	leastIndexed = 256
	// An index costs about as much as this many searches, and a map that is being edited gets fewer.
	searchesBeforeIndex = 32
)

// index keeps it linear to look up each key of one large map in another.
type index struct {
	searches atomic.Int64
	build    sync.Once
	places   map[string]int
}

func (x *index) find(fields []Field, key string) int {
	if x.searches.Add(1) <= searchesBeforeIndex {
		return search(fields, key)
	}
	x.build.Do(func() {
		x.places = make(map[string]int, len(fields))
		for i, field := range fields {
			x.places[field.Key] = i
		}
	})
	if i, ok := x.places[key]; ok {
		return i
	}
	return -1
}

func search(fields []Field, key string) int {
	for i := range fields {
		if fields[i].Key == key {
			return i
		}
	}
	return -1
}
