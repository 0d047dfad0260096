package pipelines

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

// The plugin's command is run as Argo CD documents it: in the application's folder, with these variables.
func TestArgoPluginGenerates(t *testing.T) {
	generate := testenv.Value(t, contentOf(t, testenv.Root("contrib/argocd/plugin.yaml"))).Get("spec", "generate")
	command := slices.Concat(generate.Get("command").Texts(), generate.Get("args").Texts())
	d := newDesk(t)
	d.write("release.yaml", contentOf(t, "testdata/awkward.yaml"))
	d.write("refit.yaml", header+`source: release.yaml
workloads: [{name: dns, allow: [suspect], containers: [{name: helper, resources: {limits: {memory: 1Gi}}}]}]
profiles:
  edge: {workloads: [{name: dns, replicas: 7}]}
`)
	d.write("other one.yaml", header+"source: release.yaml\n")
	d.run("refit", "upgrade")
	with := func(variable string) *desk {
		return &desk{t, d.dir, append(slices.Clone(d.env), "ARGOCD_APP_NAME=dns", variable)}
	}
	for variable, flag := range map[string]string{
		"ARGOCD_APP_PARAMETERS=null":    "--profile=",
		"PARAM_PROFILE=edge":            "--profile=edge",
		"ARGOCD_ENV_REFIT_PROFILE=edge": "--profile=edge",
		"PARAM_OVERLAY=other one.yaml":  "--overlay=other one.yaml",
		"PARAM_LOCKED=true":             "--locked",
	} {
		d.wantObjects(variable, with(variable).run(command[0], command[1:]...), d.run("refit", "render", flag))
	}

	d.write("release.yaml", strings.ReplaceAll(d.read("release.yaml"), ":1.0", ":1.1"))
	d.wantText(d.run(command[0], command[1:]...), "dns:1.1")
	d.wantText(with("PARAM_LOCKED=true").fail(command[0], command[1:]...), "[not-locked]")
	d.write("release.yaml", strings.ReplaceAll(d.read("release.yaml"), "64Mi", "2Gi"))
	d.wantText(d.fail(command[0], command[1:]...), "[vendor-changed]")
}

func TestArgoSidecarFitsARealInstallation(t *testing.T) {
	d, releases := newDesk(t), testenv.SharedGlob(t, "releases/argo-cd/*.yaml")
	d.write("argocd.yaml", contentOf(t, releases[len(releases)-1]))
	if err := os.CopyFS(filepath.Join(d.dir, "refit"), os.DirFS(testenv.Root("contrib/argocd"))); err != nil {
		t.Fatal(err)
	}
	d.write("kustomization.yaml", "resources: [argocd.yaml]\ncomponents: [refit]\n")
	d.write("built.yaml", d.run("kustomize", "build"))
	d.wantText(d.read("built.yaml"), "argocd-cmp-server", "kind: ConfigManagementPlugin")
	d.run("refit", "check", "--strict", "built.yaml") // finds a mount that has no volume
}
