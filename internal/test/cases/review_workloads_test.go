package cases_test

import (
	"strings"
	"testing"

	"refit/internal/test/cases"
)

const monitored = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web, version: 1.0.0}}
    spec:
      nodeSelector: {disk: hdd}
      containers:
        - name: main
          image: example.com/web:v1.0.0-alpine
          args: [--tls=on]
          env: [{name: HELPER_IMAGE, value: "example.com/helper:3.1"}]
          ports: [{name: monitoring, containerPort: 7472}]
          resources: {limits: {memory: 1Gi}}
          readinessProbe: {httpGet: {path: /ready, port: 80}}
`

func TestAWorkloadThatChangesBeyondItsImagesIsNamed(t *testing.T) {
	const named = "does not judge\n  Deployment/shop/web"
	for _, change := range []struct{ from, to, want string }{
		{"7472", "9120", named + " gains port 9120; loses port 7472\n"},
		{"--tls=on", "--quiet", named + " gains --quiet; loses --tls\n"},
		{"--tls=on", "--tls=off", named + "\n"},
		{"/ready", "/healthz", named + "\n"},
		{"helper:3.1", "helper:3.2", ""},
		{"1Gi", "2Gi", ""},
		{"nodeSelector: {disk: hdd}", "tolerations: [{operator: Exists}]", ""},
		{"nodeSelector:", "hostPID: true\n      nodeSelector:", ""},
		{"version:", "helm.sh/chart: web-7.2, version:", ""},
	} {
		next := strings.NewReplacer("1.0.0", "1.1.0", change.from, change.to).Replace(monitored)
		c := upgrading(t, monitored, next, "workloads: [{name: web, replicas: 2}]")
		c.Write("release.yaml", next)
		if result := c.Run("upgrade", "next.yaml", "--dry-run"); change.want == "" {
			result.WantStdout("Restarts").WantNowhere("does not judge")
		} else {
			result.WantStdout(change.want)
		}
	}
}

func TestAVersionThatStaysHidesNoChange(t *testing.T) {
	c := upgrading(t, monitored, strings.Replace(monitored, "--tls=on", "--tls=off", 1), "")
	c.Run("upgrade", "next.yaml", "--dry-run").WantStdout("does not judge\n  Deployment/shop/web\n")
}

func TestAFlagThatMovesBetweenContainersIsNotGained(t *testing.T) {
	pod := func(first, second string) string {
		return inShop("v1", "Pod", "web", "spec: {containers: [{name: a, image: a, args: ["+first+"]}, {name: b, image: b, args: ["+second+"]}]}")
	}
	upgrading(t, pod("--x", "--y"), pod("--y", "--x, --z"), "").Run("upgrade", "next.yaml", "--dry-run").WantStdout("Pod/shop/web gains --z\n")
}

func TestAServiceOfTheUsersThatNamesNoPort(t *testing.T) {
	service := func(app, port string) string {
		return strings.TrimSpace(inShop("v1", "Service", "metrics", "spec: {selector: {app: "+app+"}, ports: [{port: 80, "+port+"}]}"))
	}
	patched := func(patch string) string { return "objects: [{kind: Service, name: metrics, patch: " + patch + "}]" }
	const moved = "\nnamespaces: {shop: mine}"
	right, wrong := service("web", "targetPort: monitoring"), service("web", "targetPort: http")
	for name, c := range map[string]struct {
		vendors, rules string
		count          int
	}{
		"added":              {"", "add: [" + wrong + "]" + moved, 1},
		"added, and right":   {"", "add: [" + right + "]" + moved, 0},
		"another protocol":   {"", "add: [" + service("web", "targetPort: monitoring, protocol: UDP") + "]", 1},
		"a number":           {"", "add: [" + service("web", "targetPort: 1") + "]", 0},
		"pods of others":     {"", "add: [" + service("db", "targetPort: http") + "]", 0},
		"patched":            {right, patched("{spec: {ports: [{port: 80, targetPort: http}]}}"), 1},
		"the vendor's fault": {wrong, patched("{metadata: {labels: {team: a}}}"), 0},
	} {
		t.Run(name, func(t *testing.T) {
			found := cases.With(t, cases.Release(monitored, c.vendors), c.rules).Findings("check")
			found.WantCount(c.count, cases.Finding{Code: "suspect", Severity: "warning", Target: "Service/shop/metrics"})
		})
	}
	c := upgrading(t, monitored, strings.Replace(monitored, "monitoring", "https", 1), "add: ["+right+"]")
	c.Run("upgrade", "next.yaml", "--dry-run", "--strict").WantStatus(1).WantStdout("port named monitoring", "use https, or")
}

func TestJobsToDeleteAreOneNote(t *testing.T) {
	jobs := func(tag string) string {
		spec := "spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'example.com/setup:" + tag + "'}]}}}"
		return cases.Release(inShop("batch/v1", "Job", "a", spec), inShop("batch/v1", "Job", "b", spec))
	}
	const command = "kubectl delete job/a job/b -n shop"
	c := upgrading(t, jobs("1"), jobs("2"), "workloads: [{name: '*', nodeSelector: {pool: infra}}]")
	c.Run("check").WantStdout(command)
	c.Findings("check").WantCount(2, cases.Finding{Code: "immutable"})
	c.Run("list", "--images", "-f", "refit.yaml").WantNowhere("immutable")
	c.Run("upgrade", "next.yaml", "--dry-run").WantStdout(command).WantNowhere("this edit")
	c.Run("upgrade", "next.yaml", "--dry-run", "--format", "markdown").WantStdout(command)
}

func TestAProfileRepeatsTheReviewOnlyForAnotherCommand(t *testing.T) {
	reading := func(resources string) string {
		return cases.Release(monitored, inShop("v1", "ServiceAccount", "web", "secrets: []"),
			inShop(rbacV1, "Role", "web", "rules: [{apiGroups: [''], verbs: [get], resources: ["+resources+"]}]"),
			inShop(rbacV1, "RoleBinding", "web", "roleRef: {kind: Role, name: web}, subjects: [{kind: ServiceAccount, name: web, namespace: shop}]"))
	}
	old := cases.Release(reading("pods"), inShop("v1", "ConfigMap", "old", "data: {}"))
	found, _ := reviewOf(upgrading(t, old, reading("pods, events"), "profiles: {moved: {namespaces: {shop: mine}}}"))
	found.WantCount(1, cases.Finding{Code: "rbac-widened"})
	found.WantCount(2, cases.Finding{Code: "removed"})
	found, _ = reviewOf(upgrading(t, old, reading("pods, secrets"), "profiles: {moved: {namespaces: {shop: kube-system}}}"))
	found.WantCount(2, cases.Finding{Code: "rbac-widened", Severity: "warning"})
}
