package ui

import (
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

const shop = `apiVersion: v1
kind: ConfigMap
metadata: {name: shop, namespace: store}
data:
  level: info
  nginx.conf: |
    listen 80;
    root /srv;
  tabs: "a\tb"
---
apiVersion: v1
kind: Service
metadata: {name: shop, namespace: store}
spec:
  selector: {app: shop}
  ports:
    - {name: http, port: 80}
    - {name: admin, port: 81}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop, namespace: store}
spec:
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
        - name: main
          image: registry.example.com/shop:1
          resources:
            limits: {memory: 1Gi}
        - name: proxy
          image: nginx:1
          resources:
            requests: {cpu: 100m, memory: 200Mi}
            limits: {memory: 256Mi}
`

func patchOf(kind, patch string) string {
	return "objects: [{kind: " + kind + ", name: shop, patch: " + patch + "}]"
}

func TestKeysEditObjects(t *testing.T) {
	for name, c := range map[string]struct{ keys, after string }{
		"a ConfigMap's key":      {"enter enter 1.10 enter", patchOf("ConfigMap", `{data: {level: "1.10"}}`)},
		"a new key":              {"enter a a.b=true enter", patchOf("ConfigMap", `{data: {a.b: "true"}}`)},
		"several lines":          {"enter j enter gzip space on; enter ctrl+d", patchOf("ConfigMap", `{data: {nginx.conf: "listen 80;\nroot /srv;\ngzip on;\n"}}`)},
		"a key goes":             {"enter d", patchOf("ConfigMap", "{data: {level: null}}")},
		"and comes back":         {"enter d r", ""},
		"two edits, one rule":    {"enter enter a enter a b=c enter", patchOf("ConfigMap", "{data: {level: a, b: c}}")},
		"one of two is reset":    {"enter enter a enter a b=c enter g r", patchOf("ConfigMap", "{data: {b: c}}")},
		"a Service's type":       {"j enter enter load enter", patchOf("Service", "{spec: {type: LoadBalancer}}")},
		"an annotation":          {"j enter a metadata.annot tab example.com/a enter 7 enter", patchOf("Service", `{metadata: {annotations: {example.com/a: "7"}}}`)},
		"a number":               {"j enter a spec.healthCheckNodePort=30000 enter", patchOf("Service", "{spec: {healthCheckNodePort: 30000}}")},
		"a list item":            {"j enter / admin].name enter d", patchOf("Service", "{spec: {ports: [{port: 81, $patch: delete}]}}")},
		"a list item comes back": {"j enter / admin].name enter d r", ""},
		"a drop":                 {"j d", "objects: [{kind: Service, name: shop, drop: true}]"},
		"a drop is taken back":   {"j d r", ""},
		"a patch is taken back":  {"enter d esc r", ""},
		"an object of my own":    {"a namespace enter ctrl+d", "add: [{apiVersion: v1, kind: Namespace, metadata: {name: addons}}]"},
		"which is edited there":  {"a priority enter ctrl+d enter enter 5 enter", "add: [{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: addons}, value: 5}]"},
		"and deleted":            {"a namespace enter ctrl+d d", ""},
	} {
		t.Run(name, func(t *testing.T) { onManifest(t, shop).keys("O " + c.keys).holds(c.after) })
	}
}

func TestTheObjectsSayWhatBecameOfThem(t *testing.T) {
	d := onManifest(t, shop).keys("O enter enter debug enter esc j d").sees("shop ConfigMap store +1 −1", "shop Service store dropped")
	d.keys("/ changed enter").sees("/changed 2/3").lacks("Deployment").keys("enter G enter").sees("tabs or other control characters")
}

func TestAWholeKindComesFirstInTheFilter(t *testing.T) {
	onManifest(t, "{apiVersion: v1, kind: ServiceAccount, metadata: {name: shop}}\n---\n"+shop).keys("O / service space sho").sees("▸ shop Service store")
}

func TestPastedObjectsAndFilesAreAdded(t *testing.T) {
	d := onManifest(t, shop).keys("O a enter").sees("^d apply", "enter new line")
	d.paste("apiVersion: v1\rkind: Secret\rmetadata: {name: a}\r---\rapiVersion: v1\rkind: Namespace\rmetadata: {name: b}\r").sees("add Secret a and Namespace b")
	d.keys("ctrl+d").sees("Objects 5", "changes 2 objects and no workload")
	file := testenv.Write(t, t.TempDir()+"/web.yaml", web)
	onManifest(t, shop).keys("O a file enter " + strings.TrimSuffix(file, "b.yaml") + " tab enter").sees("Workloads 2").holds("add: ['" + file + "']")
}

func TestTheEditorsTextBecomesAPatch(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	d := onManifest(t, shop).keys("a replicas enter 3 enter O G e").edits(replace("nginx:1", "nginx:2", "replicas: 3", "replicas: 3 # as it was"))
	d.holds("workloads: [{name: shop, replicas: 3}]\n" + patchOf("Deployment", `{spec: {template: {spec: {containers: [{name: proxy, image: "nginx:2"}]}}}}`))
	d.keys("e").edits(replace("nginx:2", "nginx:1")).holds("workloads: [{name: shop, replicas: 3}]")
	d.keys("e").edits(replace("name: shop,", "name: other,")).edits(func(text string) string {
		if !strings.HasPrefix(text, "# refit: an edit cannot change the kind, name or namespace") {
			t.Errorf("the text comes back as\n%s", text)
		}
		return text
	})
}

func TestAKeyThatIsTypedTwiceIsRefused(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	d := onManifest(t, shop).keys("O e").edits(func(text string) string { return text + "data: {a: b}\n" }).holds("")
	if notice := d.inEditor.given; !strings.HasPrefix(notice, "# refit: line 11: the key data is there twice") {
		t.Errorf("the text comes back as\n%s", notice)
	}
}

func TestATextThatWasNotTakenIsKept(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	unchanged := func(text string) string { return text }
	d := onSample(t, "").resize(200, 30).keys("E").edits(func(text string) string { return text + controller("replica: 5") }).edits(unchanged)
	if d.sees("your text stays in").holds(""); !strings.Contains(string(testenv.Read(t, d.kept[d.overlayPath].path)), "replica: 5") {
		t.Error("the file lacks the text")
	}
	d.keys("E").sees("Your earlier text").keys("enter").edits(unchanged).keys("E enter").edits(strings.NewReplacer("replica:", "replicas:").Replace)
	d.holds(controller("replicas: 5")).keys("E").lacks("Your earlier text")
}

func TestABudgetIsAmongTheObjectsAndTakesAPatch(t *testing.T) {
	const budget = "workloads: [{name: shop, replicas: 3, disruptionBudget: {maxUnavailable: 1}}]"
	d := onManifest(t, shop).keys("a replicas enter 3 enter a disruptionBudget enter 1 enter").holds(budget)
	d.keys("O / budget enter").sees("PodDisruptionBudget store added").keys("enter a spec.unhealthyPodEvictionPolicy=AlwaysAllow enter").hasNoWarning()
	if got := d.shown().Manifest(); !strings.Contains(got, "unhealthyPodEvictionPolicy: AlwaysAllow") {
		t.Errorf("the result lacks the field, by\n%s", d.shown().Overlay.Text())
	}
	d.keys("esc r").holds(budget)
}
