package plan

import (
	"strings"
	"testing"

	"refit/internal/engine"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/live"
	"refit/internal/kube/release"
	"refit/internal/test/testenv"
)

func TestAnEditThatStaysCanMakeTheObjectInvalid(t *testing.T) {
	pod := func(fields string) string {
		return "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {selector: {matchLabels: {a: b}}, " +
			"template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i, " + fields + "}]}}}}"
	}
	budget := func(field string) string {
		return "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {selector: {}, " + field + "}}"
	}
	for _, c := range []struct {
		wanted, live string
		clashes      int
	}{
		{pod("livenessProbe: {httpGet: {port: 80}}"), pod("livenessProbe: {tcpSocket: {port: 80}}"), 1},
		{pod("env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: s, key: k}}}]"), pod("env: [{name: TOKEN, value: s3same}]"), 1},
		{pod("resources: {limits: {memory: 1Gi}}"), pod("resources: {limits: {memory: 4Gi}, requests: {memory: 2Gi}}"), 1},
		{budget("minAvailable: 1"), budget("maxUnavailable: 1"), 1},
		{pod("livenessProbe: {httpGet: {port: 80}}"), pod("readinessProbe: {tcpSocket: {port: 80}}"), 0},
	} {
		wanted := testenv.Value(t, c.wanted)
		found := clashes(kube.IDOf(wanted), wanted, live.Object{Value: testenv.Value(t, c.live)}.Apply(wanted))
		if len(found) != c.clashes || len(found) > 0 && strings.Contains(found[0].Problem, "s3same") {
			t.Errorf("%s over %s gives %v", c.wanted, c.live, found)
		}
	}
}

func TestPodSecurityIsJudgedByTheResultsVersion(t *testing.T) {
	namespace := testenv.Value(t, "{apiVersion: v1, kind: Namespace, metadata: {name: a, labels: {pod-security.kubernetes.io/enforce: baseline}}}")
	// The baseline allows this sysctl from 1.32.
	pod := testenv.Value(t, "{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: a}, spec: {containers: [{name: c, image: i}], "+
		`securityContext: {sysctls: [{name: net.ipv4.tcp_rmem, value: "1"}]}}}`)
	for version, want := range map[kube.Version]int{31: 1, 32: 0} {
		p := planner{result: &engine.Result{}}
		p.result.Kubernetes = version
		if found := p.podSecurity(Object{ID: kube.IDOf(pod), after: pod}, namespace); len(found) != want {
			t.Errorf("%s gives %v", version, found)
		}
	}
}

func TestCaptureIsNotOfferedForASecretsData(t *testing.T) {
	found := editFindings(Object{Changes: []Change{{Change: live.Change{Field: "data.a", IsHandEdit: true, IsSecret: true}}}})
	if len(found) != 1 || strings.Contains(found[0].Hint, "refit capture VENDOR") {
		t.Errorf("got %v", found)
	}
}

func TestARenamedObjectIsDeletedInItsNamespace(t *testing.T) {
	stated := kube.IDOf(testenv.Value(t, "{apiVersion: batch/v1, kind: CronJob, metadata: {name: next}}"))
	found := stated
	found.Namespace = "shop"
	findings := []finding.Finding{{Code: finding.Renamed, Target: stated, Command: "kubectl delete cronjob/old"}}
	addNamespaces(findings, []Object{{ID: found, source: &release.Object{ID: stated}}})
	if findings[0].Command != "kubectl delete cronjob/old -n shop" {
		t.Errorf("got %s", findings[0].Command)
	}
}
