package main

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"testing"

	"refit/internal/config/lock"
	"refit/internal/test/testenv"
)

// TestFilesOfEveryReleasedFormatStillWork must pass without any edit to testdata/compat.
func TestFilesOfEveryReleasedFormatStillWork(t *testing.T) {
	folder := testenv.Root("testdata", "compat", "v1")
	for _, profile := range []string{"", "single", "external"} {
		render := exec.Command(testenv.Binary(t), "render", "--locked", "--strict", "-f", filepath.Join(folder, "refit.yaml"), "--profile="+profile)
		got, err := render.Output()
		if want := testenv.Read(t, filepath.Join(folder, "rendered", cmp.Or(profile, "base")+".yaml")); err != nil || string(got) != string(want) {
			t.Errorf("profile %q renders differently (%v):\n%s", profile, err, got)
		}
	}
	text := string(testenv.Read(t, filepath.Join(folder, "refit.lock")))
	if locked, err := lock.Parse("refit.lock", text); err != nil || locked.Text() != text {
		t.Errorf("the lock does not open whole: %v", err)
	}
}
