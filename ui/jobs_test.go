//go:build linux

package ui

import (
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/kube"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

func vendorFile(t *testing.T, project, name string) string {
	return testenv.Shared(t, "releases", project, name)
}
func nodeList(t *testing.T, name string) string {
	return testenv.Shared(t, "kubernetes", "nodes", name)
}

func TestJobFalcon(t *testing.T) {
	u := start(t, refitIn(t, t.TempDir(), vendorFile(t, "falcon-operator", "v1.4.0.yaml"))).sees("falcon-operator-controller-manager", "enter settings")
	u.presses("enter j").sees("▸ nodeSelector", "a add")
	u.presses("a").types("pool").presses("enter").types("infra").presses("enter").sees("▸● nodeSelector + pool=infra")
	u.presses("j a").types("dedicated").presses("enter").types("infra").presses("enter enter").sees("dedicated=infra:NoSchedule", "c cpu/mem")
	u.presses("c").types("500m").presses("tab").types("500m").presses("tab").types("256Mi").presses("tab").types("256Mi").presses("enter")
	u.presses("ctrl+s").sees("saved refit.yaml").needsAtMost(25).presses("q").exits(0).hasTheTerminalBack()

	later, scenario := vendorFile(t, "falcon-operator", "v1.13.0.yaml"), testenv.Shared(t, "scenarios", "falcon.yaml")
	if got := u.runs("render", later); got != u.runs("render", later, "-f", scenario) || !strings.Contains(got, "pool: infra") {
		t.Errorf("on v1.13.0, this overlay differs from the scenario:\n%s", u.file("refit.yaml"))
	}
}

func TestJobVSphere(t *testing.T) {
	nodes := nodeList(t, "rke2.yaml")
	u := start(t, refitIn(t, t.TempDir(), vendorFile(t, "vsphere-csi", "v3.1.1.yaml"), "--nodes", nodes))
	u.sees("0/3 ✗ stays Pending", "not server-1", `node-role.kubernetes.io/control-plane="" (node has`, "CriticalAddonsOnly=true:NoExecute is not tolerated", "f fix")
	u.presses("f").sees("3/3 ✓").presses("ctrl+s").sees("saved refit.yaml").needsAtMost(8)
	u.runs("check", "--nodes", nodes)
}

func TestJobArgoCD(t *testing.T) {
	nodes := nodeList(t, "managed.yaml")
	u := start(t, refitIn(t, t.TempDir(), vendorFile(t, "argo-cd", "v3.5.0.yaml"), "--nodes", nodes)).sees("All workloads", "p pool")
	u.presses("k p").sees("▸ dedicated=infra 2 nodes, tainted").presses("enter ctrl+s").sees("saved refit.yaml").needsAtMost(15)

	placements := testenv.Value(t, u.runs("check", "--nodes", nodes, "--format", "json")).Get("placement")
	for _, placement := range placements.Items() {
		if !tree.Equal(placement.Get("nodes"), tree.NewStrings("infra-a", "infra-b")) {
			t.Errorf("not on the infra pool: %s", placement)
		}
	}
	if placements.Len() != 7 {
		t.Errorf("%d workloads are placed, want 7", placements.Len())
	}
}

func TestJobListener(t *testing.T) {
	folder, after := t.TempDir(), vendorFile(t, "listener-operator", "after.yaml")
	testenv.Write(t, filepath.Join(folder, "refit.yaml"), string(testenv.Read(t, testenv.Shared(t, "scenarios", "listener.yaml"))))
	if out, err := refitIn(t, folder, "upgrade", vendorFile(t, "listener-operator", "before.yaml")).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	u := start(t, refitIn(t, folder, after)).sees("4 to settle", "enter follow the rename ×2")
	u.presses("enter").sees("✓ follow the rename")
	u.presses("enter").sees("all is reviewed").presses("ctrl+s").sees("saved refit.yaml")
	u.presses("x enter enter").sees("wrote the patched manifest").needsAtMost(10)

	if got := u.file("patched.yaml"); got != u.runs("render", after, "--strict", "--locked") || !strings.Contains(got, "memory: 512Mi") {
		t.Errorf("the export is not what render gives for\n%s", u.file("refit.yaml"))
	}
}

// rendered returns an object as refit render gives it from what the user has saved, or nil.
func (u *user) rendered(kind, name string) *tree.Value {
	for _, object := range testenv.Objects(u, []byte(u.runs("render", "--locked"))) {
		if id := kube.IDOf(object); id.Kind == kind && id.Name == name {
			return object
		}
	}
	return nil
}

func TestJobHalveTheLargestLimit(t *testing.T) {
	u := start(t, refitIn(t, t.TempDir(), vendorFile(t, "otel-demo", "1.12.0.yaml"))).sees("s sort")
	u.presses("s").sees("▸ …loadgenerator", "c cpu/mem").presses("c").sees("50% scales").presses("tab tab tab").types("50%").sees("1Gi → 512Mi")
	u.presses("ctrl+s").sees("saved refit.yaml").needsAtMost(10)

	pod := u.rendered("Deployment", "opentelemetry-demo-loadgenerator").Get("spec", "template", "spec")
	if got := pod.Get("containers").Item(0).Get("resources").String(); got != `{"limits":{"memory":"512Mi"}}` || strings.Count(u.runs("diff"), "\n+ ") != 1 {
		t.Errorf("the resources are %s, by\n%s", got, u.file("refit.yaml"))
	}
}

func TestJobRequestsWhereThereAreNone(t *testing.T) {
	u := start(t, refitIn(t, t.TempDir(), vendorFile(t, "argo-cd", "v3.5.0.yaml"))).sees("All workloads")
	u.presses("k c").sees("?64Mi only where unset").types("?50m").presses("tab tab").types("?64Mi").sees("only where there is none")
	u.presses("ctrl+s").sees("saved refit.yaml").needsAtMost(10)

	workloads := testenv.Workloads(t, []byte(u.runs("render")))
	for _, w := range workloads {
		for _, container := range w.Containers() {
			if got := container.Value.Get("resources", "requests").Canonical(); got != `{"cpu":"50m","memory":"64Mi"}` {
				t.Errorf("%s of %s requests %s", container.Name, w.ID, got)
			}
		}
	}
	if saved := u.file("refit.yaml"); len(workloads) != 7 || !strings.Contains(saved, "defaults:") || strings.Count(saved, "name:") != 2 {
		t.Errorf("%d workloads, by\n%s", len(workloads), saved)
	}
}

func TestJobObjects(t *testing.T) {
	u := start(t, refitIn(t, t.TempDir(), vendorFile(t, "argo-cd", "v3.5.0.yaml"))).sees("O Objects")
	u.presses("O").sees("/ filter").presses("/").types("service argocd-server").presses("enter").sees("enter fields")
	u.presses("enter").sees("▸ spec.type").presses("enter").types("LoadBalancer").presses("enter").sees("✓ set spec.type of Service argocd-server")
	u.presses("h /").types("deployment dex").presses("enter").sees("d drop").presses("d").sees("✓ drop Deployment argocd-dex-server")
	u.presses("w /").types("argocd-server").presses("enter a").types("disruption").presses("enter").sees("maxUnavailable")
	u.types("1").presses("ctrl+s").sees("saved refit.yaml").needsAtMost(25)

	serviceType := u.rendered("Service", "argocd-server").Get("spec", "type").Text()
	budget := u.rendered("PodDisruptionBudget", "argocd-server").Get("spec", "maxUnavailable").Text()
	if serviceType != "LoadBalancer" || budget != "1" || u.rendered("Deployment", "argocd-dex-server") != nil {
		t.Errorf("the type is %q and the budget %q, by\n%s", serviceType, budget, u.file("refit.yaml"))
	}
}

func TestJobRayWorkers(t *testing.T) {
	u := start(t, refitIn(t, t.TempDir(), testenv.Shared(t, "operators", "kuberay", "sample.yaml"))).sees("workergroup", "a add")
	u.presses("j a").types("tolerations").presses("enter").types("gpu=true:NoSchedule").sees("enter apply").presses("enter")
	u.presses("c tab tab tab").types("2Gi").presses("ctrl+s").sees("saved refit.yaml").needsAtMost(16)

	spec := u.rendered("RayCluster", "raycluster-kuberay").Get("spec")
	workers := spec.Get("workerGroupSpecs").Item(0).Get("template", "spec")
	if !tree.Equal(workers.Get("tolerations"), testenv.Value(t, `[{key: gpu, operator: Equal, value: "true", effect: NoSchedule}]`)) ||
		workers.Get("containers").Item(0).Get("resources", "limits", "memory").Text() != "2Gi" || spec.Get("headGroupSpec", "template", "spec", "tolerations") != nil {
		t.Errorf("the cluster is %s, by\n%s", spec, u.file("refit.yaml"))
	}
}

func TestJobMoveToTheNewestVersion(t *testing.T) {
	folder, host := t.TempDir(), serveVersions(t, nil)
	for name, version := range map[string]string{"cache.yaml": "v2.0.0", "storage.yaml": "v1.0.0"} {
		testenv.Write(t, filepath.Join(folder, name), overlayHeader+"source: "+host.url(version)+"\n"+driverContainer("resources: {limits: {memory: 512Mi}}")+"\n")
		if out, err := refitIn(t, folder, "upgrade", "-f", name).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	u := start(t, refitIn(t, folder)).sees("storage.yaml v1.0.0 ↑ v2.0.0", "V newer version")
	u.presses("j V").sees("▸ v2.0.0 newest").presses("enter").sees("3 to settle", "128Mi", "192Mi", "yours 512Mi")
	u.presses("enter").sees("1 of 3 settled").presses("enter").sees("enter follow the rename").presses("enter").sees("all is reviewed")
	u.presses("ctrl+s").sees("saved storage.yaml").needsAtMost(12)

	if got := u.runs("render", "-f", "storage.yaml", "--strict", "--locked"); !strings.Contains(got, "pebble-node-plugin") || !strings.Contains(got, "memory: 512Mi") {
		t.Errorf("this is not the newest version with the limit:\n%s", u.file("storage.yaml"))
	}
}
