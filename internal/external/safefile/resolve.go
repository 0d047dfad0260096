package safefile

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

const maxLinks = 40

// resolve returns the absolute path, free of symlinks, that a write to path would reach.
// Only its folder has to exist. Paths are joined by hand, because cleaning "link/.." would change its meaning.
func resolve(path string) (string, error) {
	if path == "" {
		return "", errors.New("the file name is empty")
	}
	for range maxLinks {
		folder, name := filepath.Split(path)
		folder, err := realFolder(cmp.Or(folder, "."))
		if err != nil {
			return "", err
		}
		path = filepath.Join(folder, name)
		if !isLink(path) || isDescriptor(path) {
			return path, nil
		}
		if path, err = os.Readlink(path); err != nil {
			return "", err
		}
		if !filepath.IsAbs(path) {
			path = folder + string(filepath.Separator) + path
		}
	}
	return "", syscall.ELOOP
}

func realFolder(folder string) (string, error) {
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil || filepath.IsAbs(folder) {
		return folder, err
	}
	current, err := os.Getwd()
	if err != nil {
		return "", err
	}
	if current, err = filepath.EvalSymlinks(current); err != nil {
		return "", err
	}
	if os.IsPathSeparator(folder[0]) || filepath.VolumeName(folder) != "" {
		return filepath.Abs(folder) // Windows has paths that are neither absolute nor below the current folder
	}
	return filepath.Join(current, folder), nil
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&os.ModeSymlink != 0
}

// isDescriptor reports whether a resolved path stands for an open file, as /dev/stdout does.
func isDescriptor(path string) bool {
	folder := filepath.Dir(path)
	inProc, _ := filepath.Match("/proc/*/fd", folder)
	return inProc || folder == "/dev/fd"
}
