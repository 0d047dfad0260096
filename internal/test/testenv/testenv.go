// Package testenv finds what tests need from outside the repository.
// A test skips when such a thing is missing, and fails instead under REFIT_TEST_ALL=1.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"sigs.k8s.io/yaml"

	"refit/internal/yaml/tree"
)

// Root returns a path inside the repository.
func Root(parts ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", "..", ".."}, parts...)...)
}

// Shared returns a path inside the corpus of real releases, which lies beside the repository.
func Shared(tb testing.TB, parts ...string) string {
	tb.Helper()
	if _, err := os.Stat(Root("..", "shared", "releases")); err != nil {
		missing(tb, "needs the corpus in ../shared")
	}
	return Root(append([]string{"..", "shared"}, parts...)...)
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

// Tool returns the path of a program on PATH.
func Tool(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(tb, "needs "+name+" on PATH")
	}
	return path
}

func missing(tb testing.TB, reason string) {
	tb.Helper()
	if os.Getenv("REFIT_TEST_ALL") != "" {
		tb.Fatal(reason)
	}
	tb.Skip(reason)
}

// Read returns a file's content.
func Read(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// Write creates a file and its folders, and returns its path.
func Write(tb testing.TB, path, content string) string {
	tb.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		tb.Fatal(err)
	}
	return path
}

// Value reads one YAML document as kubectl does. Its keys come out sorted.
func Value(tb testing.TB, text string) *tree.Value {
	tb.Helper()
	data, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		tb.Fatalf("%v in:\n%s", err, text)
	}
	value, err := tree.FromJSON(data)
	if err != nil {
		tb.Fatal(err)
	}
	return value
}
