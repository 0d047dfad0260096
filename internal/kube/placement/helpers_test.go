package placement

import (
	"fmt"
	"strings"
	"testing"

	"refit/internal/kube"
	"refit/internal/kube/snapshot"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// Fragments of a pod's spec, for a workload from build.
const (
	own       = `labelSelector: {matchLabels: {app: web}}`
	hostname  = "kubernetes.io/hostname"
	zone      = "topology.kubernetes.io/zone"
	tolerated = `tolerations: [{operator: Exists}]`
)

func avoid(key string, more ...string) string  { return podTerm("podAntiAffinity", key, more) }
func follow(key string, more ...string) string { return podTerm("podAffinity", key, more) }

func podTerm(kind, key string, more []string) string {
	return fmt.Sprintf(`affinity: {%s: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: %s, %s}]}}`, kind, key, withOwnSelector(more))
}

func spread(key string, skew int, more ...string) string {
	return fmt.Sprintf(`topologySpreadConstraints: [{topologyKey: %s, maxSkew: %d, whenUnsatisfiable: DoNotSchedule, %s}]`, key, skew, withOwnSelector(more))
}

func withOwnSelector(fields []string) string {
	text := strings.Join(fields, ", ")
	if !strings.Contains(text, "labelSelector") {
		text = own + ", " + text
	}
	return text
}

// require takes the expressions of each term of a node affinity.
func require(terms ...string) string {
	return `affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [` +
		strings.Join(terms, `]}, {matchExpressions: [`) + `]}]}}}`
}

func container(fields string) string {
	return `containers: [{name: web, image: registry.example.com/web, ` + fields + `}]`
}

func requesting(requests string) string {
	return container(`resources: {requests: {` + requests + `}}`)
}

// build makes a workload from the fields of its spec and fragments of its pod's spec.
func build(tb testing.TB, kind, spec string, fragments ...string) kube.Workload {
	tb.Helper()
	var pod *tree.Value
	for _, fragment := range fragments {
		pod = combine(pod, testenv.Value(tb, "{"+fragment+"}"))
	}
	if pod.Get("containers") == nil {
		pod = combine(pod, testenv.Value(tb, container("")))
	}
	version, fields := "apps/v1", "selector: {matchLabels: {app: web}}, "+spec
	switch kind {
	case "Job", "CronJob":
		version, fields, pod = "batch/v1", spec, pod.With("restartPolicy", tree.NewString("Never"))
	case "Pod":
		version, fields = "v1", ""
	}
	w, _ := kube.AsWorkload(testenv.Value(tb, fmt.Sprintf(`{apiVersion: %s, kind: %s, metadata: {name: web, namespace: shop}, spec: {%s}}`, version, kind, fields)))
	return w.Set(w.Template.Key("metadata", "labels"), tree.NewStringMap("app", "web")).Set(w.PodPath(), pod)
}

func deployment(tb testing.TB, replicas int, fragments ...string) kube.Workload {
	tb.Helper()
	return build(tb, "Deployment", fmt.Sprint("replicas: ", replicas), fragments...)
}

func parse(tb testing.TB, data []byte) *Nodes {
	tb.Helper()
	return NewNodes(parseSnapshot(tb, data).Nodes)
}

func parseSnapshot(tb testing.TB, data []byte) *snapshot.Snapshot {
	tb.Helper()
	known, err := snapshot.Parse("nodes.yaml", string(data))
	if err != nil {
		tb.Fatal(err)
	}
	return known
}

func mixedNodes(tb testing.TB) *Nodes { return parse(tb, testenv.Read(tb, "testdata/mixed.yaml")) }

var inventories = []string{"kubeadm-ha", "managed", "rke1", "rke2", "single-node"}

func inventory(tb testing.TB, name string) []byte {
	return testenv.Read(tb, testenv.Shared(tb, "kubernetes", "nodes", name+".yaml"))
}

// named gives a workload a name and a selector of its own.
func named(w kube.Workload, name string) kube.Workload {
	w.ID.Name = name
	value := tree.NewString(name)
	if w.Value.Get("spec", "selector") != nil {
		w = w.Set(tree.Keys("spec", "selector", "matchLabels", "name"), value)
	}
	return w.Set(tree.Keys("metadata", "name"), value).Set(w.Template.Key("metadata", "labels", "name"), value)
}

// running makes a pod on a node. Its owner is Kind/name.
func running(tb testing.TB, owner, node, app string, fragments ...string) kube.Workload {
	tb.Helper()
	kind, name, _ := strings.Cut(owner, "/")
	pod := named(build(tb, "Pod", "", append(fragments, "nodeName: "+node)...), name+"-"+node)
	reference := fmt.Sprintf("[{apiVersion: example.com/v1, kind: %s, name: %s, uid: a, controller: true}]", kind, name)
	return pod.Set(tree.Keys("metadata", "ownerReferences"), testenv.Value(tb, reference)).Set(tree.Keys("metadata", "labels"), tree.NewStringMap("app", app))
}

func asStream(objects []kube.Workload) (text string) {
	for _, object := range objects {
		text += "---\n" + object.Value.String() + "\n"
	}
	return text
}

func releaseOn(tb testing.TB, nodeList []byte, running []kube.Workload, workloads ...kube.Workload) Release {
	tb.Helper()
	known := parseSnapshot(tb, []byte(string(nodeList)+asStream(running)))
	r := Release{Nodes: NewNodes(known.Nodes), Groups: KarpenterGroups(known.Objects("NodePool"))}
	r.Pods = NewPods(known, r.Nodes)
	for _, w := range workloads {
		r.Workloads = append(r.Workloads, Workload{Verdict: Simulate(w, r.Nodes)})
	}
	return r
}
