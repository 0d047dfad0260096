package relocate_test

import (
	"slices"
	"strings"
	"testing"

	"refit/internal/kube/relocate"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// In each object NS marks what must move, and a plain "old" what must stay.
func TestMove(t *testing.T) {
	for _, text := range []string{
		`{apiVersion: v1, kind: Namespace, metadata: {name: NS, labels: {kubernetes.io/metadata.name: NS, app: old}}}`,
		`{apiVersion: example.com/v1, kind: Namespace, metadata: {name: old, namespace: NS}}`,
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: old, namespace: NS, labels: {namespace: old}}, data: {namespace: old}}`,
		`{kind: RoleBinding, roleRef: {name: old}, subjects: [{name: old, namespace: NS}, {namespace: older}, {kind: User, name: old},
		  {name: "system:serviceaccount:NS:old"}, {name: "system:serviceaccounts:NS"}, {name: "system:serviceaccounts"}]}`,
		`{kind: Role, rules: [{resources: [namespaces], resourceNames: [NS]}, {resources: [secrets], resourceNames: [old]}]}`,
		`{kind: ValidatingWebhookConfiguration, metadata: {annotations: {cert-manager.io/inject-ca-from: NS/old}}, webhooks: [{
		  clientConfig: {service: {name: old, namespace: NS}}, namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: NS},
		  matchExpressions: [{key: kubernetes.io/metadata.name, values: [other, NS]}, {key: app, values: [old]}]}}]}`,
		`{kind: CustomResourceDefinition, spec: {conversion: {webhook: {clientConfig: {service: {namespace: NS}}}},
		  versions: [{schema: {openAPIV3Schema: {default: {secretRef: {namespace: old}}}}}]}}`,
		`{apiVersion: apiregistration.k8s.io/v1, kind: APIService, spec: {service: {namespace: NS}}}`,
		`{kind: Pod, spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: k, namespaces: [NS]}]}}}}`,
		`{apiVersion: v1, kind: PersistentVolume, spec: {claimRef: {namespace: NS}, azureFile: {secretNamespace: NS}}}`,
		`{kind: StorageClass, parameters: {csi.storage.k8s.io/provisioner-secret-namespace: NS, adminSecretNamespace: NS, namespace: old}}`,
		`{apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: {parameters: {namespace: NS}}}`,
		`{kind: FlowSchema, spec: {rules: [{subjects: [{serviceAccount: {namespace: NS}}], resourceRules: [{namespaces: [NS]}]}]}}`,
		`{kind: ServiceMonitor, spec: {namespaceSelector: {matchNames: [NS]}}}`,
		`{kind: SecurityContextConstraints, users: ["system:serviceaccount:NS:a"]}`,
		`{kind: HTTPRoute, spec: {parentRefs: [{name: old, namespace: NS}], destination: {namespace: old}}}`,
	} {
		in := func(namespace string) *tree.Value {
			return testenv.Value(t, strings.NewReplacer("NS", namespace, "\t", "").Replace(text))
		}
		if got, want := relocate.Move(in("old"), map[string]string{"old": "new", "new": "old"}), in("new"); !tree.Equal(got, want) {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if object := in("old"); relocate.Move(object, map[string]string{"old": "old", "absent": "new"}) != object {
			t.Errorf("copied without a change: %s", object)
		}
	}
}

func TestSwap(t *testing.T) {
	got := relocate.Move(testenv.Value(t, "{metadata: {namespace: a}, subjects: [{namespace: b}]}"), map[string]string{"a": "b", "b": "a"})
	if want := testenv.Value(t, "{metadata: {namespace: b}, subjects: [{namespace: a}]}"); !tree.Equal(got, want) {
		t.Errorf("got %s", got)
	}
	if left := relocate.Mentions(got, "a"); left != nil {
		t.Errorf("a moved reference counts as a mention: %v", left)
	}
}

func TestMentionsInText(t *testing.T) {
	for text, want := range map[string]bool{
		"app":                               true,
		"--namespace=app":                   true,
		"--watch=a,app,b":                   true,
		"--secret=app/tls":                  true,
		"app/web:8080":                      true,
		"http://app.app:80":                 true,
		"web.app.svc.cluster.local":         true,
		"system:serviceaccount:app:web":     true,
		"/api/v1/namespaces/app/pods":       true,
		"kubectl -n ${NAMESPACE:-app} get":  true,
		"# where to look\nnamespace: app\n": true,
		"# namespace: app":                  false,
		"app-server my_app apps":            false,
		"/usr/bin/app":                      false,
		"app.example.com/hook":              false,
		"app/proxy:v1":                      false,
		"http://app:80":                     false,
	} {
		object := tree.NewMap().With("args", tree.NewStrings(text))
		if got := relocate.Mentions(object, "app") != nil; got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}

func mentionsIn(namespace string, objects ...*tree.Value) (paths []string) {
	for _, object := range objects {
		for _, path := range relocate.Mentions(object, namespace) {
			paths = append(paths, path.String())
		}
	}
	return paths
}

func TestMentionsByField(t *testing.T) {
	got := mentionsIn("app", testenv.Objects(t, []byte(`
kind: Pod
metadata: {name: app, namespace: app, labels: {part-of: app, owner-namespace: app}}
spec:
  serviceAccountName: app
  containers: [{name: app, image: app, command: [app, -n, app]}]
---
{kind: Service, spec: {selector: {run: app}, externalName: web.app.svc}}
---
{apiVersion: v1, kind: Secret, data: {host: d2ViLmFwcC5zdmM=, other: eA==}}
`))...)
	if want := []string{"metadata.labels.owner-namespace", "spec.containers[0].command[2]", "spec.externalName", "data.host"}; !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestMentionsInRealReleases(t *testing.T) {
	for _, c := range []struct {
		vendor, namespace string
		want              int
	}{
		{"argo-cd", "argocd", 0},
		{"ingress-nginx", "ingress-nginx", 0},
		{"dashboard", "kubernetes-dashboard", 1}, // --namespace
		{"gatekeeper", "gatekeeper-system", 1},   // --exempt-namespace
	} {
		files := testenv.SharedGlob(t, "releases/"+c.vendor+"/*.yaml")
		if got := mentionsIn(c.namespace, testenv.Objects(t, testenv.Read(t, files[len(files)-1]))...); len(got) != c.want {
			t.Errorf("%s: got %q, want %d", c.vendor, got, c.want)
		}
	}
}
