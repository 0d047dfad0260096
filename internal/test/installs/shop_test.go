package installs

import (
	"encoding/base64"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

const shopPath = "testdata/shop.yaml"

func replaced(t *testing.T, text string, oldAndNew ...string) string {
	t.Helper()
	for pair := range slices.Chunk(oldAndNew, 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("the release has no %q", pair[0])
		}
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return text
}

func assertHas(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in\n%s", part, text)
		}
	}
}

// testShop follows one install of a small release through controllers' work, hand edits and an upgrade.
func (c *cluster) testShop(t *testing.T, m mode) {
	shop := string(testenv.Read(t, shopPath))
	if created := c.plan(t, 0, reader, shopPath).with("create"); len(created) < 13 {
		t.Errorf("before the install, it creates only %v", created)
	}
	defer c.uninstall(t, parse(t, shop))
	c.kubectl(t, m.args(shopPath)...)
	in := func(args ...string) { c.kubectl(t, append(args, "-n", "shop")...) }

	in("patch", "validatingwebhookconfiguration/shop", "-p", `{"webhooks": [{"name": "shop.example.com", "clientConfig": {"caBundle": "Y2E="}}]}`)
	in("patch", "secret/keys", "--field-manager=rotator", "-p", `{"stringData": {"tls.key": "a-controllers-words"}}`)
	in("annotate", "service/web", "--field-manager=balancer", "example.com/pool=a")
	in("scale", "deployment/worker", "--replicas=5")
	in("rollout", "restart", "deployment/worker")
	await(t, "the aggregated role", func() bool {
		return c.Get(t, "/apis/rbac.authorization.k8s.io/v1/clusterroles/shop-all").Get("rules").Len() > 0
	})
	c.assertUntouched(t, shopPath)
	t.Run("elsewhere", func(t *testing.T) { c.testShopElsewhere(t, shop) })

	in("set", "env", "deployment/web", "DEBUG=1", "DB_PASSWORD=a-persons-variable")
	in("scale", "deployment/web", "--replicas=4")
	in("patch", "deployment/web", "-p", `{"spec": {"template": {"spec": {"nodeSelector": {"pool": "a"}}}}}`)
	in("patch", "service/web", "-p", `{"spec": {"type": "LoadBalancer"}}`)
	in("patch", "configmap/settings", "-p", `{"data": {"shop.ini": "colour = red\nsize = 3\n"}}`)
	in("patch", "secret/keys", "-p", `{"stringData": {"signing": "a-persons-words"}}`)
	in("patch", "queue/orders", "--type=json", "-p", `[{"op": "add", "path": "/spec/topics/-", "value": {"name": "late"}}]`)
	in("delete", "rolebinding/web")
	t.Run("capture", c.testShopCapture)
	t.Run("reports", func(t *testing.T) { c.testShopReports(t, m) })

	planned := c.plan(t, 0, reader, shopPath)
	expect(t, "restarts", planned.with("restart"), c.applyAndSee(t, m, shopPath))
	again := c.plan(t, 0, reader, shopPath)
	expect(t, "changes after the apply", again.with("create", "update", "restart", "refused"), nil)
	expect(t, "edits that linger", planned.lingering(), again.lingering())
	t.Run("upgrade", func(t *testing.T) { c.testShopUpgrade(t, m, shop) })
}

func (c *cluster) testShopCapture(t *testing.T) {
	rules := func(overlay string) string { return testenv.Value(t, overlay).With("source", nil).Canonical() }
	want := rules(`
apiVersion: refit/v1
kind: Overlay
workloads:
  - {name: web, replicas: 4, nodeSelector: {pool: a}, containers: [{name: web, env: [{name: DEBUG, value: "1"}, {name: DB_PASSWORD, value: a-persons-variable}]}]}
objects:
  - {kind: ConfigMap, name: settings, patch: {data: {shop.ini: "colour = red\nsize = 3\n"}}}
  - {kind: RoleBinding, name: web, drop: true}
  - {kind: Service, name: web, patch: {spec: {type: LoadBalancer}}}
  - {kind: Queue, name: orders, patch: {spec: {topics: [{$patch: append}, {name: late}]}}}`)
	out := c.refit(t, 0, reader, "capture", shopPath)
	if rules(out.stdout) != want {
		t.Errorf("got\n%s", out.stdout)
	}
	assertHas(t, out.stdout, "#   Deployment/shop/web spec.replicas: a hand edit by kubectl\n", "RoleBinding/shop/web: not there")
	assertHas(t, out.stderr, "~ spec.type: NodePort -> LoadBalancer (a hand edit by kubectl-patch)", "left over: Secret/shop/keys")
	assertNoSecret(t, out.stdout+out.stderr)

	// A saved file may show any part of a cluster, so what it lacks is not dropped.
	want = replaced(t, want, `{"drop":true,"kind":"RoleBinding","name":"web"},`, "")
	saved := c.kubectl(t, "get", "-f", shopPath, "--ignore-not-found", "-o", "yaml", "--show-managed-fields")
	out = c.refit(t, 0, "", "capture", shopPath, file(t, saved+"---\n"+c.kubectl(t, "get", "crd/queues.example.com", "-o", "yaml")))
	if rules(out.stdout) != want {
		t.Errorf("a saved file gives\n%s", out.stdout)
	}
	assertHas(t, out.stderr, "does not show RoleBinding/shop/web", "by kubectl-set")
	assertNoSecret(t, out.stdout+out.stderr)

	saved = c.kubectl(t, "get", "deployments,replicasets,jobs,statefulsets,secrets", "-n", "shop", "-o", "yaml")
	out = c.refit(t, 0, "", "capture", shopPath, file(t, saved))
	if rules(out.stdout) != testenv.Value(t, want).With("objects", nil).Canonical() {
		t.Errorf("a file without managers gives\n%s", out.stdout)
	}
	assertHas(t, out.stderr, "--show-managed-fields")
	assertNoSecret(t, out.stdout+out.stderr)
}

func assertNoSecret(t *testing.T, text string) {
	t.Helper()
	for _, secret := range []string{"vendors-own-words", "a-controllers-words", "a-persons-words"} {
		if strings.Contains(text, secret) || strings.Contains(text, base64.StdEncoding.EncodeToString([]byte(secret))[:16]) {
			t.Errorf("%s shows in\n%s", secret, text)
		}
	}
}

func (c *cluster) testShopReports(t *testing.T, m mode) {
	texts := map[string]string{}
	for _, format := range []string{"text", "json", "markdown", "github"} {
		out := c.refit(t, 0, reader, "plan", shopPath, "--format", format)
		texts[format] = out.stdout
		if assertNoSecret(t, out.stdout+out.stderr); strings.Contains(out.stdout, "a-persons-variable") {
			t.Errorf("a password shows in\n%s", out.stdout)
		}
	}
	assertHas(t, texts["text"],
		"create    RoleBinding/shop/web\n",
		"~ spec.replicas: 4 -> 2 (undoes a hand edit by kubectl)\n",
		"~ data.shop.ini: [colour = red] -> [colour = blue] (undoes a hand edit by kubectl-patch)\n",
		"~ data.signing: (hidden) -> (hidden) (undoes a hand edit by kubectl-patch)\n",
		"= spec.template.spec.containers[web].env[DEBUG]: {name: DEBUG, value: \"1\"} (stays: a hand edit by kubectl-set)\n")
	if m.flags == nil {
		assertHas(t, texts["text"], testenv.ShownOutput(t, "plan.md", "refit plan --cluster")...)
	}
	assertHas(t, texts["markdown"], "| create | RoleBinding/shop/web |", "`edit-undone`")
	assertHas(t, texts["github"], "::warning file=testdata/shop.yaml,line=", "title=refit edit-lingers::", "::notice title=refit plan::")
	if conflicts := strings.Contains(texts["text"], "[field-conflict]"); conflicts != (m.flags != nil) {
		t.Errorf("conflicts: %t", conflicts)
	} else if conflicts && c.tryKubectl(t, "apply", "--server-side", "--dry-run=server", "-f", shopPath).status == 0 {
		t.Error("kubectl finds no conflict")
	}
	c.refit(t, 1, reader, "plan", shopPath, "--strict")
	c.refit(t, 0, reader, "plan", shopPath, "--strict", "-f", file(t, "{apiVersion: refit/v1, kind: Overlay, allow: [edit-undone, field-conflict]}"))

	narrowed := c.plan(t, 0, guest, shopPath)
	expect(t, "unread", narrowed.Unread, []string{"Queue/shop/orders", "Secret/shop/keys"})
	assertHas(t, narrowed.Findings[len(narrowed.Findings)-1].Message, "no permission to get queues.example.com or get secrets")
	out := c.refit(t, 0, guest, "capture", shopPath)
	if assertHas(t, out.stderr, "no permission to get"); strings.Contains(out.stdout, "orders") || strings.Contains(out.stdout, "keys") {
		t.Errorf("what could not be read is in\n%s", out.stdout)
	}
}

func (c *cluster) testShopUpgrade(t *testing.T, m mode, shop string) {
	overlay := testenv.Write(t, filepath.Join(t.TempDir(), "refit.yaml"), "apiVersion: refit/v1\nkind: Overlay\n")
	c.refit(t, 0, "", "upgrade", shopPath, "-f", overlay)

	refused := file(t, replaced(t, shop,
		"storage: 1Gi", "storage: 2Gi", "migrate:1", "migrate:2", "{app: worker}", "{app: labourer}", "ClusterRole, name: shop-part", "ClusterRole, name: shop-all",
		"  replicas: 2\n", "  replicas: 2\n  strategy: {type: Recreate}\n",
		"name: settings, namespace: shop", "name: settings, namespace: nowhere", "apiVersion: example.com/v1", "apiVersion: example.com/v2"))
	planned, verdict := c.plan(t, 1, reader, refused, "-f", overlay), c.tryKubectl(t, append(m.args(refused), "--dry-run=server", "-o", "name")...)
	want := []string{"StatefulSet/shop/db", "Job/shop/migrate", "Deployment/shop/worker", "RoleBinding/shop/web", "ConfigMap/nowhere/settings", "Queue/shop/orders"}
	if m.flags != nil {
		want = append(want, "Deployment/shop/web")
	}
	expect(t, "refused", planned.with("refused"), want)
	if taken := strings.Count(verdict.stdout, "\n"); taken != len(parse(t, shop).Objects())-len(want) {
		t.Errorf("kubectl takes\n%s%s", verdict.stdout, verdict.stderr)
	}
	assertHas(t, c.refit(t, 1, reader, "plan", refused, "-f", overlay).stdout, "kubectl delete statefulset/db -n shop --cascade=orphan", "has the namespace nowhere")

	text := replaced(t, shop, `, {name: OLD, value: "yes"}`, "", "cpu: 0.5", "cpu: 500m", "name: settings", "name: options", "name: db, namespace", "name: store, namespace", "maxReplicas: 9", "maxReplicas: 8")
	defer c.uninstall(t, parse(t, text))
	next := file(t, text)
	testenv.Write(t, overlay, "{apiVersion: refit/v1, kind: Overlay, objects: [{kind: Queue, name: orders, drop: true}]}")
	planned = c.plan(t, 0, reader, next, "-f", overlay)
	expect(t, "orphans", planned.with("orphan"), []string{"ConfigMap/shop/settings", "StatefulSet/shop/db", "Queue/shop/orders"})
	expect(t, "created", planned.with("create"), []string{"ConfigMap/shop/options", "StatefulSet/shop/store"})
	expect(t, "updated", planned.with("update"), []string{"HorizontalPodAutoscaler/shop/worker"})
	assertHas(t, c.refit(t, 0, reader, "plan", next, "-f", overlay).stdout,
		"- spec.template.spec.containers[web].env[OLD]: {name: OLD, value: \"yes\"} (restarts the pods)\n",
		"kubectl delete configmap/settings -n shop", "erases their claims")
	lockPath := filepath.Join(filepath.Dir(overlay), "refit.lock")
	testenv.Write(t, lockPath, regexp.MustCompile(`(?m)^facts:\n([- ].*\n)*`).ReplaceAllString(string(testenv.Read(t, lockPath)), ""))
	expect(t, "orphans of a lock without facts", c.plan(t, 0, reader, next, "-f", overlay).with("orphan"), []string{"StatefulSet/shop/db", "Queue/shop/orders"})
	expect(t, "restarts", planned.with("restart"), c.applyAndSee(t, m, next))
}

// testShopElsewhere looks at the install from releases and overlays that name other namespaces, or need the nodes.
func (c *cluster) testShopElsewhere(t *testing.T, shop string) {
	unstated := file(t, replaced(t, shop, ", namespace: shop}\n", "}\n"))
	expect(t, "changes under -n", c.plan(t, 0, reader, unstated, "-n", "shop").with("create", "update", "restart"), nil)
	assertHas(t, c.refit(t, 2, reader, "capture", unstated).stderr, "lacks most objects", "--namespace")

	elsewhere := file(t, replaced(t, shop, "namespace: shop", "namespace: vendor", "metadata: {name: shop}\n---", "metadata: {name: vendor}\n---"))
	if got := testenv.Value(t, c.refit(t, 0, reader, "capture", elsewhere, "-n", "shop").stdout); got.Len() != 4 || got.Get("namespaces", "vendor").Text() != "shop" {
		t.Errorf("an install in another namespace gives %s", got)
	}
	moved := c.plan(t, 0, reader, shopPath, "-f", file(t, "{apiVersion: refit/v1, kind: Overlay, namespaces: {shop: mall}}"))
	if !slices.Contains(moved.with("create"), "Deployment/mall/web") || !slices.Contains(moved.with("orphan"), "Deployment/shop/web") || slices.Contains(moved.with("orphan"), "Namespace//shop") {
		t.Errorf("a move creates %v and orphans %v", moved.with("create"), moved.with("orphan"))
	}

	c.Request(t, http.MethodPost, "/api/v1/nodes", testenv.Value(t, "{metadata: {name: only, labels: {kubernetes.io/os: linux}}, status: {allocatable: {cpu: 8, pods: 9}}}"))
	defer c.Request(t, http.MethodDelete, "/api/v1/nodes/only", nil)
	perNode := file(t, "{apiVersion: refit/v1, kind: Overlay, workloads: [{name: web, replicas: per-node}]}")
	assertHas(t, c.refit(t, 0, "admin", "plan", shopPath, "-f", perNode).stdout, "~ spec.replicas: 2 -> 1\n")
}
