package cases_test

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/test/cases"
	"refit/internal/yaml/tree"
)

func TestSharedProxyAndCACases(t *testing.T) {
	suspect := cases.Finding{Code: "suspect", Severity: "warning"}
	cases.Shared(t, "proxy-swallows-api-server").Findings("check").Want(suspect, "API server", "$(KUBERNETES_SERVICE_HOST)")
	cases.Shared(t, "proxy-swallows-own-services").Findings("check").Want(suspect, "calls to stock")
	cases.Shared(t, "proxy-shadows-envfrom").Run("render").WantStdout("queue,cache,10.96.0.0/12")
	cases.Shared(t, "ca-bundle-under-readonly-mount").Findings("check").Want(suspect, "read-only volume trust")
}

func variablesOf(workload *tree.Value) map[string]string {
	variables := map[string]string{}
	for _, variable := range workload.Get("spec", "template", "spec", "containers").Item(0).Get("env").Items() {
		variables[variable.Get("name").Text()] = variable.Get("value").Text()
	}
	return variables
}

const proxyPeers = `apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec: {ports: [{name: grpc, port: 7070}, {name: redis, port: 6379}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: reader}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: hosts, namespace: shop}
data: {PROXY: "queue", CART: "https://cart.shop/v1"}
---
apiVersion: v1
kind: Secret
metadata: {name: private, namespace: shop}
stringData: {no_proxy: "vault"}
`

func behindProxy(t *testing.T, web cases.Workload, more string) *cases.Case {
	t.Helper()
	web.Name = "web"
	return cases.With(t, cases.Release(web.YAML(), proxyPeers), `workloads: [{name: web, proxy: {https: "http://proxy.example.com:3128", `+more+`}}]`)
}

func TestCallsInTheClusterThatAProxyWouldTake(t *testing.T) {
	const reader = "serviceAccountName: reader"
	for _, c := range []struct{ pod, container, noProxy, want string }{
		{reader, "", ".svc, 127.0.0.1", "the API server"},
		{reader, "", "10.0.0.0/8", ""},
		{reader, "", `"$(KUBERNETES_SERVICE_HOST)"`, ""},
		{reader + "\nautomountServiceAccountToken: false", "", "a", ""},
		{"", `args: ["--cart=cart:7070"]`, ".svc", "cart"},
		{"", `args: ["--cart=cart:7070"]`, "cart", ""},
		{"", `args: ["--cache=cart:6379", "http://cart", "https://cart.example.com"]`, "a", ""},
		{"", "env: [{name: H, value: cart}]\nargs: ['https://$(H):7070']", "a", "cart"},
		{"", `args: ["https://metrics.other.svc.cluster.local"]`, ".svc", "metrics.other.svc.cluster.local"},
		{"", "envFrom: [{configMapRef: {name: hosts}}]", "a", "cart.shop"},
	} {
		web := cases.Workload{Pod: c.pod, Container: c.container}
		if found := behindProxy(t, web, "noProxy: ["+c.noProxy+"]").Findings("check"); c.want == "" {
			found.WantQuiet()
		} else {
			found.Want(cases.Finding{Code: "suspect", Setting: "proxy"}, "calls to "+c.want)
			behindProxy(t, web, "exemptCluster: true").Findings("check").WantQuiet()
		}
	}
}

func TestExemptionsThroughEnvFromSurvive(t *testing.T) {
	for container, want := range map[string]string{
		"envFrom: [{prefix: NO_, configMapRef: {name: hosts}}]":                                    "queue,mine",
		"envFrom: [{secretRef: {name: private}}]":                                                  "$(no_proxy),mine",
		"envFrom: [{prefix: NO_, configMapRef: {name: hosts}}]\nenv: [{name: NO_PROXY, value: a}]": "a,mine",
	} {
		c := behindProxy(t, cases.Workload{Container: container}, "noProxy: mine")
		first := c.Run("render").WantStatus(0)
		if got := variablesOf(first.Object("Deployment", "web")); got["NO_PROXY"] != want || got["no_proxy"] != want {
			t.Errorf("%s gives %v, want %s", container, got, want)
		}
		if c.Write("release.yaml", first.Stdout); c.Run("render").Stdout != first.Stdout {
			t.Errorf("%s: a second render differs", container)
		}
	}
	behindProxy(t, cases.Workload{Container: "envFrom: [{secretRef: {name: elsewhere}}]"}, "noProxy: mine").Findings("check").
		Want(cases.Finding{Code: "passed-over"}, "Secret elsewhere")
}

func TestExemptClusterFollowsAMovedNamespace(t *testing.T) {
	c := behindProxy(t, cases.Workload{}, "exemptCluster: true")
	c.Write("refit.yaml", c.Read("refit.yaml")+"\nnamespaces: {shop: store}\n")
	got := variablesOf(c.Run("render").Object("Deployment", "web"))["NO_PROXY"]
	if !strings.HasPrefix(got, "$(KUBERNETES_SERVICE_HOST),") || !strings.HasSuffix(got, ",cart,cart.store") {
		t.Errorf("NO_PROXY is %s", got)
	}
}

func TestBundlesThatCannotBeMounted(t *testing.T) {
	for _, c := range []struct{ volume, mount, bundle, want string }{
		{"secret: {secretName: s}", "mountPath: /etc/ssl", "configMap: ca", "read-only volume v"},
		{"secret: {secretName: s}", "mountPath: /etc/ssl", "configMap: ca, mountPath: /etc/ssl/ours", ""},
		{"secret: {secretName: s}", "mountPath: /etc/ssl/cert", "configMap: ca", ""},
		{"hostPath: {path: /etc/ssl}", "mountPath: /etc/ssl/certs/, readOnly: true", "configMap: ca", "read-only volume v"},
		{"emptyDir: {}", "mountPath: /etc/ssl/certs", "configMap: ca", ""},
		{"secret: {secretName: s}", "mountPath: /certs/a.crt, subPath: a", "configMap: ca, mountPath: /certs", "read-only volume refit-ca-bundle"},
		{"emptyDir: {}", "mountPath: /tmp", "configMap: hosts", "has no key ca.crt"},
	} {
		web := cases.Workload{Name: "web", Pod: "volumes: [{name: v, " + c.volume + "}]", Container: "volumeMounts: [{name: v, " + c.mount + "}]"}
		if found := cases.With(t, cases.Release(web.YAML(), proxyPeers), "workloads: [{name: web, caBundle: {"+c.bundle+"}}]").Findings("check"); c.want == "" {
			found.WantQuiet()
		} else {
			found.Want(cases.Finding{Code: "suspect", Setting: "caBundle"}, c.want)
		}
	}
}

func TestTrustKeepsTheVendorsVariable(t *testing.T) {
	web := cases.Workload{Name: "web", Container: "env: [{name: NODE_EXTRA_CA_CERTS, value: /own.pem}]"}.YAML()
	result := cases.With(t, web, "workloads: [{name: web, caBundle: {configMap: ca, mountPath: /trust, trust: [node, curl]}}]").Run("render")
	got := variablesOf(result.WantStderr("the vendor sets NODE_EXTRA_CA_CERTS").Object("Deployment", "web"))
	if got["NODE_EXTRA_CA_CERTS"] != "/own.pem" || got["CURL_CA_BUNDLE"] != "/trust/ca.crt" {
		t.Errorf("got %v", got)
	}
	cases.With(t, web, "workloads: [{name: web, caBundle: {configMap: ca, trust: [java]}}]").Run("render").WantStatus(2).WantStderr("python")
}

func TestRealProgramsTrustTheBundle(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	for name, c := range map[string]struct {
		trust          string
		probe, command []string
	}{
		"curl":     {"curl", []string{"curl", "-V"}, []string{"curl", "-qsS"}},
		"node":     {"node", []string{"node", "-v"}, []string{"node", "-e", "require('https').get(process.argv[1], () => process.exit(0))"}},
		"urllib":   {"python", []string{"python3", "-c", "import ssl"}, []string{"python3", "-c", "import sys, urllib.request as r; r.urlopen(sys.argv[1])"}},
		"requests": {"python", []string{"python3", "-c", "import requests"}, []string{"python3", "-c", "import sys, requests; requests.get(sys.argv[1])"}},
	} {
		t.Run(name, func(t *testing.T) {
			if exec.Command(c.probe[0], c.probe[1:]...).Run() != nil {
				t.Skipf("%s is not installed", name)
			}
			folder := cases.New(t, cases.Files{
				"release.yaml": cases.Workload{Name: "web"}.YAML(),
				"ca.crt":       string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})),
			})
			call := func(trust string) ([]byte, error) {
				mountPath := filepath.ToSlash(filepath.Join(folder.Dir, "ca.crt"))
				folder.Write("refit.yaml", cases.Overlay("workloads: [{name: web, caBundle: {configMap: ca, mountPath: '"+mountPath+"', trust: ["+trust+"]}}]"))
				program := exec.Command(c.command[0], append(c.command[1:], server.URL)...)
				program.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")}
				for name, value := range variablesOf(folder.Run("render").WantStatus(0).Object("Deployment", "web")) {
					program.Env = append(program.Env, name+"="+value)
				}
				return program.CombinedOutput()
			}
			if _, err := call(""); err == nil {
				t.Error("it trusts the server without trust")
			}
			if output, err := call(c.trust); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
}
