package editing

import (
	"fmt"
	"path/filepath"
	"testing"

	"refit/internal/test/testenv"
)

func TestPreviewsOfAddedObjectsDoNotPileUp(t *testing.T) {
	s := open(t, t.TempDir(), testenv.Root("testdata", "driver-v1.yaml"))
	form := s.Now().AddForm(Templates[0])
	for n := range 20 {
		edit, _, err := form.Edit(Answers{"yaml": fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c%d}\n", n)})
		if err != nil {
			t.Fatal(err)
		}
		preview, err := s.Try(edit.State)
		if err != nil || preview.Stat().Added == 0 {
			t.Fatalf("the preview adds nothing (%v)", err)
		}
	}
	if len(s.memos) != 1 {
		t.Errorf("%d documents are remembered, and only the last is in use", len(s.memos))
	}
}

func TestTheRegistriesAreThoseOfTheMarkedWorkloads(t *testing.T) {
	var manifest string
	for _, name := range []string{"a", "b", "c", "d"} {
		manifest += fmt.Sprintf("---\napiVersion: v1\nkind: Pod\nmetadata: {name: %s}\nspec: {containers: [{name: main, image: %[1]s.example.com/app:1}]}\n", name)
	}
	v := open(t, t.TempDir(), testenv.Write(t, filepath.Join(t.TempDir(), "release.yaml"), manifest)).Now()
	for at, want := range map[int]string{0: "a.example.com", 2: "c.example.com"} {
		if got := (Subject{View: v, Chosen: v.Release.Slots()[at : at+2]}).registries()[0].Text; got != want {
			t.Errorf("%s is offered first, want %s", got, want)
		}
	}
}
