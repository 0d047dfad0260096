package cases

import (
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/test/testenv"
	"refit/internal/test/testenv/scheduler"
)

// scenario runs in a folder of testdata/scenarios, inside a copy of testdata.
func scenario(t *testing.T, name string) *Case {
	c := Copy(t, testenv.Root("testdata"))
	c.Dir = filepath.Join(c.Dir, "scenarios", name)
	return c
}

func TestScenarioOperator(t *testing.T) {
	c := scenario(t, "operator").Lock()
	c.Run("diff", "--strict").WantStatus(0).WantChanges(
		"-memory: 96Mi", "+memory: 384Mi", "-memory: 48Mi", "+memory: 384Mi",
		"+nodeSelector:", "+role: tooling", "+tolerations:", "+- key: reserved", "+value: tooling", "+effect: NoSchedule")

	findings := c.Findings("check", "v2.yaml")
	findings.Want(Finding{Code: "vendor-changed", Severity: "warning", Setting: "resources.limits.memory", File: "refit.yaml"}, "96Mi", "640Mi", "384Mi")
	findings.WantCount(1, Finding{Severity: "warning"})

	c.Run("upgrade", "v2.yaml").WantStatus(0)
	c.Run("render", "--locked", "--strict").WantStatus(0).WantStdout("operator:2.0.0", "--probe-workers=8", "role: tooling").WantNowhere("640Mi")
}

func TestScenarioRenamedChart(t *testing.T) {
	c := scenario(t, "chart")
	withoutLock := c.Findings("check", "v2.yaml")
	withoutLock.Want(Finding{Code: "no-match", Line: 6}, "prod-quarry-indexer")
	withoutLock.Want(Finding{Code: "no-match", Line: 11}, "prod-quarry-log-collector")

	followed := c.Lock().Run("render", "v2.yaml").WantStatus(0).WantStderr("[renamed]")
	c.Run("diff", "v2.yaml").WantChanges("-memory: 200Mi", "+memory: 900Mi",
		"-{}", "+limits:", "+memory: 150Mi", "+tolerations:", "+- key: reserved", "+operator: Exists")

	want := strings.NewReplacer("source: v1.yaml", "source: v2.yaml", "quarry-deployment", "quarry-indexer", "quarry-daemonset", "quarry-log-collector",
		"name: quarry #", "name: indexer #", "name: quarry\n", "name: collector\n").Replace(c.Read("refit.yaml"))
	if c.Run("upgrade", "v2.yaml").WantStatus(0); c.Read("refit.yaml") != want {
		t.Errorf("the overlay became:\n%s", c.Read("refit.yaml"))
	}
	if after := c.Run("render", "--locked", "--strict").WantStatus(0); after.Stdout != followed.Stdout {
		t.Errorf("the upgraded overlay renders something else: %s", after)
	}
}

func TestScenarioSelectorToAffinity(t *testing.T) {
	c := scenario(t, "topologies")
	c.Findings("check", "--nodes", "../../nodes.yaml").Want(Finding{Code: "unschedulable", Target: "Deployment/pebble-system/pebble-controller"})

	result := c.Run("render", "-f", "by-hand.yaml", "--nodes", "../../nodes.yaml", "--strict").WantStatus(0)
	pod := result.Object("Deployment", "pebble-controller").Get("spec", "template", "spec")
	WantValue(t, pod.Get("nodeSelector"), "{kubernetes.io/os: linux}")
	WantValue(t, pod.Get("tolerations"), `
- {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
- {key: CriticalAddonsOnly, operator: Exists}`)
	WantValue(t, pod.Get("affinity"), `
nodeAffinity:
  requiredDuringSchedulingIgnoredDuringExecution:
    nodeSelectorTerms: [matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]]
podAntiAffinity:
  requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: pebble-controller}}}]`)
}

// controllerNodes gives, for each node list, the nodes that the controller's pods belong on.
var controllerNodes = map[string]string{
	"nodes/one-node.yaml": "box", "nodes/hosted.yaml": "pool-a pool-b",
	"nodes/empty-label.yaml": "server-a server-b", "nodes/older-label.yaml": "server-a server-b",
}

func TestScenarioTopologies(t *testing.T) {
	c := scenario(t, "topologies")
	for nodes, want := range controllerNodes {
		var report struct {
			Placement []struct {
				Wanted, Fits int
				Nodes        []string
			}
		}
		c.Run("check", "-p", "auto", "--nodes", nodes, "--strict", "--format", "json").WantStatus(0).Decode(&report)
		if got := report.Placement[0]; strings.Join(got.Nodes, " ") != want || got.Fits != len(got.Nodes) || got.Wanted != got.Fits {
			t.Errorf("on %s, want a pod on each of %s, got %+v", nodes, want, got)
		}
	}
}

func TestScenarioTopologiesOnTheScheduler(t *testing.T) {
	c, cluster := scenario(t, "topologies"), scheduler.Start(t)
	for nodes, want := range controllerNodes {
		cluster.SetNodes(t, []byte(c.Read(nodes)))
		rendered := c.Run("render", "-p", "auto", "--nodes", nodes).WantStatus(0)
		if got := cluster.Run(t, testenv.Workloads(t, []byte(rendered.Stdout))[0]); strings.Join(got.Nodes, " ") != want || got.Bound != got.Wanted {
			t.Errorf("on %s, want a pod on each of %s, got %+v", nodes, want, got)
		}
	}
}
