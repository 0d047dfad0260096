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

func applyWithKubectl(r recipe) {
	r.startCluster()
	// Like Argo CD's CRD, this does not fit in the annotation of a client-side apply.
	r.write("vendor.yaml", r.read("vendor.yaml")+"---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: big}\ndata: {text: "+strings.Repeat("x", 300_000)+"}\n")
	r.follow("kubectl")
	r.wantReplicas("pebble-system", "pebble-controller", "5")
	r.wantText(contentOf(r.T, testenv.Root("README.md")), strings.TrimSpace(r.blocks[0].text))

	r.write("twice.yaml", strings.Replace(r.read("vendor.yaml"), "env:\n", "env:\n            - {name: A, value: a}\n            - {name: A, value: b}\n", 1))
	_, refusal, _ := r.try("kubectl", "apply", "--server-side", "-f", "twice.yaml")
	r.wantText(refusal, "duplicate entries")

	r.Run("argo-cd", func(t *testing.T) {
		argo := recipe{&desk{t, r.dir, r.env}, r.blocks}
		argo.write("refit.yaml", header+"source: "+argoRelease(t)+"\n")
		argo.wantText(argo.follow(), "applicationsets.argoproj.io serverside-applied")
	})
}

func linkKubectlPlugin(r recipe) {
	bin := filepath.Join(r.getenv("HOME"), ".local", "bin")
	r.run("mkdir", "-p", bin)
	r.prependPath(bin)
	r.wantText(r.follow("kubectl"), "no findings")
	r.wantText(r.run("kubectl", "__complete", "refit", "render", "-p", ""), "edge\n")
}

func applyKustomizeExport(r recipe) {
	r.startCluster()
	r.follow("kubectl")
	r.wantReplicas("pebble-system", "pebble-controller", "5")
}

func loadCompletion(r recipe) {
	r.wantText(r.run("bash", "-ec", r.blocks[0].text+"complete -p refit"), "__start_refit")
}
