package live

import (
	"testing"

	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// FuzzObject holds that nothing a cluster returns makes a comparison panic, or changes what was compared.
func FuzzObject(f *testing.F) {
	f.Add(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: a,
  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"replicas":1,"paused":true}}'},
  managedFields: [{manager: kubectl-edit, operation: Update, fieldsV1: {"f:spec": {"f:template": {"f:spec": {"f:containers": {'k:{"name":"c"}': {"f:image": {}}}}}}}}]},
  spec: {replicas: 3, paused: true, template: {spec: {containers: [{name: c, image: "a:2", ports: [{containerPort: 80}]}]}}}}`,
		`{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {template: {spec: {containers: [{name: c, image: "a:1"}]}}}}`)
	f.Fuzz(func(t *testing.T, liveText, wantedText string) {
		value := testenv.ValueOrNil(liveText)
		wanted := testenv.ValueOrNil(wantedText)
		if value.Kind() != tree.Map || wanted.Kind() != tree.Map {
			return
		}
		before := value.String() + wanted.String()
		Object{Value: value}.Apply(wanted)
		Object{Value: value}.Edits(wanted)
		if after := value.String() + wanted.String(); after != before {
			t.Fatalf("they became %s", after)
		}
	})
}
