package pipelines

import (
	"slices"
	"strings"
	"testing"

	"refit/internal/kube/crdschema"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// The plugin's command is run as Argo CD documents it: in the application's folder, with these variables.
func TestArgoPluginGenerates(t *testing.T) {
	d, command := newDesk(t), argoCommand(t)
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

func argoPlugin(t *testing.T) *tree.Value {
	return testenv.Value(t, contentOf(t, testenv.Root("contrib/argocd/plugin.yaml")))
}

func argoCommand(t *testing.T) []string {
	generate := argoPlugin(t).Get("spec", "generate")
	return slices.Concat(generate.Get("command").Texts(), generate.Get("args").Texts())
}

func argoRelease(t *testing.T) string {
	releases := testenv.SharedGlob(t, "releases/argo-cd/*.yaml")
	return releases[len(releases)-1]
}

func generateArgoApplication(r recipe) {
	r.follow()
	plugin, named := argoPlugin(r.T), testenv.Value(r, r.read("application.yaml")).Get("spec", "source", "plugin")
	// With a version, the plugin's name would be NAME-VERSION.
	if plugin.Get("spec", "discover") != nil || plugin.Get("spec", "version") != nil || named.Get("name").Text() != plugin.Get("metadata", "name").Text() {
		r.Errorf("the plugin must take just the applications that name it as %s", named.Get("name"))
	}
	for _, parameter := range named.Get("parameters").Items() {
		r.env = append(r.env, "PARAM_"+strings.ToUpper(parameter.Get("name").Text())+"="+parameter.Get("string").Text())
	}
	command := argoCommand(r.T)
	r.wantText(r.run(command[0], command[1:]...), "replicas: 7")

	r.Run("fits the CRD", func(t *testing.T) {
		crd := testenv.Objects(t, testenv.Read(t, argoRelease(t)))[0]
		application := testenv.Value(t, r.read("application.yaml"))
		schema, isServed := crdschema.Of(crd, "v1alpha1")
		if problems, _ := schema.Check(application); crd.Get("spec", "names", "kind").Text() != "Application" || !isServed || len(problems) > 0 {
			t.Errorf("against %s: %v", crd.Get("metadata", "name"), problems)
		}
	})
}

func installArgoPlugin(r recipe) {
	r.write("argocd.yaml", contentOf(r.T, argoRelease(r.T)))
	r.copy("contrib/argocd", "refit-plugin")
	r.follow()
	r.write("built.yaml", r.run("kustomize", "build"))
	r.wantText(r.read("built.yaml"), "image: images.example.com/platform/refit:v1", "kind: ConfigManagementPlugin")
	r.write("refit.yaml", header)
	r.run("refit", "check", "--strict", "built.yaml") // finds a mount that has no volume
}
