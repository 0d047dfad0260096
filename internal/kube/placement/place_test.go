package placement

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"refit/internal/kube"
)

const (
	general = `nodeSelector: {pool: general}` // a1, a2 and b1, and the cordoned node
	onA1    = `nodeSelector: {kubernetes.io/hostname: a1}`
	usable  = "a1 a2 b1 small windows"
)

type placeCase struct {
	name         string
	workload     kube.Workload
	wanted, fits int
	eligible     string
	limit        string
}

// placeCases are on testdata/mixed.yaml. The scheduler's test runs them too.
func placeCases(t *testing.T) []placeCase {
	sidecar := func(cpu string) string {
		return `{name: side, image: side, restartPolicy: Always, resources: {requests: {cpu: ` + cpu + `}}}`
	}
	const setup = `{name: setup, image: setup, resources: {requests: {cpu: 1500m}}}`
	const byName = `affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [a2]}]}]}}}`
	const badPreference = `affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: pool, operator: In, values: [a b]}]}}]}}`
	return []placeCase{
		{"no constraints", deployment(t, 2), 2, 2, usable, ""},
		{"no replicas", deployment(t, 0), 0, 0, usable, ""},
		{"an empty value is not true", deployment(t, 1, tolerated, `nodeSelector: {node-role.kubernetes.io/control-plane: ""}`), 1, 0, "", ""},
		{"selecting is not tolerating", deployment(t, 1, `nodeSelector: {pool: infra}`), 1, 0, "", ""},
		{"no operator means equal to empty", deployment(t, 1, `nodeSelector: {pool: infra}, tolerations: [{key: dedicated}]`), 1, 0, "", ""},
		{"tolerating all passes a cordon", deployment(t, 1, general, tolerated), 1, 1, "a1 a2 b1 cordoned", ""},
		{"selector and affinity", deployment(t, 1, general, require(`{key: rank, operator: Gt, values: ["1"]}`)), 1, 1, "a2 b1", ""},
		{"NotIn takes a missing label", deployment(t, 1, require(`{key: rank, operator: NotIn, values: ["1", "2"]}`)), 1, 1, "b1 small windows", ""},
		{"a bad term spares the others", deployment(t, 1, require(`{key: rank, operator: Gt, values: [x]}`, `{key: pool, operator: In, values: [edge]}`)), 1, 1, "small", ""},
		{"an empty term", deployment(t, 1, require(``)), 1, 0, "", ""},
		{"affinity by name", deployment(t, 1, byName), 1, 1, "a2", ""},
		{"a malformed preference", deployment(t, 1, badPreference), 1, 0, usable, "malformed term"},
		{"a malformed preference and no choice", deployment(t, 1, onA1, badPreference), 1, 1, "a1", ""},
		{"nodeName skips the scheduler", deployment(t, 2, `nodeName: infra`, avoid(hostname)), 2, 2, "infra", ""},

		{"an exact fit", deployment(t, 3, onA1, requesting("cpu: 2")), 3, 2, "a1", "allocatable cpu leaves room for 2 pods"},
		{"the pod count", deployment(t, 4, `nodeSelector: {pool: edge}`), 4, 3, "small", "allocatable pods"},
		{"a limit is the request", deployment(t, 2, onA1, container(`resources: {limits: {memory: 5Gi}}`)), 2, 1, "a1", "memory"},
		{"a request of 0 stays", deployment(t, 2, onA1, container(`resources: {requests: {cpu: 0}, limits: {cpu: 9}}`)), 2, 2, "a1", ""},
		{"an absent resource", deployment(t, 1, container(`resources: {limits: {example.com/gpu: 1}}`)), 1, 0, "", ""},
		{"a sidecar before an init container", deployment(t, 3, onA1, `initContainers: [`+sidecar("1")+`, `+setup+`]`), 3, 1, "a1", "cpu"},
		{"a sidecar after an init container", deployment(t, 3, onA1, `initContainers: [`+setup+`, `+sidecar("1")+`]`), 3, 2, "a1", "cpu"},
		{"a pod-level request", deployment(t, 3, onA1, requesting("cpu: 1"), `resources: {requests: {cpu: 3}}`), 3, 1, "a1", "cpu"},
		{"a pod-level limit alone", deployment(t, 3, onA1, `resources: {limits: {cpu: 3}}`), 3, 1, "a1", "cpu"},
		{"a pod-level limit over a request", deployment(t, 3, onA1, requesting("cpu: 1"), `resources: {limits: {cpu: 3}}`), 3, 3, "a1", ""},
		{"a host port", deployment(t, 4, general, container(`ports: [{containerPort: 80, hostPort: 8080}]`)), 4, 3, "a1 a2 b1", "host port 8080"},
		{"the host's network", deployment(t, 2, onA1, `hostNetwork: true`, container(`ports: [{containerPort: 80}]`)), 2, 1, "a1", "host port 80"},
		{"an init container's port", deployment(t, 2, onA1, `initContainers: [{name: i, image: i, ports: [{containerPort: 1, hostPort: 1}]}]`), 2, 2, "a1", ""},

		{"anti-affinity", deployment(t, 3, general, avoid(zone)), 3, 2, "a1 a2 b1", "anti-affinity allows one pod per " + zone},
		{"anti-affinity without the key", deployment(t, 6, avoid(zone)), 6, 5, usable, "anti-affinity"},
		{"anti-affinity to others", deployment(t, 2, onA1, avoid(hostname, `labelSelector: {matchLabels: {app: db}}`)), 2, 2, "a1", ""},
		{"anti-affinity to all", deployment(t, 2, onA1, avoid(hostname, `labelSelector: {}`)), 2, 1, "a1", "anti-affinity"},
		{"anti-affinity elsewhere", deployment(t, 2, onA1, avoid(hostname, `namespaces: [other]`)), 2, 2, "a1", ""},
		{"anti-affinity in its namespace", deployment(t, 2, onA1, avoid(hostname, `namespaces: [shop]`)), 2, 1, "a1", "anti-affinity"},
		{"anti-affinity to other revisions", deployment(t, 2, onA1, avoid(hostname, `mismatchLabelKeys: [pod-template-hash]`)), 2, 2, "a1", ""},
		{"anti-affinity by ordinal", build(t, "StatefulSet", "replicas: 2", onA1, avoid(hostname, `matchLabelKeys: [apps.kubernetes.io/pod-index]`)), 2, 2, "a1", ""},
		{"self affinity", deployment(t, 3, general, follow(hostname), requesting("cpu: 2")), 3, 2, "a1 a2 b1", "keeps the pods in one " + hostname},
		{"self affinity needs the key", deployment(t, 1, follow(zone)), 1, 1, "a1 a2 b1 windows", ""},

		{"spread counts tainted nodes", deployment(t, 4, general, spread(hostname, 1)), 4, 3, "a1 a2 b1", "counts 0 pods on cordoned"},
		{"spread honours taints", deployment(t, 4, general, spread(hostname, 1, `nodeTaintsPolicy: Honor`)), 4, 4, "a1 a2 b1", ""},
		{"spread ignores affinity", deployment(t, 5, general, spread(zone, 2, `nodeAffinityPolicy: Ignore`)), 5, 4, "a1 a2 b1", "allows 2 pods per " + zone},
		{"spread needs the key", deployment(t, 1, spread(zone, 1)), 1, 1, "a1 a2 b1 windows", ""},
		{"minDomains", deployment(t, 3, general, spread(zone, 1, `minDomains: 3`)), 3, 2, "a1 a2 b1", "2 domains and minDomains is 3"},
		{"spread behind a full zone", deployment(t, 6, general, spread(zone, 1), requesting("cpu: 2")), 6, 5, "a1 a2 b1", "counts 2 pods on b"},
		{"spread with an empty selector", deployment(t, 4, general, spread(hostname, 1, `labelSelector: {}`)), 4, 4, "a1 a2 b1", ""},
		{"spread by label keys", deployment(t, 4, general, spread(hostname, 1, `labelSelector: {}, matchLabelKeys: [app]`)), 4, 3, "a1 a2 b1", "spread"},

		{"a DaemonSet passes a cordon", build(t, "DaemonSet", ""), 6, 6, "a1 a2 b1 cordoned small windows", ""},
		{"a DaemonSet on a small node", build(t, "DaemonSet", "", requesting("cpu: 1")), 6, 5, "a1 a2 b1 cordoned windows", "1 node where it stays Pending"},
		{"a DaemonSet for no node", build(t, "DaemonSet", "", `nodeSelector: {pool: none}`), 0, 0, "", ""},
		{"a DaemonSet with anti-affinity", build(t, "DaemonSet", "", general, avoid(zone)), 4, 2, "a1 a2 b1 cordoned", "anti-affinity"},
		{"a DaemonSet with a spread", build(t, "DaemonSet", "", spread(zone, 1)), 6, 5, "a1 a2 b1 cordoned windows", "Pending"},
		{"a Job", build(t, "Job", "parallelism: 5, completions: 3", onA1, requesting("cpu: 2")), 3, 2, "a1", "cpu"},
		{"a CronJob", build(t, "CronJob", "jobTemplate: {spec: {parallelism: 2}}"), 2, 2, usable, ""},
		{"a Pod", build(t, "Pod", "", general), 1, 1, "a1 a2 b1", ""},
	}
}

func TestSimulate(t *testing.T) {
	nodes := mixedNodes(t)
	for _, c := range append(placeCases(t),
		// These need a kubelet or a RuntimeClass to be seen on a control plane.
		placeCase{"the kubelet heeds NoExecute", deployment(t, 1, `nodeName: control`), 1, 0, "", ""},
		placeCase{"the kubelet heeds the selector", deployment(t, 1, `nodeName: small`, general), 1, 0, "", ""},
		placeCase{"overhead", deployment(t, 3, onA1, requesting("cpu: 1"), `overhead: {cpu: 1}`), 3, 2, "a1", "cpu"},
		placeCase{"a request beyond 64 bits", deployment(t, 1, requesting(`cpu: "1e30"`)), 1, 0, "", ""},
		placeCase{"a malformed pod", deployment(t, -1, `nodeSelector: [x], tolerations: 3, affinity: {podAffinity: []}`), 0, 0, usable, ""},
	) {
		t.Run(c.name, func(t *testing.T) {
			v := Simulate(c.workload, nodes)
			if v.Wanted != c.wanted || v.Fits != c.fits || strings.Join(v.Eligible, " ") != c.eligible {
				t.Errorf("got %d of %d on %v, want %d of %d on [%s]", v.Fits, v.Wanted, v.Eligible, c.fits, c.wanted, c.eligible)
			}
			if !strings.Contains(v.Limit, c.limit) || (v.Limit == "") != (c.limit == "") {
				t.Errorf("limit is %q, want %q", v.Limit, c.limit)
			}
			accounted := len(v.Eligible)
			for _, group := range v.Excluded {
				accounted += len(group.Nodes)
				if len(group.Reasons) == 0 {
					t.Errorf("no reason for %v", group.Nodes)
				}
			}
			if accounted != nodes.Len() {
				t.Errorf("the verdict accounts for %d of %d nodes", accounted, nodes.Len())
			}
		})
	}
}

func TestEveryReasonIsGiven(t *testing.T) {
	const selector = `nodeSelector needs node-role.kubernetes.io/control-plane=""`
	got := Simulate(deployment(t, 3, `nodeSelector: {node-role.kubernetes.io/control-plane: ""}`, requesting("cpu: 1")), mixedNodes(t)).Excluded
	want := []Exclusion{
		{[]string{"a1", "a2", "b1", "windows"}, []string{selector + " (no such label)"}},
		{[]string{"control"}, []string{selector + ` (node has "true")`, "taint CriticalAddonsOnly=true:NoExecute is not tolerated"}},
		{[]string{"cordoned"}, []string{selector + " (no such label)", "cordoned"}},
		{[]string{"infra"}, []string{selector + " (no such label)", "taint dedicated=infra:NoSchedule is not tolerated"}},
		{[]string{"small"}, []string{selector + " (no such label)", "the pod requests cpu 1 (allocatable is 500m)"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func (v Verdict) sentence() string { return strings.Join(v.Clauses(), "; ") }

func TestClauses(t *testing.T) {
	for _, c := range []struct {
		workload kube.Workload
		want     string
	}{
		{deployment(t, 2), "room for 2 of 2 pods; eligible: a1, a2, b1 and 2 more"},
		{deployment(t, 4, general, avoid(hostname)), "room for 3 of 4 pods; eligible: a1, a2 and b1; anti-affinity allows one pod per kubernetes.io/hostname; cordoned: cordoned; "},
		{deployment(t, 1, require(`{key: gpu, operator: Exists}`, `{key: rank, operator: Gt, values: ["5"]}`)), `a1: node affinity needs label gpu (no such label) or rank above "5" (node has "1")`},
		{build(t, "DaemonSet", "", `nodeSelector: {kubernetes.io/os: linux}`, requesting("cpu: 1")), "stays Pending; small: the pod requests cpu 1"},
		{build(t, "DaemonSet", "", `nodeSelector: {gpu: "\e[2J"}`), `no pod is wanted; no node is eligible; a1, a2, b1 and 3 more: nodeSelector needs gpu="\x1b[2J"`},
	} {
		if got := Simulate(c.workload, mixedNodes(t)).sentence(); !strings.Contains(got, c.want) {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestExplainStaysShortOnALargeCluster(t *testing.T) {
	nodes := largeCluster()
	for _, fragment := range []string{`nodeSelector: {kubernetes.io/hostname: gone}`, `nodeSelector: {serial: none}`, requesting("memory: 1Ti")} {
		if got := Simulate(deployment(t, 1, fragment), nodes).sentence(); len(got) > 1000 {
			t.Errorf("%d bytes for %s: %.300s", len(got), fragment, got)
		}
	}
}

func TestNotSimulated(t *testing.T) {
	for fragment, want := range map[string]string{
		follow(hostname, `labelSelector: {matchLabels: {app: db}}`): "pod affinity depends on where other pods run",
		avoid(hostname, `labelSelector: {matchLabels: {app: db}}`):  "pod anti-affinity depends on where other pods run",
		follow(hostname):                   "starts in the smallest, it places only 3",
		`runtimeClassName: gvisor`:         "RuntimeClass",
		`schedulerName: volcano`:           `"volcano"`,
		`schedulingGates: [{name: a}]`:     "gates",
		`resourceClaims: [{name: a}]`:      "devices",
		`schedulerName: default-scheduler`: "",
	} {
		v := Simulate(deployment(t, 4, fragment), mixedNodes(t))
		if got := strings.Join(v.NotSimulated, "; "); v.Fits != 4 || !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: %d fit with %q, want 4 with %q", fragment, v.Fits, got, want)
		}
	}
}

func TestWindows(t *testing.T) {
	for fragment, atRisk := range map[string]bool{
		``:                    true,
		`os: {name: linux}`:   true,
		`os: {name: windows}`: false,
		general:               false,
		`nodeSelector: {kubernetes.io/os: linux}`:                                                          false,
		`nodeSelector: {kubernetes.io/os: windows}`:                                                        false,
		require(`{key: kubernetes.io/os, operator: In, values: [linux, windows]}`):                         false,
		require(`{key: kubernetes.io/os, operator: NotIn, values: [linux]}`):                               false,
		require(`{key: kubernetes.io/os, operator: In, values: [linux]}`, `{key: pool, operator: Exists}`): true,
	} {
		if got := Simulate(deployment(t, 1, fragment), mixedNodes(t)).Windows; slices.Equal(got, []string{"windows"}) != atRisk {
			t.Errorf("%s: got %v", fragment, got)
		}
	}
}

type rolloutCase struct {
	workload kube.Workload
	problem  string
}

// surgeCases are Deployments on testdata/mixed.yaml that must surge to roll. The scheduler's test runs them too.
func surgeCases(t *testing.T) []rolloutCase {
	port := container(`ports: [{containerPort: 80, hostPort: 80}]`)
	perRevision := `matchLabelKeys: [pod-template-hash]`
	return []rolloutCase{
		{deployment(t, 3, general, avoid(hostname)), "anti-affinity"},
		{deployment(t, 2, general, avoid(hostname)), ""},
		{deployment(t, 3, general, avoid(hostname, perRevision)), ""},
		{deployment(t, 3, general, avoid(hostname, perRevision), port), "host port 80"},
		{deployment(t, 1, onA1, requesting("cpu: 3")), "allocatable cpu"},
		{deployment(t, 3, general, spread(hostname, 1)), "spread"},
		{deployment(t, 3, general, spread(hostname, 1, perRevision)), ""},
	}
}

func TestDeadlock(t *testing.T) {
	strategy := func(fields string) kube.Workload {
		return build(t, "Deployment", "replicas: 3, strategy: {"+fields+"}", general, avoid(hostname))
	}
	const surging = "updateStrategy: {rollingUpdate: {maxSurge: 10%, maxUnavailable: 0}}"
	port := container(`ports: [{containerPort: 80, hostPort: 80}]`)
	for i, c := range append(surgeCases(t), []rolloutCase{
		{deployment(t, 4, general, tolerated, avoid(hostname)), ""},
		{strategy("type: Recreate"), ""},
		{strategy("rollingUpdate: {maxSurge: 0, maxUnavailable: 1}"), ""},
		{strategy("rollingUpdate: {maxSurge: 0, maxUnavailable: 10%}"), ""},
		{strategy("rollingUpdate: {maxUnavailable: 33%}"), "comes to 0 of 3"},
		{strategy("rollingUpdate: {maxUnavailable: 34%}"), ""},
		{build(t, "StatefulSet", "replicas: 3", general, avoid(hostname)), ""},
		{build(t, "DaemonSet", "", port), ""},
		{build(t, "DaemonSet", surging), ""},
		{build(t, "DaemonSet", surging, port), "host port 80"},
		{build(t, "DaemonSet", surging, avoid(hostname)), "anti-affinity"},
		{build(t, "DaemonSet", surging, requesting("cpu: 300m")), "only one on small"},
	}...) {
		got := Simulate(c.workload, mixedNodes(t)).Deadlock
		if !strings.Contains(got, c.problem) || (got == "") != (c.problem == "") || strings.Contains(got, RolloutFix) {
			t.Errorf("case %d: got %q, want %q", i, got, c.problem)
		}
	}
}

func TestHugeReplicaCount(t *testing.T) {
	var unsized strings.Builder
	for _, name := range []string{"a", "b"} {
		fmt.Fprintf(&unsized, "---\n{kind: Node, metadata: {name: %s, labels: {%s: %[1]s}}}\n", name, zone)
	}
	v := Simulate(deployment(t, unlimited, spread(zone, 1)), parse(t, []byte(unsized.String())))
	if v.Fits != unlimited || len(v.NotSimulated) != 2 {
		t.Errorf("on nodes of no stated size, %d fit with %q", v.Fits, v.NotSimulated)
	}
	if v := Simulate(deployment(t, unlimited, general, spread(zone, 1)), mixedNodes(t)); v.Fits != 221 {
		t.Errorf("%d fit, want 110 in zone b and 111 in zone a", v.Fits)
	}
}
