package cases

import "testing"

func TestJudgedAfterTheMove(t *testing.T) {
	t.Run("corpus", func(t *testing.T) {
		Shared(t, "judged-before-the-move").Findings("check").Want(Finding{Code: "suspect", Severity: "warning"}, "hostNetwork", "guarded")
	})

	release := Release(
		"{apiVersion: v1, kind: Namespace, metadata: {name: strict, labels: {pod-security.kubernetes.io/enforce: baseline}}}",
		"{apiVersion: v1, kind: LimitRange, metadata: {name: small, namespace: capped}, spec: {limits: [{type: Container, max: {memory: 100Mi}}]}}",
		Workload{Kind: "DaemonSet", Name: "probe", Container: "securityContext: {privileged: true}\nresources: {limits: {memory: 1Gi}}"}.YAML(),
	)
	t.Run("no move", func(t *testing.T) { With(t, release, "").Findings("check").WantQuiet() })
	t.Run("under a Pod Security level", func(t *testing.T) {
		c := With(t, release, "namespaces: {shop: strict}")
		c.Findings("check").Want(Finding{Code: "suspect", Severity: "warning"}, "privileged", "strict")
		c.Run("render", "--strict").WantStatus(1)
	})
	t.Run("under a LimitRange", func(t *testing.T) {
		With(t, release, "namespaces: {shop: capped}").Findings("check").Want(Finding{Code: "suspect", Severity: "warning"}, "LimitRange", "100Mi")
	})
	t.Run("under a level that a patch takes away", func(t *testing.T) {
		With(t, release, "namespaces: {shop: strict}\nobjects: [{kind: Namespace, name: strict, patch: {metadata: {labels: null}}}]").Findings("check").WantQuiet()
	})
}

func TestJudgedAgainstEditedSiblings(t *testing.T) {
	blocked := Finding{Code: "suspect", Severity: "warning", Message: "drains"}
	t.Run("corpus", func(t *testing.T) {
		Shared(t, "judged-against-unedited-sibling").Findings("check").Want(blocked)
	})

	release := Release(
		"{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: tills, namespace: shop}, spec: {minAvailable: 4, selector: {matchExpressions: [{key: app, operator: Exists}]}}}",
		Workload{Name: "till-a", Spec: "replicas: 2"}.YAML(), Workload{Name: "till-b", Spec: "replicas: 2"}.YAML(), Workload{Name: "till-c", Spec: "replicas: 2"}.YAML(),
	)
	for name, c := range map[string]struct {
		rules     string
		isBlocked bool
	}{
		"one lowered":              {"workloads: [{name: till-a, replicas: 1}]", false},
		"two lowered":              {"workloads: [{name: till-a, replicas: 1}, {name: till-c, replicas: 1}]", true},
		"one makes up for another": {"workloads: [{name: till-a, replicas: 0}, {name: till-c, replicas: 3}]", false},
		"one dropped":              {"objects: [{kind: Deployment, name: till-b, drop: true}]", true},
		"the budget lowered too":   {"workloads: [{name: '*', replicas: 1}]\nobjects: [{kind: PodDisruptionBudget, name: tills, patch: {spec: {minAvailable: 2}}}]", false},
		"the budget raised":        {"objects: [{kind: PodDisruptionBudget, name: tills, patch: {spec: {minAvailable: 6}}}]", true},
	} {
		t.Run(name, func(t *testing.T) {
			if findings := With(t, release, c.rules).Findings("check"); c.isBlocked {
				findings.Want(blocked, "tills")
			} else {
				findings.WantQuiet()
			}
		})
	}
}

func TestNamesakesInTwoGroups(t *testing.T) {
	t.Run("corpus", func(t *testing.T) {
		Shared(t, "namesakes-in-two-groups").Run("diff").WantStatus(0).WantChanges("-spec: {order: 1}", "+spec: {order: 5}")
	})

	release := Release(
		"apiVersion: sql.example.com/v1\nkind: Cluster\nmetadata: {name: main, namespace: shop}\nsize: 1",
		"apiVersion: queue.example.com/v1beta1\nkind: Cluster\nmetadata: {name: main, namespace: shop}\nsize: 2",
	)
	t.Run("each by its group", func(t *testing.T) {
		With(t, release, "objects: [{kind: Cluster.sql.example.com, name: main, patch: {size: 7}}]").Run("diff", "--strict").WantStatus(0).WantChanges("-size: 1", "+size: 7")
		With(t, release, "objects: [{kind: Cluster.queue.example.com, name: '*', patch: {size: 7}}]").Run("diff", "--strict").WantStatus(0).WantChanges("-size: 2", "+size: 7")
	})
	t.Run("no group", func(t *testing.T) {
		With(t, release, "objects: [{kind: Cluster, name: main, drop: true}]").Run("render").WantStatus(1).
			WantStderr("[ambiguous]", "Cluster.sql.example.com", "Cluster.queue.example.com")
	})
	t.Run("another group", func(t *testing.T) {
		With(t, release, "objects: [{kind: Cluster.cache.example.com, name: main, drop: true}]").Findings("check").Want(Finding{Code: "no-match", Severity: "error"})
	})
	t.Run("moved together", func(t *testing.T) { With(t, release, "namespaces: {shop: store}").Findings("check").WantQuiet() })
	t.Run("workloads", func(t *testing.T) {
		c := With(t, Release(Workload{Name: "till", Spec: "replicas: 1"}.YAML(), customDeployment), "workloads: [{kind: Deployment.edge.example.com, name: till, replicas: 9}]").Lock()
		c.Run("diff", "--strict", "--locked").WantStatus(0).WantChanges("-replicas: 4", "+replicas: 9")
	})
}

const customDeployment = `
apiVersion: edge.example.com/v1
kind: Deployment
metadata: {name: till, namespace: shop}
spec:
  replicas: 4
  template:
    spec:
      containers: [{name: main, image: "registry.example.com/edge:1"}]`

func TestAdviceNamesTheGroup(t *testing.T) {
	t.Run("corpus", func(t *testing.T) {
		Shared(t, "advice-omits-group").RunListed()[1].WantStdout("kubectl delete service.serving.knative.dev/hello -n acme")
	})

	builtin := Workload{Name: "till"}.YAML()
	for name, c := range map[string]struct{ next, want, wrong string }{
		"the custom one goes":   {builtin, "kubectl delete deployment.edge.example.com/till -n shop", "deployment/till"},
		"the built-in one goes": {customDeployment, "kubectl delete deployment/till -n shop", "deployment.edge"},
	} {
		t.Run(name, func(t *testing.T) {
			folder := With(t, Release(builtin, customDeployment), "").Lock()
			folder.Write("next.yaml", c.next)
			folder.Run("check", "next.yaml").WantStdout(c.want).WantNowhere(c.wrong)
		})
	}
}

func TestOwnLabelIsBlamedOnThePatch(t *testing.T) {
	t.Run("corpus", func(t *testing.T) {
		c := Shared(t, "own-label-blamed-on-vendor")
		c.Run("render", "--strict").WantStatus(1).WantNowhere("vendor's file")
		c.Findings("check").WantCount(1, Finding{})
	})

	release := Release("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}", Workload{Name: "till", Pod: "hostPID: true\nhostIPC: true"}.YAML())
	found := With(t, release, "objects: [{kind: Namespace, name: shop, patch: {metadata: {labels: {pod-security.kubernetes.io/enforce: baseline}}}}]").Findings("check")
	found.Want(Finding{Severity: "warning", File: "refit.yaml", Line: 4}, "hostPID", "hostIPC")
	found.WantCount(1, Finding{})
}
