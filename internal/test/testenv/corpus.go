package testenv

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Corpus returns the folder of real releases, node lists and recorded verdicts, and whether it exists.
// REFIT_CORPUS names it, from the repository's root; the default is ../shared.
func Corpus() (folder string, exists bool) {
	folder = cmp.Or(os.Getenv("REFIT_CORPUS"), filepath.Join("..", "shared"))
	if !filepath.IsAbs(folder) {
		folder = Root(folder)
	}
	_, err := os.Stat(folder)
	return folder, err == nil
}

// Shared returns a path inside the [Corpus], or skips the test if the path's top folder is missing.
func Shared(tb testing.TB, parts ...string) string {
	tb.Helper()
	corpus, exists := Corpus()
	if !exists {
		tb.Skipf("needs the corpus, and %s does not exist; see docs/testing.md", corpus)
	}
	path := filepath.Join(parts...)
	top, _, _ := strings.Cut(filepath.ToSlash(path), "/")
	if _, err := os.Stat(filepath.Join(corpus, top)); err != nil {
		Missing(tb, "needs the folder "+top+" in the corpus at "+corpus)
	}
	return filepath.Join(corpus, path)
}

// SharedGlob returns the files of the corpus that match pattern, and fails if there are none.
func SharedGlob(tb testing.TB, pattern string) []string {
	tb.Helper()
	files, err := filepath.Glob(Shared(tb, pattern))
	if err != nil || len(files) == 0 {
		tb.Fatalf("nothing in the corpus matches %s (%v)", pattern, err)
	}
	return files
}
