package placement

import (
	"flag"
	"math/rand/v2"
	"testing"

	"refit/internal/kube"
	"refit/internal/test/testenv"
	"refit/internal/test/testenv/scheduler"
)

var (
	seed      = flag.Uint64("seed", 1, "seed of the workloads generated for the real scheduler")
	generated = flag.Int("generated", 24, "workloads to generate for each node list")
)

func TestAgreesWithRealScheduler(t *testing.T) {
	cluster := scheduler.Start(t)
	use := func(t *testing.T, nodeList []byte) *Nodes {
		cluster.SetNodes(t, nodeList)
		return parse(t, nodeList)
	}

	t.Run("rules", func(t *testing.T) {
		nodes := use(t, testenv.Read(t, "testdata/mixed.yaml"))
		for _, c := range placeCases(t) {
			t.Run(c.name, func(t *testing.T) { compare(t, cluster, nodes, c.workload) })
		}
		for _, c := range surgeCases(t) {
			if surges, deadlock := cluster.Surge(t, c.workload), Simulate(c.workload, nodes).Deadlock; surges != (deadlock == "") {
				t.Errorf("a new pod is bound: %t, but the deadlock is %q for %s", surges, deadlock, c.workload.Value)
			}
		}
	})

	for i, name := range inventories {
		t.Run(name, func(t *testing.T) {
			nodes := use(t, inventory(t, name))
			for _, row := range recordedRows(t) {
				// The variants leave the DaemonSets alone, so one run of each will do.
				if row.inventory == name && (!row.workload.IsDaemonSet() || row.name == "vsphere-stock "+name+" DaemonSet/"+row.workload.ID.Name) {
					compare(t, cluster, nodes, row.workload)
				}
			}
			compareGenerated(t, cluster, nodes, rand.New(rand.NewPCG(*seed, uint64(i))))
		})
	}
}

func compareGenerated(t *testing.T, cluster *scheduler.Cluster, nodes *Nodes, random *rand.Rand) {
	g := generator{random, nodes.Labels(), nodes.Taints()}
	var all, some, none int
	for range *generated {
		switch outcome := compare(t, cluster, nodes, g.workload(t)); outcome.Bound {
		case 0:
			none++
		case outcome.Wanted:
			all++
		default:
			some++
		}
	}
	t.Logf("the scheduler bound all pods of %d workloads, some of %d and none of %d", all, some, none)
	if min(all, some, none) == 0 {
		t.Error("the generated workloads do not cover each kind of outcome")
	}
}

func compare(t *testing.T, cluster *scheduler.Cluster, nodes *Nodes, w kube.Workload) scheduler.Outcome {
	t.Helper()
	outcome, v := cluster.Run(t, w), Simulate(w, nodes)
	if v.Wanted != outcome.Wanted || v.Fits != outcome.Bound || !containsAll(v.Eligible, outcome.Nodes) {
		t.Errorf("scheduler: %+v\nplacement: %s\nworkload: %s", outcome, v.Explain(), w.Value)
	}
	return outcome
}
