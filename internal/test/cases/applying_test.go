package cases

import (
	"fmt"
	"strings"
	"testing"

	"refit/internal/test/testenv"
	"refit/internal/test/testenv/apiserver"
)

func TestApplyingCases(t *testing.T) {
	Shared(t, "too-big-for-client-apply").Findings("check").Want(Finding{Code: "too-big", Severity: "note"}, "kubectl apply --server-side")
	Shared(t, "recreate-over-live-rolling").Findings("check").Want(Finding{Code: "immutable", Severity: "note"}, "server-side apply refuses")
	Shared(t, "runtime-class-ignored").Run("check").WantStatus(0).WantStdout("1/1")
}

// configOfSize has characters that JSON escapes, and an annotation, which counts twice.
func configOfSize(n int) string {
	return fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: big, namespace: default, annotations: {a: b}}\ndata: {page: \"<é>\\n%s\"}\n", strings.Repeat("x", n))
}

// largestConfig is the largest of those that a client-side apply takes.
const largestConfig = 261948

func TestTooBigIsSaidByCheckOrOfTheOverlay(t *testing.T) {
	tooBig := Finding{Code: "too-big"}
	With(t, configOfSize(largestConfig), "").Findings("check").WantNone(tooBig)
	vendors := With(t, configOfSize(largestConfig+1), "")
	vendors.Findings("check").Want(tooBig)
	vendors.Run("render").WantStatus(0).WantNowhere("too-big")
	With(t, configOfSize(largestConfig), "objects: [{kind: ConfigMap, name: big, patch: {data: {a: b}}}]").Run("render").WantStatus(0).WantStderr("too-big")
}

func TestApplyingAgreesWithKubectl(t *testing.T) {
	kubectl := testenv.Tool(t, "kubectl") + " --cache-dir cache --kubeconfig " + apiserver.Start(t).Kubeconfig
	for extra, status := range []int{0, 1} {
		With(t, configOfSize(largestConfig+extra), "").Shell(kubectl + " apply --dry-run=server -f release.yaml").WantStatus(status)
	}
	for i, spec := range []string{"", "strategy: {type: RollingUpdate}", "strategy: {rollingUpdate: {}}", "strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}"} {
		web := Workload{Name: fmt.Sprint("web", i), Namespace: "default", Spec: spec}
		c := With(t, web.YAML(), `workloads: [{name: "*", strategy: {type: Recreate}}]`)
		c.Shell(kubectl + " apply --server-side -f release.yaml").WantStatus(0)
		apply := "refit render | " + kubectl + " apply --server-side -f -"
		if notes := c.Findings("check").Matching(Finding{Code: "immutable"}); len(notes) > 0 {
			c.Shell(apply).WantStatus(1).WantStderr("rollingUpdate: Forbidden")
			_, fix, _ := strings.Cut(notes[0].Message, "kubectl")
			c.Shell(kubectl + fix).WantStatus(0)
		}
		c.Shell(apply).WantStatus(0)
	}
}

func TestARuntimeClassAddsToPlacement(t *testing.T) {
	node := func(name, labels string) string {
		return "{apiVersion: v1, kind: Node, metadata: {name: " + name + ", labels: {" + labels + "}}, status: {allocatable: {cpu: 1, pods: 9}}}"
	}
	c := With(t, Release(
		Workload{Name: "web", Container: "resources: {requests: {cpu: 400m}}"}.YAML(),
		"{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: vm}, handler: vm, overhead: {podFixed: {cpu: 250m}}, scheduling: {nodeSelector: {vm: kvm}}}",
	), `nodes: nodes.yaml
workloads: [{name: web, runtimeClassName: vm, replicas: per-node}]
profiles: {two: {workloads: [{name: web, replicas: 2}]}}
`)
	c.Write("nodes.yaml", Release(node("a", "vm: kvm"), node("b", "")))
	c.Run("diff").WantChanges("+runtimeClassName: vm", "+replicas: 1")
	c.Findings("check", "-p", "two").Want(Finding{Code: "unschedulable"}, "room for 1 of 2")
}
