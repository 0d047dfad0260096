package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

func TestTheTableListsTheCorpus(t *testing.T) {
	if files := testenv.SharedGlob(t, "releases/*/*"); len(files) != len(sources()) {
		t.Errorf("the corpus has %d releases, and the table %d", len(files), len(sources()))
	}
	for _, s := range sources() {
		if !s.isContent(testenv.Read(t, testenv.Shared(t, "releases", s.file))) || s.licence == "" {
			t.Errorf("the row of %s is wrong", s.file)
		}
	}
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func TestFetch(t *testing.T) {
	server := httptest.NewServer(http.FileServer(http.Dir(testenv.Root("testdata"))))
	defer server.Close()
	want, corpus := testenv.Read(t, testenv.Root("testdata", "driver-v1.yaml")), t.TempDir()
	all := []source{
		{file: "pebble/gone.yaml", url: server.URL + "/gone.yaml"},
		{file: "pebble/changed.yaml", url: server.URL + "/driver-v2.yaml", sha256: digest(want)},
		{file: "pebble/v1.yaml", url: server.URL + "/driver-v1.yaml", sha256: digest(want)},
	}
	if err := fmt.Sprint(fetchAll(all, corpus)); !strings.Contains(err, "gone.yaml: 404") || !strings.Contains(err, "changed.yaml: what") {
		t.Errorf("got %s", err)
	}
	if files, _ := filepath.Glob(filepath.Join(corpus, "releases", "pebble", "*")); len(files) != 1 || string(testenv.Read(t, files[0])) != string(want) {
		t.Errorf("fetched %q", files)
	}
	server.Close()
	if err := fetchAll(all[2:], corpus); err != nil {
		t.Errorf("a file that was there was fetched again: %v", err)
	}
}

func TestRenderChart(t *testing.T) {
	testenv.Tool(t, "helm")
	archive, err := exec.Command(testenv.Tool(t, "tar"), "-czf", "-", "-C", testenv.Root("internal", "test", "pipelines"), "testdata/chart").Output()
	if err != nil {
		t.Fatal(err)
	}
	if text, err := renderChart(archive, "chart"); err != nil || !strings.Contains(string(text), "kind: Deployment") {
		t.Errorf("got %v and:\n%s", err, text)
	}
}
