package cases

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/kube"
)

const (
	shopNamespace = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n"
	addonsClass   = "apiVersion: scheduling.k8s.io/v1\nkind: PriorityClass\nmetadata:\n  name: addons\nvalue: 1000\n"
	shopAccount   = "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: robot\n  namespace: shop\n"
	shopWebhooks  = "apiVersion: admissionregistration.k8s.io/v1\nkind: ValidatingWebhookConfiguration\nmetadata:\n  name: guard\n"
)

func wantKinds(t *testing.T, result Result, want string) {
	t.Helper()
	var kinds []string
	for _, object := range result.WantStatus(0).Objects() {
		kinds = append(kinds, kube.IDOf(object).Kind)
	}
	if got := strings.Join(kinds, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAddedObjectsComeOutWhereTheyAreNeeded(t *testing.T) {
	web := Workload{Name: "web"}.YAML()
	for name, test := range map[string]struct{ release, want string }{
		"in order":        {Release("# licence\n"+shopNamespace, web, shopWebhooks), "Namespace PriorityClass ServiceAccount Deployment Job ValidatingWebhookConfiguration"},
		"namespace last":  {Release(web, shopNamespace), "PriorityClass Deployment Namespace ServiceAccount Job"},
		"no last newline": {strings.TrimSpace(web), "PriorityClass ServiceAccount Deployment Job"},
		"CRLF":            {strings.ReplaceAll(web, "\n", "\r\n"), "PriorityClass ServiceAccount Deployment Job"},
		"JSON":            {`{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}}`, "Namespace PriorityClass ServiceAccount Job"},
	} {
		t.Run(name, func(t *testing.T) {
			c := With(t, test.release, `add:
  - apiVersion: batch/v1
    kind: Job
    metadata: {name: seed, namespace: shop} # runs once
    spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: "seed:1"}]}}}
  - ours`)
			c.Write("ours/a.yaml", "\ufeff"+strings.ReplaceAll(shopAccount, "\n", "\r\n"))
			c.Write("ours/b.yaml", "# Ours.\n---\n"+addonsClass+"---\n")
			account := shopAccount
			if name == "CRLF" {
				account = strings.ReplaceAll(account, "\n", "\r\n")
			}
			rendered := c.Run("render").WantStdout("# runs once", account)
			wantKinds(t, rendered, test.want)
			rendered.WantStdout(strings.Split(test.release, "---\n")...)
			c.Shell("refit diff | patch --binary -s -o patched.yaml release.yaml").WantStatus(0)
			if got := c.Read("patched.yaml"); got != rendered.Stdout {
				t.Errorf("the diff gives\n%s\nand render\n%s", got, rendered.Stdout)
			}
		})
	}
}

func TestRulesReachAddedObjectsButTheLockDoesNot(t *testing.T) {
	c := With(t, Workload{Name: "web"}.YAML(), `workloads: [{name: "*", schedulerName: packer}]`).Lock()
	locked := c.Read("refit.lock")
	c.Write("conf/mine.yaml", Workload{Name: "mine"}.YAML())
	c.Write("refit.yaml", Overlay(`workloads: [{name: "*", schedulerName: packer}, {name: mine, replicas: 2}]
add: conf/mine.yaml
namespaces: {shop: store}
profiles:
  small:
    add: [{apiVersion: v1, kind: ConfigMap, metadata: {name: size, namespace: shop}, data: {version: 1.10}}]
    objects: [{kind: ConfigMap, name: size, patch: {data: {size: small}}}]
  large:
    add: [{apiVersion: v1, kind: ConfigMap, metadata: {name: size, namespace: shop}}, conf/mine.yaml]`))
	c.Findings("check", "--locked").WantQuiet()
	rendered := c.Shell("cd conf && refit render -f ../refit.yaml -p small").WantStatus(0)
	WantValue(t, rendered.Object("ConfigMap", "size").Get("data"), `{version: "1.10", size: small}`)
	mine := rendered.Object("Deployment", "mine")
	WantValue(t, mine.Get("metadata", "namespace"), "store")
	WantValue(t, mine.Get("spec", "template", "spec", "schedulerName"), "packer")
	wantKinds(t, c.Run("render"), "Deployment Deployment")
	c.Run("list", "-f", "refit.yaml").WantStdout("Deployment/store/mine")
	c.Run("render", "-p", "small,large").WantStatus(1).WantStderr("added twice, also at refit.yaml:9")

	c.Run("upgrade", "--format", "json").WantStatus(0).WantNowhere(`"unused"`, `"broken"`)
	if got := c.Read("refit.lock"); got != locked {
		t.Errorf("the lock changed:\n%s", got)
	}
}

func TestAddedObjectsAreValidatedWhereTheyAreWritten(t *testing.T) {
	c := With(t, Workload{Name: "web"}.YAML(), `add:
  - mine.yaml
  - apiVersion: v1
    kind: Service
    metadata: {name: mine, namespace: shop}
    spec:
      ports:
        - port: 70000
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}}
  - {apiVersion: example.com/v1, kind: Gadget, metadata: {name: one}, spec: {size: big}}`)
	c.Write("mine.yaml", Release(Workload{Name: "mine", Spec: "replicas: -1"}.YAML(), `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Gadget, plural: gadgets}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}`))
	c.Run("render").WantStatus(1).WantStderr("mine.yaml:7", "refit.yaml:11").WantNowhere("in the vendor's file")
	found := c.Findings("check")
	found.Want(Finding{Code: "invalid", Severity: "error", Target: "Deployment/shop/mine", File: "mine.yaml", Line: 7})
	found.Want(Finding{Code: "invalid", Severity: "error", Target: "Service/shop/mine", File: "refit.yaml", Line: 11})
	found.Want(Finding{Code: "duplicate", Severity: "error", Target: "Deployment/shop/web", File: "refit.yaml", Line: 12}, "release.yaml:1")
	found.Want(Finding{Code: "invalid", Severity: "error", Target: "Gadget//one", File: "refit.yaml", Line: 13})
}

func TestAKindThatItsAPILacks(t *testing.T) {
	for head, hint := range map[string]string{
		"apiVersion: apps/v1, kind: Deploymnet":                          `did you mean "Deployment"`,
		"apiVersion: v1, kind: configmap":                                `did you mean "ConfigMap"`,
		"apiVersion: rbac.authorization.k8s.io/v1, kind: ServiceAccount": "use apiVersion v1",
		"apiVersion: networking.k8s.io/v1, kind: ServiceCIDR":            "",
		"apiVersion: scheduling.k8s.io/v1alpha2, kind: PodGroup":         "",
		"apiVersion: example.com/v1, kind: Deploymnet":                   "",
	} {
		object := "{" + head + ", metadata: {name: mine}}"
		With(t, object, "").Findings("check").WantQuiet()
		if c := With(t, shopAccount, "add: ["+object+"]"); hint == "" {
			c.Findings("check").WantQuiet()
		} else {
			c.Run("render").WantStatus(1).WantStderr("refit.yaml:4", "[invalid]", hint)
		}
	}
	With(t, shopAccount, `objects: [{kind: ServiceAccount, name: "*", patch: {kind: Secert}}]`).Run("render").WantStatus(1).WantStderr("refit.yaml:4", `did you mean "Secret"`)
}

func TestAnAddedObjectMayNotEndUpAsOneOfTheVendors(t *testing.T) {
	c := With(t, strings.Replace(shopAccount, "  namespace: shop\n", "", 1), "namespace: shop\nadd: [mine.yaml]")
	c.Write("mine.yaml", shopAccount)
	c.Findings("check").Want(Finding{Code: "duplicate", Severity: "error"})
}

func TestWhatCannotBeAdded(t *testing.T) {
	var many strings.Builder
	for i := range 5001 {
		fmt.Fprintf(&many, "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c%d\n", i)
	}
	c := New(t, Files{"release.yaml": shopNamespace, "class.yaml": addonsClass, "broken.yaml": "kind: A\nb: [\n", "empty.yaml": "", "huge.yaml": "", "many.yaml": many.String()})
	if err := os.Truncate(filepath.Join(c.Dir, "huge.yaml"), 17<<20); err != nil {
		t.Fatal(err)
	}
	for entry, parts := range map[string][]string{
		"clas.yaml":                       {"refit.yaml:4", `did you mean "class.yaml"`},
		"broken.yaml":                     {"broken.yaml:"},
		"empty.yaml":                      {"empty.yaml", "take it out of add"},
		"huge.yaml":                       {"refit.yaml:4", "limit of 16 MiB"},
		"many.yaml":                       {"refit.yaml:4", "limit of 5000 objects"},
		"'https://example.com/a.yaml'":    {"refit.yaml:4", "under source"},
		"{kind: Secret}":                  {"refit.yaml:4", "no apiVersion"},
		"{apiVersion: v1, kind: Service}": {"refit.yaml:4", "no metadata.name"},
	} {
		c.Write("refit.yaml", Overlay("add: ["+entry+"]"))
		c.Run("render").WantStatus(2).WantStderr(parts...)
	}
}

func TestAddedFilesAreNeverOverwritten(t *testing.T) {
	c := With(t, shopNamespace, "add: [class.yaml]\nprofiles: {other: {add: [ours]}}")
	c.Write("class.yaml", addonsClass)
	c.Write("ours/account.yaml", shopAccount)
	before := c.Files()
	for _, line := range []string{"render -o class.yaml", "diff -o ours/account.yaml", "render -o ours/new.yaml", "export --to split -o ours"} {
		c.Run(strings.Fields(line)...).WantStatus(2).WantStderr("input")
	}
	if after := c.Files(); fmt.Sprint(after) != fmt.Sprint(before) {
		t.Errorf("the files are now %v", after)
	}
}

func TestApplyOrder(t *testing.T) {
	list := "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop}}\n- {apiVersion: v1, kind: Secret, metadata: {name: web, namespace: shop}}"
	release := Release("# licence", shopWebhooks, Workload{Name: "web"}.YAML(), list, shopNamespace+"# the last line\n")
	c := With(t, release, "")
	if got := c.Run("render", "--strict").WantStatus(0).WantStderr("after 3 objects in it", "--apply-order").Stdout; got != release {
		t.Errorf("render changed the release:\n%s", got)
	}
	c.Findings("check").Want(Finding{Code: "apply-order", Severity: "note", Target: "Namespace//shop", File: "release.yaml"})
	c.Run("export", "--to", "split", "-o", "out").WantNowhere("apply-order")
	sorted := c.Run("render", "--apply-order").WantNowhere("apply-order").WantStdout("# licence\n---\n" + shopNamespace + "# the last line\n")
	wantKinds(t, sorted, "Namespace Secret Service Deployment ValidatingWebhookConfiguration")

	c.Write("release.yaml", sorted.Stdout)
	if again := c.Run("render", "--apply-order"); again.Stdout != sorted.Stdout || c.Run("render").Stderr != "" {
		t.Errorf("a sorted release is not left alone: %s", again)
	}
	c.Write("release.yaml", release)
	c.Write("refit.yaml", Overlay("objects: [{kind: Namespace, name: shop, drop: true}]"))
	c.Run("render").WantNowhere("apply-order")
}

func TestSourceAsAList(t *testing.T) {
	const sources = "source:\n  - v1/web.yaml # the vendor's\n  - cluster.yaml\n"
	web := Workload{Name: "web"}.YAML()
	c := New(t, Files{"v1/web.yaml": web, "v2/web.yaml": strings.Replace(web, "1.0", "2.0", 1), "cluster.yaml": shopAccount, "refit.yaml": "apiVersion: refit/v1\nkind: Overlay\n" + sources}).Lock()
	wantKinds(t, c.Run("render", "--locked"), "Deployment ServiceAccount")
	c.Run("render", "v2/web.yaml", "-o", "cluster.yaml").WantStatus(2)
	c.Run("upgrade", "v2/web.yaml").WantStatus(2).WantStderr("source lists 2 locations")
	c.Run("upgrade", "v2/web.yaml", "./cluster.yaml").WantStatus(0)
	if got := c.Read("refit.yaml"); !strings.HasSuffix(got, strings.Replace(sources, "v1", "v2", 1)) {
		t.Errorf("the overlay is now\n%s", got)
	}
	c.Run("render", "--locked").WantStatus(0).WantStdout("web:2.0")
}

func TestTheURLsOfOneVersionMoveTogether(t *testing.T) {
	v := newVendor(t)
	sourcesAt := func(number string) []string {
		account := v.put("acme/db/releases/download/v"+number+"/account.yaml", shopAccount)
		return []string{"cluster.yaml", v.publish(number), v.put("acme/other/releases/download/v1.4.0/class.yaml", addonsClass), account}
	}
	old, next := sourcesAt("1.4.0"), sourcesAt("1.5.0")
	overlay := func(sources []string) string { return overlayOf(`["` + strings.Join(sources, `", "`) + `"]`) }
	c := New(t, Files{"cluster.yaml": shopNamespace, "refit.yaml": overlay(old)}).Lock()
	c.Run("outdated").WantStatus(0).WantStdout("v1.4.0", "v1.5.0", "outdated; not looked up: "+old[2]+"\n")
	c.Run("upgrade", "--to", "latest").WantStatus(0)
	v.publish("1.6.0")
	wantVersions(t, c.Run("outdated", "--format", "json").WantStatus(0).WantStdout(`"notLookedUp"`), versionsRow{"refit.yaml", "v1.5.0", "v1.5.0", false, []string{"v1.6.0"}})
	c.Run("upgrade", "--to", "1.6.0").WantStatus(2).WantStderr("account.yaml")
	c.Run("upgrade", "--to", "latest").WantStatus(0).WantStdout("no such file in v1.6.0")
	if got := c.Read("refit.yaml"); got != overlay(next) {
		t.Errorf("the overlay is now\n%s", got)
	}
}

func TestASharedOverlayAddsFromItsOwnFolder(t *testing.T) {
	c := New(t, Files{
		"policy/policy.yaml": "apiVersion: refit/v1\nkind: Overlay\nadd:\n  - class.yaml\n  - {apiVersion: v1, kind: ConfigMap, metadata: {name: Bad}}\n",
		"policy/class.yaml":  addonsClass,
		"shop/release.yaml":  shopNamespace,
		"shop/refit.yaml":    Overlay("extends: ../policy/policy.yaml"),
	})
	c.Findings("check", "-f", "shop/refit.yaml").Want(Finding{Code: "invalid", File: "policy/policy.yaml", Line: 5})
	c.Write("policy/policy.yaml", strings.Replace(c.Read("policy/policy.yaml"), "Bad", "good", 1))
	wantKinds(t, c.Run("render", "-f", "shop/refit.yaml"), "Namespace PriorityClass ConfigMap")
	c.Run("render", "-f", "shop/refit.yaml", "-o", "policy/class.yaml").WantStatus(2)
}

func TestTwoSourcesHoldOneObject(t *testing.T) {
	const settings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {level: info}}\n"
	c := New(t, Files{"refit.yaml": "apiVersion: refit/v1\nkind: Overlay\nsource: [a.yaml, b.yaml]\n", "a.yaml": settings, "b.yaml": settings})
	c.Findings("check").WantNone(Finding{Code: "duplicate-object"})
	c.Write("b.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {level: debug}}\n")
	c.Findings("check").Want(Finding{Code: "duplicate-object", Severity: "note", File: "b.yaml"}, "a.yaml:1")
}
