package pipelines

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

// REFIT_TEST_TERRAFORM names more releases to apply, as PROJECT/FILE in the corpus.
func applyWithTerraform(r recipe) {
	r.Run("respelt", func(t *testing.T) {
		r := r.on(t)
		r.applyAndPlan(testenv.Root("internal/test/pipelines/testdata/respelt.yaml"), "", "serviceaccount")

		r.write("refit.yaml", r.read("refit.yaml")+"workloads: [{name: web, replicas: 2, containers: [{name: web, resources: {limits: {cpu: 1.5}}}]}]\n")
		r.run("refit", "export", "--to", "terraform", "-o", "objects.json")
		r.wantText(r.run("tofu", "apply"), "0 added, 1 changed, 0 destroyed")
		r.wantReplicas("respelt", "web", "2")
	})
	for _, release := range append([]string{"ingress-nginx/v1.13.0.yaml", "contour/v1.33.1.yaml"}, strings.Fields(os.Getenv("REFIT_TEST_TERRAFORM"))...) {
		r.Run(release, func(t *testing.T) {
			r.on(t).applyAndPlan(testenv.Shared(t, "releases", release), "namespace: default\n")
		})
	}
}

var changedLine = regexp.MustCompile(`(?m)^[-+]([^-+]|- ).*`)

func (r recipe) applyAndPlan(release, settings string, controllers ...string) {
	r.useLocalProvider()
	r.startCluster(controllers...)
	r.write("refit.yaml", header+"source: "+release+"\n"+settings)
	r.follow()
	if plan, stderr, err := r.try("tofu", "plan", "-detailed-exitcode"); err != nil {
		r.Errorf("the second plan is not empty: %v\n%.3000s%s", err, plan, stderr)
	}

	// The export must mean what the release does.
	r.write("rendered.yaml", r.run("refit", "render"))
	diff, stderr, _ := r.try("kubectl", "diff", "--server-side", "--force-conflicts", "-f", "rendered.yaml")
	if strings.Contains(strings.ToLower(stderr), "error") {
		r.Error(stderr)
	}
	for _, line := range changedLine.FindAllString(diff, -1) {
		// To send an empty list counts as a new generation, though none is stored.
		if !strings.HasPrefix(line[1:], "  generation: ") {
			r.Fatalf("kubectl would change what Terraform has made:\n%s", diff)
		}
	}
}

// useLocalProvider makes tofu take the provider that conda-forge installs beside it, and no other.
func (r recipe) useLocalProvider() {
	providers := filepath.Join(filepath.Dir(testenv.Tool(r, "tofu")), "..", "plugins", "registry.terraform.io")
	if _, err := os.Stat(providers); err != nil {
		testenv.Missing(r, "needs conda-forge's terraform-provider-kubernetes beside tofu")
	}
	mirror := r.TempDir()
	r.run("mkdir", filepath.Join(mirror, "registry.opentofu.org"))
	r.run("cp", "-Rs", providers+"/hashicorp", filepath.Join(mirror, "registry.opentofu.org"))
	r.env = append(r.env, "TF_CLI_ARGS=-no-color", "TF_CLI_ARGS_init=-plugin-dir="+mirror, "TF_CLI_ARGS_apply=-auto-approve")
}
