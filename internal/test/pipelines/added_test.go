package pipelines

import (
	"strings"
	"testing"

	"refit/internal/test/cases"
	"refit/internal/test/testenv/apiserver"
)

const withAdditions = header + `metadata:
  name: settings
  annotations: {config.kubernetes.io/function: "exec: {path: refit, args: [fn]}"}
namespaces: {shop: store}
workloads:
  - {name: web, priorityClassName: addons, disruptionBudget: {maxUnavailable: 1}}
add:
  - ours/probe.yaml
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: probe, namespace: shop}}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: addons}, value: 1000}
`

const namespace = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n"

var web = cases.Workload{Name: "web", Spec: "replicas: 2"}.YAML()

// addingDesk has a bare Pod, which a server refuses unless its Namespace, ServiceAccount and PriorityClass are there.
func addingDesk(t *testing.T, release string) *desk {
	d := newDesk(t)
	d.write("release.yaml", release)
	d.write("refit.yaml", withAdditions)
	d.write("ours/probe.yaml", `apiVersion: v1
kind: Pod
metadata: {name: probe, namespace: shop}
spec:
  serviceAccountName: probe
  priorityClassName: addons
  enableServiceLinks: no
  containers: [{name: main, image: "probe:1"}]
`)
	return d
}

func TestEveryPipelineHasTheAddedObjects(t *testing.T) {
	d := addingDesk(t, cases.Release(namespace, web))
	rendered := d.run("refit", "render", "release.yaml")
	d.wantText(rendered, "kind: Pod\n", "kind: PodDisruptionBudget", "kind: PriorityClass")
	d.wantObjects("kustomize", d.exportAndBuild("kustomize", "release.yaml"), rendered)
	d.wantText(d.run("refit", "export", "--to", "terraform", "release.yaml"), `"PodDisruptionBudget/store/web"`, `"PriorityClass//addons"`)

	patches, added, _ := strings.Cut(d.run("refit", "export", "--to", "flux", "release.yaml"), "\n---\n")
	d.write("added.yaml", added)
	d.write("kustomization.yaml", "resources: [release.yaml, added.yaml]\n"+patches)
	d.wantObjects("flux", d.run("kustomize", "build"), rendered)

	d.write("kustomization.yaml", "resources: [release.yaml]\ntransformers: [refit.yaml]\n")
	d.wantObjects("fn", d.run("kustomize", "build", "--enable-alpha-plugins", "--enable-exec"), rendered)
	d.wantObjects("post-render", d.run("sh", "-c", "refit post-render < release.yaml"), rendered)

	d.write("ours/probe.yaml", strings.Replace(d.read("ours/probe.yaml"), ": no\n", ": false\n", 1))
	d.wantObjects("split", d.exportAndBuild("split", "release.yaml"), rendered)
}

func TestAFirstApplyWorks(t *testing.T) {
	server := apiserver.Start(t)
	for _, test := range []struct{ name, release, command string }{
		{"added", cases.Release(namespace, web), "refit render release.yaml"},
		{"sorted", cases.Release(web, namespace), "refit render release.yaml --apply-order"},
		{"exported", cases.Release(namespace, web), "refit export release.yaml --to kustomize -o out && kustomize build out"},
		{"exported-late", cases.Release(web, namespace), "refit export release.yaml --to kustomize -o out && kustomize build out"},
		{"unsorted", cases.Release(web, namespace), "refit render release.yaml"},
	} {
		t.Run(test.name, func(t *testing.T) {
			d := addingDesk(t, test.release)
			if d.write("refit.yaml", strings.NewReplacer("store", test.name, "addons", test.name).Replace(withAdditions)); strings.Contains(test.command, "kustomize") {
				d.run("kustomize", "version")
			}
			d.write("ours/probe.yaml", strings.Replace(d.read("ours/probe.yaml"), "addons", test.name, 1))
			d.write("result.yaml", d.run("sh", "-c", test.command))
			stdout, stderr, err := d.try("kubectl", "--kubeconfig", server.Kubeconfig, "apply", "-f", "result.yaml")
			if created := strings.Count(stdout, " created\n"); (err == nil && created == 6) == (test.name == "unsorted") {
				t.Errorf("%d of 6 objects are created: %v\n%s", created, err, stderr)
			}
		})
	}
}

func TestCaptureOfAKustomizationThatAddsObjects(t *testing.T) {
	d := newDesk(t)
	d.write("release.yaml", cases.Release(namespace, web, cases.Workload{Name: "api"}.YAML()))
	d.write("extra.yaml", cases.Release(cases.Workload{Name: "helper"}.YAML(),
		"apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: web}\nspec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}"))
	d.write("kustomization.yaml", `resources: [release.yaml, extra.yaml]
namespace: store
labels: [{pairs: {team: blue}}]
configMapGenerator: [{name: settings, literals: [VERSION=1.10, DEBUG=yes]}]
secretGenerator: [{name: login, literals: [password=example]}]
patches:
  - target: {kind: Deployment, name: web|api}
    patch: |
      - {op: add, path: /spec/template/spec/nodeSelector, value: {pool: infra}}
      - {op: add, path: /spec/minReadySeconds, value: 5}
      - {op: add, path: /spec/template/spec/containers/0/envFrom, value: [{configMapRef: {name: settings}}]}
`)
	built := d.run("kustomize", "build")
	d.write("built.yaml", built)
	_, stderr, err := d.try("refit", "capture", "release.yaml", "built.yaml", "--strict", "-o", "refit.yaml")
	if err != nil {
		t.Fatalf("%v\n%s", err, stderr)
	}
	d.wantText(stderr, "secret: Secret/store/login-")
	d.wantText(d.read("refit.yaml"), "except: [helper]")
	d.wantObjects("the kustomization", built, d.run("refit", "render"))
}
