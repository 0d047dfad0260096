package editing

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/app/workspace"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/placement"
	"refit/internal/test/testenv"
)

const header = "apiVersion: refit/v1\nkind: Overlay\n"

// open starts a session on a release, with refit.yaml in folder.
func open(t *testing.T, folder, release string) *Session {
	t.Helper()
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	files, err := workspace.Open(t.Context(), workspace.Options{Release: []string{release}, Overlay: filepath.Join(folder, "refit.yaml"), OverlayMayBeMissing: true})
	if err != nil {
		t.Fatal(err)
	}
	s, err := Open(files)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func doer(t *testing.T, s *Session) func(Edit, error) {
	return func(edit Edit, err error) {
		t.Helper()
		if err == nil {
			_, err = s.Do(edit)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestUndoAndRedoGoThroughTheEdits(t *testing.T) {
	s := open(t, t.TempDir(), testenv.Root("testdata", "driver-v1.yaml"))
	first := s.Now().Manifest()
	doer(t, s)(Subject{View: s.Now()}.PlaceOn(placement.Pool{Key: "pool", Value: "infra"}))
	edited := s.Now().Manifest()
	if strings.Count(edited, "pool: infra") != 1 || !s.IsUnsaved() {
		t.Fatalf("the pool should reach the Deployment and spare the DaemonSet:\n%s", s.Now().Diff())
	}
	if _, err := s.Undo(); err != nil || s.Now().Manifest() != first || s.IsUnsaved() {
		t.Errorf("undo: %v", err)
	}
	if _, err := s.Redo(); err != nil || s.Now().Manifest() != edited {
		t.Errorf("redo: %v", err)
	}
}

func TestDiscardingRestoresTheLockToo(t *testing.T) {
	folder := t.TempDir()
	testenv.Write(t, filepath.Join(folder, "refit.yaml"), header+"workloads: [{name: pebble-node, priorityClassName: mine}]\n")
	if err := open(t, folder, testenv.Root("testdata", "driver-v1.yaml")).Save(); err != nil {
		t.Fatal(err)
	}
	s := open(t, folder, testenv.Root("testdata", "driver-v2.yaml"))
	for _, f := range s.Now().Pending() {
		if f.Code == finding.Renamed {
			doer(t, s)(s.Now().Settle(f, finding.FollowRename, kube.ID{}))
		}
	}
	if !strings.Contains(s.Now().Overlay.Text(), "pebble-node-plugin") {
		t.Fatalf("the rename is not followed:\n%s", s.Now().Overlay.Text())
	}
	if err := s.Discard(); err != nil || s.Now().CheckExportable() != nil || !strings.Contains(s.Now().Manifest(), "priorityClassName: mine") {
		t.Errorf("after discarding (%v), the saved setting is lost: %v", err, s.Now().Findings)
	}
}

func TestAKustomizeExportCopiesAReleaseWhoseURLHasAToken(t *testing.T) {
	server := httptest.NewServer(http.FileServer(http.Dir(testenv.Root("testdata"))))
	defer server.Close()
	for query, isCopied := range map[string]bool{"": false, "?token=s3cret": true} {
		folder := t.TempDir()
		s, out := open(t, folder, server.URL+"/driver-v1.yaml"+query), filepath.Join(folder, "out")
		if _, err := s.Export(Answers{"format": "kustomize", "path": out}); err != nil {
			t.Fatal(err)
		}
		text, _ := os.ReadFile(filepath.Join(out, "kustomization.yaml"))
		if strings.Contains(string(text), server.URL) == isCopied || strings.Contains(string(text), "s3cret") {
			t.Errorf("with %q the export is\n%s", query, text)
		}
	}
}

func TestComponentsAreEditedLikeWorkloads(t *testing.T) {
	pool, release := placement.Pool{Key: "pool", Value: "infra"}, testenv.Root("testdata", "operators.yaml")
	s := open(t, t.TempDir(), release)
	database := Subject{View: s.Now(), Chosen: s.Now().Release.Components()}
	if rows := database.Rows(); RowOf(rows, "replicas") < 0 || RowOf(rows, "runtimeClassName") >= 0 {
		t.Errorf("the rows do not follow what the kind has")
	}
	doer(t, s)(database.PlaceOn(pool))
	if text := s.Now().Overlay.Text(); !strings.Contains(text, "component: instances") || strings.Count(s.Now().Manifest(), "pool: infra") != 1 {
		t.Errorf("the overlay is\n%s", text)
	}

	// "All workloads" takes components in, unless the overlay has a rule for all that does not.
	for rules, want := range map[string]int{"": 2, "workloads: [{name: '*', schedulerName: s}]\n": 1} {
		folder := t.TempDir()
		testenv.Write(t, filepath.Join(folder, "refit.yaml"), header+rules)
		s = open(t, folder, release)
		doer(t, s)(Subject{View: s.Now()}.PlaceOn(pool))
		if got := strings.Count(s.Now().Manifest(), "pool: infra"); got != want {
			t.Errorf("%q: the pool reaches %d, want %d", rules, got, want)
		}
	}
}
