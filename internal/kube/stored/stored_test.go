package stored

import (
	"testing"

	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// The Terraform recipe's test checks this package against a real API server.
func TestForm(t *testing.T) {
	const (
		pod    = "apiVersion: v1\nkind: Pod\n"
		secret = "apiVersion: v1\nkind: Secret\n"
		crd    = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n"
		custom = "apiVersion: example.com/v1\nkind: Pod\n"
	)
	// With no want, the object must stay as it is.
	for _, c := range []struct{ kind, given, want string }{
		{pod, `spec: {hostNetwork: false, dnsPolicy: "", volumes: [], nodeSelector: {}, tolerations: null, affinity: null}`, `spec: {}`},
		{pod, `spec: {automountServiceAccountToken: false, priority: 0, securityContext: {}, containers: [{resources: null}], volumes: [{emptyDir: {}}]}`, ""},
		{pod, `spec: {containers: [{args: [""], resources: {limits: {cpu: 2, memory: 1Gi, bad: lots}}}], nodeSelector: {a: ""}}`, ""},
		{pod, `spec: {overhead: {a: 0.5, b: 1024Mi, c: 1000, d: 100u}}`, `spec: {overhead: {a: 500m, b: 1Gi, c: 1k, d: 1m}}`},
		{pod, `spec: {volumes: [{emptyDir: {sizeLimit: 2048Ki}}]}`, `spec: {volumes: [{emptyDir: {sizeLimit: 2Mi}}]}`},
		{pod, `spec: {hostPID: [wrong], newField: false, containers: wrong}`, ""},
		{pod, `metadata: {uid: a, labels: {}, annotations: {a: null}, finalizers: []}`, `metadata: {labels: {}, annotations: {a: ""}}`},
		{secret, "data: {a: b2xk, b: \"b2\\nxk\"}\nstringData: {a: new}", `data: {a: bmV3, b: b2xk}`},
		{crd, `spec: {preserveUnknownFields: false, versions: [{storage: false, deprecated: false}]}`, `spec: {versions: [{storage: false}]}`},
		{crd, `spec: {versions: [{schema: {openAPIV3Schema: {properties: {nullable: {nullable: false, items: null, default: {required: []}, minimum: 0}}}}}]}`,
			`spec: {versions: [{schema: {openAPIV3Schema: {properties: {nullable: {default: {required: []}, minimum: 0}}}}}]}`},
		{crd, `spec: {versions: [{schema: {openAPIV3Schema: {additionalProperties: false, default: "", enum: ["", 0]}}}]}`, ""},
		{custom, `spec: {hostNetwork: false, volumes: [], cpu: 1000m, gone: null}`, `spec: {hostNetwork: false, volumes: [], cpu: 1000m}`},
	} {
		if c.want == "" {
			c.want = c.given
		}
		if got := Form(testenv.Value(t, c.kind+c.given)); !tree.Equal(got, testenv.Value(t, c.kind+c.want)) {
			t.Errorf("%s\n got %s\nwant %s", c.given, got, c.want)
		}
	}
}
