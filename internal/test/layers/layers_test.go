// Package layers holds the direction of the imports.
package layers

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

// layers runs from top to bottom. A package may import from its own entry and from the rows
// below, but not from another entry of its row. It belongs to the most specific entry that fits.
var layers = [][]string{
	{"internal/test/...", "internal/notices"},
	{"cmd/..."},
	{"ui/..."},
	{"overlay"},
	{"manifest"},
	{"internal/app/..."},
	{"internal/external/..."},
	{"internal/engine/upgrade/..."},
	{"internal/engine"},
	{"internal/engine/splice/...", "internal/engine/assess/..."},
	{"internal/engine/edit/..."},
	{"internal/engine/match/..."},
	{"internal/engine/drift/..."},
	{"internal/config/..."},
	{"internal/kube/..."},
	{"internal/finding"},
	{"internal/kube"},
	{"internal/yaml/..."},
	{"internal/text/...", "internal/parallel"},
}

// libraries gives the only packages that may import a library.
var libraries = map[string]string{
	"github.com/charmbracelet/...": "ui/...",
	"github.com/muesli/...":        "ui/...",
}

func matches(pattern, name string) bool {
	root, isTree := strings.CutSuffix(pattern, "/...")
	return name == root || isTree && strings.HasPrefix(name, root+"/")
}

func layerOf(name string) (row int, entry string) {
	for i, entries := range layers {
		for _, candidate := range entries {
			if candidate == name {
				return i, candidate
			}
			if matches(candidate, name) && len(candidate) > len(entry) {
				row, entry = i, candidate
			}
		}
	}
	return row, entry
}

// objection says why a package may not have an import, or is "".
func objection(importer, imported string) string {
	row, entry := layerOf(importer)
	if entry == "" {
		return "the table of layers has no entry for " + importer
	}
	for library, users := range libraries {
		if matches(library, imported) && !matches(users, importer) {
			return "only " + users + " may import " + imported
		}
	}
	if own, isOwn := strings.CutPrefix(imported, "refit/"); isOwn {
		if otherRow, other := layerOf(own); other != entry && otherRow <= row {
			return own + " is not below " + entry
		}
	}
	return ""
}

// Test files may import upwards. The files are parsed, so that those for other systems count too.
func TestImportsPointDown(t *testing.T) {
	checked := 0
	err := fs.WalkDir(os.DirFS(testenv.Root()), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || slices.Contains([]string{"testdata", "vendor", "dist"}, entry.Name())):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), testenv.Root(name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			checked++
			if why := objection(path.Dir(name), strings.Trim(spec.Path.Value, `"`)); why != "" {
				t.Errorf("%s: %s", name, why)
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}

func TestWrongImportsAreCaught(t *testing.T) {
	for _, pair := range [][2]string{
		{"internal/kube/patch", "refit/internal/config/rules"},
		{"internal/engine/edit", "refit/internal/engine"},
		{"internal/engine/splice", "refit/internal/engine/assess"},
		{"internal/engine", "refit/internal/external/source"},
		{"internal/kube", "refit/internal/kube/release"},
		{"cmd/refit", "refit/internal/test/testenv"},
		{"internal/app/report", "github.com/charmbracelet/lipgloss"},
		{"internal/unlisted", "fmt"},
	} {
		if objection(pair[0], pair[1]) == "" {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}
