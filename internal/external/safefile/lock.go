package safefile

import (
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// These names are hidden, so that what a kill leaves behind is never read as part of a release.
const (
	lockName         = ".refit-writing"
	temporaryFormat  = ".refit-%016x.tmp"
	temporaryPattern = ".refit-????????????????.tmp"
)

// folderLock is the system's lock on a file that exists only while a folder is written. It ends with its process.
type folderLock struct {
	folder string
	file   *lockedfile.File
}

// lockFolder waits for a folder. It returns nil where there can be no lock: the write itself
// then says what is wrong with the folder, or works on a file system without locks.
func lockFolder(folder string) *folderLock {
	path := filepath.Join(folder, lockName)
	for {
		if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
			return nil
		}
		file, err := lockedfile.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
		if err != nil {
			return nil
		}
		held, err := file.Stat()
		// The run that this one waited for has removed its file, and a lock on that keeps no one out.
		if current, missing := os.Lstat(path); err != nil || missing == nil && os.SameFile(held, current) {
			return &folderLock{folder, file}
		}
		file.Close()
	}
}

func (l *folderLock) release() {
	err := os.Remove(l.file.Name())
	l.file.Close()
	if err != nil {
		_ = os.Remove(l.file.Name()) // Windows removes only a file that no one has open
	}
}

// removeTemporaries is for the holder of a folder's lock, since any other that it finds has no living owner.
func removeTemporaries(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if isTemporary, _ := filepath.Match(temporaryPattern, entry.Name()); isTemporary {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
