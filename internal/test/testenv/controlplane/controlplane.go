// Package controlplane runs a real Kubernetes control plane on loopback for the length of a test.
// It has no kubelet, so a pod is bound to a node but never runs.
package controlplane

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

// Options says what to run beside etcd and the API server. The zero value runs just those two.
type Options struct {
	// APIServerFlags come last, and so replace a default: --emulated-version=1.32, --feature-gates=Name=true.
	APIServerFlags []string
	// Users may log in, and do only what the test's own RBAC objects allow them. See [ControlPlane.KubeconfigOf].
	Users []string
	// Audit keeps a log for [ControlPlane.RequestsOf].
	Audit bool

	Scheduler bool
	// Controllers are the names that kube-controller-manager's --controllers takes.
	Controllers []string
}

// WorkloadControllers make the pods of each built-in workload but a CronJob, and their default service account.
var WorkloadControllers = []string{"daemonset", "deployment", "job", "replicaset", "serviceaccount", "statefulset"}

// ControlPlane is a running cluster that starts out empty.
type ControlPlane struct {
	// Kubeconfig is the path of a file that gives full access.
	Kubeconfig string
	// URL is the API server's address, and Client has full access to it.
	URL    string
	Client *http.Client

	dir       string
	processes []*process
}

// Start returns once the API server is ready, or skips the test if a program is missing.
func Start(tb testing.TB, options Options) *ControlPlane {
	tb.Helper()
	c := &ControlPlane{dir: tb.TempDir()}
	tb.Cleanup(c.stop)
	for attempt := 1; ; attempt++ {
		err := c.startAPIServer(tb, options)
		if err == nil {
			break
		}
		// Another program can take a port between our finding it free and the server's binding it.
		if attempt == 3 || !strings.Contains(err.Error(), "address already in use") {
			tb.Fatal(err)
		}
		c.stop()
	}

	client := []string{"--kubeconfig=" + c.Kubeconfig, "--secure-port=0", "--bind-address=" + loopback, "--leader-elect=false", "--kube-api-qps=500", "--kube-api-burst=500"}
	if options.Scheduler {
		c.launch(tb, "kube-scheduler", client...)
	}
	if len(options.Controllers) > 0 {
		c.launch(tb, "kube-controller-manager", append(client, "--controllers="+strings.Join(options.Controllers, ","))...)
	}
	if slices.Contains(options.Controllers, "serviceaccount") {
		if err := c.await("/api/v1/namespaces/default/serviceaccounts/default"); err != nil {
			tb.Fatal(err)
		}
	}
	return c
}

func (c *ControlPlane) startAPIServer(tb testing.TB, options Options) error {
	tb.Helper()
	ports := freePorts(tb, 3)
	store, peer := fmt.Sprintf("http://%s:%d", loopback, ports[0]), fmt.Sprintf("http://%s:%d", loopback, ports[1])
	c.URL = fmt.Sprintf("https://%s:%d", loopback, ports[2])

	c.launch(tb, "etcd", "--name=only", "--initial-cluster=only="+peer, "--data-dir="+c.path(fmt.Sprint("etcd-", ports[0])),
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--listen-client-urls="+store, "--advertise-client-urls="+store)

	flags := []string{
		"--etcd-servers=" + store,
		"--bind-address=" + loopback, fmt.Sprint("--secure-port=", ports[2]),
		// The kubernetes Service cannot have a loopback endpoint.
		"--advertise-address=" + loopback, "--endpoint-reconciler-type=none",
		"--service-cluster-ip-range=10.96.0.0/16",
		"--allow-privileged",
		// With no kubelet, nothing would take the not-ready taint off a new node.
		"--disable-admission-plugins=TaintNodesByCondition",
	}
	flags = append(flags, c.setUpAccess(tb, options.Users)...)
	if options.Audit {
		flags = append(flags, "--audit-log-path="+c.path(auditLog), "--audit-policy-file="+testenv.Write(tb, c.path("audit.yaml"), auditPolicy))
	}
	c.launch(tb, "kube-apiserver", append(flags, options.APIServerFlags...)...)
	if err := c.await("/readyz"); err != nil {
		return err
	}
	return c.await("/api/v1/namespaces/default")
}

func (c *ControlPlane) path(name string) string { return filepath.Join(c.dir, name) }
