package slot

import (
	"testing"

	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// FuzzRow holds that a component of any sound row, written back as it was read, leaves its object alone.
func FuzzRow(f *testing.F) {
	const object = "{apiVersion: example.com/v1, kind: Db, metadata: {name: a}, spec: {mode: ha, pools: [{name: p, size: 2, pod: {nodeSelector: {a: b}}}], a.b: {}}}"
	f.Add(`{kind: Db, at: "spec.pools[name=*]", pod: pod, replicas: size, when: .spec.mode=ha, resources: "containers[name=db].resources | resources"}`, object)
	f.Add(`{kind: Db, at: "spec[{}]", each: [a.b, c], always: true, has: [volumes], lacks: [affinity], inherits: {tolerations: .spec.t}, requires: {x.y: "1"}}`, object)
	f.Fuzz(func(t *testing.T, rowText, objectText string) {
		value := testenv.ValueOrNil(rowText)
		object := testenv.ValueOrNil(objectText)
		var row Row
		if len(apitypes.Decode(value, &row)) > 0 || row.Check() != nil || object.Kind() != tree.Map {
			return
		}
		for _, s := range slotsOf(object, &row) {
			if written := s.Write(object, s.Read(kube.IDOf(object), object)); !tree.Equal(written, object) {
				t.Fatalf("it became %s", written)
			}
		}
	})
}
