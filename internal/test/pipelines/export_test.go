package pipelines

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

func (d *desk) exportAndBuild(format string, release ...string) string {
	d.Helper()
	d.run("refit", append([]string{"export", "--to", format, "-o", format}, release...)...)
	return d.run("kustomize", "build", format)
}

func (d *desk) wantKustomizeToMatchRender(release ...string) {
	d.Helper()
	d.wantObjects("kustomize", d.exportAndBuild("kustomize", release...), d.run("refit", append([]string{"render"}, release...)...))
}

func TestExportsGiveTheSameObjectsAsRender(t *testing.T) {
	forScenarios(t, func(d *desk, rendered string) {
		d.wantObjects("split", d.exportAndBuild("split", "release.yaml"), rendered)
		d.wantObjects("kustomize", d.exportAndBuild("kustomize", "release.yaml"), rendered)
		d.wantObjects("kubectl kustomize", d.run("kubectl", "kustomize", "kustomize"), rendered)
		if d.read("kustomize/vendor.yaml") != d.read("release.yaml") {
			d.Error("the base is not a copy of the release")
		}
		d.write("kustomization.yaml", "resources: [release.yaml]\n"+d.run("refit", "export", "--to", "flux", "release.yaml"))
		d.wantObjects("flux", d.run("kustomize", "build"), rendered)
	})
}

func TestStaleExportFails(t *testing.T) {
	d := deskWith(t, testenv.Shared(t, "releases/listener-operator/before.yaml"), testenv.Shared(t, "scenarios/listener.yaml"))
	d.exportAndBuild("kustomize", "release.yaml")
	d.write("kustomize/vendor.yaml", contentOf(t, testenv.Shared(t, "releases/listener-operator/after.yaml")))
	d.wantText(d.fail("kustomize", "build", "kustomize"), "no resource matches", "testing-listener-operator-")

	d.write("kustomization.yaml", "resources: [kustomize/vendor.yaml]\n"+d.run("refit", "export", "--to", "flux", "release.yaml"))
	d.wantText(d.fail("kustomize", "build"), "no resource matches", "testing-listener-operator-")
}

func TestGuardsFailOnlyWhenThePatchesNoLongerFit(t *testing.T) {
	for name, test := range map[string]struct{ old, next, failure string }{
		"image bump":           {":1.0", ":1.1", ""},
		"other container":      {"name: helper", "name: aide", ""},
		"new flag at the end":  {`"<&>"]`, `"<&>", --more]`, ""},
		"renamed workload":     {"  name: dns\n", "  name: coredns\n", "Deployment.v1.apps/dns.old"},
		"moved workload":       {"dns\n  namespace: old", "dns\n  namespace: new", "Deployment.v1.apps/dns.old"},
		"renamed container":    {"name: server", "name: main", "containers/0/name"},
		"overridden value":     {"64Mi", "96Mi", "limits/memory"},
		"new selector":         {"nodeSelector:", "nodeSelector: {a: b}", "nodeSelector"},
		"changed toleration":   {"key: vendor", "key: other", "tolerations"},
		"shifted flags":        {"[--v=2", "[--first, --v=2", "args/0"},
		"dropped object moved": {"name: unwanted", "name: renamed", "unwanted"},
	} {
		t.Run(name, func(t *testing.T) {
			d := awkwardDesk(t)
			d.run("refit", "export", "--to", "kustomize", "-o", "out", "release.yaml")
			d.write("out/vendor.yaml", strings.ReplaceAll(d.read("release.yaml"), test.old, test.next))
			if test.failure != "" {
				d.wantText(d.fail("kustomize", "build", "out"), test.failure)
				return
			}
			d.wantObjects("kustomize", d.run("kustomize", "build", "out"), d.run("refit", "render", "out/vendor.yaml"))
		})
	}
}

const everyWorkload = header + `workloads:
  - name: "*"
    optional: true
    controlPlane: portable
    annotations: {example.com/owner: platform}
    podLabels: {team: platform}
    nodeSelector: {pool: infra}
    tolerations: [{key: dedicated, operator: Exists}]
    imageMirrors: {docker.io: registry.example.com/hub}
    containers:
      - name: "*"
        env: [{name: REGION, value: "no"}]
        resources: {limits: {ephemeral-storage: 20Gi}}
`

// The last release of each project is enough by default; REFIT_TEST_EVERY_RELEASE=1 takes them all.
func TestKustomizeExportOfRealReleases(t *testing.T) {
	releases := testenv.SharedGlob(t, "releases/*/*")
	for i, release := range releases {
		project := filepath.Dir(release)
		if i+1 < len(releases) && filepath.Dir(releases[i+1]) == project && os.Getenv("REFIT_TEST_EVERY_RELEASE") == "" {
			continue
		}
		t.Run(filepath.Base(project)+"/"+filepath.Base(release), func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			d.write("refit.yaml", everyWorkload)
			if filepath.Base(project) == "k8s-examples-duplicate-key" {
				d.write("refit.yaml", header)
			}
			d.wantKustomizeToMatchRender(release)
		})
	}
}

func TestKustomizeExportOfAwkwardShapes(t *testing.T) {
	for line := range strings.Lines(contentOf(t, testenv.Shared(t, "shapes/cases.tsv"))) {
		if cells := strings.Split(line, "\t"); cells[2] == "ok" {
			t.Run(cells[0], func(t *testing.T) {
				deskWith(t, testenv.Shared(t, "shapes", cells[0]), testenv.Shared(t, "scenarios/standard.yaml")).wantKustomizeToMatchRender("release.yaml")
			})
		}
	}
}

func TestKustomizeExportOfWhatKustomizeWouldMisread(t *testing.T) {
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers: [{name: a, image: a}]\n"
	const config = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: b}\n"
	const jsonConfig = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}, "data": {"url": "a\/b"}}`
	const jsonPod = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "d"}, "spec": {"containers": [{"name": "a", "image": "a"}]}}`
	for name, files := range map[string][]string{
		"yes":           {pod + "  hostNetwork: yes\n"},
		"date":          {pod + "---\n" + config + "data: {day: 2024-01-02}\n"},
		"duplicate key": {pod + "---\n" + config + "data: {a: x, a: z}\n"},
		"JSON stream":   {jsonPod + "\n" + jsonConfig},
		"JSON List":     {`{"apiVersion": "v1", "kind": "List", "items": [` + jsonPod + "," + jsonConfig + "]}"},
		"several files": {jsonPod, strings.TrimSpace(pod), "\ufeff" + config},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.write("refit.yaml", everyWorkload)
			for i, text := range files {
				d.write("release/"+string(rune('a'+i))+".yaml", text)
			}
			d.wantKustomizeToMatchRender("release")
		})
	}
}

func TestBaseIsTheURLUnlessThatNeedsCredentials(t *testing.T) {
	d := awkwardDesk(t)
	server := httptest.NewServer(http.FileServer(http.Dir(d.dir)))
	defer server.Close()
	url := server.URL + "/release.yaml"
	for _, test := range []struct {
		args []string
		base string
	}{
		{[]string{url + "?token=hunter2"}, "vendor.yaml"},
		{[]string{url}, url},
		{[]string{url, "--copy-base"}, "vendor.yaml"},
	} {
		d.wantObjects("kustomize", d.exportAndBuild("kustomize", test.args...), d.run("refit", "render", "release.yaml"))
		d.wantText(d.read("kustomize/kustomization.yaml"), test.base)
		if _, err := os.Stat(filepath.Join(d.dir, "kustomize/vendor.yaml")); (err == nil) != (test.base == "vendor.yaml") {
			t.Errorf("with %q, the copy's state is %v", test.args, err)
		}
	}
}
