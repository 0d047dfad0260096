package controlplane

import (
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

func TestOptions(t *testing.T) {
	var plane *ControlPlane
	t.Run("running", func(t *testing.T) {
		plane = Start(t, Options{APIServerFlags: []string{"--emulated-version=1.33"}, Users: []string{"reader", "guest"}, Audit: true})
		want := func(user, part string, args ...string) {
			t.Helper()
			args = append(args, "--kubeconfig", plane.KubeconfigOf(user), "--cache-dir", t.TempDir())
			if out, _ := exec.Command(testenv.Tool(t, "kubectl"), args...).CombinedOutput(); !strings.Contains(string(out), part) {
				t.Errorf("want %q from kubectl %q, got:\n%s", part, args, out)
			}
		}
		want(admin, `"emulationMinor": "33"`, "get", "--raw", "/version")
		want(admin, "created", "create", "clusterrolebinding", "reader", "--clusterrole=system:node", "--user=reader")
		want("guest", `User "guest" cannot list`, "get", "--raw", "/api/v1/nodes?limit=1")
		want("reader", "NodeList", "get", "--raw", "/api/v1/nodes")
		if got := plane.RequestsOf(t, "guest"); !slices.Equal(got, []Request{{"list", "/api/v1/nodes?limit=1"}}) {
			t.Errorf("the guest's requests are %v", got)
		}
	})
	if plane == nil {
		return
	}
	if response, err := plane.Client.Get(plane.URL + "/readyz"); err == nil {
		response.Body.Close()
		t.Errorf("the server outlived its test, and says %s", http.StatusText(response.StatusCode))
	}
}
