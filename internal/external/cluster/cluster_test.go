package cluster

import (
	"context"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"refit/internal/kube/snapshot"
	"refit/internal/test/testenv"
	"refit/internal/test/testenv/controlplane"
)

const token = "test-secret-token"

// serve starts a TLS server, and returns the cluster entry of a kubeconfig for it.
func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	return fmt.Sprintf("server: %q, certificate-authority-data: %s", server.URL, base64.StdEncoding.EncodeToString(authority))
}

func kubeconfig(t *testing.T, cluster, user string) string {
	return testenv.Write(t, filepath.Join(t.TempDir(), "kubeconfig"), fmt.Sprintf(`
current-context: staging
contexts:
  - {name: staging, context: {cluster: test, user: test}}
  - {name: orphan, context: {cluster: gone, user: test}}
clusters: [{name: test, cluster: {%s}}]
users: [{name: test, user: {%s}}]
`, cluster, user))
}

func configFor(t *testing.T, handler http.HandlerFunc) Config {
	return Config{Kubeconfig: kubeconfig(t, serve(t, handler), "token: "+token)}
}

// threePages answers any list with one object a page.
func threePages(w http.ResponseWriter, r *http.Request) {
	at := r.URL.Query().Get("continue")
	next := map[string]string{"": "b+/=", "b+/=": "a"}[at]
	fmt.Fprintf(w, `{"kind": "AnyList", "metadata": {"continue": %q}, "items": [{"metadata": {"name": "%s-%.1s"}}]}`, next, path.Base(r.URL.Path), at)
}

func refuse(code int, message string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "0")
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(code)
		fmt.Fprintf(w, `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": %d, "message": %q}`, code, message)
	}
}

func say(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }
}

func read(ctx context.Context, config Config) (*snapshot.Snapshot, error) {
	c, err := Connect(config)
	if err != nil {
		return nil, err
	}
	return c.Snapshot(ctx)
}

func mustRead(t *testing.T, config Config) *snapshot.Snapshot {
	t.Helper()
	cluster, err := read(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

func checkFails(t *testing.T, config Config, want string) {
	t.Helper()
	if _, err := read(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v, want %q and no secret", err, want)
	}
}

func TestReadsEveryPage(t *testing.T) {
	var requests atomic.Int32
	entry := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/proxy/version" {
			say(`{"major": "1", "minor": "36+"}`)(w, r)
			return
		}
		if r.URL.Path == "/proxy/apis" { // a proxy that hides discovery
			http.NotFound(w, r)
			return
		}
		if r.Method != http.MethodGet || r.URL.Query().Get("limit") == "" || !strings.HasPrefix(r.URL.Path, "/proxy/api") ||
			r.Header.Get("Authorization") != "Bearer "+token {
			t.Errorf("unexpected request: %s %s", r.Method, r.URL)
		}
		if requests.Add(1) == 2 {
			refuse(http.StatusTooManyRequests, "")(w, r)
			return
		}
		threePages(w, r)
	})
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "absent")+string(filepath.ListSeparator)+
		kubeconfig(t, strings.Replace(entry, `",`, `/proxy",`, 1), "token: "+token))
	cluster := mustRead(t, Config{})
	if cluster.Kubernetes != "1.36" || len(cluster.Nodes) != 3 || len(cluster.Pods) != 3 ||
		cluster.Lacks("RuntimeClass", "", "runtimeclasses-b") || !cluster.Lacks("RuntimeClass", "", "gvisor") {
		t.Errorf("got %+v", cluster)
	}
}

func TestForbiddenClassesAreUnknown(t *testing.T) {
	cluster := mustRead(t, configFor(t, func(w http.ResponseWriter, r *http.Request) {
		if path.Base(r.URL.Path) == "priorityclasses" {
			refuse(http.StatusForbidden, "not for you")(w, r)
			return
		}
		threePages(w, r)
	}))
	if !slices.Equal(cluster.Forbidden, []string{"PriorityClass"}) || cluster.Lacks("PriorityClass", "", "any") || len(cluster.Objects("RuntimeClass")) != 3 {
		t.Errorf("got %+v", cluster.Header)
	}
}

func TestServerFailures(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"401 Unauthorized; the credentials are wrong": refuse(http.StatusUnauthorized, "a secret"),
		"([hidden] is at fault\\r); try again":        refuse(http.StatusInternalServerError, token+" is at fault\r"),
		"410 Gone; try again":                         refuse(http.StatusGone, ""),
		"429 Too Many Requests; try again":            refuse(http.StatusTooManyRequests, ""),
		"302 Found; check that":                       http.RedirectHandler("/login", http.StatusFound).ServeHTTP,
		"is not what the API defines":                 say("<html>"),
		"is not a list of nodes":                      say("{}"),
		"the same page of nodes again":                say(`{"kind": "NodeList", "metadata": {"continue": "a"}}`),
	} {
		checkFails(t, configFor(t, handler), want)
	}
}

func TestErrorsOfferOnlyTheCallersAlternative(t *testing.T) {
	for _, config := range []Config{configFor(t, refuse(http.StatusGone, "")), {Kubeconfig: filepath.Join(t.TempDir(), "absent")}} {
		if _, err := read(t.Context(), config); err == nil || strings.Contains(err.Error(), ", or ") {
			t.Errorf("with no alternative: %v", err)
		}
		config.Alternative = "use a file"
		checkFails(t, config, ", or use a file")
	}
}

func TestConnectionFailures(t *testing.T) {
	untrusted, _, _ := strings.Cut(serve(t, threePages), ",")
	checkFails(t, Config{Kubeconfig: kubeconfig(t, untrusted, "")}, "check the cluster's certificate-authority")

	withPassword := strings.Replace(serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }), "//", "//me:secret@", 1)
	checkFails(t, Config{Kubeconfig: kubeconfig(t, withPassword, "")}, "check the network")

	silent := configFor(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := read(ctx, silent); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled read gave %v", err)
	}
	silent.Timeout = 50 * time.Millisecond
	checkFails(t, silent, "timed out after 50ms")
}

func TestKubeconfigFailures(t *testing.T) {
	entry := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the server was asked") })
	valid := kubeconfig(t, entry, "token: "+token)
	write := func(text string) string { return testenv.Write(t, filepath.Join(t.TempDir(), "kubeconfig"), text) }
	for want, config := range map[string]Config{
		"no kubeconfig at":                     {Kubeconfig: filepath.Join(t.TempDir(), "absent")},
		"cannot read the kubeconfig":           {Kubeconfig: t.TempDir()},
		"it has no contexts":                   {Kubeconfig: write("")},
		"kubeconfig line 2: not a valid":       {Kubeconfig: write("users:\n\t- token: secret")},
		"kubeconfig: not a valid":              {Kubeconfig: write("users: {{token: secret}}")},
		"no current context; give --context a": {Kubeconfig: write("contexts: [{name: a, context: {}}]")},
		`did you mean "staging"?`:              {Kubeconfig: valid, Context: "stagin"},
		`"orphan" has no cluster`:              {Kubeconfig: valid, Context: "orphan"},
		"proxy-url":                            {Kubeconfig: kubeconfig(t, entry+`, proxy-url: "ftp://me:secret@example.com"`, "")},
		`auth-provider "oidc"`:                 {Kubeconfig: kubeconfig(t, entry, "auth-provider: {name: oidc, config: {id-token: secret}}")},
	} {
		checkFails(t, config, want)
	}
}

func TestCredentialPlugin(t *testing.T) {
	shell := testenv.Tool(t, "sh")
	entry := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			t.Error("the request lacks the plugin's token")
		}
		threePages(w, r)
	})
	plugin := func(mode, script string) Config {
		user := fmt.Sprintf("exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: %s, command: %q, args: [-c, %q]}", mode, shell, script)
		return Config{Kubeconfig: kubeconfig(t, entry, user)}
	}
	const status = `"status": {"token": "` + token + `"}`
	mustRead(t, plugin("IfAvailable", `echo '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", `+status+`}'`))
	checkFails(t, plugin("Never", `echo '{"kind": "Other", `+status+`}'`), "its output is not an ExecCredential")
	checkFails(t, plugin("Never", "exit 3"), "the credential plugin failed")
	checkFails(t, plugin("Always", "read password"), "interactive")

	slow := plugin("Never", `sleep 2; echo '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", `+status+`}'`)
	slow.Timeout = 1500 * time.Millisecond
	mustRead(t, slow)
}

func TestRealControlPlane(t *testing.T) {
	const count = pageSize + 1
	var nodes strings.Builder
	for i := range count {
		fmt.Fprintf(&nodes, "---\n{apiVersion: v1, kind: Node, metadata: {name: node-%d}, spec: {taints: [{key: a, effect: NoSchedule}]}}\n", i)
	}
	plane := controlplane.Start(t, controlplane.Options{Users: []string{"viewer", "guest"}})
	admin := plane.Kubeconfig
	kubectl := func(input string, args ...string) {
		command := exec.Command(testenv.Tool(t, "kubectl"), append([]string{"--kubeconfig", admin, "--cache-dir", t.TempDir()}, args...)...)
		command.Stdin = strings.NewReader(input)
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("kubectl %v: %v\n%s", args, err, out)
		}
	}
	kubectl(nodes.String()+"---\n{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: gvisor}, handler: runsc}", "create", "--validate=false", "-f", "-")
	kubectl("", "create", "clusterrole", "nodes", "--verb=list", "--resource=nodes")
	kubectl("", "create", "clusterrolebinding", "nodes", "--clusterrole=nodes", "--user=viewer")
	as := func(user string) Config { return Config{Kubeconfig: plane.KubeconfigOf(user)} }

	cluster := mustRead(t, Config{Kubeconfig: admin})
	if len(cluster.Nodes) != count || len(cluster.Nodes[0].Spec.Taints) != 1 || len(cluster.Forbidden) > 0 ||
		cluster.Lacks("PriorityClass", "", "system-cluster-critical") || cluster.Lacks("RuntimeClass", "", "gvisor") {
		t.Errorf("got %d nodes and %+v", len(cluster.Nodes), cluster.Header)
	}
	if narrow := mustRead(t, as("viewer")); !slices.Equal(narrow.Listed, []string{"Node"}) || slices.Contains(narrow.Forbidden, "NodePool") {
		t.Errorf("a user who may only list nodes got %+v", narrow.Header)
	}
	if forbidden := mustRead(t, as("guest")).Forbidden; !slices.Contains(forbidden, "Node") {
		t.Errorf("a guest may not list %v", forbidden)
	}
	stale := strings.Replace(string(testenv.Read(t, admin)), "token: ", "token: secret", 1)
	checkFails(t, Config{Kubeconfig: testenv.Write(t, admin+"-stale", stale)}, "401 Unauthorized")
}

func TestGetFindsTheResourceOfAKind(t *testing.T) {
	answers := map[string]string{
		"/version":                        `{"major": "1", "minor": "34+", "emulationMajor": "1", "emulationMinor": "32"}`,
		"/apis":                           `{"groups": [{"name": "example.com", "versions": [{"version": "v2"}, {"version": "v1"}]}]}`,
		"/apis/example.com/v2":            `{"resources": [{"name": "geese/status", "kind": "Goose"}, {"name": "geese", "kind": "Goose", "namespaced": true}]}`,
		"/apis/example.com/v1":            `{"resources": [{"name": "ponds", "kind": "Pond"}]}`,
		"/apis/example.com/v1/ponds/mill": `"pond"`,
		"/apis/example.com/v2/namespaces/farm/geese/grey": `"goose"`,
	}
	c, err := Connect(configFor(t, func(w http.ResponseWriter, r *http.Request) {
		if answer, ok := answers[r.URL.Path]; ok {
			say(answer)(w, r)
		} else {
			refuse(http.StatusForbidden, "no")(w, r)
		}
	}))
	if err != nil {
		t.Fatal(err)
	}
	get := func(version, kind, name string) (string, error) {
		object, err := c.Get(t.Context(), schema.GroupVersionKind{Group: "example.com", Version: version, Kind: kind}, "farm", name)
		return string(object), err
	}
	if got, err := get("", "Goose", "grey"); got != `"goose"` {
		t.Errorf("got %s, %v", got, err)
	}
	if got, err := get("", "Pond", "mill"); got != `"pond"` {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := get("v1", "Goose", "grey"); !IsNotFound(err) {
		t.Errorf("a version that is not served gave %v", err)
	}
	if _, err := get("v2", "Goose", "white"); !IsForbidden(err) || !strings.HasSuffix(err.Error(), "permission to get geese") {
		t.Errorf("a refusal gave %v", err)
	}
	if version, err := c.Version(t.Context()); version != "1.32" {
		t.Errorf("got version %q, %v", version, err)
	}
}

func TestWaitsAsLongAsRetryAfterSays(t *testing.T) {
	var refused atomic.Pointer[time.Time]
	mustRead(t, configFor(t, func(w http.ResponseWriter, r *http.Request) {
		if refused.CompareAndSwap(nil, new(time.Now())) {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		if time.Since(*refused.Load()) < time.Second {
			t.Error("it came back too soon")
		}
		threePages(w, r)
	}))
}
