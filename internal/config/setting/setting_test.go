package setting

import (
	"strings"
	"testing"

	"refit/internal/kube"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

func deployment(t *testing.T, pod string) kube.Workload {
	t.Helper()
	w, _ := kube.AsWorkload(testenv.Value(t, "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {metadata: {labels: {app: web}}, spec: {"+pod+"}}}}"))
	return w
}

func TestEachRowIsComplete(t *testing.T) {
	seen := map[string]bool{}
	for _, s := range table {
		if seen[s.Key] || s.Type == nil || s.Group == "" || !strings.HasSuffix(s.Help, ".") {
			t.Errorf("%s is repeated, or lacks a type, a group or help", s.Key)
		}
		seen[s.Key] = true
	}
}

func TestValuesCombineWithTheVendors(t *testing.T) {
	const inZone = "{nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [TERMS]}}}"
	terms := func(texts ...string) string {
		return strings.Replace(inZone, "TERMS", "{matchExpressions: ["+strings.Join(texts, "]}, {matchExpressions: [")+"]}", 1)
	}
	const a, b, c = "{key: a, operator: Exists}", "{key: b, operator: Exists}", "{key: c, operator: Exists}"
	for _, test := range []struct{ key, vendor, mine, want string }{
		{"nodeSelector", "{os: linux, pool: a}", "{pool: b}", "{os: linux, pool: b}"},
		{"tolerations", "[{key: a, operator: Equal, value: x}]", "[{key: a, value: x}, {key: b}]", "[{key: a, operator: Equal, value: x}, {key: b}]"},
		{"affinity", terms(a, b), terms(c), terms(a+", "+c, b+", "+c)},
		{"affinity", terms(a + ", " + c), terms(c), terms(a + ", " + c)},
		{"resources", "{limits: {cpu: 1, memory: 1Gi}}", "{limits: {cpu: 1000m, memory: 2Gi}}", "{limits: {cpu: 1, memory: 2Gi}}"},
		{"image", "example.com/app:1", "{repository: mirror.example.com/app}", "mirror.example.com/app:1"},
		{"env", "[{name: A, valueFrom: {fieldRef: {fieldPath: a}}}, {name: B, value: b}]", "[{name: A, value: a}]", "[{name: A, value: a}, {name: B, value: b}]"},
		{"args", "[--level, '2', --quiet]", "[--level=4, --new]", "[--level=4, --quiet, --new]"},
	} {
		s, at, pod := Named(test.key), ContainerName(""), test.key+": "+test.vendor
		if s.Scope == Container {
			at, pod = "main", "containers: [{name: main, "+pod+"}]"
		}
		editor := Edit(deployment(t, pod))
		for range 2 { // the second time changes nothing
			editor.Set(s, at, testenv.Value(t, test.mine), Source{})
			if got := editor.Workload.Value.At(s.Locate(editor.Workload, at)); !tree.Equal(got, testenv.Value(t, test.want)) || len(editor.Findings) > 0 {
				t.Errorf("%s: %s over %s gives %s, with %v", test.key, test.mine, test.vendor, got, editor.Findings)
			}
		}
	}
}

func TestRemovalByPath(t *testing.T) {
	vendor := deployment(t, "nodeSelector: {kubernetes.io/os: linux, pool: a}, tolerations: [{key: a}, {key: b}, {key: a, effect: NoExecute}]")
	for text, want := range map[string]string{"nodeSelector.kubernetes.io/os": "{pool: a}", "tolerations.a": "[{key: b}]", "nodeSelector.none": ""} {
		path, err := ParsePath(text, false)
		if err != nil || path.String() != text {
			t.Fatalf("%s reads as %s: %v", text, path, err)
		}
		editor := Edit(vendor)
		switch removed := editor.Remove(path, "", Source{}); {
		case removed != (want != ""):
			t.Errorf("%s: removed is %v", text, removed)
		case removed && !tree.Equal(path.Setting.Read(editor.Workload, ""), testenv.Value(t, want)):
			t.Errorf("%s leaves %s", text, path.Setting.Read(editor.Workload, ""))
		}
	}
}

func TestAWrongPathIsExplained(t *testing.T) {
	for text, want := range map[string]string{"nodeSelecter.a": "nodeSelector", "resources.limits.cpu": "container", "affinity.nodeAfinity": "nodeAffinity"} {
		if _, err := ParsePath(text, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want a mention of %s", text, err, want)
		}
	}
}

func TestOwnerOfAPath(t *testing.T) {
	w := deployment(t, "containers: [{name: a}, {name: b, resources: {limits: {cpu: 1}}}]")
	if owner, container := Owner(w, w.PodPath("containers").Index(1).Key("resources", "limits", "cpu")); owner.String() != "resources.limits.cpu" || container != "b" {
		t.Errorf("got %s of %q", owner, container)
	}
}
