package export

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"refit/internal/external/safefile"
	"refit/internal/text/textfmt"
)

// recordName is the file in which a folder remembers what refit wrote. It has no YAML
// extension, so deployment tools pass it over.
const recordName = ".refit-export"

const recordHeader = "# The files that refit export wrote here. It replaces or removes no others.\n"

// record maps a file's name to the digest of its content.
type record map[string]string

func parseRecord(text string) record {
	r := record{}
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) == 2 && filepath.Base(words[1]) == words[1] && filepath.Ext(words[1]) == ".yaml" {
			r[words[1]] = words[0]
		}
	}
	return r
}

func (r record) names() []string { return slices.Sorted(maps.Keys(r)) }

func (r record) text() string {
	var text strings.Builder
	text.WriteString(recordHeader)
	for _, name := range r.names() {
		fmt.Fprintf(&text, "%s  %s\n", r[name], name)
	}
	return text.String()
}

// digest ignores line ends, since git changes them.
func digest(data []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(bytes.ReplaceAll(data, []byte("\r"), nil)))
}

// folder is the target of an export, which may hold the user's own files too.
type folder struct {
	path     string
	mayWrite func(path string) error
}

func (f folder) at(name string) string { return filepath.Join(f.path, name) }

// replace puts files in place of those of the last export, and returns notes on the stale ones.
func (f folder) replace(files []safefile.File) ([]string, error) {
	if info, err := os.Stat(f.path); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file, and this export needs a folder; choose another path", f.path)
	}
	removeNewFolders, err := f.create()
	var notes []string
	if err == nil {
		update := safefile.Begin(f.at(recordName))
		notes, err = f.replaceIn(update, files)
		update.End()
	}
	if err != nil {
		removeNewFolders()
	}
	return notes, err
}

func (f folder) replaceIn(update *safefile.Update, files []safefile.File) ([]string, error) {
	text, err := os.ReadFile(f.at(recordName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	before, after := parseRecord(string(text)), record{}
	for _, file := range files {
		after[file.Path] = digest(file.Data)
	}
	// New names are recorded before their files exist, so that a later export knows them even after a kill.
	meanwhile := maps.Clone(after)
	maps.Copy(meanwhile, before)
	var writes []safefile.File
	if len(meanwhile) > len(before) {
		writes = append(writes, file(f.at(recordName), meanwhile.text()))
	}
	var edited []string
	for _, file := range append(files, file(recordName, after.text())) {
		isOurs := before[file.Path] != "" || file.Path == recordName
		if old, err := os.ReadFile(f.at(file.Path)); err == nil && before[file.Path] != "" && digest(old) != before[file.Path] && digest(old) != after[file.Path] {
			edited = append(edited, file.Path)
		}
		file.Path = f.at(file.Path)
		if err := f.checkTarget(file, isOurs); err != nil {
			return nil, err
		}
		writes = append(writes, file)
	}
	if err := update.Write(writes, nil); err != nil {
		return nil, err
	}
	maps.DeleteFunc(before, func(name, _ string) bool { return after[name] != "" })
	return append(note("replaced %s, which had been edited by hand", edited), f.removeStale(before)...), nil
}

func (f folder) checkTarget(file safefile.File, isOurs bool) error {
	if err := f.mayWrite(file.Path); err != nil {
		return err
	}
	info, err := os.Lstat(file.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.Mode().IsRegular() && (isOurs || hasDigest(file.Path, digest(file.Data))):
		return nil
	}
	return fmt.Errorf("%s is not from an earlier export, and refit overwrites no other file; move it, or choose another folder", file.Path)
}

func hasDigest(path, want string) bool {
	data, err := os.ReadFile(path)
	return err == nil && digest(data) == want
}

// create makes the folder, and returns a function that removes the folders that were made.
func (f folder) create() (undo func(), err error) {
	var created []string
	for path := filepath.Clean(f.path); ; path = filepath.Dir(path) {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
			break
		}
		created = append(created, path)
	}
	return func() {
		for _, path := range created {
			_ = os.Remove(path)
		}
	}, os.MkdirAll(f.path, 0o777)
}

// removeStale spares a file that has become the user's, by an edit or by being an input.
func (f folder) removeStale(stale record) []string {
	var removed int
	var kept []string
	for _, name := range stale.names() {
		path := f.at(name)
		switch info, err := os.Lstat(path); {
		case err != nil:
		case info.Mode().IsRegular() && hasDigest(path, stale[name]) && f.mayWrite(path) == nil && os.Remove(path) == nil:
			removed++
		default:
			kept = append(kept, name)
		}
	}
	notes := note("left %s, stale but edited or in use, for you to remove", kept)
	if removed > 0 {
		notes = append(notes, "removed "+textfmt.Count(removed, "stale file"))
	}
	return notes
}
