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
	r.Run("a Job changes", func(t *testing.T) {
		r := r.on(t)
		r.write("job.yaml", job)
		r.applyAndPlan("job.yaml", "", "garbagecollector")
		r.write("job.yaml", strings.Replace(job, "migrate:1", "migrate:2", 1))
		r.follow()
		r.wantText(r.run("kubectl", "get", "job", "migrate", "-o", "yaml"), "migrate:2")
		r.run("tofu", "plan", "-detailed-exitcode")
	})
	for _, release := range append([]string{"ingress-nginx/v1.13.0.yaml", "contour/v1.33.1.yaml"}, strings.Fields(os.Getenv("REFIT_TEST_TERRAFORM"))...) {
		r.Run(release, func(t *testing.T) {
			r.on(t).applyAndPlan(testenv.Shared(t, "releases", release), "namespace: default\n")
		})
	}
}

const job = `apiVersion: batch/v1
kind: Job
metadata: {name: migrate, namespace: default}
spec:
  template:
    metadata: {labels: {app: migrate}}
    spec: {restartPolicy: Never, containers: [{name: main, image: "migrate:1"}]}
`

func importWithTerraform(r recipe) {
	r.useLocalProvider()
	r.startCluster()
	r.run("sh", "-c", "refit render | kubectl apply --server-side -f -")
	r.blocks = append(r.blocks, sectionsOf(r.T, "pipelines.md")["Terraform"]...)
	r.wantText(r.follow("kubectl"), "6 imported, 0 added")
	r.run("rm", "import.tf")
	r.run("tofu", "plan", "-detailed-exitcode")

	r.write("main.tf", strings.Replace(r.read("main.tf"), "= local.rest\n", "= local.rest\n  field_manager { force_conflicts = true }\n", 1))
	r.write("refit.yaml", strings.Replace(sampleOverlay, "replicas: 5", "replicas: 3", 1))
	r.run("sh", "-c", "refit export --to terraform -o objects.json && tofu apply")
	r.wantReplicas("pebble-system", "pebble-controller", "3")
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
