package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"refit/internal/text/suggest"
)

func (b *batch) addPath(path string) error {
	if path == "" {
		return errors.New("the name of an input is empty; is a shell variable unset?")
	}
	file := File{Name: path, Path: path}
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return b.addFile(file)
	}
	before := len(b.files)
	if err := b.addFolder(path, &[]fs.FileInfo{info}); err != nil {
		return err
	}
	if len(b.files) == before {
		return file.wrapError(errors.New("this folder holds no .yaml, .yml or .json file; name the files instead"))
	}
	return nil
}

// addFolder follows symlinks, but enters no folder that is among those seen.
func (b *batch) addFolder(folder string, seen *[]fs.FileInfo) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return File{Name: folder}.wrapError(explainPathError(folder, err))
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		// filepath.Join would resolve a ".." by its spelling, which is wrong after a symlink.
		path := strings.TrimSuffix(folder, string(filepath.Separator)) + string(filepath.Separator) + entry.Name()
		if err := b.addEntry(path, seen); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) addEntry(path string, seen *[]fs.FileInfo) error {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		if slices.ContainsFunc(*seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			return nil
		}
		*seen = append(*seen, info)
		return b.addFolder(path, seen)
	}
	isSpecial := err == nil && !info.Mode().IsRegular()
	if isSpecial || !IsYAMLOrJSON(path) {
		return nil
	}
	return b.addFile(File{Name: path, Path: path, InFolder: true})
}

// IsYAMLOrJSON reports whether a file has an extension by which it is read from a folder.
func IsYAMLOrJSON(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}

func (b *batch) addFile(file File) error {
	data, err := readPath(file.Path, b.room)
	if err != nil {
		return file.wrapError(explainPathError(file.Path, err))
	}
	return b.add(file, data)
}

func readPath(path string, limit int) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("this is a folder; name a file")
	case info.Mode().IsRegular():
		return readAll(f, info.Size(), limit)
	}
	return readAll(f, 0, limit)
}

// explainPathError takes the path out of an error from the system, and adds a fix.
func explainPathError(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return missingError(path)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%w; make it readable for this user", err)
	}
	return err
}

// missingError is a path where nothing is. It looks for a fix only when
// printed, since an absent lock or overlay is routine.
type missingError string

func (missingError) Unwrap() error { return fs.ErrNotExist }

func (e missingError) Error() string {
	path := string(e)
	if strings.Contains(path, "://") {
		return "no such file; only a release can come from a URL, and it must start with https:// or http://"
	}
	if target, err := os.Readlink(path); err == nil {
		return fmt.Sprintf("this is a symlink to %q, which does not exist; fix or remove the link", target)
	}
	if nearest := nearestPath(path); nearest != "" {
		return fmt.Sprintf("no such file or folder; did you mean %q?", nearest)
	}
	return "no such file or folder; check the path"
}

// nearestPath returns an existing path that is spelt almost like path, or "".
func nearestPath(path string) string {
	if _, err := os.Stat(path); err == nil {
		return path
	}
	folder := filepath.Dir(path)
	if folder == path {
		return ""
	}
	folder = nearestPath(folder)
	entries, _ := os.ReadDir(folder) // a folder that cannot be read suggests nothing
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	if name := suggest.Nearest(filepath.Base(path), names); name != "" {
		return filepath.Join(folder, name)
	}
	return ""
}
