package workspace

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"refit/internal/config/rules"
	"refit/internal/engine/assess"
	"refit/internal/external/source"
)

// Library holds the files that several overlays may name, so that each is read once. The zero value is
// ready, and it is safe for concurrent use.
type Library struct {
	overlays memo[*rules.Overlay]
	clusters memo[*assess.Cluster]
}

// Parse reads an overlay's text, and the files that it extends.
func (l *Library) Parse(path, text string) (*rules.Overlay, error) {
	overlay, err := rules.Parse(path, text)
	if err != nil {
		return nil, err
	}
	return overlay.Link(l)
}

// Read is [Library.Parse] for the file at path.
func (l *Library) Read(path string) (*rules.Overlay, error) {
	file, err := source.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return l.Parse(path, file.Text)
}

// Remember takes an overlay that has been read already, in case another extends it.
func (l *Library) Remember(overlay *rules.Overlay) {
	path := filepath.Clean(overlay.Name)
	l.overlays.offer(path, func() (*rules.Overlay, error) { return rules.ParseShared(path, overlay.Text()) })
}

// Shared implements [rules.Files].
func (l *Library) Shared(path string) (*rules.Overlay, error) {
	return l.overlays.get(path, func() (*rules.Overlay, error) {
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s: it is not a file; name each overlay by itself", path)
		}
		file, err := source.ReadFile(path)
		if err != nil {
			return nil, err
		}
		return rules.ParseShared(path, file.Text)
	})
}

// Identity implements [rules.Files].
func (*Library) Identity(path string) string {
	absolute, _ := filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	return absolute
}

// Paths returns every file that has been asked for.
func (l *Library) Paths() []string { return append(l.overlays.keys(), l.clusters.keys()...) }

// memo works each value out once, however many goroutines ask. A failure is tried again, since the user may have mended it.
type memo[T any] struct {
	mutex  sync.Mutex
	values map[string]func() (T, error)
}

// offer keeps work for a key that has none, and returns what is kept.
func (m *memo[T]) offer(key string, work func() (T, error)) func() (T, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.values == nil {
		m.values = map[string]func() (T, error){}
	}
	if m.values[key] == nil {
		m.values[key] = sync.OnceValues(work)
	}
	return m.values[key]
}

func (m *memo[T]) get(key string, work func() (T, error)) (T, error) {
	value, err := m.offer(key, work)()
	if err != nil {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.values[key] = nil
	}
	return value, err
}

func (m *memo[T]) keys() []string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Collect(maps.Keys(m.values))
}
