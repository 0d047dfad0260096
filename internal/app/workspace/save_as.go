package workspace

import (
	"fmt"
	"os"
	"path/filepath"

	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/external/source"
	"refit/internal/yaml/tree"
)

// SaveAs writes an overlay and its lock under another path, where no file may be yet, and returns the workspace there.
// The overlay's own paths are rewritten, so that they lead to the same files.
func (w *Workspace) SaveAs(path string, overlay *rules.Overlay, locked *lock.Lock) (*Workspace, error) {
	next := &Workspace{
		Release: w.Release, Profile: w.Profile, OverlayPath: path, Locations: w.Locations,
		inputs: w.inputs, given: w.given, library: &Library{},
	}
	for _, taken := range []string{path, next.LockPath()} {
		if _, err := os.Lstat(taken); err == nil {
			return nil, fmt.Errorf("%s is there already; choose another name", taken)
		}
	}
	root := overlay.Value()
	for _, at := range pathsIn(overlay) {
		root = root.Set(at, mapStrings(root.At(at), func(location string) string { return w.seenFrom(filepath.Dir(path), location) }))
	}
	moved, err := rules.Parse(path, overlay.Text())
	if err == nil {
		moved, err = moved.Change(root)
	}
	if err == nil {
		next.Overlay, err = next.library.Parse(path, moved.Text())
	}
	if err != nil {
		return nil, err
	}
	return next, next.Save(next.Overlay, locked)
}

// pathsIn returns the keys of an overlay that hold paths from its folder.
func pathsIn(overlay *rules.Overlay) []tree.Path {
	paths := []tree.Path{tree.Keys("source"), tree.Keys("extends"), tree.Keys("add"), tree.Keys("nodes")}
	for _, name := range overlay.Value().Get("profiles").Keys() {
		paths = append(paths, tree.Keys("profiles", name, "add"), tree.Keys("profiles", name, "nodes"))
	}
	return paths
}

func mapStrings(value *tree.Value, change func(string) string) *tree.Value {
	switch value.Kind() {
	case tree.String:
		return tree.NewString(change(value.Text()))
	case tree.List:
		return value.MapItems(func(item *tree.Value) *tree.Value { return mapStrings(item, change) })
	}
	return value
}

// seenFrom returns a location of the overlay as one in another folder would give it.
func (w *Workspace) seenFrom(folder, location string) string {
	if location == "" || source.IsURL(location) || filepath.IsAbs(location) {
		return location
	}
	target, _ := filepath.Abs(w.beside(location))
	folder, _ = filepath.Abs(folder)
	if relative, err := filepath.Rel(folder, target); err == nil {
		return filepath.ToSlash(relative)
	}
	return target
}
