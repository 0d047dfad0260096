package cases_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"refit/internal/test/cases"
	"refit/internal/test/testenv"
)

// reviewJSON is what upgrade and compare say beside their findings.
type reviewJSON struct {
	Added, Removed []string
	Renames        []struct{ From, To string }
	Findings       []reviewFinding
	Review         struct {
		From, To, Cleanup  string
		Downgrade, Partial bool
		Restarts           []string
		Images             []struct{ Target, Setting, Old, New string }
	}
}

type reviewFinding struct {
	Code, Target, Setting string
	Items                 []string
}

// upgrading locks old under some rules, and writes next.yaml.
func upgrading(t *testing.T, old, next, rules string) *cases.Case {
	t.Helper()
	c := cases.With(t, old, rules).Lock()
	c.Write("next.yaml", next)
	return c
}

func reviewOf(c *cases.Case) (cases.Findings, reviewJSON) {
	result := c.Run("upgrade", "next.yaml", "--dry-run", "--format", "json")
	var r reviewJSON
	result.Decode(&r)
	return result.Findings(), r
}

// bothWays runs a test with the locked release at hand, and with only the lock's facts.
func bothWays(t *testing.T, old, next, rules string, test func(*testing.T, cases.Findings, reviewJSON)) {
	t.Helper()
	c := upgrading(t, old, next, rules)
	for _, name := range []string{"with the locked release", "from the lock alone"} {
		found, r := reviewOf(c)
		t.Run(name, func(t *testing.T) { test(t, found, r) })
		c.Write("release.yaml", next)
	}
}

func inShop(apiVersion, kind, name, rest string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s, namespace: shop}, %s}\n", apiVersion, kind, name, rest)
}

func inCluster(apiVersion, kind, name, rest string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}\n", apiVersion, kind, name, rest)
}

const rbacV1 = "rbac.authorization.k8s.io/v1"

// granted binds the account web, across the cluster, to a role with some rules.
func granted(rules string) string {
	return cases.Release(inCluster(rbacV1, "ClusterRole", "web", "rules: ["+rules+"]"),
		inCluster(rbacV1, "ClusterRoleBinding", "web", "roleRef: {kind: ClusterRole, name: web}, subjects: [{kind: ServiceAccount, name: web, namespace: shop}]"))
}

func coreRule(verbs, resources string) string {
	return "{apiGroups: [''], verbs: [" + verbs + "], resources: [" + resources + "]}"
}

func webhookOn(resource, more string) string {
	return inCluster("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "guard", "webhooks: [{name: guard.example.com, sideEffects: None, admissionReviewVersions: [v1], "+
		"clientConfig: {service: {name: guard, namespace: shop}}, rules: [{operations: [CREATE], apiVersions: [v1], "+resource+"}], "+more+"}]")
}

func widgets(versions ...string) string {
	return inCluster("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.com",
		"spec: {group: example.com, scope: Namespaced, names: {plural: widgets, kind: Widget}, versions: ["+strings.Join(versions, ", ")+"]}")
}

func widgetVersion(name string, isStorage bool, spec string) string {
	return fmt.Sprintf("{name: %s, served: true, storage: %v, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, %s}}}}}", name, isStorage, spec)
}

func webPod(image, container, pod string) string {
	return inShop("apps/v1", "Deployment", "web", "spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, "+
		"spec: {containers: [{name: main, image: 'example.com/web:"+image+"', "+container+"}], "+pod+"}}}")
}

func TestSharedReviewCases(t *testing.T) {
	for name, wanted := range map[string][]cases.Finding{
		"upgrade-binding-role-changed":   {{Code: "immutable", Target: "ClusterRoleBinding//pilot", Message: "from ClusterRole/edit to ClusterRole/view"}},
		"upgrade-class-field-changed":    {{Code: "immutable", Target: "StorageClass//quick"}, {Code: "immutable", Target: "CSIDriver//disk.example.com"}},
		"upgrade-stored-version-dropped": {{Code: "immutable", Target: "CustomResourceDefinition//widgets.example.com", Message: "v1alpha1"}},
		"upgrade-leaves-stale-object":    {{Code: "removed", Target: "ValidatingWebhookConfiguration//pilot-check"}},
		"upgrade-widens-rbac":            {{Code: "rbac-widened", Target: "ClusterRole//pilot", Message: "secrets"}},
	} {
		t.Run(name, func(t *testing.T) {
			found, _ := reviewOf(cases.Shared(t, name).Lock())
			for _, pattern := range wanted {
				pattern.Severity = "warning"
				found.Want(pattern)
			}
			found.WantCount(len(wanted), cases.Finding{Severity: "warning"})
		})
	}
}

// agreesWith holds a report to one row of upgrades/truth.tsv.
func (r reviewJSON) agreesWith(fact, target, detail string) bool {
	has := func(fits func(reviewFinding) bool) bool { return slices.ContainsFunc(r.Findings, fits) }
	_, example, _ := strings.Cut(detail, ", such as ")
	switch fact {
	case "no-gain":
		return !has(func(f reviewFinding) bool { return f.Code == "rbac-widened" })
	case "gone":
		return slices.Contains(r.Removed, target) || slices.ContainsFunc(r.Renames, func(renamed struct{ From, To string }) bool { return renamed.From == target })
	case "refused":
		return has(func(f reviewFinding) bool { return f.Code == "immutable" && f.Target == target && f.Setting == detail })
	case "gains":
		isExample := func(item string) bool { return strings.HasPrefix(item, example) }
		return has(func(f reviewFinding) bool {
			return f.Code == "rbac-widened" && f.Target == target && slices.ContainsFunc(f.Items, isExample)
		})
	}
	// A new subject that takes over an old one's pods is compared with that.
	return slices.Contains(r.Added, target) && has(func(f reviewFinding) bool { return f.Target == target })
}

func TestCompareAgreesWithWhatIsKnownOfRealReleases(t *testing.T) {
	c, reports := cases.New(t, nil), map[string]reviewJSON{}
	known := map[string]bool{}
	rows := testenv.Table(t, testenv.Shared(t, "upgrades", "truth.tsv"))
	for _, row := range rows {
		pair, fact, target := row[0], row[1], row[2]
		r, isKnown := reports[pair]
		if old, next, _ := strings.Cut(pair, " "); !isKnown {
			c.Run("compare", testenv.Shared(t, "releases", old), testenv.Shared(t, "releases", next), "--format", "json").WantStatus(0).Decode(&r)
			reports[pair] = r
		}
		known[pair+" "+fact+" "+target] = true
		if !r.agreesWith(fact, target, row[3]) {
			t.Errorf("compare does not agree with %q", row)
		}
	}
	for pair, r := range reports {
		for _, f := range r.Findings {
			isAccount := strings.HasPrefix(f.Target, "ServiceAccount/")
			if f.Code == "immutable" && !known[pair+" refused "+f.Target] || f.Code == "rbac-widened" && isAccount && !known[pair+" gains "+f.Target] {
				t.Errorf("%s: a false %s on %s", pair, f.Code, f.Target)
			}
		}
	}
}

func TestAReleaseThatOnlyBumpsImagesIsQuietAndShort(t *testing.T) {
	fleet := func(tag string) string {
		documents := []string{granted(coreRule("get", "pods")), inShop("v1", "ConfigMap", "engines", "data: {ENGINE_IMAGE: 'quay.io/acme/engine:"+tag+"'}"),
			inShop("example.com/v1", "Store", "main", "spec: {image: 'quay.io/acme/store:"+tag+"'}")}
		for i := range 40 {
			documents = append(documents, strings.ReplaceAll(webPod(tag, "", ""), "web", fmt.Sprint("web-", i)))
		}
		return cases.Release(documents...)
	}
	c := upgrading(t, fleet("v1.4.0"), fleet("v2.0.0"), "")
	text := c.Run("upgrade", "next.yaml", "--dry-run", "--strict").WantStatus(0).WantStdout("v1.4.0 → v2.0.0\n", "40 × Deployment", "quay.io/acme/engine", "quay.io/acme/store", "(major)", "no findings")
	markdown := c.Run("compare", "release.yaml", "next.yaml", "--strict", "--format", "markdown").WantStatus(0).WantStdout("## refit compare: v1.4.0 → v2.0.0\n\n**No warnings.**")
	for _, report := range []string{text.Stdout, markdown.Stdout} {
		if open, _, _ := strings.Cut(report, "<details>"); strings.Count(open, "\n") > 24 {
			t.Errorf("more than a screen:\n%s", report)
		}
	}
	c.Run("compare", "next.yaml", "release.yaml").WantStatus(0).WantStdout("v2.0.0 → v1.4.0, a downgrade", "note [downgrade]")
}

func TestWhatTheVendorMayNewlyDo(t *testing.T) {
	const pods, own = "apiGroups: [''], resources: [pods]", "apiGroups: [example.com], resources: [widgets]"
	bound := func(kind, role string) string {
		return inShop(rbacV1, kind, "to-"+role, "roleRef: {kind: ClusterRole, name: "+role+"}, subjects: [{kind: ServiceAccount, name: web, namespace: shop}]")
	}
	labelled := func(label, rules string) string {
		return "{apiVersion: " + rbacV1 + ", kind: ClusterRole, metadata: {name: part, labels: {" + label + ": 'true'}}, rules: [" + rules + "]}\n"
	}
	aggregating := strings.Replace(granted(""), "rules: []", "aggregationRule: {clusterRoleSelectors: [{matchLabels: {for-web: 'true'}}]}", 1)
	host := func(path, mount string) string {
		return webPod("1", "volumeMounts: [{name: h, mountPath: /h, "+mount+"}]", "volumes: [{name: h, hostPath: {path: "+path+"}}]")
	}
	plain, privileged := webPod("1", "", ""), "securityContext: {privileged: true}"
	for name, c := range map[string]struct{ old, next, want string }{
		"a harmless verb":          {granted(coreRule("get", "pods")), granted(coreRule("get, list, watch", "pods, nodes")), "note rbac-widened ServiceAccount/shop/web: it may now read nodes cluster-wide; list and watch pods"},
		"everything":               {granted(coreRule("get", "pods")), granted("{apiGroups: ['*'], resources: ['*'], verbs: ['*']}"), "warning rbac-widened ServiceAccount/shop/web: every resource cluster-wide, which is full control"},
		"secrets":                  {granted(""), granted(coreRule("get", "pods, secrets")), "warning rbac-widened ServiceAccount/shop/web: get secrets cluster-wide, which exposes credentials; get pods"},
		"one named secret":         {granted(""), granted("{apiGroups: [''], verbs: [get], resources: [secrets], resourceNames: [tls]}"), "note rbac-widened ServiceAccount/shop/web: secrets named tls"},
		"the same, regrouped":      {granted(coreRule("get, list", "pods")), granted(coreRule("list", "pods") + ", " + coreRule("get", "pods")), ""},
		"a role of Kubernetes'":    {plain, cases.Release(plain, bound("RoleBinding", "edit")), "warning rbac-widened ServiceAccount/shop/web: ClusterRole edit allows in shop"},
		"a lesser one":             {cases.Release(bound("RoleBinding", "admin")), cases.Release(bound("RoleBinding", "admin"), bound("RoleBinding", "view")), ""},
		"an unknown role":          {plain, cases.Release(plain, bound("RoleBinding", "other")), "note rbac-widened ServiceAccount/shop/web: the release does not define it"},
		"aggregation":              {cases.Release(aggregating, labelled("for-web", "")), cases.Release(aggregating, labelled("for-web", coreRule("list", "secrets"))), "warning rbac-widened ServiceAccount/shop/web: list secrets"},
		"aggregation into view":    {plain, cases.Release(plain, labelled("rbac.authorization.k8s.io/aggregate-to-view", coreRule("get", "nodes"))), "note rbac-widened ClusterRole//view: whoever has this role may now get nodes"},
		"a new role for nobody":    {plain, cases.Release(plain, labelled("a", coreRule("get", "secrets"))), ""},
		"a host path":              {webPod("1", privileged, ""), webPod("1", privileged, "volumes: [{name: h, hostPath: {path: /etc}}]"), "warning privilege-added Deployment/shop/web: it gains hostPath /etc"},
		"a folder within":          {host("/var/lib/", ""), host("/var/lib/web", "readOnly: true"), ""},
		"a folder beside":          {host("/var/lib", ""), host("/var/library", ""), "warning privilege-added Deployment/shop/web: hostPath /var/library"},
		"writing to it":            {host("/etc", "readOnly: true"), host("/etc", ""), "warning privilege-added Deployment/shop/web: hostPath /etc;"},
		"less than privileged":     {webPod("1", privileged, ""), webPod("1", "securityContext: {capabilities: {add: [NET_ADMIN]}}", ""), ""},
		"root again":               {webPod("1", "", "securityContext: {runAsNonRoot: true}"), plain, "warning privilege-added Deployment/shop/web: main now may run as root"},
		"a webhook on pods":        {plain, cases.Release(plain, webhookOn(pods, "")), "warning webhook-changed ValidatingWebhookConfiguration//guard: is new, and covers create of pods"},
		"a webhook on its own":     {plain, cases.Release(plain, webhookOn(own, "")), "note webhook-changed ValidatingWebhookConfiguration//guard: widgets"},
		"a webhook failing closed": {webhookOn(pods, "failurePolicy: Ignore"), webhookOn(pods, "failurePolicy: Fail"), "warning webhook-changed ValidatingWebhookConfiguration//guard: now fails closed"},
		"a selector gone":          {webhookOn(pods, "namespaceSelector: {matchLabels: {a: b}}"), webhookOn(pods, ""), "warning webhook-changed ValidatingWebhookConfiguration//guard: passes over fewer"},
		"a selector added":         {webhookOn(pods, ""), webhookOn(pods, "namespaceSelector: {matchLabels: {a: b}}"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			test := upgrading(t, c.old, c.next, "")
			test.Write("release.yaml", plain) // the lock alone has to answer
			found, _ := reviewOf(test)
			if head, message, isWanted := strings.Cut(c.want, ": "); isWanted {
				words := strings.Fields(head)
				found.Want(cases.Finding{Severity: words[0], Code: words[1], Target: words[2], Message: message})
			}
			found.WantCount(min(len(c.want), 1), cases.Finding{})
		})
	}
}

func TestTheReviewJudgesTheResult(t *testing.T) {
	class := func(parameters string) string {
		return inCluster("storage.k8s.io/v1", "StorageClass", "fast", "provisioner: disk.example.com, parameters: {"+parameters+"}")
	}
	reader, wider := granted(coreRule("get", "pods")), granted(coreRule("get", "pods, secrets"))
	settings := inShop("v1", "ConfigMap", "settings", "data: {a: b}")
	for name, c := range map[string]struct{ old, next, rules, want string }{
		"a dropped binding":       {cases.Release(reader, settings), cases.Release(wider, settings), "objects: [{kind: ClusterRoleBinding, name: web, drop: true}, {kind: ClusterRole, name: web, drop: true}]", ""},
		"replaced rules":          {reader, wider, "objects: [{kind: ClusterRole, name: web, patch: {rules: [" + coreRule("get", "pods") + "]}}]", ""},
		"my own rule":             {reader, cases.Release(reader, settings), "objects: [{kind: ClusterRole, name: web, patch: {rules: [" + coreRule("list", "secrets") + "]}}]", ""},
		"a pinned parameter":      {class("tier: a"), class("tier: b"), "objects: [{kind: StorageClass, name: fast, patch: {parameters: {tier: mine}}}]", ""},
		"another parameter":       {class("tier: a"), class("tier: b"), "objects: [{kind: StorageClass, name: fast, patch: {parameters: {zone: mine}}}]", "immutable"},
		"never applied":           {cases.Release(reader, settings), reader, "objects: [{kind: ConfigMap, name: '*', optional: true, drop: true}]", ""},
		"a namespace moved back":  {cases.Release(reader, settings), strings.ReplaceAll(cases.Release(reader, settings), "shop", "store"), "namespaces: {store: shop}", ""},
		"a webhook that I opened": {settings, cases.Release(settings, webhookOn("apiGroups: [''], resources: [pods]", "")), "objects: [{kind: ValidatingWebhookConfiguration, name: guard, optional: true, drop: true}]", ""},
		"privilege taken away":    {webPod("1", "", ""), webPod("1", "", "hostPID: true"), "objects: [{kind: Deployment, name: web, patch: {spec: {template: {spec: {hostPID: false}}}}}]", ""},
	} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, c.old, c.next, c.rules+"\n", func(_ *testing.T, found cases.Findings, _ reviewJSON) {
				for _, code := range []string{"immutable", "removed", "rbac-widened", "privilege-added", "webhook-changed"} {
					found.WantCount(map[bool]int{true: 1}[code == c.want], cases.Finding{Code: code})
				}
			})
		})
	}
}

func TestWhatRestarts(t *testing.T) {
	configured := func(value string) string {
		return cases.Release(webPod("1", "envFrom: [{configMapRef: {name: settings}}]", ""), inShop("v1", "ConfigMap", "settings", "data: {a: "+value+"}"))
	}
	for name, c := range map[string]struct {
		old, next, rules string
		restarts         int
	}{
		"a new tag":            {webPod("1", "", ""), webPod("2", "", ""), "workloads: [{name: web, nodeSelector: {a: b}}]", 1},
		"a pinned tag":         {webPod("1", "", ""), webPod("2", "", ""), "workloads: [{name: web, containers: [{name: main, image: {tag: '1'}}]}]", 0},
		"defaults spelt out":   {webPod("1", "", ""), webPod("1", "imagePullPolicy: IfNotPresent, resources: {}", "dnsPolicy: ClusterFirst"), "", 0},
		"new settings":         {configured("x"), configured("z"), "", 0},
		"new settings, hashed": {configured("x"), configured("z"), "workloads: [{name: web, configHash: true}]", 1},
	} {
		if _, r := reviewOf(upgrading(t, c.old, c.next, c.rules+"\n")); len(r.Review.Restarts) != c.restarts {
			t.Errorf("%s restarts %v", name, r.Review.Restarts)
		}
	}
}

func TestTheCleanUpCommandIsSafe(t *testing.T) {
	web := webPod("1", "envFrom: [{secretRef: {name: in-use}}]", "")
	old := cases.Release(web, inShop("v1", "Service", "guard", "spec: {ports: [{port: 443}]}"), webhookOn("apiGroups: [''], resources: [pods]", ""),
		inShop("v1", "Secret", "in-use", "type: Opaque"), inCluster("v1", "Namespace", "spare", "spec: {}"), widgets(widgetVersion("v1", true, "")),
		inShop("v1", "PersistentVolumeClaim", "data", "spec: {}"), inShop("example.com/v1", "Database", "main", "spec: {storage: {size: 1Gi}}"),
		inShop("monitoring.coreos.com/v1", "PodMonitor", "web", "spec: {interval: 5s}"), inCluster("policy/v1beta1", "PodSecurityPolicy", "web", "spec: {}"))
	bothWays(t, old, web, "namespaces: {shop: mine}\n", func(t *testing.T, found cases.Findings, r reviewJSON) {
		const want = "kubectl delete validatingwebhookconfiguration/guard --ignore-not-found &&\nkubectl delete podmonitor.monitoring.coreos.com/web -n mine --ignore-not-found &&\nkubectl delete service/guard -n mine --ignore-not-found"
		if r.Review.Cleanup != want || len(r.Removed) != 9 {
			t.Errorf("of %v, it cleans up with:\n%s", r.Removed, r.Review.Cleanup)
		}
		found.WantCount(9, cases.Finding{Code: "removed"})
		found.WantCount(3, cases.Finding{Message: "kubectl delete"})
		found.WantCount(1, cases.Finding{Code: "removed", Severity: "warning"})
		found.Want(cases.Finding{Target: "Secret/shop/in-use"}, "keep it, since Deployment/shop/web still needs it")
	})
}

func TestTheLockRemembersEveryStorageVersion(t *testing.T) {
	c := upgrading(t, widgets(widgetVersion("v1", true, "")), widgets(widgetVersion("v1", false, ""), widgetVersion("v2", true, "")), "").Lock()
	c.Run("upgrade", "next.yaml", "--strict").WantStatus(0)
	c.Lock()
	c.Write("last.yaml", widgets(widgetVersion("v2", true, "")))
	c.Findings("check", "last.yaml").Want(cases.Finding{Code: "immutable", Severity: "warning"}, "dropped v1", "status.storedVersions")
	c.Findings("compare", "next.yaml", "last.yaml").Want(cases.Finding{Code: "crd-changed", Severity: "note"}, "no longer serves v1")
}

var (
	oldWidgets = widgets(widgetVersion("v1", true, "properties: {size: {type: string}, colour: {type: string}, shape: {type: string, enum: [round, flat]}}"))
	newWidgets = widgets(widgetVersion("v1", true, "required: [owner], properties: {size: {type: integer}, owner: {type: string}, shape: {type: string, enum: [round]}}"))
)

func TestFieldsOfACRD(t *testing.T) {
	widget := inShop("example.com/v1", "Widget", "first", "spec: {owner: me}")
	old, next := cases.Release(oldWidgets, widget), cases.Release(newWidgets, widget)
	found, _ := reviewOf(upgrading(t, old, next, ""))
	found.Want(cases.Finding{Code: "crd-changed", Severity: "note"}, "spec.colour is gone", "spec.size goes from string to integer", "spec.owner is now required", "spec.shape no longer takes flat")

	bothWays(t, old, next, "objects: [{kind: Widget, name: first, patch: {spec: {colour: red}}}]\n", func(t *testing.T, found cases.Findings, r reviewJSON) {
		found.Want(cases.Finding{Code: "crd-changed", Severity: "warning"}, "this breaks Widget/shop/first, since spec.colour is gone")
		if isAlone := strings.Contains(t.Name(), "alone"); r.Review.Partial != isAlone || len(found.Matching(cases.Finding{Message: "not compared"})) > 0 != isAlone {
			t.Errorf("partial: %v, with:\n%s", r.Review.Partial, found)
		}
	})

	c := upgrading(t, oldWidgets, strings.Replace(oldWidgets, "{type: string}", "{type: string, description: other words}", 1), "")
	c.Write("release.yaml", widget)
	c.Findings("check", "next.yaml").WantCount(0, cases.Finding{})
	if lock := c.Read("refit.lock"); strings.Contains(lock, "colour") {
		t.Errorf("the lock holds a schema:\n%s", lock)
	}
}

func TestTheLockedReleaseIsFoundAfterSourceHasMovedOn(t *testing.T) {
	var oldDownloads atomic.Int32
	vendor := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "v1.0.0") {
			oldDownloads.Add(1)
			fmt.Fprint(w, oldWidgets)
		} else {
			fmt.Fprint(w, newWidgets)
		}
	}))
	defer vendor.Close()
	overlay := "apiVersion: refit/v1\nkind: Overlay\nsource: " + vendor.URL + "/v1.0.0/crds.yaml\n"
	c := cases.New(t, cases.Files{"refit.yaml": overlay}).Lock()
	c.Write("refit.yaml", strings.Replace(overlay, "v1.0.0", "v1.1.0", 1))
	c.Env = append(c.Env, "XDG_CACHE_HOME="+t.TempDir(), "HOME="+t.TempDir()) // as on a CI runner
	if c.Run("render").WantStatus(0); oldDownloads.Load() != 1 {
		t.Error("render downloads the locked release")
	}
	c.Run("check", "--format", "markdown").WantStdout("## refit check: v1.0.0 → v1.1.0", "spec.colour is gone").WantNowhere("not compared")
}

func TestALockWithoutFactsSaysWhatItCannotAnswer(t *testing.T) {
	c := upgrading(t, cases.Release(webPod("1.0", "", ""), granted("")), cases.Release(webPod("1.1", "", ""), granted(coreRule("get", "secrets"))), "")
	head, rest, _ := strings.Cut(c.Read("refit.lock"), "facts:\n")
	c.Write("refit.lock", head+rest[strings.Index(rest, "digest:"):])
	c.Findings("check").WantCount(0, cases.Finding{})
	c.Findings("check", "next.yaml").Want(cases.Finding{Code: "rbac-widened"}) // from the source, which is still the locked release

	c.Write("release.yaml", c.Read("next.yaml"))
	found, r := reviewOf(c)
	found.Want(cases.Finding{Code: "passed-over", Severity: "note"}, "were not compared")
	if found.WantCount(1, cases.Finding{}); len(r.Review.Images) != 1 {
		t.Errorf("the images are %v", r.Review.Images)
	}
	c.Lock().Findings("check").WantCount(0, cases.Finding{})
}

func TestDamagedFactsAreAnErrorWhereTheyAreNeeded(t *testing.T) {
	c := upgrading(t, granted(coreRule("get", "pods")), granted(""), "")
	lock := c.Read("refit.lock")
	line := strings.Count(lock[:strings.Index(lock, "subjects:")], "\n") + 1
	c.Write("refit.lock", strings.Replace(lock, "subjects:", "subjcts:", 1))
	c.Run("check", "next.yaml").WantStatus(2).WantStderr(fmt.Sprintf("refit.lock:%d: the lock is damaged", line))
	if c.Lock(); c.Read("refit.lock") != lock {
		t.Error("an upgrade to the same release does not mend it")
	}
}

func TestMarkdownFitsAPullRequestAndObeysNoName(t *testing.T) {
	var old, next []string
	for i := range 400 {
		name := fmt.Sprintf("\"%d```<b>@someone\\n# %s\"", i, strings.Repeat("&", 300))
		old = append(old, inCluster(rbacV1, "ClusterRole", name, "rules: []"), inCluster(rbacV1, "ClusterRole", "gone-"+fmt.Sprint(i), "rules: []"))
		next = append(next, inCluster(rbacV1, "ClusterRole", name, "rules: ["+coreRule("get", "secrets, "+name)+"]"))
	}
	old = append(old, inCluster(rbacV1, "ClusterRole", "\"```\\n<b>\"", "rules: []"))
	c := cases.New(t, cases.Files{"old.yaml": cases.Release(old...), "new.yaml": cases.Release(next...)})
	result := c.Run("compare", "old.yaml", "new.yaml", "--format", "markdown").WantStatus(0).WantStdout("**Read 400 warnings before you apply.**", "more; `--format json`")
	if result.WantNowhere("<b>", "@someone", "\n# ", "```"); len(result.Stdout) >= 65536 {
		t.Errorf("it has %d bytes", len(result.Stdout))
	}
	c.Run("compare", "old.yaml", "new.yaml", "--strict").WantStatus(1)
	c.Run("compare", "old.yaml", "new.yaml", "-o", "old.yaml").WantStatus(2)
	c.Run("compare", "old.yaml").WantStatus(2).WantStderr("two releases")
}

func TestAnAPIVersionThatIsGoneFailsTheApply(t *testing.T) {
	budget := inShop("policy/v1beta1", "PodDisruptionBudget", "web", "spec: {maxUnavailable: 1}")
	c := cases.New(t, cases.Files{"old.yaml": webPod("1", "", ""), "new.yaml": cases.Release(webPod("1", "", ""), budget)})
	c.Run("compare", "old.yaml", "new.yaml", "--format", "markdown").WantStdout("**The apply will fail as it stands.**", "policy/v1beta1")
}

func TestTheReviewSeesMyOwnObjects(t *testing.T) {
	role := func(resources string) string {
		return "{apiVersion: " + rbacV1 + ", kind: ClusterRole, metadata: {name: viewer, labels: {for-staff: 'true'}}, rules: [" + coreRule("get", resources) + "]}\n"
	}
	mine := "add:\n" +
		"  - " + inShop("example.com/v1", "Widget", "mine", "spec: {size: large}") +
		"  - " + inCluster(rbacV1, "ClusterRole", "staff", "aggregationRule: {clusterRoleSelectors: [{matchLabels: {for-staff: 'true'}}]}") +
		"  - " + inCluster(rbacV1, "ClusterRoleBinding", "staff", "roleRef: {kind: ClusterRole, name: staff}, subjects: [{kind: Group, name: staff}]") +
		"  - " + webPod("1", "", "hostPID: true")
	bothWays(t, cases.Release(oldWidgets, role("pods")), cases.Release(newWidgets, role("pods, nodes")), mine, func(t *testing.T, found cases.Findings, r reviewJSON) {
		found.Want(cases.Finding{Code: "crd-changed", Severity: "warning"}, "this breaks Widget/shop/mine", "spec.owner is now required", "spec.size must now be of type integer")
		found.Want(cases.Finding{Code: "rbac-widened", Target: "Group//staff"}, "it may now get nodes cluster-wide")
		if found.WantNone(cases.Finding{Code: "privilege-added"}); len(r.Added)+len(r.Review.Restarts) > 0 {
			t.Errorf("it takes my objects for the vendor's: %v and %v", r.Added, r.Review.Restarts)
		}
	})
}
