package placement

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"refit/internal/kube"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

const infra = "nodeSelector: {pool: infra}"

func zones(t *testing.T) []byte { return testenv.Read(t, "testdata/zones.yaml") }

func onInfra(t *testing.T, name string, replicas int, fragments ...string) kube.Workload {
	return named(deployment(t, replicas, append(fragments, infra)...), name)
}

func onEach(t *testing.T, owner string, fragments ...string) (pods []kube.Workload) {
	for _, node := range []string{"a1", "b1", "c1"} {
		pods = append(pods, running(t, owner, node, "other", fragments...))
	}
	return pods
}

func TestShortages(t *testing.T) {
	type set = []kube.Workload
	memory := func(size string) string { return requesting("memory: " + size) }
	port := container("ports: [{containerPort: 80, hostPort: 80}]")
	agent := named(build(t, "DaemonSet", "", memory("3Gi")), "agent")
	component := onInfra(t, "main", 3, memory("5Gi"))
	component.Layout = &kube.Layout{Template: component.Template, HasReplicas: true}
	for name, c := range map[string]struct {
		running, workloads set
		want               string
	}{
		"a full pool":        {onEach(t, "ReplicaSet/db-5d", memory("7Gi")), set{onInfra(t, "a", 1, memory("2Gi"))}, "room for 0 of 1 pod beside the running pods; a1, b1 and c1: too little free memory for 2Gi"},
		"its own pods":       {onEach(t, "ReplicaSet/a-5d", memory("7Gi")), set{onInfra(t, "a", 3, memory("7Gi"))}, ""},
		"a namesake's pods":  {onEach(t, "ReplicaSet/a-db-5d", memory("7Gi")), set{onInfra(t, "a", 3, memory("7Gi"))}, "room for 0 of 3"},
		"an operator's pods": {onEach(t, "StatefulSet/db-main-0", memory("5Gi")), set{component}, ""},
		"a taken port":       {onEach(t, "DaemonSet/proxy", port), set{onInfra(t, "a", 1, port)}, "host port 80 is taken by DaemonSet/shop/proxy"},
		"the sum":            {nil, set{onInfra(t, "a", 3, memory("7Gi")), onInfra(t, "b", 1, memory("4Gi"))}, "together ask for 25Gi memory, and 24Gi is free on the 3 nodes with pool=infra"},
		"an exact fit":       {nil, set{onInfra(t, "a", 3, memory("7Gi")), onInfra(t, "b", 3, memory("1Gi"))}, ""},
		"too few places":     {nil, set{onInfra(t, "a", 2, memory("5Gi")), onInfra(t, "b", 2, memory("4200Mi"))}, "4 pods of 4.1Gi memory or more, and there is room for 3"},
		"one port":           {nil, set{onInfra(t, "a", 2, port), onInfra(t, "b", 2, port)}, "4 pods with host port 80, which allows 3"},
		"one anti-affinity":  {nil, set{onInfra(t, "a", 2, avoid(zone)), onInfra(t, "b", 2, avoid(zone))}, "4 pods with anti-affinity with app=web, which allows 3"},
		"DaemonSets first":   {nil, set{onInfra(t, "a", 1, memory("6Gi")), agent}, "room for 0 of 1 pod beside the release's DaemonSets"},
		"two DaemonSets":     {nil, set{named(build(t, "DaemonSet", "", memory("6Gi")), "a"), agent}, "room for 1 of 4 pods"},
		"a Job can wait":     {nil, set{onInfra(t, "a", 3, memory("7Gi")), build(t, "Job", "", infra, memory("7Gi"))}, ""},
		"room elsewhere":     {nil, set{onInfra(t, "a", 3, memory("7Gi")), deployment(t, 2, memory("7Gi"))}, ""},
		"a partner to come":  {onEach(t, "Job/x"), set{onInfra(t, "a", 1, follow(hostname, "labelSelector: {matchLabels: {name: b}}")), onInfra(t, "b", 1)}, ""},
	} {
		var got []string
		for _, s := range releaseOn(t, zones(t), c.running, c.workloads...).Judge().Shortages {
			got = append(append(got, s.Problem), s.Details...)
		}
		if text := strings.Join(got, "; "); !strings.Contains(text, c.want) || (text == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q", name, text, c.want)
		}
	}
}

func TestRelief(t *testing.T) {
	big := requesting("memory: 3Gi")
	for _, workloads := range [][]kube.Workload{{onInfra(t, "a", 4, big)}, {onInfra(t, "a", 2, big), onInfra(t, "b", 2, big)}} {
		relief := func(priority int32, groups ...NodeGroup) string {
			r := releaseOn(t, zones(t), onEach(t, "Job/batch", requesting("memory: 4Gi")), workloads...)
			r.Workloads[0].Preempts, r.Groups = priority, groups
			return r.Judge().Shortages[0].Relief
		}
		pool := func(most int) NodeGroup {
			return NewNodeGroup("more", map[string]string{"pool": "infra"}, nil, nil, most)
		}
		got := []string{relief(0), relief(1), relief(0, pool(3)), relief(0, pool(4))}
		if want := []string{"", reliefByPreemption, "", "pool more could start a node for it"}; !slices.Equal(got, want) {
			t.Errorf("%d workloads: got %q", len(workloads), got)
		}
	}
}

func TestASurgeNeedsRoomBesideTheOldPods(t *testing.T) {
	for old, stalls := range map[string]bool{"1Gi": false, "3Gi": true} {
		pods := slices.Concat(onEach(t, "Job/batch", requesting("memory: 3Gi")), onEach(t, "ReplicaSet/a-5d", requesting("memory: "+old)))
		outlook := releaseOn(t, zones(t), pods, onInfra(t, "a", 3, requesting("memory: 3Gi"))).Judge()
		if now := outlook.Now[0]; now.Fits != 3 || (now.Deadlock != "") != stalls || len(outlook.Shortages) > 0 {
			t.Errorf("beside old pods of %s: %+v", old, outlook)
		}
	}
}

func TestTotals(t *testing.T) {
	pods := []kube.Workload{running(t, "Job/batch", "a1", "batch", requesting("memory: 1500Mi")), running(t, "ReplicaSet/a-5d", "b1", "web", requesting("memory: 1Gi"))}
	agent := build(t, "DaemonSet", "", tolerated, requesting("memory: 512Mi"))
	var got []string
	for _, total := range releaseOn(t, zones(t), pods, onInfra(t, "a", 2, requesting("memory: 1Gi")), agent).Judge().Totals {
		got = append(got, fmt.Sprint(total.Name, " ", total.Resources[1]))
	}
	if want := []string{"pool=infra {memory 3.5Gi 22.5Gi 24Gi 7.5Gi}", "all nodes {memory 4.5Gi 42.5Gi 44Gi 15.5Gi}"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAmounts(t *testing.T) {
	for text, want := range map[string]string{"cpu 3920m": "3.92", "cpu 0.25": "250m", "cpu 0": "0", "memory 15057044Ki": "14.3Gi", "memory 1G": "953.6Mi", "memory 1024Mi": "1Gi", "example.com/gpu 2048": "2048"} {
		name, quantity, _ := strings.Cut(text, " ")
		if got := (Amount{corev1.ResourceName(name), amount(corev1.ResourceName(name), resource.MustParse(quantity))}).String(); got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
}

func TestWhoCouldStartANode(t *testing.T) {
	groups := KarpenterGroups(testenv.Objects(t, []byte(`
metadata: {name: gpu}
kind: NodePool
spec:
  limits: {cpu: 10}
  template:
    metadata: {labels: {team: ml}}
    spec:
      taints: [{key: gpu, effect: NoSchedule}]
      startupTaints: [{key: booting, effect: NoSchedule}]
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [arm64]}
        - {key: topology.kubernetes.io/zone, operator: In, values: [a, d], minValues: 1}
        - {key: generation, operator: Gte, values: ["5"]}
status: {resources: {cpu: 4}}
`)))
	const gpu = "tolerations: [{key: gpu, operator: Exists}]"
	selecting := func(labels string) kube.Workload { return deployment(t, 1, gpu, "nodeSelector: {"+labels+"}") }
	for i, c := range []struct {
		workload kube.Workload
		starts   bool
	}{
		{selecting("team: ml"), true},
		{deployment(t, 1, "nodeSelector: {team: ml}"), false},
		{selecting("team: web"), false},
		{selecting("karpenter.sh/nodepool: gpu, karpenter.sh/capacity-type: spot, node.kubernetes.io/instance-type: big"), true},
		{selecting("karpenter.sh/nodepool: other"), false},
		{selecting("beta.kubernetes.io/arch: amd64"), false},
		{selecting("disk: ssd"), false},
		{selecting(hostname + ": z9"), false},
		{selecting(`generation: "5"`), true},
		{selecting(`generation: "4"`), false},
		{deployment(t, 1, gpu, require("{key: team, operator: Exists}, {key: disk, operator: NotIn, values: [hdd]}")), true},
		{deployment(t, 3, gpu, "nodeSelector: {team: ml}", requesting("cpu: 2")), true},
		{deployment(t, 4, gpu, "nodeSelector: {team: ml}", requesting("cpu: 2")), false},
		{deployment(t, 4, gpu, avoid(zone)), true},
		{deployment(t, 5, gpu, avoid(zone)), false},
		{deployment(t, 50, gpu, avoid(hostname)), true},
		{deployment(t, 1, gpu, spread("rack", 1)), false},
	} {
		v := Simulate(c.workload, parse(t, zones(t)))
		if got := v.WhoCouldStart(groups, v.Wanted-v.Fits); (got != "") != c.starts {
			t.Errorf("case %d: got %q", i, got)
		}
		if !c.starts && v.WhyNoneStarts(groups) == "" {
			t.Errorf("case %d has no reason", i)
		}
	}
}

func TestGrid(t *testing.T) {
	r := releaseOn(t, zones(t), []kube.Workload{running(t, "Job/batch", "a1", "batch", requesting("memory: 4Gi"))}, onInfra(t, "a", 1, requesting("memory: 5Gi")))
	grid := r.Workloads[0].Grid(r.Judge().Now[0])
	want := "{[{nodeSelector pool=infra true} {tolerations taints false} {resources 5Gi memory false} { other pods false}] [" +
		"{a1 [{true infra false} {true  false} {true 8Gi true} {false too little free memory for 5Gi false}]} " +
		"{a2 [{false general false} {true  false} {true 16Gi false} {true  false}]} " +
		"{b1 [{true infra false} {true  false} {true 8Gi false} {true  false}]} " +
		"{b2 [{false general false} {false small false} {false 4Gi false} {true  false}]} " +
		"{c1 [{true infra false} {true  false} {true 8Gi false} {true  false}]}]}"
	if got := fmt.Sprint(grid); got != want {
		t.Errorf("got %s", got)
	}
	for _, c := range placeCases(t) {
		v := Simulate(c.workload, mixedNodes(t))
		for _, row := range v.Grid(Now{}).Rows {
			if row.Passes() != slices.Contains(v.Eligible, row.Node) {
				t.Errorf("%s: %+v, but the eligible nodes are %v", c.name, row, v.Eligible)
			}
		}
	}
}

func TestAHugeSelectorIsRefused(t *testing.T) {
	var keys []tree.Field
	for i := range MaxRequirements + 1 {
		keys = append(keys, tree.Field{Key: fmt.Sprint("key-", i), Value: tree.NewString("a")})
	}
	w := deployment(t, 1)
	if got := Simulate(w.Set(w.PodPath("nodeSelector"), tree.NewMap(keys...)), mixedNodes(t)).sentence(); !strings.Contains(got, "limit of 4096 requirements") {
		t.Errorf("got %.200s", got)
	}
	if got := Simulate(w.Set(w.PodPath("nodeSelector"), tree.NewMap(keys[1:]...)), mixedNodes(t)).sentence(); len(got) > 3000 || !strings.Contains(got, "nodeSelector needs more") {
		t.Errorf("got %d bytes: %.900s", len(got), got)
	}
}
