package ui

import (
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

func withPriority(manifest string, count int) string {
	return strings.Replace(manifest, "linux\n      containers:", "linux\n      priorityClassName: critical\n      containers:", count)
}

func TestDroppingSaysWhetherAGlobRuleStays(t *testing.T) {
	const rule = `workloads: [{name: "*", priorityClassName: high}]`
	d := upgrading(t, manyWorkloads(3), withPriority(manyWorkloads(3), 2), rule)
	d.sees(`take only these 2 out of the rule for "*"`, "d out of rule ×2").keys("d u").sees(`undid: take these 2 out of the rule for "*"`)
	d.keys("U").holds(`workloads: [{name: "*", except: [service-0, service-1], priorityClassName: high}]`)
	d = upgrading(t, manyWorkloads(3), withPriority(manyWorkloads(3), 3), rule)
	d.sees(`drop the rule for "*", which reaches only these 3 today`, "d drop rule").keys("d").holds("")

	const inContainers = `workloads: [{name: "*", containers: [{name: "*", resources: {requests: {cpu: 50m}}}]}]`
	upgrading(t, manyWorkloads(2), strings.Replace(manyWorkloads(2), "10m", "20m", 1), inContainers).sees("take only service-0 › main out of the rule")
	upgrading(t, manyWorkloads(2), strings.ReplaceAll(manyWorkloads(2), "10m", "20m"), inContainers).sees("reaches only these 2 today").keys("d").holds("")
}

func TestEscGoesBackToTheReview(t *testing.T) {
	d := upgrading(t, manyWorkloads(1), withPriority(manyWorkloads(1), 1), `workloads: [{name: "*", priorityClassName: high}]`)
	d.keys("4").lacks("1 to settle").keys("right esc").sees("1 to settle")
}

func TestTheFooterLeavesOutKeysThatWouldDoNothing(t *testing.T) {
	d := upgrading(t, manyWorkloads(2), withPriority(manyWorkloads(1), 1), `workloads: [{name: service-0, priorityClassName: high}, {name: service-1, replicas: 2}]`)
	d.sees("A accept all shown").keys("A").sees("no-match").lacks("accept all shown")

	nodes := testenv.Write(t, filepath.Join(t.TempDir(), "nodes.yaml"), "apiVersion: v1\nkind: Node\nmetadata: {name: solo}\n")
	d = drive(t, Config{Release: []string{sample("driver-v1.yaml")}, Nodes: nodes}, "").resize(160, 48)
	d.lacks("p pool").keys("p").sees("no label tells")
}

func TestADefaultThatIsNotNeededIsNoChange(t *testing.T) {
	release := testenv.Write(t, filepath.Join(t.TempDir(), "release.yaml"), withPriority(manyWorkloads(2), 1))
	d := drive(t, Config{Release: []string{release}}, `workloads: [{name: "*", defaults: {priorityClassName: low}}]`)
	for i, want := range []int{0, 1} {
		if got := d.shown().ChangesTo(d.shown().Release.Slots()[i]); len(got) != want {
			t.Errorf("service-%d has the changes %v, and should have %d", i, got, want)
		}
	}
}

func TestMovingToAnotherFile(t *testing.T) {
	folder := t.TempDir()
	first := testenv.Write(t, filepath.Join(folder, "v1.yaml"), manyWorkloads(1))
	testenv.Write(t, filepath.Join(folder, "v2.yaml"), withPriority(manyWorkloads(1), 1))
	t.Chdir(folder)
	d := drive(t, Config{Overlay: "refit.yaml"}, "source: v1.yaml\nworkloads: [{name: service-0, priorityClassName: high}]").resize(160, 48)
	d.keys("V").sees("v2.yaml").paste(first).keys("enter").sees("is the release that is open").keys("esc")
	d.keys("V v2 tab enter").sees("vendor-changed").keys("enter ctrl+s")
	if !strings.Contains(d.saved(), "source: v2.yaml") {
		t.Errorf("the overlay is\n%s", d.saved())
	}
}

func TestNamesAreWholeWhereThereIsRoom(t *testing.T) {
	onManifest(t, manyWorkloads(1)).keys("enter").sees("topologySpreadConstraints")
	d := onManifest(t, `apiVersion: monitoring.coreos.com/v1
kind: Alertmanager
metadata: {name: alerts-of-the-shop}
spec: {resources: {requests: {cpu: 1, memory: 1Gi}}}
`)
	d.sees("alerts-of-the-shop/alertmanager CR 1")
}

func TestTheCursorGoesToAnAddedKey(t *testing.T) {
	d := onManifest(t, manyWorkloads(1)+"---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {a: x, b: x}\n")
	d.keys("O G enter a url tab here enter").sees("▸● data.url here")
}

func TestTheHeadingHoldsASharedPrefixWhole(t *testing.T) {
	const prefix = "the-shop-of-the-town-"
	names := strings.ReplaceAll(manyWorkloads(3), "service-", prefix)
	onManifest(t, strings.ReplaceAll(names, prefix+"2", prefix+"with-a-longer-name")).sees(prefix+"…", "…with-a-longer-name")
}
