package pipelines

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

func TestKubectlPlugin(t *testing.T) {
	d, bin := awkwardDesk(t), t.TempDir()
	for _, name := range []string{"kubectl-refit", "kubectl_complete-refit"} {
		if err := os.Symlink(testenv.Binary(t), filepath.Join(bin, name)); err != nil {
			t.Fatal(err)
		}
	}
	d.env = append(d.env, "PATH="+bin)
	if d.run("kubectl", "refit", "render", "release.yaml") != d.run("refit", "render", "release.yaml") {
		t.Error("kubectl refit renders differently")
	}
	d.wantText(d.run("kubectl", "refit", "--help"), "kubectl refit [RELEASE...]", "kubectl refit upgrade driver-v2.yaml")
	d.wantText(d.run("kubectl", "refit", "render", "--help"), "kubectl refit render [RELEASE...]", "kubectl refit render -p edge")

	d.write("refit.yaml", header+"profiles: {edge: {}}")
	for words, want := range map[string]string{"ren": "render\t", "export --to ": "kustomize\n", "render -p ": "edge\n", "check --format ": "github\n"} {
		d.wantText(d.run("kubectl", append([]string{"__complete", "refit"}, strings.Split(words, " ")...)...), want, ":4\n")
	}
}
