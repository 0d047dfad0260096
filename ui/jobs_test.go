//go:build linux

package ui

import (
	"path/filepath"
	"strings"
	"testing"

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
	u := start(t, refitIn(t, folder, after)).sees("4 to settle", "enter: follow the rename")
	u.presses("enter").sees("✓ follow the rename")
	u.presses("enter enter enter").sees("all is reviewed").presses("ctrl+s").sees("saved refit.yaml")
	u.presses("x enter enter").sees("wrote the patched manifest").needsAtMost(10)

	if got := u.file("patched.yaml"); got != u.runs("render", after, "--strict", "--locked") || !strings.Contains(got, "memory: 512Mi") {
		t.Errorf("the export is not what render gives for\n%s", u.file("refit.yaml"))
	}
}
