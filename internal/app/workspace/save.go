package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/external/safefile"
	"refit/internal/external/source"
)

// ChangedOnDisk reports whether someone else has written, made or deleted the overlay
// since it was read or saved.
func (w *Workspace) ChangedOnDisk() bool { return !holds(w.OverlayPath, w.onDisk) }

// holds reports whether a file has the given text or, for nil, does not exist.
func holds(path string, text *string) bool {
	file, err := source.ReadFile(path)
	if text == nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	return err == nil && file.Text == *text
}

// Reread takes the overlay, and the files that it names, as they are on disk now. If that fails, nothing changes.
func (w *Workspace) Reread() (*rules.Overlay, error) {
	file, err := source.ReadFile(w.OverlayPath)
	if err != nil {
		return nil, err
	}
	library := &Library{}
	overlay, err := library.Parse(w.OverlayPath, file.Text)
	if err == nil {
		w.Overlay, w.onDisk, w.library = overlay, &file.Text, library
		w.added.forget()
	}
	return overlay, err
}

// Save writes the overlay and the lock, or on failure neither.
func (w *Workspace) Save(overlay *rules.Overlay, locked *lock.Lock) error {
	return w.SaveWith(overlay, locked, SaveOptions{})
}

// SaveOptions is what goes with a save. If any of it fails, the overlay and the lock stay as they are.
type SaveOptions struct {
	// Others are more files to write.
	Others []safefile.File
	// Announce, unless nil, runs when all that is left is to put the files in place.
	Announce func() error
	// UnlessChanged refuses to overwrite what someone else has written since the files were read.
	UnlessChanged bool
}

// SaveWith is [Workspace.Save] with options. Of two at once, one waits for the other.
func (w *Workspace) SaveWith(overlay *rules.Overlay, locked *lock.Lock, options SaveOptions) error {
	locked = w.withSource(w.withLeftBehind(locked))
	text, lockText := overlay.Text(), locked.Text()
	// The overlay goes first. After a crash between the two, its new names match the
	// release directly; a new lock beside the old overlay would have lost the renames.
	files := []safefile.File{{Path: w.OverlayPath, Data: []byte(text)}, {Path: w.LockPath(), Data: []byte(lockText)}}
	for _, file := range files {
		if err := CheckOutput(file.Path, w.releaseFiles()); err != nil {
			return err
		}
	}
	update := safefile.Begin(safefile.Paths(slices.Concat(files, options.Others))...)
	defer update.End()
	if options.UnlessChanged {
		for i, read := range []*string{w.onDisk, w.lockOnDisk} {
			if path := files[i].Path; !holds(path, read) && !holds(path, new(string(files[i].Data))) {
				return fmt.Errorf("%s has changed since refit read it, perhaps by another run, so nothing is written; run this again", path)
			}
		}
	}
	if w.onDisk != nil && text == *w.onDisk && !w.ChangedOnDisk() {
		files = files[1:]
	}
	if err := update.Write(slices.Concat(options.Others, files), options.Announce); err != nil {
		return err
	}
	w.Overlay, w.Lock, w.onDisk, w.lockOnDisk = overlay, locked, &text, &lockText
	return nil
}

func (w *Workspace) releaseFiles() (paths []string) {
	for _, file := range w.Release.Files() {
		paths = append(paths, file.Name)
	}
	return paths
}
