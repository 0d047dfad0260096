package recovery

import (
	"os"
	"strconv"
	"testing"
)

func find(t *testing.T, overlayPath string) *Draft {
	k := For(overlayPath)
	t.Cleanup(func() { _ = k.Close() })
	return k.Find()
}

func TestTheLastDraftIsFoundForItsOverlayOnly(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	k := For("a.yaml")
	for i := range 50 {
		k.Keep(func() *Draft { return &Draft{Overlay: strconv.Itoa(i)} })
	}
	if err := k.Close(); err != nil {
		t.Fatal(err)
	}
	if draft := find(t, "./a.yaml"); draft == nil || draft.Overlay != "49" {
		t.Errorf("found %+v", draft)
	}
	if draft := find(t, "b.yaml"); draft != nil {
		t.Errorf("another overlay found %+v", draft)
	}

	if err := os.WriteFile(k.path, []byte(`{"Overlay": "cut o`), 0o600); err != nil {
		t.Fatal(err)
	}
	if draft := find(t, "a.yaml"); draft != nil {
		t.Errorf("a damaged file gave %+v", draft)
	}

	k = For("a.yaml")
	k.Forget()
	if err := k.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(k.path); err == nil {
		t.Error("the file outlived Forget")
	}
}
