// Package testenv finds what tests need from outside the repository.
// A test skips when such a thing is missing. Under REFIT_TEST_ALL=1 it fails instead,
// unless what it lacks is the whole corpus.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"refit/internal/yaml/tree"
)

// root is found before any test changes folder. A source file's path would not do under -trimpath.
var root = func() string {
	folder, _ := os.Getwd()
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
	}
	return folder
}()

// Root returns a path inside the repository.
func Root(parts ...string) string { return filepath.Join(append([]string{root}, parts...)...) }

// Tool returns the path of a program on PATH.
func Tool(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(tb, "needs "+name+" on PATH")
	}
	return path
}

// Missing skips a test that lacks something, or fails it under REFIT_TEST_ALL=1.
func Missing(tb testing.TB, reason string) {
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

// Table returns the rows of a tab-separated file, without its header.
func Table(tb testing.TB, path string) [][]string {
	tb.Helper()
	var rows [][]string
	for line := range strings.Lines(string(Read(tb, path))) {
		rows = append(rows, strings.Split(strings.TrimRight(line, "\r\n"), "\t"))
	}
	return rows[1:]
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

// ValueOrNil is [Value] for a fuzzer's text, which need not be YAML.
func ValueOrNil(text string) *tree.Value {
	data, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		return nil
	}
	value, _ := tree.FromJSON(data)
	return value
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
