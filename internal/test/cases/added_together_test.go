package cases

import (
	"strings"
	"testing"
)

func TestAnAddedConfigMapMayStateTheNewNamespace(t *testing.T) {
	web := Workload{Name: "web", Container: "envFrom: [{configMapRef: {name: own}}]"}.YAML()
	rendered := map[string]string{}
	for _, namespace := range []string{"shop", "mine"} {
		c := With(t, web, "namespaces: {shop: mine}\nadd: [{apiVersion: v1, kind: ConfigMap, metadata: {name: own, namespace: "+namespace+"}, data: {LEVEL: debug}}]\n"+
			"workloads: [{name: web, configHash: true, containers: [{name: '*', defaults: {env: [{name: LEVEL, value: info}]}}]}]")
		rendered[namespace] = c.Run("render").WantStatus(0).WantNowhere("value: info").Object("Deployment", "web").Canonical()
	}
	if rendered["shop"] != rendered["mine"] {
		t.Errorf("got %v", rendered)
	}
}

func TestAddedObjectsTakeTheVendorsLineEnds(t *testing.T) {
	web := strings.ReplaceAll(Workload{Name: "web", Spec: "replicas: 2"}.YAML(), "\n", "\r\n")
	got := With(t, web, "add: [{apiVersion: v1, kind: ConfigMap, metadata: {name: own}, data: {text: \"a\\nb\\n\"}}]\nworkloads: [{name: web, disruptionBudget: {maxUnavailable: 1}}]").Run("render")
	if got.WantStdout("PodDisruptionBudget"); strings.Count(got.Stdout, "\n") != strings.Count(got.Stdout, "\r\n") {
		t.Errorf("got %q", got.Stdout)
	}
	WantValue(t, got.Object("ConfigMap", "own").Get("data"), `{text: "a\nb\n"}`)
}

func TestAnImageThatTheOverlaySetsPastAMirrorIsNamed(t *testing.T) {
	withImage := func(image string) Findings {
		return With(t, Workload{Name: "web"}.YAML(), "workloads: [{name: '*', imageMirrors: {'*': m.test}}, {name: web, containers: [{name: '*', image: "+image+"}]}]").Findings("check")
	}
	withImage("'quay.io/acme/web:2'").Want(Finding{Code: "unmirrored", Severity: "note"}, "quay.io/acme/web:2")
	withImage("{tag: '2'}").WantNone(Finding{Code: "unmirrored"})
	withImage("'m.test/acme/web:2'").WantNone(Finding{Code: "unmirrored"})
}
