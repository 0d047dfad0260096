package source

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"refit/internal/kube/release"
	"refit/internal/test/testenv"
)

func serving(text string) testenv.Transport {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }
}

func TestCache(t *testing.T) {
	cache := Cache(filepath.Join(t.TempDir(), "cache"))
	offline := Reader{Cache: cache, Offline: true, Transport: testenv.Transport(func(http.ResponseWriter, *http.Request) { t.Error("a request while offline") })}
	wantText := func(reader Reader, location, want string) {
		t.Helper()
		if files, err := reader.Read(t.Context(), []string{location}); err != nil || files[0].Text != want {
			t.Fatalf("got %v, %v, want %q", files, err, want)
		}
	}
	wantFailure := func(location, want string) {
		t.Helper()
		_, err := offline.Read(t.Context(), []string{location})
		wantError(t, err, anyURL, want, "run once without --offline")
	}
	const first, second = "\ufeffa: 1\r\n", "a: 2\n"
	wantFailure(anyURL, "not in the cache")
	wantText(Reader{Cache: cache, Transport: serving(first)}, withCredentials(anyURL), first)
	wantText(offline, anyURL, first)
	wantFailure(anyURL+"?key=other.yaml", "not in the cache")

	wantText(Reader{Cache: cache, Transport: serving(second)}, anyURL, second)
	wantText(offline, anyURL, second)
	offline.Preferred = []string{release.DigestOf(first)}
	wantText(offline, anyURL, first)
	if text, ok := cache.Text(release.DigestOf("a: 1\n")); !ok || text != first {
		t.Errorf("by the lock's digest: got %q", text)
	}
	if _, ok := cache.Text("sha256:../urls"); ok {
		t.Error("found what is no digest")
	}

	err := filepath.WalkDir(string(cache), func(path string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		content, _ := os.ReadFile(path)
		if err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 || strings.Contains(path+string(content), "hunter2") {
			t.Errorf("%s is not private: %v, %q", path, info.Mode(), content)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}

	if err := os.WriteFile(cache.filePath(release.DigestOf(first)), []byte("a:"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantFailure(anyURL, "damaged")
	wantText(Reader{Cache: cache, Transport: serving(first)}, anyURL, first)
	wantText(offline, anyURL, first)

	// A file is no folder, so nothing can be written below it.
	wantText(Reader{Cache: Cache(cache.urlPath(anyURL)), Transport: serving(second)}, anyURL, second)
}
