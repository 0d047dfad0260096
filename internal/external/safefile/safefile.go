// Package safefile writes files so that a failure or a kill leaves the old content whole.
package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"refit/internal/text/textfmt"
)

// File is a path and the content that it should have.
type File struct {
	Path string
	Data []byte
}

// Write replaces or creates one file; see [WriteAll].
func Write(path string, data []byte) error { return WriteAll(File{Path: path, Data: data}) }

// WriteAll gives each file its content. It stages them all beside their targets, and only then
// renames them in order, so a full disk or a read-only folder changes nothing.
//
// A file keeps its mode, and its owner where the system allows. A symlink stays one, and its target
// is written. A file that already has the content is left alone; any other read-only file is refused.
// Devices and pipes are written directly, before any file is replaced.
func WriteAll(files ...File) error {
	update := Begin(Paths(files)...)
	defer update.End()
	return update.Write(files, nil)
}

// Paths returns the path of each file.
func Paths(files []File) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return paths
}

// Same reports whether writing to one path would overwrite the other: they lead to one file or folder,
// through symlinks or hard links, or to one place where nothing is yet. Devices and pipes are never overwritten.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB) && !isStream(infoA)
	}
	targetA, errA := resolve(a)
	targetB, errB := resolve(b)
	return errA == nil && errB == nil && targetA == targetB
}

// explain describes an error from the system in terms of the user's path, with a fix.
func explain(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	hint := ""
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		hint = "; create its folder first"
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		hint = "; make the file and its folder writable, or write elsewhere"
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EFBIG):
		hint = "; free some space, or write elsewhere"
	case errors.Is(err, syscall.EBUSY):
		hint = "; a file that is mounted by itself cannot be replaced, so mount its folder"
	}
	return fmt.Errorf("cannot write %s: %w%s", textfmt.Printable(path), err, hint)
}
