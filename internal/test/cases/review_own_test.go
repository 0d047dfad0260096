package cases_test

import (
	"strings"
	"testing"

	"refit/internal/test/cases"
)

func TestABudgetThatFewerReplicasRuleOutIsLeftBehind(t *testing.T) {
	replicas := func(count string) string { return cases.Workload{Name: "web", Spec: "replicas: " + count}.YAML() }
	const rule = "workloads: [{name: web, disruptionBudget: {minAvailable: 1}}]"
	bothWays(t, replicas("2"), replicas("1"), rule, func(_ *testing.T, found cases.Findings, _ reviewJSON) {
		found.Want(cases.Finding{Code: "removed", Severity: "warning"}, "blocks every drain", "poddisruptionbudget/web -n shop")
	})
	bothWays(t, replicas("1"), replicas("1")+"# Another release.\n", rule, func(_ *testing.T, found cases.Findings, _ reviewJSON) {
		found.WantNone(cases.Finding{Code: "removed"})
	})
}

func TestHardeningThatPodSecurityCeasesToGiveIsReported(t *testing.T) {
	found, _ := reviewOf(upgrading(t, webPod("1", "", ""), webPod("2", "", "volumes: [{name: v, nfs: {server: example.com, path: /}}]"), "workloads: [{name: web, podSecurity: restricted}]"))
	found.Want(cases.Finding{Code: "privilege-added", Severity: "warning"}, "may run as root")
}

func TestAnAddedObjectThatNamesARenamedWorkload(t *testing.T) {
	const scaler = "add: [{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, namespace: shop}, " +
		"spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 4}}]\nnamespaces: {shop: mine}"
	web := webPod("1", "", "")
	bothWays(t, web, strings.Replace(web, "name: web", "name: web-server", 1), scaler, func(_ *testing.T, found cases.Findings, _ reviewJSON) {
		found.Want(cases.Finding{Code: "left-behind", Severity: "warning", Target: "HorizontalPodAutoscaler/shop/web"}, "it names Deployment/mine/web")
	})
}
