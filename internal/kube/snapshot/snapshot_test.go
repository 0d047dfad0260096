package snapshot

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"refit/internal/yaml/yamledit"
)

func mustParse(tb testing.TB, text string) *Snapshot {
	tb.Helper()
	s, err := Parse("nodes.yaml", text)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func TestParse(t *testing.T) {
	const a, b = "kind: Node\nmetadata:\n  name: a\n", "kind: Node\nmetadata:\n  name: b\n"
	for name, text := range map[string]string{
		"a List":                "kind: List\nitems:\n- {kind: Node, metadata: {name: b}}\n- {kind: Node, metadata: {name: a}, future: 1}\n",
		"the API's NodeList":    `{"kind": "NodeList", "items": [{"metadata": {"name": "a"}}, {"metadata": {"name": "b"}}]}`,
		"YAML documents":        "# nodes\n---\n" + a + "---\n---\n" + b,
		"JSON documents":        `{"kind": "Node", "metadata": {"name": "a"}} {"kind": "Node", "metadata": {"name": "b"}}`,
		"YAML from Windows":     "\ufeff" + strings.ReplaceAll(a+"---\n"+b, "\n", "\r\n"),
		"JSON from Windows":     "\ufeff{\r\n\t\"kind\": \"NodeList\", \"items\": [{\"metadata\": {\"name\": \"a\"}}, {\"metadata\": {\"name\": \"b\"}}]}\r\n",
		"indented items":        "kind: NodeList\nitems:\n  # two\n  - metadata:\n      name: a\n\n  -\n    metadata: {name: b}\nmetadata: {}\n",
		"aliases between items": "items:\n- {kind: &k Node, metadata: {name: a}}\n- {kind: *k, metadata: {name: b}}\nkind: List\n",
		"flow style":            "{kind: NodeList, items: [{metadata: {name: a}}, {metadata: {name: b}}]}",
		"escapes in JSON":       `{"items": [{"x": ["]\\", "\"}"], "metadata": {"name": "\u0061"}}, {"y": 1e3, "metadata": {"name": "b"}}], "kind": "NodeList"}`,
		"unquoted quantities":   a + "status: {capacity: {cpu: 0.5, pods: 10}}\n---\n" + b,
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, node := range mustParse(t, text).Nodes {
				got = append(got, node.Name)
			}
			if slices.Sort(got); !slices.Equal(got, []string{"a", "b"}) {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"":                        "no nodes",
		"kind: List\nitems: []\n": "no nodes",
		"NAME   STATUS   ROLES\nsolo   Ready    <none>\n":                            "kubectl's table",
		"Name:   solo\nRoles:  <none>\n":                                             "kubectl's table or description",
		"solo   Ready    <none>\n":                                                   "not a Kubernetes object",
		"- a\n- b\n":                                                                 "not a Kubernetes object",
		"kind: List\nitems: [{kind: Secret, metadata: {name: web}}]":                 `found Secret "web"`,
		"kind: PodList\nitems: [{metadata: {name: web}}]":                            "no nodes",
		"metadata: {name: a}":                                                        "no kind",
		"kind: Node":                                                                 "node 1 has no metadata.name",
		"kind: Node\nmetadata:\n  name: a\n labels: {}":                              "line 4",
		"kind: Node\nmetadata: {name: a, labels: {ssd: true}}":                       `node "a": metadata.labels.ssd: found`,
		"kind: Node\nmetadata: {name: a}\n---\nkind: \"\\e[2J\"":                     `the document at line 4: found \x1b[2J`,
		"kind: NodeList\nitems: [&a {metadata: {name: a}}, *a]":                      `node "a" is listed twice`,
		`{"kind": "List", "items": [`:                                                "line 1: a value is missing",
		"kind: Node\nmetadata: {name: a}\nstatus: {allocatable: {cpu: 1e999999999}}": "not a quantity",
	} {
		_, err := Parse("nodes.yaml", text)
		if err == nil || !strings.HasPrefix(err.Error(), "nodes.yaml: ") || !strings.Contains(err.Error(), want) ||
			!strings.HasSuffix(err.Error(), "kubectl get nodes -o yaml") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

const livePod = `
kind: Pod
metadata:
  name: %s
  namespace: shop
  labels: {app: web}
  annotations: {note: secret}
  ownerReferences: [{kind: ReplicaSet, name: web-5d, uid: secret, controller: true}]
spec:
  nodeName: a
  priority: 7
  overhead: {cpu: 10m}
  affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: db}}}]}}
  initContainers:
    - {name: migrate, command: [secret], resources: {requests: {memory: 1Gi}}, ports: [{containerPort: 1, hostPort: 1}]}
    - {name: proxy, restartPolicy: Always, resources: {requests: {cpu: 100m}}, ports: [{containerPort: 2, hostPort: 2}]}
  containers:
    - {name: web, image: secret, args: [secret], env: [{name: A, value: secret}], resources: {requests: {cpu: 200m, memory: 1Mi}}}
  volumes: [{name: a, secret: {secretName: secret}}]
status:
  phase: %s
  message: secret
  containerStatuses: [{name: web, resources: {requests: {cpu: 500m}}}]
---`

var liveCluster = fmt.Sprintf(livePod, "web-1", "Running") + fmt.Sprintf(livePod, "web-2", "Pending") + fmt.Sprintf(livePod, "web-3", "Failed") + `
{kind: Node, metadata: {name: a, annotations: {a: secret}, labels: {odd: "a\\n- b"}}, status: {allocatable: {cpu: 2}, addresses: [{address: secret}]}}
---
{kind: ConfigMap, metadata: {name: settings, namespace: shop, labels: {a: secret}}, data: {a: secret}}
`

func TestASavedSnapshotKeepsTheRoomAndNothingElse(t *testing.T) {
	text := mustParse(t, liveCluster).Text()
	saved := mustParse(t, text)
	if strings.Contains(text, "secret") || saved.Text() != text || mustParse(t, strings.ReplaceAll(text, "\n", "\r\n")).Text() != text {
		t.Errorf("saved as:\n%s\nand again as:\n%s", text, saved.Text())
	}
	if len(saved.Pods) != 2 || saved.Pods[0].PodTraits != saved.Pods[1].PodTraits {
		t.Fatalf("the pods are %+v", saved.Pods)
	}
	pod := saved.Pods[1]
	got := fmt.Sprint(pod.Name, pod.Node, pod.Owner, pod.Requests.Cpu(), pod.Requests.Memory(), pod.HostPorts[0].HostPort, len(pod.HostPorts), pod.Priority, len(pod.AntiAffinity))
	if want := "web-2a{ReplicaSet web-5d} 610m 1Gi 2 1 7 1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if saved.Lacks("ConfigMap", "shop", "settings") || !saved.Lacks("ConfigMap", "shop", "other") || saved.Lacks("ConfigMap", "unseen", "other") {
		t.Error("the ConfigMaps are not known in just the namespace that has one")
	}
}

func TestLimits(t *testing.T) {
	var nodes strings.Builder
	for i := range MaxNodes + 1 {
		fmt.Fprintf(&nodes, `{"kind": "Node", "metadata": {"name": "n%d"}}`+"\n", i)
	}
	for text, want := range map[string]string{
		nodes.String(): "limit of 50000 nodes; list only the nodes",
		`{"items": [` + strings.Repeat("{},", MaxObjects) + "{}]}":              "limit of 300000 objects",
		`{"kind": "Node", "metadata": {"labels": ` + strings.Repeat("[", 2<<20): "line 1",
		nodes.String()[:strings.Index(nodes.String(), "n30000")]:                "line 30001: the JSON is cut off",
	} {
		if _, err := Parse("big.json", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzParse holds the JSON reader to encoding/json, and checks that no input makes the rest panic.
func FuzzParse(f *testing.F) {
	f.Add(liveCluster)
	f.Add(`{"items": [{"metadata": {"name": "a\"", "x": [1, {"]": null}]}, "spec": {"unschedulable": true}}], "kind": "NodeList"}`)
	f.Fuzz(func(t *testing.T, text string) {
		if json.Valid([]byte(text)) && len(text) < yamledit.MaxDepth {
			skipping, reading := jsonReader{text: text}, jsonReader{text: text}
			skipping.skip()
			if reading.value(nil); reading.failed || skipping.failed || reading.pos != skipping.pos || reading.peek() != 0 {
				t.Fatalf("read to %+v, and skipped to %+v", reading, skipping)
			}
		}
		if s, err := Parse("fuzz", text); err == nil {
			_, _ = Parse("saved", s.Text())
		}
	})
}

// BenchmarkParse5000Nodes reads the same nodes as kubectl prints them in either format.
func BenchmarkParse5000Nodes(b *testing.B) {
	var images []corev1.ContainerImage
	for i := range 50 { // the kubelet's default for nodeStatusMaxImages
		images = append(images, corev1.ContainerImage{SizeBytes: 52428800, Names: []string{fmt.Sprintf("example.com/app-%d@sha256:%064[1]d", i), fmt.Sprintf("example.com/app-%d:v1", i)}})
	}
	node := corev1.Node{TypeMeta: metav1.TypeMeta{Kind: "Node"}, Status: corev1.NodeStatus{Images: images}}
	node.Name, node.Labels = "NAME", map[string]string{corev1.LabelHostname: "NAME", corev1.LabelTopologyZone: "a"}
	node.Status.Allocatable = corev1.ResourceList{"cpu": resource.MustParse("3920m"), "memory": resource.MustParse("15057044Ki"), "pods": resource.MustParse("58")}
	asYAML, _ := yaml.Marshal([]corev1.Node{node})
	asJSON, _ := json.MarshalIndent(node, "        ", "    ")
	repeat := func(item []byte, separator string) string {
		items := make([]string, 5000)
		for i := range items {
			items[i] = strings.ReplaceAll(string(item), "NAME", fmt.Sprint("node-", i))
		}
		return strings.Join(items, separator)
	}
	for name, text := range map[string]string{
		"YAML": "items:\n" + repeat(asYAML, "") + "kind: List\n",
		"JSON": `{"items": [` + repeat(asJSON, ",\n        ") + `], "kind": "List"}`,
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				mustParse(b, text)
			}
		})
	}
}
