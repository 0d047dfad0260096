package installs

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

// testRefusals has applies that are refused for the state of the cluster, and others near them that are taken.
func (c *cluster) testRefusals(t *testing.T) {
	object := func(kind, namespace, name, rest string) string {
		return fmt.Sprintf("---\napiVersion: v1\nkind: %s\nmetadata: {name: %s, namespace: %s}\n%s\n", kind, name, namespace, rest)
	}
	service := func(name string, port int) string {
		return object("Service", "default", name, fmt.Sprintf("spec: {type: NodePort, ports: [{port: 80, nodePort: %d}]}", port))
	}
	claim := func(size string) string {
		return object("PersistentVolumeClaim", "default", "data", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "+size+"}}}")
	}
	pod := func(namespace string) string {
		return object("Pod", namespace, "bare", "spec: {containers: [{name: c, image: 'example.com/c:1'}]}")
	}
	for _, namespace := range []string{"ending", "strict", "lax"} {
		c.kubectl(t, "create", "namespace", namespace)
	}
	c.kubectl(t, "label", "namespace/strict", "pod-security.kubernetes.io/enforce=restricted")
	c.kubectl(t, "label", "namespace/lax", "pod-security.kubernetes.io/enforce=baseline")
	c.kubectl(t, "delete", "namespace/ending", "--wait=false")
	await(t, "the default accounts", func() bool {
		return c.tryKubectl(t, "get", "serviceaccount/default", "-n", "lax").status+c.tryKubectl(t, "get", "serviceaccount/default", "-n", "strict").status == 0
	})
	first := file(t, service("old", 30001)+service("early", 30002)+service("late", 30003)+claim("1Gi"))
	c.kubectl(t, "apply", "-f", first)
	overlay := testenv.Write(t, filepath.Join(t.TempDir(), "refit.yaml"), "apiVersion: refit/v1\nkind: Overlay\n")
	c.refit(t, 0, "", "upgrade", first, "-f", overlay)

	text := service("renamed", 30001) + service("early", 30004) + service("heir", 30002) + service("hasty", 30003) + service("late", 30005) +
		claim("2Gi") + object("ConfigMap", "ending", "new", "") + pod("strict") + pod("lax")
	defer c.uninstall(t, parse(t, text))
	next := file(t, text)
	refused := []string{"Service/default/renamed", "Service/default/hasty", "PersistentVolumeClaim/default/data", "ConfigMap/ending/new", "Pod/strict/bare"}
	expect(t, "refused", c.plan(t, 1, reader, next, "-f", overlay).with("refused"), refused)
	report := c.refit(t, 1, reader, "plan", next, "-f", overlay).stdout
	if assertHas(t, report, "not bound", "is being deleted", "enforces restricted"); strings.Count(report, "holds nodePort 30001") != 1 {
		t.Errorf("the port is not named once in\n%s", report)
	}
	expect(t, "what kubectl takes", strings.Fields(c.tryKubectl(t, "apply", "-f", next, "-o", "name").stdout), []string{"service/early", "service/heir", "service/late", "pod/bare"})

	c.kubectl(t, "delete", "service/old", "-n", "default")
	if report = c.refit(t, 1, reader, "plan", next, "-f", overlay).stdout; strings.Contains(report, "holds nodePort") {
		t.Errorf("the ports are free, but the plan is\n%s", report)
	}
}
