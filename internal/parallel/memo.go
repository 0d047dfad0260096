package parallel

import "sync"

// Memo keeps one value for each key, for any number of goroutines. The zero Memo is empty.
type Memo[K comparable, V any] struct{ entries sync.Map }

type entry[V any] struct {
	once  sync.Once
	value V
}

// Get returns the value of a key. Only the first call for that key runs compute, and the others wait for it.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	stored, isStored := m.entries.Load(key)
	if !isStored {
		stored, _ = m.entries.LoadOrStore(key, &entry[V]{})
	}
	e := stored.(*entry[V])
	e.once.Do(func() { e.value = compute() })
	return e.value
}
