package workspace

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

func TestFindOverlays(t *testing.T) {
	const overlay = "apiVersion: refit/v1\nkind: Overlay\n"
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"refit.yaml":          overlay,
		"a/b/windows.YML":     "\ufeff" + strings.ReplaceAll("# ours\n---\n"+overlay, "\n", "\r\n"),
		"a/json.json":         `{"kind": "Overlay", "apiVersion": "refit/v1"}`,
		"a/utf16.yaml":        "\xff\xfe" + strings.Join(strings.Split(overlay, ""), "\x00") + "\x00",
		"broken.yaml":         overlay + "workloads: [\n",
		"refit.lock":          "apiVersion: refit/v1\nkind: Lock\n",
		"quotes.yaml":         "apiVersion: v1\nkind: ConfigMap\ndata:\n  refit.yaml: |\n    apiVersion: refit/v1\n    kind: Overlay\n",
		"other.yaml":          "{{ not YAML",
		"notes.md":            overlay,
		".hidden.yaml":        overlay,
		".git/refit.yaml":     overlay,
		"node_modules/a.yaml": overlay,
	} {
		testenv.Write(t, name, text)
	}
	for paths, want := range map[string][]string{
		"":                     {"a/b/windows.YML", "a/json.json", "a/utf16.yaml", "broken.yaml!", "refit.yaml"},
		"./refit.yaml a/b a/b": {"./refit.yaml", "a/b/windows.YML"},
		".git quotes.yaml":     {".git/refit.yaml", "quotes.yaml!"},
	} {
		found, err := FindOverlays(t.Context(), strings.Fields(paths)...)
		var got []string
		for _, f := range found {
			if got = append(got, filepath.ToSlash(f.Path)); f.Err != nil {
				got[len(got)-1] += "!"
			}
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("in %q: got %q, %v, want %q", paths, got, err, want)
		}
	}
	if _, err := FindOverlays(t.Context(), "refit.yml"); !strings.Contains(fmt.Sprint(err), "did you mean") {
		t.Errorf("for a missing path: got %v", err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := FindOverlays(cancelled); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled: got %v", err)
	}
}

func BenchmarkFindOverlays(b *testing.B) {
	root := b.TempDir()
	for i := range 10000 {
		testenv.Write(b, filepath.Join(root, fmt.Sprint(i/20), fmt.Sprint(i, ".yaml")), strings.Repeat("key: value\n", 400))
	}
	testenv.Write(b, filepath.Join(root, "refit.yaml"), "apiVersion: refit/v1\nkind: Overlay\n")
	for b.Loop() {
		if found, err := FindOverlays(b.Context(), root); err != nil || len(found) != 1 {
			b.Fatal(found, err)
		}
	}
}
