package editing

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// PathField asks for a path from a folder, and completes it.
func PathField(name, folder, help string) Field {
	return Field{Name: name, Asked: true, Help: help, Complete: func(typed string) (offered []Option) {
		parent, start := filepath.Split(typed)
		entries, _ := os.ReadDir(resolve(folder, parent)) // a folder that is not there offers nothing
		for _, entry := range entries {
			name := entry.Name()
			if !strings.HasPrefix(name, start) || start == "" && strings.HasPrefix(name, ".") {
				continue
			}
			if info, err := os.Stat(resolve(folder, parent+name)); err == nil && info.IsDir() {
				name += "/"
			}
			offered = append(offered, Option{Text: parent + name})
		}
		return offered
	}}
}

// otherFileField asks for a path from the overlay's folder. It does not offer the release, the overlay or the lock.
func (v *View) otherFileField(name, help string) Field {
	folder := filepath.Dir(v.Overlay.Name)
	var inUse []os.FileInfo
	for _, path := range append([]string{v.files.OverlayPath, v.files.LockPath()}, v.files.Locations...) {
		if info, err := os.Stat(path); err == nil {
			inUse = append(inUse, info)
		}
	}
	field := PathField(name, folder, help)
	complete := field.Complete
	field.Complete = func(typed string) []Option {
		return slices.DeleteFunc(complete(typed), func(o Option) bool {
			info, err := os.Stat(resolve(folder, o.Text))
			return err == nil && !info.IsDir() && slices.ContainsFunc(inUse, func(used os.FileInfo) bool { return os.SameFile(used, info) })
		})
	}
	return field
}

// ExpandHome expands ~ as a shell would have.
func ExpandHome(path string) string {
	if rest, isInHome := strings.CutPrefix(path, "~/"); isInHome {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

func resolve(folder, path string) string {
	if path = filepath.FromSlash(ExpandHome(path)); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}
