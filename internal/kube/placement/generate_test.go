package placement

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube"
	"refit/internal/test/testenv"
)

// generator makes workloads that mention a cluster's real labels and taints, and some near misses.
type generator struct {
	*rand.Rand
	labels map[string][]string
	taints []corev1.Taint
}

func (g generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g generator) workload(tb testing.TB) kube.Workload {
	kind := g.pick("Deployment", "Deployment", "Deployment", "StatefulSet", "ReplicaSet", "DaemonSet", "DaemonSet", "Job")
	spec := fmt.Sprint("replicas: ", 1+g.IntN(9))
	switch kind {
	case "DaemonSet":
		spec = ""
	case "Job":
		spec = fmt.Sprintf("parallelism: %d, completions: %d", 1+g.IntN(6), 2+g.IntN(6))
	}
	var fragments []string
	sometimes := func(percent int, fragment func() string) {
		if g.IntN(100) < percent {
			fragments = append(fragments, fragment())
		}
	}
	sometimes(30, g.nodeSelector)
	sometimes(35, g.nodeAffinity)
	sometimes(60, g.tolerations)
	sometimes(60, g.containers)
	sometimes(35, g.antiAffinity)
	// Which of a DaemonSet's pods a spread refuses depends on their order.
	if kind != "DaemonSet" {
		sometimes(45, g.spread)
	}
	return build(tb, kind, spec, fragments...)
}

func (g generator) label() (key, value string) {
	key = g.pick(slices.Sorted(maps.Keys(g.labels))...)
	if g.IntN(8) == 0 {
		return key, "other"
	}
	return key, g.pick(g.labels[key]...)
}

func (g generator) nodeSelector() string {
	key, value := g.label()
	return fmt.Sprintf("nodeSelector: {%s: %q}", key, value)
}

func (g generator) nodeAffinity() string {
	terms := make([]string, 1+g.IntN(3))
	for i := range terms {
		for range 1 + g.IntN(2) {
			key, value := g.label()
			values := fmt.Sprintf(", values: [%q]", value)
			terms[i] += fmt.Sprintf("{key: %s, operator: %s}, ", key, g.pick("In"+values, "In"+values, "NotIn"+values, "Exists", "DoesNotExist"))
		}
	}
	return require(terms...)
}

func (g generator) tolerations() string {
	if g.IntN(4) == 0 {
		return tolerated
	}
	var entries []string
	for _, taint := range g.taints {
		match := g.pick("operator: Exists", "operator: Exists", fmt.Sprintf("value: %q", taint.Value), "value: other")
		effect := g.pick("", "", ", effect: "+string(taint.Effect), ", effect: NoSchedule")
		entries = append(entries, fmt.Sprintf("{key: %s, %s%s}", taint.Key, match, effect))
	}
	return "tolerations: [" + strings.Join(entries, ", ") + "]"
}

func (g generator) resources() string {
	return fmt.Sprintf("resources: {%s: {%s}}", g.pick("requests", "limits"),
		g.pick("cpu: 100m", "cpu: 900m", "cpu: 1", "cpu: 2", "cpu: 3", "memory: 600Mi", "memory: 3Gi", "cpu: 500m, memory: 7Gi", "ephemeral-storage: 30Gi"))
}

func (g generator) containers() string {
	text := container(g.resources() + g.pick("", "", "", ", ports: [{containerPort: 80, hostPort: 80}]", ", ports: [{containerPort: 80}]"))
	if g.IntN(3) == 0 {
		text += fmt.Sprintf(", initContainers: [{name: a, image: a, %s%s}, {name: b, image: b, %s%s}]",
			g.resources(), g.pick("", ", restartPolicy: Always"), g.resources(), g.pick("", ", restartPolicy: Always"))
	} else if g.IntN(4) == 0 {
		text += ", hostNetwork: true"
	}
	return text
}

// topologyKey picks among keys whose domains nest, since otherwise the count depends on the scheduler's luck.
func (g generator) topologyKey() string {
	if len(g.labels[zone]) == 0 && g.IntN(4) > 0 {
		return hostname
	}
	return g.pick(hostname, zone)
}

func (g generator) antiAffinity() string {
	return avoid(g.topologyKey(), g.pick("", "", "", "matchLabelKeys: [pod-template-hash]", "namespaceSelector: {}", "labelSelector: {matchLabels: {app: db}}"))
}

func (g generator) spread() string {
	policies := g.pick("", "nodeTaintsPolicy: Honor, ") + g.pick("", "", "nodeAffinityPolicy: Ignore, ") + g.pick("", "", "", "minDomains: 4, ")
	return spread(g.topologyKey(), 1+g.IntN(2), policies+g.pick("", "matchLabelKeys: [pod-template-hash]"))
}

// set makes workloads that share the label app: web, and may seek or shun the running pods.
func (g generator) set(tb testing.TB, count int) (set []kube.Workload) {
	for i := range count {
		w := g.workload(tb)
		if w.Pod().Get("topologySpreadConstraints") == nil && g.IntN(5) == 0 {
			extra := g.pick(follow(g.topologyKey(), ofDatabase), spread(g.topologyKey(), 1, ofDatabase))
			if !w.IsDaemonSet() {
				w = w.Set(w.PodPath(), combine(w.Pod(), testenv.Value(tb, "{"+extra+"}")))
			}
		}
		set = append(set, named(w, fmt.Sprint("web", i)))
	}
	return set
}

const ofDatabase = "labelSelector: {matchLabels: {app: db}}"

func (g generator) runningPods(tb testing.TB, nodes *Nodes) (pods []kube.Workload) {
	for i := range 3 + g.IntN(6) {
		fragments := []string{container(
			fmt.Sprintf("resources: {requests: {%s}}", g.pick("cpu: 100m", "cpu: 1", "cpu: 2500m", "memory: 1Gi", "cpu: 500m, memory: 5Gi")) +
				g.pick("", "", "", ", ports: [{containerPort: 80, hostPort: 80}]", ", ports: [{containerPort: 80, hostPort: 80, protocol: UDP}]"))}
		if g.IntN(6) == 0 {
			fragments = append(fragments, avoid(g.topologyKey(), g.pick("", "namespaceSelector: {}", "namespaces: [elsewhere]")))
		}
		pods = append(pods, running(tb, fmt.Sprint("Other/other-", i), g.pick(namesOf(nodes.all)...), g.pick("web", "db", "db", "cache"), fragments...))
	}
	return pods
}
