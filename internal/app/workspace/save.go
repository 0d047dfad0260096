package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/external/safefile"
	"refit/internal/external/source"
)

// Source returns the release's location as the overlay would give it, without any
// credentials. It is "" for stdin, a pipe, or several locations.
func (w *Workspace) Source() string {
	if len(w.Locations) != 1 || w.Locations[0] == "-" {
		return ""
	}
	location := w.Locations[0]
	if w.Overlay.Source != "" && (location == w.beside(w.Overlay.Source) || safefile.Same(location, w.beside(w.Overlay.Source))) {
		return w.Overlay.Source
	}
	if source.IsURL(location) {
		return source.Redact(location)
	}
	if info, err := os.Stat(location); err != nil || !info.Mode().IsRegular() && !info.IsDir() {
		return ""
	}
	absolute, _ := filepath.Abs(location)
	folder, _ := filepath.Abs(filepath.Dir(w.OverlayPath))
	if relative, err := filepath.Rel(folder, absolute); err == nil && safefile.Same(w.beside(relative), location) {
		return filepath.ToSlash(relative)
	}
	return absolute
}

// PublicURL returns the release's location if it is one URL that needs no credentials, or else "".
func (w *Workspace) PublicURL() string {
	if len(w.Locations) != 1 || !source.IsURL(w.Locations[0]) || source.Redact(w.Locations[0]) != w.Locations[0] {
		return ""
	}
	return w.Locations[0]
}

// ChangedOnDisk reports whether someone else has written, made or deleted the overlay
// since it was read or saved.
func (w *Workspace) ChangedOnDisk() bool {
	file, err := source.ReadFile(w.OverlayPath)
	if w.onDisk == nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	return err != nil || file.Text != *w.onDisk
}

// Reread takes the overlay as it is on disk now. If that fails, nothing changes.
func (w *Workspace) Reread() (*rules.Overlay, error) {
	file, err := source.ReadFile(w.OverlayPath)
	if err != nil {
		return nil, err
	}
	overlay, err := rules.Parse(w.OverlayPath, file.Text)
	if err == nil {
		w.Overlay, w.onDisk = overlay, &file.Text
	}
	return overlay, err
}

// Save writes the overlay, the lock and any other files, or on failure none of them.
func (w *Workspace) Save(overlay *rules.Overlay, locked *lock.Lock, others ...safefile.File) error {
	text := overlay.Text()
	// The overlay goes first. After a crash between the two, its new names match the
	// release directly; a new lock beside the old overlay would have lost the renames.
	files := []safefile.File{{Path: w.OverlayPath, Data: []byte(text)}, {Path: w.LockPath(), Data: []byte(locked.Text())}}
	for _, file := range files {
		if err := CheckOutput(file.Path, w.releaseFiles()); err != nil {
			return err
		}
	}
	if w.onDisk != nil && text == *w.onDisk && !w.ChangedOnDisk() {
		files = files[1:]
	}
	if err := safefile.WriteAll(append(files, others...)...); err != nil {
		return err
	}
	w.Overlay, w.Lock, w.onDisk = overlay, locked, &text
	return nil
}

func (w *Workspace) releaseFiles() (paths []string) {
	for _, file := range w.Release.Files() {
		paths = append(paths, file.Name)
	}
	return paths
}
