package safefile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// write is a change that is ready to be made.
type write interface{ commit() error }

func prepare(file File) (write, error) {
	old, err := os.Stat(file.Path)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case old != nil && old.IsDir():
		return nil, errors.New("it is a folder; name a file")
	}
	target, err := resolve(file.Path)
	switch {
	case old != nil && (isStream(old) || isDescriptor(target)):
		return direct{path: file.Path, data: file.Data, info: old}, nil
	case err != nil:
		return nil, err
	case old == nil:
		return stage(target, file.Data, nil)
	case old.Size() == int64(len(file.Data)) && holds(target, file.Data):
		return unchanged{}, nil
	}
	if err := checkWritable(target, old); err != nil {
		return nil, err
	}
	return stage(target, file.Data, old)
}

func isStream(info fs.FileInfo) bool { return !info.Mode().IsRegular() && !info.IsDir() }

func holds(path string, data []byte) bool {
	content, err := os.ReadFile(path)
	return err == nil && bytes.Equal(content, data)
}

// checkWritable is needed because a rename asks only for the folder's permission.
func checkWritable(path string, info fs.FileInfo) error {
	if info.Mode().Perm()&0o222 == 0 {
		return errors.New("it is read-only; make it writable, or write elsewhere")
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return f.Close()
}

type unchanged struct{}

func (unchanged) commit() error { return nil }

// direct writes to a device, a pipe or an open descriptor, none of which can be replaced.
type direct struct {
	path string
	data []byte
	info fs.FileInfo
}

func (d direct) commit() error {
	// Opened afresh, these would have their own offset in a file, and would fail on a socket.
	for _, standard := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := standard.Stat(); err == nil && os.SameFile(info, d.info) {
			_, err := standard.Write(d.data)
			return err
		}
	}
	f, err := os.OpenFile(d.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = f.Write(d.data)
	return cmp.Or(err, f.Close())
}

// staged is a complete temporary file in its target's folder.
type staged struct {
	temporary, target string
	// path is the target as the user gave it.
	path string
}

// stage writes data beside target. old describes the file that is there, if any.
func stage(target string, data []byte, old fs.FileInfo) (write, error) {
	mode := fs.FileMode(0o666) // less the umask
	if old != nil {
		mode = old.Mode().Perm()
	}
	s := staged{temporary: filepath.Join(filepath.Dir(target), fmt.Sprintf(temporaryFormat, rand.Uint64())), target: target}
	f, err := os.OpenFile(s.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	if old != nil {
		keepOwner(f, old)
		_ = f.Chmod(old.Mode()) // fails only where the file system has no modes
	}
	_, err = f.Write(data)
	if err = cmp.Or(err, f.Sync(), f.Close()); err != nil {
		s.discard()
		return nil, err
	}
	return s, nil
}

func (s staged) discard() { _ = os.Remove(s.temporary) }

func (s staged) commit() error {
	if err := os.Rename(s.temporary, s.target); err != nil {
		return err
	}
	// This keeps renames in order across a power cut, on the systems that can sync a folder.
	if folder, err := os.Open(filepath.Dir(s.target)); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
	return nil
}
