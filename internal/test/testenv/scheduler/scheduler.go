// Package scheduler asks the real Kubernetes controllers and scheduler where a workload's pods go.
package scheduler

import (
	"fmt"
	"net/http"
	"testing"

	"refit/internal/test/testenv"
	"refit/internal/test/testenv/apiserver"
	"refit/internal/test/testenv/controlplane"
	"refit/internal/yaml/tree"
)

// Cluster is a control plane that runs one workload at a time. Starting one takes
// seconds and changing its nodes does not, so a test should share it among its subtests.
type Cluster struct {
	*apiserver.Server
	serial int
}

// Start returns a cluster with no nodes, which lasts as long as the test.
func Start(tb testing.TB) *Cluster {
	tb.Helper()
	return &Cluster{Server: apiserver.StartWith(tb, controlplane.Options{Scheduler: true, Controllers: controlplane.WorkloadControllers})}
}

func (c *Cluster) newName() string {
	c.serial++
	return fmt.Sprintf("trial-%d", c.serial)
}

// probe is a DaemonSet for the one node that has its label.
const probe = `
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: probe}
spec:
  selector: {matchLabels: {app: probe}}
  template:
    metadata: {labels: {app: probe}}
    spec:
      nodeSelector: {example.com/probe: %s}
      tolerations: [{operator: Exists}]
      containers: [{name: probe, image: registry.example.com/probe}]
`

// SetNodes replaces the cluster's nodes with those of a node list, and waits until that has taken effect.
func (c *Cluster) SetNodes(tb testing.TB, nodeList []byte) {
	tb.Helper()
	c.must(tb, http.MethodDelete, "/api/v1/nodes", nil)
	nodes, mark := testenv.Objects(tb, nodeList), c.newName()
	for i, node := range nodes {
		if i == len(nodes)-1 {
			node = node.Set(tree.Keys("metadata", "labels", "example.com/probe"), tree.NewString(mark))
		}
		c.must(tb, http.MethodPost, "/api/v1/nodes", node)
	}
	// Watches keep their order: once the DaemonSet controller and the scheduler know the last node, they know all.
	daemonSet := testenv.Workloads(tb, fmt.Appendf(nil, probe, mark))[0]
	await(tb, func() string {
		if c.Run(tb, daemonSet).Bound == 0 {
			return "a pod to be bound to the last node"
		}
		return ""
	})
}
