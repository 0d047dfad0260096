package placement

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestParseNodes(t *testing.T) {
	const a, b = "kind: Node\nmetadata:\n  name: a\n", "kind: Node\nmetadata:\n  name: b\n"
	for name, text := range map[string]string{
		"a List":              "kind: List\nitems:\n- {kind: Node, metadata: {name: b}}\n- {kind: Node, metadata: {name: a}, future: 1}\n",
		"the API's NodeList":  `{"kind": "NodeList", "items": [{"metadata": {"name": "a"}}, {"metadata": {"name": "b"}}]}`,
		"YAML documents":      "# nodes\n---\n" + a + "---\n---\n" + b,
		"JSON documents":      `{"kind": "Node", "metadata": {"name": "a"}} {"kind": "Node", "metadata": {"name": "b"}}`,
		"YAML from Windows":   "\ufeff" + strings.ReplaceAll(a+"---\n"+b, "\n", "\r\n"),
		"JSON from Windows":   "\ufeff{\r\n\t\"kind\": \"NodeList\", \"items\": [{\"metadata\": {\"name\": \"a\"}}, {\"metadata\": {\"name\": \"b\"}}]}\r\n",
		"unquoted quantities": a + "status: {capacity: {cpu: 0.5, pods: 10}}\n---\n" + b,
	} {
		t.Run(name, func(t *testing.T) {
			if got := Simulate(deployment(t, 1), parse(t, []byte(text))).Eligible; !slices.Equal(got, []string{"a", "b"}) {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestParseNodesRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"":                        "no nodes",
		"kind: List\nitems: []\n": "no nodes",
		"NAME   STATUS   ROLES\nsolo   Ready    <none>\n":                            "kubectl's table",
		"Name:   solo\nRoles:  <none>\n":                                             "kubectl's table or description",
		"solo   Ready    <none>\n":                                                   "not a Kubernetes object",
		"- a\n- b\n":                                                                 "not a Kubernetes object",
		"kind: List\nitems: [{kind: Pod, metadata: {name: web}}]":                    `found Pod "web"`,
		"kind: PodList\nitems: [{metadata: {name: web}}]":                            `found Pod "web"`,
		"metadata: {name: a}":                                                        "no kind",
		"kind: Node":                                                                 "node 1 has no metadata.name",
		"kind: Node\nmetadata:\n  name: a\n labels: {}":                              "line 4",
		"kind: Node\nmetadata: {name: a, labels: {ssd: true}}":                       "unexpected bool in metadata.labels",
		"kind: Node\nmetadata: {name: a}\n---\nkind: \"\\e[2J\"":                     `the document at line 4: found \x1b[2J`,
		"kind: NodeList\nitems: [&a {metadata: {name: a}}, *a]":                      `node "a" is listed twice`,
		`{"kind": "List", "items": [`:                                                "line 1: a value is missing",
		"kind: Node\nmetadata: {name: a}\nstatus: {allocatable: {cpu: 1e999999999}}": "not a quantity",
	} {
		_, err := ParseNodes("nodes.yaml", []byte(text))
		if err == nil || !strings.HasPrefix(err.Error(), "nodes.yaml: ") || !strings.Contains(err.Error(), want) ||
			!strings.HasSuffix(err.Error(), "kubectl get nodes -o yaml") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestTopology(t *testing.T) {
	for name, want := range map[string]string{"single-node": "single", "managed": "external", "kubeadm-ha": "ha", "rke1": "ha", "rke2": "ha"} {
		if got := parse(t, inventory(t, name)).Topology(); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}

func TestLabelsAndTaints(t *testing.T) {
	nodes := mixedNodes(t)
	if got := nodes.Labels()["pool"]; !slices.Equal(got, []string{"desktop", "edge", "general", "infra"}) {
		t.Errorf("pools are %v", got)
	}
	var got []string
	for _, taint := range nodes.Taints() {
		got = append(got, taint.ToString())
	}
	want := []string{"CriticalAddonsOnly=true:NoExecute", "dedicated=infra:NoSchedule", "node.kubernetes.io/unschedulable:NoSchedule", "slow:PreferNoSchedule"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("taints are %v", got)
	}
}
