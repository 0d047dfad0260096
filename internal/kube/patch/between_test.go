package patch_test

import (
	"testing"

	"refit/internal/kube/patch"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

func TestBetween(t *testing.T) {
	for _, c := range []struct{ name, frame, before, after, want string }{
		{"quantity", container, "resources: {limits: {cpu: 0.5}}", "resources: {limits: {cpu: 500m}}", ""},
		{"null", metadata, "creationTimestamp: null", "labels: null", ""},
		{"order without effect", container, "env: [{name: A}, {name: B}]", "env: [{name: B}, {name: A}]", ""},
		{"map", metadata, "labels: {a: b, c: d, e: f}", "labels: {a: x, e: f}", "metadata: {labels: {a: x, c: null}}"},
		{"keyed list", service, "[{port: 1}, {port: 2, name: b}, {port: 3}]", "[{port: 4}, {port: 2, name: b, nodePort: 5}, {port: 3}]",
			"spec: {ports: [{port: 1, $patch: delete}, {port: 2, nodePort: 5}, {port: 4}]}"},
		{"untouched twins", service, "[{port: 1}, {port: 1, protocol: UDP}]", "[{port: 1}, {port: 1, protocol: UDP}, {port: 2}]", "spec: {ports: [{port: 2}]}"},
		{"changed twins", service, "[{port: 1}]", "[{port: 1}, {port: 1, protocol: UDP}]", "spec: {ports: [{$patch: replace}, {port: 1}, {port: 1, protocol: UDP}]}"},
		{"scalars", metadata, "finalizers: [a, b]", "finalizers: [c, b]", "metadata: {finalizers: [c], $deleteFromPrimitiveList/finalizers: [a]}"},
		{"init container last", pod, "{initContainers: [{name: a, image: i}]}", "{initContainers: [{name: a, image: i}, {name: b, image: i}]}",
			"spec: {initContainers: [{name: b, image: i}]}"},
		{"init container first", pod, "{initContainers: [{name: a, image: i}]}", "{initContainers: [{name: b, image: i}, {name: a, image: i}]}",
			"spec: {initContainers: [{name: b, image: i}], $setElementOrder/initContainers: [{name: b}, {name: a}]}"},
		{"dependent variable", container, "env: [{name: A, value: $(B)}]", "env: [{name: B}, {name: A, value: $(B)}]",
			"spec: {containers: [{name: app, env: [{name: B}], $setElementOrder/env: [{name: B}, {name: A}]}]}"},
		{"map that is always replaced", budget, "{selector: {matchLabels: {a: b}}}", "{selector: {matchLabels: {a: b, c: d}}}", "spec: {selector: {matchLabels: {a: b, c: d}}}"},
		{"custom kind", custom, "{l: [{name: a}, {name: b}], m: 1}", "{l: [{name: a}], m: {}}", "spec: {l: [{$patch: merge, $key: name}, {name: b, $patch: delete}], m: {}}"},
		{"more entries", custom, "[a, b]", "[a, b, c]", "spec: [{$patch: append}, c]"},
		{"a repeated entry", custom, "[a, b]", "[a, b, a]", "spec: [a, b, a]"},
		{"a key with a path", custom, "[{metadata: {name: a}, x: 1}]", "[{metadata: {name: a, uid: u}, x: 1}]", "spec: [{$patch: merge, $key: metadata.name}, {metadata: {name: a, uid: u}}]"},
		{"another order", custom, "[{name: a}, {name: b}]", "[{name: b}, {name: a}]", "spec: [{name: b}, {name: a}]"},
		{"container first", pod, "{containers: [{name: a, image: i}]}", "{containers: [{name: b, image: i}, {name: a, image: i}]}",
			"spec: {containers: [{name: b, image: i}], $setElementOrder/containers: [{name: b}, {name: a}]}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var want *tree.Value
			if c.want != "" {
				want = testenv.Value(t, c.want)
			}
			if got := patch.Between(fill(t, c.frame, c.before), fill(t, c.frame, c.after)); !tree.Equal(got, want) {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}
