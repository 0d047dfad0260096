package testenv

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// ControlPlane starts a real API server and scheduler on loopback for the length of
// a test, and returns the path of its kubeconfig. nodesFile may be "".
func ControlPlane(tb testing.TB, nodesFile string) string {
	tb.Helper()
	script := Shared(tb, "kubernetes", "control-plane")
	for _, tool := range []string{"etcd", "kube-apiserver", "kube-scheduler", "kube-controller-manager", "kubectl", "openssl", "ps", "ss"} {
		Tool(tb, tool)
	}
	dir := tb.TempDir()
	tb.Cleanup(func() {
		if out, err := exec.Command("bash", script, "down", dir).CombinedOutput(); err != nil {
			tb.Errorf("stopping the control plane: %v\n%s", err, out)
		}
	})
	if out, err := exec.Command("bash", script, "up", dir, nodesFile).CombinedOutput(); err != nil {
		tb.Fatalf("starting the control plane: %v\n%s", err, out)
	}
	return filepath.Join(dir, "kubeconfig")
}
