package placement

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"refit/internal/kube"
	"refit/internal/kube/snapshot"
)

// largeCluster has 5,000 nodes in 3 zones, 20 pools of which some are tainted, and 200 sizes of node.
func largeCluster() *Nodes {
	const count = 5000
	nodes := make([]corev1.Node, count)
	for i := range nodes {
		n := &nodes[i]
		n.Name = fmt.Sprintf("node-%04d", i)
		n.Labels = map[string]string{
			hostname: n.Name, zone: fmt.Sprint("zone-", i*3/count), "pool": fmt.Sprint("pool-", i%20), "serial": fmt.Sprint(i),
			corev1.LabelOSStable: "linux", corev1.LabelArchStable: []string{"amd64", "arm64"}[i%2],
		}
		if i%5 == 0 {
			n.Spec.Taints = []corev1.Taint{{Key: "dedicated", Value: n.Labels["pool"], Effect: corev1.TaintEffectNoSchedule}}
		}
		n.Status.Allocatable = corev1.ResourceList{
			"cpu": resource.MustParse("8"), "pods": resource.MustParse("110"), "memory": resource.MustParse(fmt.Sprint(16000+i%200, "Mi")),
		}
	}
	return NewNodes(nodes)
}

func BenchmarkPlace100WorkloadsOn5000Nodes(b *testing.B) {
	nodes := largeCluster()
	g := generator{rand.New(rand.NewPCG(1, 2)), nodes.Labels(), nodes.Taints()}
	workloads := make([]kube.Workload, 100)
	for i := range workloads {
		workloads[i] = g.workload(b)
	}
	for b.Loop() {
		for _, w := range workloads {
			Simulate(w, nodes).sentence()
		}
	}
}

func BenchmarkPlaceOneWorkloadOn5000Nodes(b *testing.B) {
	nodes := largeCluster()
	for name, w := range map[string]kube.Workload{
		"highly available": deployment(b, 3, avoid(hostname), spread(zone, 1)),
		"by hostname":      deployment(b, 1, `nodeSelector: {kubernetes.io/hostname: node-0001}`),
		"most replicas":    deployment(b, unlimited, spread(zone, 1), spread(hostname, 1, `nodeTaintsPolicy: Honor`)),
		"colocated":        deployment(b, 200, follow(hostname), spread(zone, 500)),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Simulate(w, nodes).sentence()
			}
		})
	}
}

// BenchmarkCheck100WorkloadsBeside150000Pods has pods of 15,000 owners, a tenth of which have an anti-affinity.
func BenchmarkCheck100WorkloadsBeside150000Pods(b *testing.B) {
	nodes, known := largeCluster(), &snapshot.Snapshot{Header: snapshot.Header{Listed: []string{"Pod"}}}
	g := generator{rand.New(rand.NewPCG(1, 2)), nodes.Labels(), nodes.Taints()}
	for owner := range 15_000 {
		traits := &snapshot.PodTraits{
			Namespace: g.pick("shop", "a", "b", "c"), Owner: snapshot.Owner{Kind: "ReplicaSet", Name: fmt.Sprint("app", owner, "-5d")},
			Labels:   map[string]string{"app": g.pick("db", fmt.Sprint("app", owner)), "pod-template-hash": "5d"},
			Requests: corev1.ResourceList{"cpu": resource.MustParse("200m"), "memory": resource.MustParse("400Mi")}, Priority: int32(owner % 2),
		}
		if owner%10 == 0 {
			traits.AntiAffinity = []corev1.PodAffinityTerm{{TopologyKey: hostname, LabelSelector: &metav1.LabelSelector{MatchLabels: traits.Labels}}}
		}
		for range 10 {
			known.Pods = append(known.Pods, snapshot.Pod{Name: fmt.Sprint("pod-", len(known.Pods)), Node: nodes.all[g.IntN(5000)].name, PodTraits: traits})
		}
	}
	workloads := g.set(b, 100)
	for b.Loop() {
		r := Release{Nodes: nodes, Pods: NewPods(known, nodes)}
		for _, w := range workloads {
			r.Workloads = append(r.Workloads, Workload{Verdict: Simulate(w, nodes), Preempts: 1})
		}
		r.Judge()
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys>>20), "peak-MB")
}
