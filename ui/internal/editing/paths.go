package editing

import (
	"os"
	"path/filepath"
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
