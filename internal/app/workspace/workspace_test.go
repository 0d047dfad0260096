package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"refit/internal/engine/upgrade"
	"refit/internal/test/testenv"
)

func openInTemp(t *testing.T) *Workspace {
	t.Helper()
	folder := t.TempDir()
	release := testenv.Write(t, filepath.Join(folder, "vendor", "v1.yaml"), string(testenv.Read(t, testenv.Root("testdata", "driver-v1.yaml"))))
	overlay := filepath.Join(folder, "site", "refit.yaml")
	if err := os.Mkdir(filepath.Dir(overlay), 0o755); err != nil {
		t.Fatal(err)
	}
	w, err := Open(t.Context(), Options{Release: []string{release}, Overlay: overlay, OverlayMayBeMissing: true})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestSourceIsAPathFromTheOverlay(t *testing.T) {
	if got := openInTemp(t).Sources(); !slices.Equal(got, []string{"../vendor/v1.yaml"}) {
		t.Errorf("got %s", got)
	}
}

func TestOnlyAnotherWriterChangesTheOverlayOnDisk(t *testing.T) {
	w := openInTemp(t)
	if err := w.Save(w.Overlay, upgrade.NewLock(w.Release, w.Overlay)); err != nil || w.ChangedOnDisk() {
		t.Fatalf("after a save: %v, changed %v", err, w.ChangedOnDisk())
	}
	if testenv.Write(t, w.OverlayPath, w.Overlay.Text()+"# theirs\n"); !w.ChangedOnDisk() {
		t.Error("another's edit goes unnoticed")
	}
}

func TestAFailedSaveWritesNeitherFile(t *testing.T) {
	w := openInTemp(t)
	if err := os.Mkdir(w.LockPath(), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := w.Save(w.Overlay, upgrade.NewLock(w.Release, w.Overlay)); err == nil {
		t.Fatal("a lock was written over a folder")
	}
	if _, err := os.Stat(w.OverlayPath); err == nil {
		t.Error("the overlay was written without its lock")
	}
}

func TestRereadTakesAddedFilesAfresh(t *testing.T) {
	w := openInTemp(t)
	testenv.Write(t, w.OverlayPath, "apiVersion: refit/v1\nkind: Overlay\nadd: [own.yaml]\n")
	for _, name := range []string{"first", "second"} {
		text := "{apiVersion: v1, kind: Namespace, metadata: {name: " + name + "}}\n"
		testenv.Write(t, filepath.Join(filepath.Dir(w.OverlayPath), "own.yaml"), text)
		overlay, err := w.Reread()
		if err != nil {
			t.Fatal(err)
		}
		if files, err := w.ReadAdded(overlay.Sections()[0].Add[0]); err != nil || files[0].Text != text {
			t.Errorf("want the %s text, got %v, %v", name, files, err)
		}
	}
}
