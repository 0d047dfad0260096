package workspace

import (
	"errors"
	"fmt"
	"sync"

	"refit/internal/config/rules"
	"refit/internal/external/source"
	"refit/internal/kube/release"
)

// addedFiles holds what has been read for add, by path.
type addedFiles struct {
	sync.Mutex
	byPath map[string][]release.File
	size   int
}

func (a *addedFiles) forget() {
	a.Lock()
	defer a.Unlock()
	a.byPath, a.size = nil, 0
}

// ReadAdded returns the files that an entry of add names. It reads each path once.
func (w *Workspace) ReadAdded(entry rules.Addition) ([]release.File, error) {
	w.added.Lock()
	defer w.added.Unlock()
	path := rules.Beside(entry.Origin.File, entry.Path)
	if files, isRead := w.added.byPath[path]; isRead {
		return files, nil
	}
	read, err := source.ReadPath(path, rules.MaxAddedSize-w.added.size)
	if errors.Is(err, source.ErrTooLarge) {
		return nil, fmt.Errorf("with %s, the added files are larger than the limit of %d MiB; check the path, or list so much under source", path, rules.MaxAddedSize>>20)
	} else if err != nil {
		return nil, err
	}
	files := make([]release.File, len(read))
	for i, file := range read {
		files[i] = release.File{Name: file.Name, Text: file.Text, InFolder: file.InFolder}
		w.added.size += len(file.Text)
	}
	if w.added.byPath == nil {
		w.added.byPath = map[string][]release.File{}
	}
	w.added.byPath[path] = files
	return files, nil
}

// addedPaths returns all that any profile adds: each path as it is named, and the files in those that are folders.
func (w *Workspace) addedPaths() (named, files []string) {
	for _, section := range w.Overlay.Sections() {
		for _, entry := range section.Add {
			if entry.Path != "" {
				named = append(named, rules.Beside(entry.Origin.File, entry.Path))
				_, _ = w.ReadAdded(entry) // its own profile reports a failure
			}
		}
	}
	w.added.Lock()
	defer w.added.Unlock()
	for path, read := range w.added.byPath {
		named = append(named, path)
		for _, file := range read {
			files = append(files, file.Name)
		}
	}
	return named, files
}
