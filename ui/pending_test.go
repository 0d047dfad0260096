package ui

import (
	"fmt"
	"strings"
	"testing"
)

// apart is a Deployment on one node, whose pods keep away from each other.
func apart(replicas int, app string) string { return avoiding(app, replicas, app) }

func avoiding(name string, replicas int, app string) string {
	return fmt.Sprintf(`---
apiVersion: apps/v1
kind: Deployment
metadata: {name: %s}
spec:
  replicas: %d
  selector: {matchLabels: {app: %[1]s}}
  template:
    metadata: {labels: {app: %[1]s}}
    spec:
      nodeSelector: {kubernetes.io/hostname: worker-1}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: %[3]s}}}
      containers: [{name: main, image: example.com/a:1}]
`, name, replicas, app)
}

var agent = strings.NewReplacer("Deployment", "DaemonSet", "service-0", "agent").Replace(manyWorkloads(1))

func TestTheGridShowsWhatStopsTheNextPod(t *testing.T) {
	d := onFleet(t, apart(3, "cache"), "").sees("1/3 ✗ has room for only 1 pod on worker-1", "pod 2 of 3", "✗ anti-affinity")
	d.resize(80, 24).keys("g").sees("pod 2 of 3", "✗ anti-affinity")
}

func TestTheReleasesDaemonSetsCountInEveryVerdict(t *testing.T) {
	d := onFleet(t, avoiding("cache", 1, "agent")+agent, "")
	d.sees("0/1 ! has no room beside the DaemonSets on worker-1", "deploy 0/1 !", "none: other pods", "✗ anti-affinity").lacks("1/1 ✓")
}

func TestANewFindingNamesItsWorkloadAndKeepsItsFix(t *testing.T) {
	d := onFleet(t, apart(1, "cache")+apart(1, "queue"), "").keys("g a replicas enter 3 enter")
	status := d.statusLines()
	if text := status[0].String(); len(status) != 1 || !strings.Contains(text, "✗ cache: room for 1 of 3") || !strings.Contains(text, "to fix it, set") || !strings.Contains(text, "1 more") {
		t.Errorf("the status is long, or lacks its workload or its fix:\n%s", d.screen())
	}
}

func TestTheOverviewShowsNothingThatIsNotSo(t *testing.T) {
	onFleet(t, apart(1, "cache"), "").lacks("0 of")
	onManifest(t, agent).resize(160, 48).keys("g").lacks("DaemonSets too").lacks("D changes it").lacks("sum")
	onManifest(t, agent+manyWorkloads(1)).resize(160, 48).keys("g D").sees("DaemonSets too")
}
