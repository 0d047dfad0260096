package ui

import (
	"net/http"
	"testing"

	"refit/internal/test/testenv"
	"refit/internal/test/testenv/apiserver"
)

func TestPickingAContextAndSeeingThePlan(t *testing.T) {
	server := apiserver.Start(t)
	server.Create(t, testenv.Value(t, "{apiVersion: v1, kind: Namespace, metadata: {name: store}}"))
	server.Request(t, http.MethodPost, "/api/v1/nodes", testenv.Value(t, `{apiVersion: v1, kind: Node, metadata: {name: only}, status: {allocatable: {cpu: "2", memory: 4Gi, pods: "10"}}}`))
	for _, object := range testenv.Objects(t, []byte(shop))[1:] {
		server.Create(t, object)
	}
	release := testenv.Write(t, t.TempDir()+"/shop.yaml", shop)
	d := drive(t, Config{Release: []string{release}}, "").resize(120, 40)
	t.Setenv("KUBECONFIG", server.Kubeconfig)
	d.keys("L").sees("Plan for", "current").keys("enter").sees("create ConfigMap/store/shop", "unchanged Deployment/store/shop")
	d.keys("w c tab tab tab 50% enter L").sees("restart Deployment/store/shop", "1Gi → 512Mi").keys("u").sees("edited since")
	d.keys("w C enter").sees("placement is judged on", "only")
	if code, _ := server.Request(t, http.MethodGet, "/api/v1/namespaces/store/configmaps/shop", nil); code != http.StatusNotFound {
		t.Errorf("the ConfigMap answers %d, but nothing may be written", code)
	}
}

func TestWithoutAKubeconfigThereIsNoClusterToPick(t *testing.T) {
	onSample(t, "").keys("C").sees("no kubeconfig at").keys("esc L").sees("no kubeconfig at")
}
