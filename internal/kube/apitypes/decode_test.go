package apitypes_test

import (
	"reflect"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube/apitypes"
	"refit/internal/test/testenv"
)

// Check writes into memory that earlier calls have used, and must not see what they left.
func TestCheckFindsWhatDecodeFinds(t *testing.T) {
	for _, c := range []struct{ pod, wantAt string }{
		{`{nodeSelector: {a: b, c: 1}}`, "nodeSelector.c"},
		{`{nodeSelector: {a: b, c: "1"}}`, ""},
		{`{containers: [{name: a}, {resources: {limits: {cpu: many}}}]}`, "containers[1].resources.limits.cpu"},
		{`{containers: [{name: a}, {resources: {limits: {cpu: 1}}}]}`, ""},
		{`{containers: [{livenessProbe: {httpGet: {port: [80]}}}]}`, "containers[0].livenessProbe.httpGet.port"},
		{`{containers: [{livenessProbe: {httpGet: {port: web}}}]}`, ""},
		{`{securityContext: {runAsUser: 1, runAs: 1}}`, "securityContext.runAs"},
		{`{tolerations: {key: a}}`, "tolerations"},
	} {
		value := testenv.Value(t, c.pod)
		checked, gotAt := apitypes.Check(value, reflect.TypeFor[corev1.PodSpec]()), ""
		for _, m := range checked {
			gotAt += m.Path.String()
		}
		if decoded := apitypes.Decode(value, &corev1.PodSpec{}); gotAt != c.wantAt || !reflect.DeepEqual(checked, decoded) {
			t.Errorf("%s: Check found %v and Decode %v, want a fault at %q", c.pod, checked, decoded, c.wantAt)
		}
	}
}
