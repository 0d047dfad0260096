package placement

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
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
		t.Errorf("scheduler: %+v\nplacement: %s\nworkload: %s", outcome, v.sentence(), w.Value)
	}
	return outcome
}

// TestAgreesWithRealSchedulerBesideRunningPods gives each trial its own running pods.
func TestAgreesWithRealSchedulerBesideRunningPods(t *testing.T) {
	cluster, nodeList := scheduler.Start(t), testenv.Read(t, "testdata/zones.yaml")
	cluster.SetNodes(t, nodeList)
	nodes := parse(t, nodeList)
	g := generator{rand.New(rand.NewPCG(*seed, 16)), nodes.Labels(), nodes.Taints()}
	stock := filter(g.set(t, 400), func(w kube.Workload) bool { return Simulate(w, nodes).Fits > 0 })
	whole := func(w kube.Workload) bool { v := Simulate(w, nodes); return v.Fits == v.Wanted }

	t.Run("fitsNow", func(t *testing.T) {
		for i := range 5 * *generated {
			running, set, outlook := g.draw(t, nodeList, stock, 1, func(r Release, o Outlook) bool {
				return i%4 == 0 || o.Now[0].Fits != r.Workloads[0].Fits
			})
			outcome := cluster.RunBeside(t, running, set...)[0]
			if now := outlook.Now[0]; now.Fits != outcome.Bound || len(outlook.Shortages) > 0 && outcome.Bound == outcome.Wanted {
				t.Errorf("scheduler: %+v\nplacement: %d fit, %q\nworkload: %s\nbeside:\n%s", outcome, now.Fits, now.Limits, set[0].Value, asStream(running))
			}
		}
	})

	t.Run("no-room", func(t *testing.T) {
		stock = filter(stock, whole)
		for i := range *generated {
			running, set, outlook := g.draw(t, nodeList, stock, 3, func(_ Release, o Outlook) bool {
				return len(o.Shortages) == 1 && (i%4 == 0 || strings.Contains(o.Shortages[0].Problem, "together"))
			})
			if !slices.ContainsFunc(cluster.RunBeside(t, running, set...), func(o scheduler.Outcome) bool { return o.Bound < o.Wanted }) {
				t.Errorf("the scheduler placed every pod, despite %+v\n%s\nbeside:\n%s", outlook.Shortages, asStream(set), asStream(running))
			}
		}
	})
}

// draw makes running pods and a set of workloads until isWanted accepts them, since most cases are too easy to say much.
func (g generator) draw(t *testing.T, nodeList []byte, stock []kube.Workload, count int, isWanted func(Release, Outlook) bool) (running, set []kube.Workload, outlook Outlook) {
	for nodes := parse(t, nodeList); ; {
		running = g.runningPods(t, nodes)
		release := releaseOn(t, nodeList, running)
		for range 30 {
			set, release.Workloads = nil, nil
			for i := range count {
				set = append(set, named(stock[g.IntN(len(stock))], fmt.Sprint("web", i)))
				release.Workloads = append(release.Workloads, Workload{Verdict: Simulate(set[i], release.Nodes)})
			}
			if outlook = release.Judge(); isWanted(release, outlook) {
				return running, set, outlook
			}
		}
	}
}
