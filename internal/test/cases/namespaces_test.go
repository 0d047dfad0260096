package cases

import (
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

func TestSharedNamespaceCases(t *testing.T) {
	binding := Shared(t, "namespace-move-breaks-system-binding").Run("render").Object("RoleBinding", "gauge-auth")
	WantValue(t, binding.Get("metadata", "namespace"), "kube-system")
	WantValue(t, binding.Get("subjects").Item(0).Get("namespace"), "observe")
	Shared(t, "namespace-move-takes-over-system").Findings("check").Want(Finding{Severity: "warning"}, "kube-system", "restricted")
	Shared(t, "namespace-unstated").Findings("check").Want(Finding{Code: "namespace-unstated"}, "namespace: delivery")
}

func rbacObject(kind, meta, rest string) string {
	return "{apiVersion: rbac.authorization.k8s.io/v1, kind: " + kind + ", metadata: {" + meta + "}, " + rest + "}"
}

func TestBindingsStayWithTheirRoles(t *testing.T) {
	binding := func(name, role string) string {
		return rbacObject("RoleBinding", "name: "+name+", namespace: kube-system", `roleRef: {kind: Role, name: "`+role+`"}`)
	}
	c := With(t, Release(
		binding("theirs", "system::leader-locking-kube-scheduler"), binding("own", "system:till"), binding("unknown", "audit"),
		rbacObject("Role", `name: "system:till", namespace: kube-system`, "rules: []"),
	), "namespaces: {kube-system: shop}")
	rendered := c.Run("render")
	for name, namespace := range map[string]string{"theirs": "kube-system", "own": "shop", "unknown": "shop"} {
		WantValue(t, rendered.Object("RoleBinding", name).Get("metadata", "namespace"), namespace)
	}
	found := c.Findings("check")
	found.Want(Finding{Severity: "note", Target: "RoleBinding/kube-system/unknown"}, "Role audit")
	found.WantCount(1, Finding{})
}

func TestMovingIntoASharedNamespace(t *testing.T) {
	policy := func(name, selector string) string {
		return "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: " + name + ", namespace: shop}, spec: {podSelector: " + selector + "}}"
	}
	release := Release("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}", policy("all", "{}"), policy("own", "{matchLabels: {app: till}}"))
	found := With(t, release, "namespaces: {shop: kube-system}").Findings("check")
	found.Want(Finding{Severity: "warning", Target: "NetworkPolicy/shop/all"})
	found.Want(Finding{Severity: "note", Target: "Namespace//shop"})
	found.WantCount(2, Finding{})
	With(t, release, "namespaces: {shop: store}").Findings("check").WantCount(0, Finding{})
}

func TestExternalNameIsAMention(t *testing.T) {
	for host, count := range map[string]int{"db.shop": 1, "db.shop.svc": 1, "db.shop.example.com": 0, "shop": 0} {
		service := "{apiVersion: v1, kind: Service, metadata: {name: db, namespace: shop}, spec: {type: ExternalName, externalName: " + host + "}}"
		With(t, service, "namespaces: {shop: store}").Findings("check").WantCount(count, Finding{Code: "namespace-left"})
	}
}

// inNamespace is a release that states no namespace, with own in each object and ref in each reference to one.
func inNamespace(own, ref string) string {
	return strings.NewReplacer(", OWN", own, "REF", ref).Replace(Release(
		"{apiVersion: v1, kind: ServiceAccount, metadata: {name: till, OWN}}",
		"{apiVersion: v1, kind: Service, metadata: {name: hook, OWN}}",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: stated, namespace: kube-public}}",
		rbacObject("RoleBinding", "name: till, OWN", "roleRef: {kind: ClusterRole, name: view}, subjects: [{kind: ServiceAccount, name: till, OWN}]"),
		rbacObject("ClusterRoleBinding", "name: till", `roleRef: {kind: ClusterRole, name: view}, subjects: [{kind: ServiceAccount, name: till, namespace: REF}, `+
			`{kind: User, name: "system:serviceaccount:REF:till"}, {kind: ServiceAccount, name: prometheus, namespace: monitoring}]`),
		"{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: hook, annotations: {cert-manager.io/inject-ca-from: REF/tls}}, "+
			"webhooks: [{name: a.example.com, clientConfig: {service: {name: hook, namespace: REF}}}]}",
		"{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: tls, OWN}}",
		"{apiVersion: cert-manager.io/v1, kind: ClusterIssuer, metadata: {name: ca}}",
		"{apiVersion: example.com/v1, kind: Route, metadata: {name: r, OWN}, spec: {parentRefs: [{name: hook, namespace: edge}]}}",
		"{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: zones.example.com}, spec: {scope: Cluster, names: {kind: Zone}}}",
		"{apiVersion: example.com/v1, kind: Zone, metadata: {name: z}}",
		"{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: clustermaps.example.com}, spec: {scope: Namespaced, names: {kind: ClusterMap}}}",
		"{apiVersion: example.com/v1, kind: ClusterMap, metadata: {name: m, OWN}}",
	))
}

func TestNamespaceIsGivenToObjectsAndReferences(t *testing.T) {
	vendor, want := inNamespace("", "vendor"), inNamespace(", namespace: store", "store")
	c := With(t, vendor, "namespace: store\nprofiles: {edge: {namespace: kiosk}}")
	if got := c.Run("render").WantStatus(0); got.Stdout != want || got.Stderr != "" {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	c.Run("render", "-p", "edge").WantStdout("serviceaccount:kiosk:till").WantNowhere("store")

	c.Write("fork.yaml", want)
	if got := c.Run("capture", "release.yaml", "fork.yaml", "--strict").WantStatus(0); !strings.HasSuffix(got.Stdout, "release.yaml\nnamespace: store\n") {
		t.Errorf("captured\n%s", got)
	}
}

func TestNamespaceLeavesTheUsersOwnSubjects(t *testing.T) {
	c := With(t, inNamespace("", "vendor"), `namespace: store
objects: [{kind: ClusterRoleBinding, name: till, patch: {subjects: [{$patch: append}, {kind: ServiceAccount, name: till, namespace: annex}]}}]`)
	c.Run("render").WantStdout("name: till, namespace: annex")
}

func TestWhatNamespaceLeavesUndone(t *testing.T) {
	for name, c := range map[string]struct {
		extra string
		want  Finding
	}{
		"an address":  {"{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {url: hook.vendor.svc}}", Finding{Code: "namespace-left", Setting: "data.url"}},
		"a Namespace": {"{apiVersion: v1, kind: Namespace, metadata: {name: vendor}}", Finding{Code: "passed-over", Message: "namespaces: {vendor: store}"}},
		"a guess":     {"{apiVersion: example.org/v1, kind: ClusterPlan, metadata: {name: p}}", Finding{Code: "passed-over", Message: "cluster-wide"}},
		"a split":     {Workload{Name: "till", Namespace: "vendor"}.YAML(), Finding{Code: "suspect", Message: "namespaces: {vendor: store}"}},
	} {
		t.Run(name, func(t *testing.T) {
			found := With(t, Release(inNamespace("", "vendor"), c.extra), "namespace: store").Findings("check")
			found.Want(c.want)
			found.WantCount(1, Finding{})
		})
	}
	With(t, Workload{Name: "till"}.YAML(), "namespace: store").Findings("check").Want(Finding{Code: "no-effect"}, "namespaces: {shop: store}")
	for rules, message := range map[string]string{"namespace: Store": "not a valid namespace", "namespace: {a: b}": "the key namespaces", "namespaces: a": "the key namespace "} {
		With(t, Workload{Name: "till"}.YAML(), rules).Run("render").WantStatus(2).WantStderr("refit.yaml:4", message)
	}
}

func TestGivenNamespaceReachesChecksAndAdvice(t *testing.T) {
	till := strings.Replace(Workload{Name: "till", Pod: "hostNetwork: true"}.YAML(), "  namespace: shop\n", "", 1)
	strict := "{apiVersion: v1, kind: Namespace, metadata: {name: store, labels: {pod-security.kubernetes.io/enforce: baseline}}}"
	With(t, Release(strict, till), "namespace: store").Findings("check").Want(Finding{Code: "suspect", File: "refit.yaml", Line: 4}, "hostNetwork")

	c := With(t, till, "namespace: store").Lock()
	c.Write("next.yaml", strings.ReplaceAll(till, "app: till", "app: till2"))
	c.Findings("check", "next.yaml").Want(Finding{Code: "immutable"}, "-n store")
}

func TestCaptureOfKustomizesNamespace(t *testing.T) {
	c := New(t, Files{
		"release.yaml":       string(testenv.Read(t, testenv.Shared(t, "releases", "argo-cd", "v3.5.0.yaml"))),
		"kustomization.yaml": "resources: [release.yaml]\nnamespace: argocd\n",
	})
	c.Shell(testenv.Tool(t, "kustomize") + " build . >fork.yaml").WantStatus(0)
	if got := c.Run("capture", "release.yaml", "fork.yaml", "--strict").WantStatus(0); !strings.HasSuffix(got.Stdout, "release.yaml\nnamespace: argocd\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestCaptureOfReferencesThatStayBehind(t *testing.T) {
	fork := inNamespace(", namespace: store", "vendor")
	c := With(t, inNamespace("", "vendor"), "")
	c.Write("fork.yaml", fork)
	got := c.Run("capture", "release.yaml", "fork.yaml").WantStatus(0).WantStderr("namespace-left", "still look in vendor")
	if !strings.HasSuffix(got.Stdout, "release.yaml\nnamespace: store\nnamespaces:\n  vendor: vendor\n") {
		t.Errorf("captured\n%s", got)
	}
	c.Write("refit.yaml", got.Stdout)
	if got := c.Run("render").WantStatus(0); got.Stdout != fork {
		t.Errorf("got\n%s\nwant\n%s", got, fork)
	}
}

func TestGivenNamespaceInExports(t *testing.T) {
	kustomize := testenv.Tool(t, "kustomize")
	c := With(t, Release(inNamespace("", "vendor"), readerRole), "namespace: store\nobjects: [{kind: ClusterRole, name: reader, patch: {rules: [{$patch: append}, "+nodesRule+"]}}]")
	want := c.Run("render").Objects()
	for _, format := range []string{"kustomize", "split"} {
		c.Run("export", "--to", format, "-o", format).WantStatus(0)
		built := c.Shell(kustomize + " build " + format).WantStatus(0)
		for _, object := range want {
			WantValue(t, built.Object(object.Get("kind").Text(), object.Get("metadata", "name").Text()), object.String())
		}
	}
	c.Run("export", "--to", "terraform").WantStdout("ServiceAccount/store/till").WantNowhere("needs a namespace")
}

func TestTheNameOfSomethingElseIsNoMention(t *testing.T) {
	for container, count := range map[string]int{
		"env: [{name: INGRESS_CLASS_NAME, value: shop}]": 0,
		"args: [--ingress-class=shop]":                   0,
		"env: [{name: NAMESPACE_NAME, value: shop}]":     1,
		"env: [{name: SECRET_NAME, value: shop/tls}]":    1,
		"args: [--ns-name=shop]":                         1,
	} {
		With(t, Workload{Name: "web", Container: container}.YAML(), "namespaces: {shop: store}").Findings("check").WantCount(count, Finding{Code: "namespace-left"})
	}
	With(t, Workload{Name: "web", Container: "env: [{name: WATCH, value: shop}]"}.YAML(), "namespaces: {shop: store}").Run("check").WantStdout("WATCH still mentions shop")
}
