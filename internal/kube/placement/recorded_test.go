package placement

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"refit/internal/kube"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// recordedRow is a verdict of the real scheduler, from the corpus.
type recordedRow struct {
	name, inventory string
	workload        kube.Workload
	wanted, bound   int
	nodes           []string
}

func recordedRows(t *testing.T) []recordedRow {
	releases := map[string][]kube.Workload{
		"vsphere": testenv.Workloads(t, testenv.Read(t, testenv.Shared(t, "releases", "vsphere-csi", "v3.1.1.yaml"))),
		"falcon":  testenv.Workloads(t, testenv.Read(t, testenv.Shared(t, "releases", "falcon-operator", "v1.4.0.yaml"))),
	}
	table := strings.TrimSpace(string(testenv.Read(t, testenv.Shared(t, "kubernetes", "placement.tsv"))))
	var rows []recordedRow
	for _, line := range strings.Split(table, "\n")[1:] {
		cells := strings.Split(line, "\t")
		release, variant, _ := strings.Cut(cells[0], "-")
		i := slices.IndexFunc(releases[release], func(w kube.Workload) bool { return w.ID.Kind+"/"+w.ID.Name == cells[2] })
		row := recordedRow{name: strings.Join(cells[:3], " "), inventory: cells[1], workload: releases[release][i]}
		if !row.workload.IsDaemonSet() {
			row.workload = vary(t, row.workload, variant)
		}
		row.wanted, _ = strconv.Atoi(cells[3])
		row.bound, _ = strconv.Atoi(cells[4])
		row.nodes = filter(strings.Split(cells[5], ","), func(name string) bool { return name != "-" })
		rows = append(rows, row)
	}
	return rows
}

// vary makes the edits that a variant's name lists.
func vary(t *testing.T, w kube.Workload, variant string) kube.Workload {
	pod := w.Pod()
	if variant != "stock" && !strings.HasSuffix(variant, "selector-kept") {
		pod = pod.With("nodeSelector", nil)
	}
	if strings.Contains(variant, "affinity") {
		pod = combine(pod, testenv.Value(t, portablePin()))
	}
	if strings.Contains(variant, "tolerations") {
		pod = combine(pod, testenv.Value(t, rancherTolerations))
	}
	return w.Set(w.PodPath(), pod)
}

const rancherTolerations = `tolerations:
- {key: CriticalAddonsOnly, operator: Exists}
- {key: node-role.kubernetes.io/controlplane, operator: Exists}
- {key: node-role.kubernetes.io/etcd, operator: Exists}`

func portablePin() string {
	var terms []string
	for _, key := range kube.ControlPlaneLabels {
		terms = append(terms, "{key: "+key+", operator: Exists}")
	}
	return require(terms...)
}

func recordedInventory(t *testing.T, name string) []byte {
	name, untainted := strings.CutSuffix(name, " (server taint removed)")
	if !untainted {
		return inventory(t, name)
	}
	nodes := tree.NewList(testenv.Objects(t, inventory(t, name))...).MapItems(func(node *tree.Value) *tree.Value {
		return node.Set(tree.Keys("spec", "taints"), nil)
	})
	return []byte(tree.NewStringMap("kind", "List").With("items", nodes).String())
}

func TestAgreesWithRecordedVerdicts(t *testing.T) {
	rows := recordedRows(t)
	for _, row := range rows {
		v := Simulate(row.workload, parse(t, recordedInventory(t, row.inventory)))
		if v.Wanted != row.wanted || v.Fits != row.bound || !containsAll(v.Eligible, row.nodes) {
			t.Errorf("%s: the scheduler bound %d of %d on %v, but: %s", row.name, row.bound, row.wanted, row.nodes, v.sentence())
		}
	}
	t.Logf("%d rows", len(rows))
}

func containsAll(names, some []string) bool {
	return !slices.ContainsFunc(some, func(name string) bool { return !slices.Contains(names, name) })
}
