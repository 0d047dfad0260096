package live

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"refit/internal/kube/crdschema"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// internal/test/installs sends the samples to a real server, which is how the table is held to one.
func TestTheSamplesReachEveryTypeWithDefaults(t *testing.T) {
	// Their fields are off by default in 1.34, or they share a row with a type that is reached.
	reached := map[string]bool{
		"FileKeySelector": true, "ImageVolumeSource": true, "MutatingAdmissionPolicySpec": true, "RBDPersistentVolumeSource": true, "ScaleIOPersistentVolumeSource": true,
	}
	var visit func(s shape, v *tree.Value)
	visit = func(s shape, v *tree.Value) {
		reached[s.typeName()] = true
		for _, field := range v.Fields() {
			visit(s.child(field.Key), field.Value)
		}
		for _, item := range v.Items() {
			visit(s.item(), item)
		}
	}
	for _, object := range testenv.Value(t, string(testenv.Read(t, "testdata/sparse.yaml"))).Get("items").Items() {
		s, full := shapeOf(object, crdschema.Schema{}), WithDefaults(object, crdschema.Schema{})
		visit(s, full)
		if again := s.fill(full); !tree.Equal(again, full) {
			t.Errorf("filling twice gives\n%s\nfor\n%s", again, full)
		}
	}
	for name := range defaults() {
		if !reached[name] {
			t.Errorf("no sample has a %s", name)
		}
	}
}

func deployment(t *testing.T, pod string) *tree.Value {
	return testenv.Value(t, "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {template: {spec: "+pod+"}}}")
}

// installed gives a live object its last-applied annotation, and the given managers their fields of the pod's spec.
func installed(t *testing.T, live, applied *tree.Value, managersAndFields ...string) Object {
	live = live.Set(tree.Keys("metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"), tree.NewString(applied.String()))
	var entries *tree.Value
	for pair := range slices.Chunk(managersAndFields, 2) {
		entries = entries.Append(testenv.Value(t, fmt.Sprintf(`{manager: %s, operation: Update, fieldsV1: {"f:spec": {"f:template": {"f:spec": %s}}}}`, pair[0], pair[1])))
	}
	return Object{Value: live.Set(tree.Keys("metadata", "managedFields"), entries)}
}

func words(changes []Change) string {
	var lines []string
	for _, c := range changes {
		lines = append(lines, fmt.Sprintf("%s: %s > %s", strings.TrimPrefix(c.Field, "spec.template.spec."), c.Old, c.New))
	}
	return strings.Join(lines, "; ")
}

func TestWhoWroteItDecidesWhatIsAnEdit(t *testing.T) {
	const applier = "kubectl-client-side-apply"
	vendor := deployment(t, "{hostname: a}")
	for _, c := range []struct {
		name, live     string
		managers       []string
		edits, changes string
	}{
		{"a default of a newer server", "{hostname: a, subdomain: b}", []string{applier, `{"f:hostname": {}, "f:subdomain": {}}`}, "", ""},
		{"added by admission", "{hostname: a, subdomain: b}", []string{applier, `{"f:hostname": {}}`}, "", ""},
		{"changed by admission", "{hostname: b}", []string{applier, `{"f:hostname": {}}`}, "", ""},
		{"changed by an operator", "{hostname: b}", []string{applier, "{}", "mesh-operator", `{"f:hostname": {}}`}, "", "hostname: b > a"},
		{"changed by a script", "{hostname: b}", []string{applier, "{}", "curl", `{"f:hostname": {}}`}, "hostname: a > b", "hostname: b > a"},
		{"deleted", "{}", []string{applier, `{"f:dnsPolicy": {}}`}, "hostname: a > ", "hostname:  > a"},
		{"a default that is changed", "{hostname: a, dnsPolicy: Default}", nil, "dnsPolicy: ClusterFirst > Default", ""},
	} {
		object := installed(t, deployment(t, c.live), vendor, c.managers...)
		if _, edits := object.Edits(vendor); words(edits) != c.edits {
			t.Errorf("%s: the edits are %q", c.name, words(edits))
		}
		if got := words(object.Apply(vendor).Changes); got != c.changes {
			t.Errorf("%s: the changes are %q", c.name, got)
		}
	}
}

func TestATemplateChangesAsItsControllerSeesIt(t *testing.T) {
	container := func(fields string) string { return "{containers: [{name: c, image: i, " + fields + "}]}" }
	for _, c := range [][3]string{
		{container("resources: {limits: {memory: 1Gi}}, args: []"), container("resources: {limits: {memory: '1073741824'}, requests: {}}, stdin: false"), ""},
		{container("env: [{name: A}, {name: B}]"), container("env: [{name: B}, {name: A}]"), "containers[c].env: the order A, B > the order B, A"},
		{container(""), container("securityContext: {}"), "containers[c].securityContext:  > {}"},
		{container("args: [-a, -b]"), container("args: [-a, -c]"), "containers[c].args: [-b] > [-c]"},
		{container("ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]"), container("ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]"), ""},
		{"{serviceAccount: a}", "{serviceAccountName: a}", ""},
		{"{volumes: [{name: v, emptyDir: {}}]}", "{volumes: [{name: v, secret: {secretName: s}}]}", "volumes[v].emptyDir: {} > ; volumes[v].secret:  > {secretName: s}"},
	} {
		old := deployment(t, c[0])
		if got := words(installed(t, WithDefaults(old, crdschema.Schema{}), old).Apply(deployment(t, c[1])).Changes); got != c[2] {
			t.Errorf("from %s to %s: %q", c[0], c[1], got)
		}
	}
}

func TestCredentialsAreHidden(t *testing.T) {
	const secret = "s3same"
	for _, c := range [][2]string{
		{"{kind: Secret, type: Opaque}", "{kind: Secret, stringData: {a: s3same}}"},
		{"{kind: Secret}", "{kind: Secret, data: {a: s3same}, metadata: {annotations: {copy: s3same}}}"},
		{`{kind: ConfigMap, data: {a.ini: "a\n"}}`, `{kind: ConfigMap, data: {apiKey: s3same, a.ini: "a\npassword = s3same\n", url: "https://me:s3same@example.com"}}`},
		{"{kind: Pod}", "{kind: Pod, spec: {containers: [{name: c, args: [--token, s3same, --db-password=s3same], env: [{name: API_TOKEN, value: s3same}]}]}}"},
		{"{kind: Pod, spec: {containers: [{name: c, env: [{name: TOKEN, value: a}]}]}}", "{kind: Pod, spec: {containers: [{name: c, env: [{name: TOKEN, value: s3same}]}]}}"},
	} {
		object := func(text string) *tree.Value { return testenv.Value(t, text).With("apiVersion", tree.NewString("v1")) }
		got := words(Object{Value: object(c[0])}.Apply(object(c[1])).Changes)
		if strings.Contains(got, secret) || strings.Contains(got, "czNzYW1l") || !strings.Contains(got, hidden) {
			t.Errorf("%s shows as %s", c[1], got)
		}
	}
}

func TestTheServerRespellsACRD(t *testing.T) {
	crd := func(version string) *tree.Value {
		return testenv.Value(t, "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a}, spec: {names: {kind: A}, versions: [{name: v1, "+version+"}]}}")
	}
	stored := Object{Value: crd("served: true, schema: {default: false, properties: {a: {}}}")}
	if got := words(stored.Apply(crd("served: true, deprecated: false, schema: {default: false, description: '', required: [], properties: {a: {properties: {}}}}")).Changes); got != "" {
		t.Errorf("omitted values give %s", got)
	}
	if got := words(stored.Apply(crd("served: false, schema: {properties: {a: {}}}")).Changes); got != "spec.versions[v1].schema.default: false > ; spec.versions[v1].served: true > false" {
		t.Errorf("got %s", got)
	}
}

func TestAURLLosesOnlyItsPassword(t *testing.T) {
	if got := hideCredentials("url", tree.NewString("postgres://u:s3@same@db/x")).Text(); got != "postgres://u:(hidden)@db/x" {
		t.Errorf("got %s", got)
	}
}
