package ui

import (
	"os"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

func TestDocsOpeningExample(t *testing.T) {
	config := Config{Release: []string{"testdata/driver-v1.yaml"}, Nodes: "testdata/nodes.yaml", Overlay: "refit.yaml"}
	screen := testenv.ShownOutput(t, "ui.md", "refit "+config.Release[0]+" --nodes "+config.Nodes)
	overlay := strings.Join(testenv.ShownOutput(t, "ui.md", "cat "+config.Overlay), "\n") + "\n"
	samples := os.DirFS(testenv.Root("testdata"))
	t.Chdir(t.TempDir())
	if err := os.CopyFS("testdata", samples); err != nil {
		t.Fatal(err)
	}
	d := drive(t, config, "").resize(80, 24)
	for _, line := range screen {
		d.sees(squeeze(line))
	}
	if got := d.keys("f ctrl+s").saved(); got != overlay {
		t.Errorf("docs/ui.md shows another overlay than:\n%s", got)
	}
	if _, err := os.Stat("refit.lock"); err != nil {
		t.Error(err)
	}
}
