package cases_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"refit/internal/test/cases"
	"refit/internal/test/testenv"
	"refit/internal/test/testenv/controlplane"
)

// blockOfClustersPage returns the first fenced block of the page that starts with the given text.
func blockOfClustersPage(t *testing.T, start string) string {
	_, rest, found := strings.Cut(string(testenv.Read(t, testenv.Root("docs", "clusters.md"))), "\n"+start)
	if !found {
		t.Fatalf("the page has no %q", start)
	}
	block, _, _ := strings.Cut(rest, "```")
	return start + block
}

func roomCase(t *testing.T, rules, moreObjects string) *cases.Case {
	c := cases.Copy(t, testenv.Root("testdata", "shop"))
	c.Write("refit.yaml", cases.Overlay("nodes: cluster.yaml\n"+rules))
	c.Write("cluster.yaml", c.Read("cluster.yaml")+moreObjects)
	return c
}

func TestFitsNowIsGivenOnlyWithPods(t *testing.T) {
	c := roomCase(t, "", "")
	c.Run("check", "--format", "json").WantStdout(`"fitsNow": 2`, `"asked": "9Gi"`, `"free": "10Gi"`)
	nodes, _, _ := strings.Cut(c.Read("cluster.yaml"), "---\napiVersion: v1\nkind: Pod")
	c.Write("cluster.yaml", nodes)
	c.Run("check", "--strict", "--format", "json").WantStatus(0).WantNowhere("fitsNow").WantStdout(`"free": "16Gi"`)
}

func TestPoolsTurnErrorsIntoNotes(t *testing.T) {
	const onGPUs = "workloads: [{name: search, nodeSelector: {pool: gpu}, tolerations: [{key: nvidia.com/gpu, operator: Exists}]}]\n"
	unschedulable := func(severity string) cases.Finding { return cases.Finding{Code: "unschedulable", Severity: severity} }
	roomCase(t, onGPUs, "").Findings("check").Want(unschedulable("error"))
	roomCase(t, onGPUs+blockOfClustersPage(t, "pools:"), "").Findings("check").Want(unschedulable("note"), "pool gpu could start a node")

	c := roomCase(t, onGPUs+blockOfClustersPage(t, "pools:")+"profiles: {small: {pools: [{name: gpu, labels: {pool: gpu}, max: 1, allocatable: {cpu: 8, memory: 7Gi, pods: 9}}]}}\n", "")
	c.Findings("check", "-p", "small").Want(unschedulable("error"))

	const nodePool = "---\n{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: any}, spec: {template: {spec: {requirements: [{key: pool, operator: Exists}]}}}}"
	roomCase(t, "", nodePool).Findings("check").Want(cases.Finding{Code: "no-room", Severity: "note"}, "NodePool any could start a node")

	roomCase(t, "pools: [{name: a, taints: [{key: a, effect: NoSchedul}]}]", "").Run("check").WantStatus(2).WantStderr("refit.yaml:", `did you mean "NoSchedule"`)
}

func TestAPoolsAllocatableNeedNotCountPods(t *testing.T) {
	roomCase(t, "pools: [{name: more, labels: {pool: infra}, allocatable: {memory: 8Gi}}]", "").Findings("check").Want(cases.Finding{Code: "no-room", Severity: "note"})
}

const shopRules = `
---
{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: restricted}}}
---
{apiVersion: v1, kind: LimitRange, metadata: {name: small, namespace: shop}, spec: {limits: [{type: Container, default: {memory: 1Gi}}]}}
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: team, namespace: shop}, spec: {hard: {requests.memory: 8Gi}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: there, namespace: shop}, data: {password: hunter2}}
---
{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: heavy}, handler: heavy, overhead: {podFixed: {memory: 1100Mi}}}
`

const mounts = `
objects:
  - kind: Deployment
    name: search
    patch:
      spec:
        template:
          spec:
            volumes:
              - {name: a, configMap: {name: there}}
              - {name: b, configMap: {name: absent}}
              - {name: c, configMap: {name: spare, optional: true}}
`

func wantShopRules(found cases.Findings) {
	found.Want(cases.Finding{Code: "suspect", Message: "Pod Security violation"}, "in the cluster")
	found.Want(cases.Finding{Code: "suspect", Message: "above the default limit 1Gi of LimitRange small"})
	found.Want(cases.Finding{Code: "over-quota"}, "9Gi of the 8Gi allowed")
	found.Want(cases.Finding{Code: "no-room", Severity: "warning"}, "room for 2 of 3")
	found.Want(cases.Finding{Message: "has no ConfigMap"}, `"absent"`)
	found.WantCount(1, cases.Finding{Message: "has no ConfigMap"})
}

func TestWhatAdmitsPodsComesFromTheNodeList(t *testing.T) {
	wantShopRules(roomCase(t, mounts, shopRules).Findings("check"))
	roomCase(t, "workloads: [{name: search, runtimeClassName: heavy}]", shopRules).Findings("check").Want(cases.Finding{Code: "unschedulable"}, "room for 2 of 3")

	// The vendor's Namespace keeps the cluster's label, unless it has its own.
	for labels, count := range map[string]int{"{}": 1, "{pod-security.kubernetes.io/enforce: baseline}": 0} {
		c := roomCase(t, "", shopRules)
		c.Write("release.yaml", c.Read("release.yaml")+"---\napiVersion: v1\nkind: Namespace\nmetadata: {name: shop, labels: "+labels+"}\n")
		c.Findings("check").WantCount(count, cases.Finding{Message: "seccompProfile"})
	}

	c := roomCase(t, "", shopRules)
	c.Write("release.yaml", strings.Replace(c.Read("release.yaml"), ", namespace: shop", "", 1))
	c.Findings("check").Want(cases.Finding{Code: "passed-over"}, "1 workload with no namespace")
}

func TestALiveClusterIsOnlyRead(t *testing.T) {
	plane := controlplane.Start(t, controlplane.Options{Users: []string{"reader", "narrow", "tenant", "guest"}, Audit: true})
	c := roomCase(t, mounts, shopRules)
	command := exec.Command(testenv.Tool(t, "kubectl"), "--kubeconfig", plane.Kubeconfig, "--cache-dir", t.TempDir(), "create", "--validate=false", "-f", "-")
	bind := func(user, role string) string {
		return "---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: " + user + "}, subjects: [{kind: User, name: " + user + "}], roleRef: {kind: ClusterRole, name: " + role + "}}\n"
	}
	command.Stdin = strings.NewReader(blockOfClustersPage(t, "apiVersion: rbac") + bind("reader", "refit-check") + bind("narrow", "nodes") + `---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: nodes}, rules: [{apiGroups: [""], resources: [nodes], verbs: [list]}]}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: default}}
---
` + c.Read("cluster.yaml") + `---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: tenant, namespace: shop}, rules: [{apiGroups: [""], resources: [namespaces, limitranges, resourcequotas, configmaps], verbs: [get, list]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: tenant, namespace: shop}, subjects: [{kind: User, name: tenant}], roleRef: {kind: Role, name: tenant}}
` + bind("tenant", "nodes"))
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	c.Write("release.yaml", c.Read("release.yaml")+"---\napiVersion: monitoring.example.com/v1\nkind: Monitor\nmetadata: {name: search}\n")
	as := func(user string, args ...string) []string {
		return append(args, "--cluster", "--kubeconfig", plane.KubeconfigOf(user))
	}

	c.Run(as("reader", "snapshot", "-o", "saved.yaml")...).WantStatus(0).WantNowhere("permission")
	if strings.Contains(c.Read("saved.yaml"), "hunter2") {
		t.Errorf("the snapshot has a password:\n%s", c.Read("saved.yaml"))
	}
	for _, found := range []cases.Findings{c.Findings(as("reader", "check")...), c.Findings("check", "--nodes", "saved.yaml")} {
		wantShopRules(found)
		found.Want(cases.Finding{Code: "api-version-not-served", Target: "Monitor//search"}, "the release does not define it")
		found.WantCount(1, cases.Finding{Code: "api-version-not-served"})
		found.WantNone(cases.Finding{Code: "passed-over"})
	}
	c.Run(as("reader", "snapshot", "-o", plane.KubeconfigOf("reader"))...).WantStatus(2).WantStderr("is an input")

	c.Run(as("narrow", "check")...).WantStatus(0).WantStdout("3/3  ", "note [passed-over]", "configmaps or pods").WantNowhere("no-room", "karpenter")
	c.Run(as("narrow", "snapshot")...).WantStatus(0).WantStderr("no permission to list")
	c.Findings(as("guest", "check")...).Want(cases.Finding{Code: "passed-over", Severity: "warning"}, "list nodes,")
	c.Run(as("guest", "check", "-p", "auto")...).WantStatus(2).WantStderr("ask for permission to list the nodes")
	c.Write("per-node.yaml", cases.Overlay("workloads: [{name: search, replicas: per-node}]"))
	c.Run(as("guest", "render", "-f", "per-node.yaml")...).WantStatus(2).WantStderr("ask for permission to list the nodes")

	found := c.Findings(as("tenant", "check")...)
	for _, message := range []string{"podSecurity: restricted", "LimitRange small", "9Gi of the 8Gi allowed", "has no ConfigMap", "quotas outside shop"} {
		found.Want(cases.Finding{Message: message})
	}
	found.WantCount(1, cases.Finding{Message: "has no ConfigMap"})
	found.WantNone(cases.Finding{Code: "apply-order"})

	requests := plane.RequestsOf(t, "reader")
	for _, request := range requests {
		if request.Verb != "get" && (request.Verb != "list" || !strings.Contains(request.URI, "limit=")) || strings.Contains(request.URI, "secrets") {
			t.Errorf("refit asked to %s %s", request.Verb, request.URI)
		}
	}
	if len(requests) == 0 {
		t.Error("the audit log is empty")
	}
}

// searches returns so many copies of the shop's Deployment, each with one pod of 3Gi.
func searches(c *cases.Case, count int) string {
	var documents []string
	for i := range count {
		documents = append(documents, strings.NewReplacer("search", fmt.Sprint("search-", i), "replicas: 3", "replicas: 1").Replace(c.Read("release.yaml")))
	}
	return strings.Join(documents, "---\n")
}

func TestWorkloadsShareAnAutoscalersLimit(t *testing.T) {
	const pool = "pools: [{name: more, labels: {pool: infra}, allocatable: {memory: 9Gi}, max: 3}]\n"
	const nodePool = "---\n{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: any}, spec: {limits: {memory: 12Gi}, template: {metadata: {labels: {pool: infra}}}}, status: {resources: {memory: 3Gi}}}"
	for name, test := range map[string]struct {
		rules, objects string
		fit, tooMany   int
	}{
		"a pool":            {pool, "", 5, 7},
		"a NodePool":        {"", nodePool, 5, 7},
		"both":              {pool, nodePool, 8, 10},
		"a pool of no node": {"pools: [{name: more, labels: {pool: new}, allocatable: {memory: 9Gi}, max: 1}]\nworkloads: [{name: '*', nodeSelector: {pool: new}}]", "", 3, 4},
	} {
		t.Run(name, func(t *testing.T) {
			c := roomCase(t, test.rules, test.objects)
			fit, tooMany := searches(c, test.fit), searches(c, test.tooMany)
			c.Write("release.yaml", fit)
			c.Run("check", "--strict").WantStatus(0).WantStdout("could start a node")
			c.Write("release.yaml", tooMany)
			found := c.Findings("check")
			found.Want(cases.Finding{Code: "no-room", Severity: "warning"}, fmt.Sprintf("ask for %dGi memory", 3*test.tooMany), "may add only")
			found.WantCount(1, cases.Finding{Code: "no-room"})
		})
	}
}

func TestTheNearestPoolSaysWhyItStartsNoNode(t *testing.T) {
	const nodePools = `---
{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: another}, spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule}]}}}}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: batch}
spec: {template: {metadata: {labels: {pool: batch}}, spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot]}]}}}
`
	const onBatch = "workloads: [{name: search, nodeSelector: {pool: batch}}]\n"
	for _, test := range [][3]string{
		{"workloads: [{name: search, nodeSelector: {pool: batch, karpenter.sh/capacity-type: on-demand}}]", nodePools,
			`NodePool batch would start no node for it: the pod needs karpenter.sh/capacity-type="on-demand" (it offers karpenter.sh/capacity-type="spot")`},
		{onBatch + "pools: [{name: b, labels: {pool: batch}, taints: [{key: gpu, effect: NoSchedule}]}]", "", "pool b would start no node for it: taint gpu:NoSchedule"},
		{onBatch + "pools: [{name: b, labels: {pool: batch}, allocatable: {memory: 1Gi}}]", "", "allocatable is too small"},
		{onBatch + "pools: [{name: b, labels: {pool: batch}, allocatable: {memory: 4Gi}, max: 2}]", "", "pool b could add room for only 2 pods"},
	} {
		roomCase(t, test[0], test[1]).Findings("check").Want(cases.Finding{Code: "unschedulable", Severity: "error"}, test[2])
	}
}

func TestANewNodeIsNoHelpToADaemonSet(t *testing.T) {
	c := roomCase(t, "", "")
	c.Write("release.yaml", strings.NewReplacer("Deployment", "DaemonSet", "  replicas: 3\n", "").Replace(c.Read("release.yaml")))
	c.Run("check").WantStdout("[no-room]", "make room on those nodes").WantNowhere("add a node")
}

func TestAFullQuotaStallsARollout(t *testing.T) {
	const running = `---
apiVersion: v1
kind: Pod
metadata: {name: search-a-a, namespace: shop, ownerReferences: [{kind: ReplicaSet, name: search-a, controller: true}]}
spec: {nodeName: infra-b, containers: [{name: search, resources: {requests: {memory: 3Gi}}}]}
`
	quota := func(memory string) string {
		return "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: team, namespace: shop}, spec: {hard: {requests.memory: " + memory + "}}}\n"
	}
	const one, stalled = "workloads: [{name: search, replicas: 1}]", "over-quota"
	roomCase(t, one, running+quota("5Gi")).Findings("check").Want(cases.Finding{Code: stalled}, "has 2Gi of requests.memory left", "maxSurge: 0")
	roomCase(t, one, running+quota("6Gi")).Findings("check").WantNone(cases.Finding{Code: stalled})
	roomCase(t, one, quota("5Gi")).Findings("check").WantNone(cases.Finding{Code: stalled})
	roomCase(t, "workloads: [{name: search, replicas: 1, strategy: {type: Recreate}}]", running+quota("5Gi")).Findings("check").WantNone(cases.Finding{Code: stalled})
}

func TestANamespaceThatNobodyCreates(t *testing.T) {
	const moved = "namespaces: {shop: store}\n"
	missing := cases.Finding{Code: "apply-order"}
	roomCase(t, moved, shopRules).Findings("check").Want(cases.Finding{Code: "apply-order", Severity: "note", Target: "Namespace//store"}, "the 1 object in it")
	roomCase(t, moved+"add: [{apiVersion: v1, kind: Namespace, metadata: {name: store}}]", shopRules).Findings("check").WantNone(missing)
	roomCase(t, "", shopRules).Findings("check").WantNone(missing)
	roomCase(t, moved, "").Findings("check").WantNone(missing)
}

func TestAConfigMapCountsOnlyInItsNamespace(t *testing.T) {
	const bundle = "workloads: [{name: search, caBundle: {configMap: ca}}]\n"
	for namespace, count := range map[string]int{"shop": 0, "other": 1} {
		c := roomCase(t, bundle+"add: [{apiVersion: v1, kind: ConfigMap, metadata: {name: ca, namespace: "+namespace+"}, data: {ca.crt: x}}]", shopRules)
		c.Findings("check").WantCount(count, cases.Finding{Message: "has no ConfigMap"})
	}
}
