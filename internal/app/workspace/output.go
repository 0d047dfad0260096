package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"refit/internal/external/safefile"
	"refit/internal/external/source"
)

// CheckOutput refuses a path that would overwrite one of the user's inputs, or become a part of the release.
func (w *Workspace) CheckOutput(path string) error {
	added, addedFiles := w.addedPaths()
	inputs := slices.Concat([]string{w.OverlayPath, w.LockPath()}, w.inputs, w.library.Paths(), w.sourceLocations(), added, addedFiles)
	if err := CheckOutput(path, inputs); err != nil {
		return err
	}
	for _, location := range slices.Concat(w.Locations, added) {
		if isReadFromFolder(path, location) {
			return fmt.Errorf("%s is inside the input folder %s, so the next run would read it too; write elsewhere", path, location)
		}
	}
	return nil
}

// CheckOutput refuses a path that is one of the inputs, or the file that stdin is redirected from.
func CheckOutput(path string, inputs []string) error {
	target, _ := os.Stat(path)
	stdin, _ := os.Stdin.Stat()
	isStdin := target != nil && stdin != nil && target.Mode().IsRegular() && os.SameFile(target, stdin)
	if isStdin || slices.ContainsFunc(inputs, func(input string) bool { return safefile.Same(path, input) }) {
		return fmt.Errorf("%s is an input, and refit never overwrites one; choose another path", path)
	}
	return nil
}

func isReadFromFolder(path, location string) bool {
	if source.IsURL(location) || location == "-" || !source.IsYAMLOrJSON(path) {
		return false
	}
	folder, _ := filepath.Abs(location)
	file, _ := filepath.Abs(path)
	relative, err := filepath.Rel(folder, file)
	// A part that starts with a dot leads out of the folder, or is hidden.
	return err == nil && !strings.Contains("/"+filepath.ToSlash(relative), "/.")
}
