package placement

import (
	"fmt"
	"math/rand/v2"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/yaml"

	"refit/internal/kube"
)

// largeCluster has 3 zones, 20 pools of which some are tainted, and 200 sizes of node.
func largeCluster(count int) *Nodes {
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
	nodes := largeCluster(5000)
	g := generator{rand.New(rand.NewPCG(1, 2)), nodes.Labels(), nodes.Taints()}
	workloads := make([]kube.Workload, 100)
	for i := range workloads {
		workloads[i] = g.workload(b)
	}
	for b.Loop() {
		for _, w := range workloads {
			Simulate(w, nodes).Explain()
		}
	}
}

func BenchmarkPlaceOneWorkloadOn5000Nodes(b *testing.B) {
	nodes := largeCluster(5000)
	for name, w := range map[string]kube.Workload{
		"highly available": deployment(b, 3, avoid(hostname), spread(zone, 1)),
		"by hostname":      deployment(b, 1, `nodeSelector: {kubernetes.io/hostname: node-0001}`),
		"most replicas":    deployment(b, unlimited, spread(zone, 1), spread(hostname, 1, `nodeTaintsPolicy: Honor`)),
		"colocated":        deployment(b, 200, follow(hostname), spread(zone, 500)),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Simulate(w, nodes).Explain()
			}
		})
	}
}

// BenchmarkParse5000Nodes sets ParseNodes beside the least that sigs.k8s.io/yaml would have to do in its place.
func BenchmarkParse5000Nodes(b *testing.B) {
	list := []byte("kind: List\nitems:\n")
	for i := range 5000 {
		list = fmt.Appendf(list, "- kind: Node\n  metadata:\n    name: node-%d\n    labels:\n      %s: node-%[1]d\n      %[3]s: a\n"+
			"  status:\n    allocatable:\n      cpu: 3920m\n      memory: 15057044Ki\n      pods: \"58\"\n    images:\n", i, hostname, zone)
		for image := range 50 { // the kubelet's default for nodeStatusMaxImages
			list = fmt.Appendf(list, "    - names:\n      - example.com/app-%d@sha256:%064[1]d\n      - example.com/app-%[1]d:v1\n      sizeBytes: 52428800\n", image)
		}
	}
	b.Run("ParseNodes", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			parse(b, list)
		}
	})
	b.Run("YAMLToJSON", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if _, err := yaml.YAMLToJSON(list); err != nil {
				b.Fatal(err)
			}
		}
	})
}
