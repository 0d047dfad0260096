package cases_test

import (
	"strings"
	"testing"

	"refit/internal/test/cases"
)

// Each of these changes would else pass for a routine update.
func TestTheReviewPassesOverNoChange(t *testing.T) {
	const pods = "apiGroups: [''], resources: [pods]"
	nodePort := func(name string) string {
		return inShop("v1", "Service", name, "spec: {type: NodePort, ports: [{port: 80, nodePort: 30080}]}")
	}
	old := cases.Release(
		webPod("1", "volumeMounts: [{name: host, mountPath: /logs, subPath: var/log}]", "serviceAccountName: web, volumes: [{name: host, hostPath: {path: /}}]"),
		inShop("v1", "ServiceAccount", "web", "secrets: []"), nodePort("front"), webhookOn(pods, "failurePolicy: Fail"), widgets(widgetVersion("v1", true, "")),
		inShop("monitoring.coreos.com/v1", "Prometheus", "main", "spec: {replicas: 1}"),
		"{apiVersion: v1, kind: Service, metadata: {name: lb, labels: {chart: web-1}, annotations: {internal: 'true'}}, spec: {type: LoadBalancer}}")
	for _, change := range []struct{ from, to, want string }{
		{"annotations: {internal: 'true'}", "annotations: {}", "does not judge\n  Service//lb"},
		{"internal: 'true'", "internal: 'true', upstream-hash-by: a, proxy-protocol-version: '2'", "does not judge\n  Service//lb"},
		{"namespace: shop}}, rules: [{operations: [CREATE", "namespace: other}}, rules: [{operations: [UPDATE, CREATE", "does not judge\n  ValidatingWebhookConfiguration//guard"},
		{"failurePolicy: Fail", "failurePolicy: Ignore", "does not judge\n  ValidatingWebhookConfiguration//guard"},
		{"storage: true,", "storage: true, subresources: {status: {}},", "does not judge\n  CustomResourceDefinition//widgets.example.com"},
		{"service: {name: guard, namespace: shop}", "url: 'https://example.com/guard'", "now calls a URL in place of a Service"},
		{", subPath: var/log", "", "it gains hostPath /;"},
		{"spec: {replicas: 1}", "spec: {replicas: 1, hostNetwork: true}", "it gains hostNetwork"},
		{"serviceAccountName: web", "serviceAccountName: other", "Deployment/shop/web now runs as this account, which is not in the release"},
		{"metadata: {labels: {app: web}}", "metadata: {labels: {app: other}}", "[invalid]: Deployment/shop/web"},
		{nodePort("front"), nodePort("door"), "Service/shop/front stays in the cluster, and holds nodePort 30080"},
		{nodePort("front"), cases.Release(nodePort("front"), inCluster("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", "deny", "spec: {}")), "this policy is new"},
	} {
		c := upgrading(t, old, strings.Replace(old, change.from, change.to, 1), "")
		c.Run("compare", "release.yaml", "next.yaml").WantStdout(change.want)
		c.Write("release.yaml", c.Read("next.yaml"))
		c.Run("upgrade", "next.yaml", "--dry-run").WantStdout(change.want)
	}
	upgrading(t, old, strings.Replace(old, "chart: web-1", "chart: web-2", 1), "").Run("compare", "release.yaml", "next.yaml", "--format", "markdown").WantStdout("A routine update")
}

func TestOnlyANewFaultOfTheVendorsIsAWarning(t *testing.T) {
	const faulty = "resources: {requests: {cpu: 2}, limits: {cpu: 1}}"
	found, _ := reviewOf(upgrading(t, webPod("1", "", ""), webPod("2", faulty, ""), ""))
	found.Want(cases.Finding{Code: "invalid", Severity: "warning"})

	c := upgrading(t, webPod("1", faulty, ""), webPod("2", faulty, ""), "")
	found, _ = reviewOf(c)
	found.WantQuiet()
	c.Write("release.yaml", c.Read("next.yaml"))
	c.Run("render", "--strict").WantStatus(0).WantStderr("note [invalid]")
}
