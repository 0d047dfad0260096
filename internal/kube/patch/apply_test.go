package patch_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"refit/internal/kube/patch"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// Objects with a %s for the part that a test is about.
const (
	pod        = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: %s}"
	container  = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: app, image: i, %s}]}}"
	metadata   = "{apiVersion: v1, kind: Pod, metadata: {name: a, %s}}"
	service    = "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: %s}}"
	budget     = "{apiVersion: policy/v1, kind: PodDisruptionBudget, spec: %s}"
	custom     = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: %s}"
	rollout    = "{apiVersion: argoproj.io/v1alpha1, kind: Rollout, spec: {template: {spec: %s}}}"
	policy     = "{apiVersion: admissionregistration.k8s.io/v1beta1, kind: MutatingAdmissionPolicy, spec: %s}"
	definition = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: %s}"
	deprecated = "{apiVersion: extensions/v1beta1, kind: Deployment, spec: {template: {spec: %s}}}"
)

const groups = "{g: [{name: a, spec: {containers: [{name: c, image: i}]}}, {name: b, spec: {containers: [{name: d, image: i}]}}]}"

func fill(t *testing.T, frame, part string) *tree.Value {
	t.Helper()
	return testenv.Value(t, fmt.Sprintf(frame, part))
}

// apply also holds the patch to being idempotent.
func apply(t *testing.T, object, p *tree.Value) *tree.Value {
	t.Helper()
	once, err := patch.Apply(object, p)
	if err != nil {
		t.Fatalf("%v\npatch: %s", err, p)
	}
	if twice, err := patch.Apply(once, p); twice != once {
		t.Fatalf("a second run changed the object (%v)\npatch: %s\nonce:  %s\ntwice: %s", err, p, once, twice)
	}
	return once
}

func TestApply(t *testing.T) {
	const dns = "[{port: 53, name: tcp}, {port: 53, protocol: UDP, name: udp}]"
	for _, c := range []struct{ name, frame, object, patch, want string }{
		{"new items go last", container, "env: [{name: A}, {name: B}]", "env: [{name: C}, {name: B, value: b}, {name: A}]", "env: [{name: A}, {name: B, value: b}, {name: C}]"},
		{"null deletes", metadata, "labels: {a: b, c: d}", "labels: {a: null}", "labels: {c: d}"},
		{"no null arrives", pod, "{}", "{tolerations: [{key: a, value: null}], os: {name: linux, x: null}}", "{tolerations: [{key: a}], os: {name: linux}}"},
		{"a miss creates no parent", metadata, "", "labels: {a: null}, ownerReferences: [{uid: u, $patch: delete}]", ""},
		{"empty map", pod, "{volumes: [{name: v, hostPath: {path: p}}]}", "{volumes: [{name: v, hostPath: null, emptyDir: {}}]}", "{volumes: [{name: v, emptyDir: {}}]}"},
		{"delete every match", container, "env: [{name: A}, {name: B}, {name: A}]", "env: [{name: A, $patch: delete}]", "env: [{name: B}]"},
		{"delete and add", container, "env: [{name: A, value: a}, {name: B}]", "env: [{name: A, $patch: delete}, {name: A}, {name: C}]", "env: [{name: A}, {name: B}, {name: C}]"},
		{"delete a map", metadata, "labels: {a: b}", "labels: {$patch: delete}", ""},
		{"replace a map", metadata, "labels: {a: b}", "labels: {$patch: replace, c: d}", "labels: {c: d}"},
		{"replace a list", container, "env: [{name: A}]", "env: [{$patch: replace}, {name: B}, {name: B}]", "env: [{name: B}, {name: B}]"},
		{"replace an item", container, "env: [{name: A, value: a}, {name: B}]", "env: [{name: A, $patch: replace}]", "env: [{name: A}, {name: B}]"},
		{"list without a merge key", container, "args: [a, b]", "args: [c]", "args: [c]"},
		{"map that is always replaced", budget, "{selector: {matchLabels: {a: b}}}", "{selector: {matchLabels: {c: d}}}", "{selector: {matchLabels: {c: d}}}"},
		{"retain keys", pod, "{volumes: [{name: v, hostPath: {path: p}}]}", "{volumes: [{name: v, $retainKeys: [name, emptyDir], emptyDir: {}}]}", "{volumes: [{name: v, emptyDir: {}}]}"},
		{"set of scalars", metadata, "finalizers: [a, b]", "finalizers: [c, b], $deleteFromPrimitiveList/finalizers: [a]", "finalizers: [b, c]"},
		{"delete an argument", container, "args: [a, b]", "$deleteFromPrimitiveList/args: [a]", "args: [b]"},
		{"set order", container, "env: [{name: A}, {name: B}]", "env: [{name: C}], $setElementOrder/env: [{name: C}, {name: A}]", "env: [{name: C}, {name: A}, {name: B}]"},
		{"equal quantity", container, "resources: {limits: {cpu: 0.5, memory: 1Gi}}", "resources: {limits: {cpu: 500m, memory: 2Gi}}", "resources: {limits: {cpu: 0.5, memory: 2Gi}}"},
		{"a label is no quantity", metadata, "labels: {a: 1Gi}", "labels: {a: 1024Mi}", "labels: {a: 1024Mi}"},
		{"edit a twin port", service, dns, "[{port: 53, protocol: UDP, name: x}]", "[{port: 53, name: tcp}, {port: 53, protocol: UDP, name: x}]"},
		{"delete a twin port", service, dns, "[{port: 53, protocol: UDP, $patch: delete}]", "[{port: 53, name: tcp}]"},
		{"add a twin port", service, "[{port: 53, name: tcp}]", dns, dns},
		{"change a protocol", service, "[{port: 53}]", "[{port: 53, protocol: UDP}]", "[{port: 53, protocol: UDP}]"},
		{"old version of a workload", deprecated, "{containers: [{name: a, image: i}]}", "{containers: [{name: b, image: i}]}", "{containers: [{name: a, image: i}, {name: b, image: i}]}"},
		{"JSON merge patch", custom, "{a: {b: 1, c: 2}, l: [{name: x}], s: t}", "{a: {b: null}, l: [{name: z}], s: {$ref: u}}", "{a: {c: 2}, l: [{name: z}], s: {$ref: u}}"},
		{"append", custom, "{l: [a, {b: 1}]}", "{l: [{b: 1}, {$patch: append}, c, c]}", "{l: [a, {b: 1}, c]}"},
		{"append to nothing", pod, "{}", "{tolerations: [{$patch: append}, {key: a}]}", "{tolerations: [{key: a}]}"},
		{"append a flag with its value", container, "args: [-a, x, -b, w]", "args: [{$patch: append}, -c, x, -b, w, -a, z]", "args: [-a, x, -b, w, -c, x, -a, z]"},
		{"append to a merged list", container, "env: [{name: A, value: a}]", "env: [{$patch: append}, {name: A, value: b}, {name: B}]", "env: [{name: A, value: b}, {name: B}]"},
		{"merge by a path", custom, "{l: [{m: {name: a}, x: 1}, {m: {name: b}, x: 2}, {m: {name: c}}]}",
			"{l: [{$patch: merge, $key: m.name}, {m: {name: b}, z: 3}, {m: {name: c}, $patch: delete}, {m: {name: d}}]}", "{l: [{m: {name: a}, x: 1}, {m: {name: b}, x: 2, z: 3}, {m: {name: d}}]}"},
		{"merge by a label", custom, "{l: [{m: {a.io/b: c}, x: 1}]}", "{l: [{$patch: merge, $key: m.a.io/b}, {m: {a.io/b: c}, x: null}]}", "{l: [{m: {a.io/b: c}}]}"},
		{"merge by a list", custom, "{l: [{r: [a], v: [x]}, {r: [b], v: [x]}]}", "{l: [{$patch: merge, $key: r}, {r: [b], v: [{$patch: append}, z]}]}", "{l: [{r: [a], v: [x]}, {r: [b], v: [x, z]}]}"},
		{"merge into a pod template", custom, groups, "{g: [{$patch: merge, $key: name}, {name: b, spec: {containers: [{$patch: merge, $key: name}, {name: d, tty: true}]}}]}",
			"{g: [{name: a, spec: {containers: [{name: c, image: i}]}}, {name: b, spec: {containers: [{name: d, image: i, tty: true}]}}]}"},
		{"replace on purpose", custom, groups, "{g: [{$patch: replace}, {name: a}]}", "{g: [{name: a}]}"},
		{"$key is data elsewhere", custom, "{}", "{m: {$key: a}}", "{m: {$key: a}}"},
		{"admission policy", policy, "{matchConditions: [{name: a, expression: x}]}", "{matchConditions: [{name: b, expression: z}]}", "{matchConditions: [{name: a, expression: x}, {name: b, expression: z}]}"},
		{"metadata of a CRD", definition, "{finalizers: [a]}", "{finalizers: [b]}", "{finalizers: [a, b]}"},
		{"custom quantity", custom, "{resources: {limits: {cpu: 1}}}", "{resources: {limits: {cpu: 1000m}}}", "{resources: {limits: {cpu: 1}}}"},
		{"an operator's container override", custom, "{}", "{containers: [{name: a}]}", "{containers: [{name: a}]}"},
		{"vendor's container without image", pod, "{containers: [{name: a}]}", "{containers: [{name: a, tty: true}]}", "{containers: [{name: a, tty: true}]}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, want := apply(t, fill(t, c.frame, c.object), fill(t, c.frame, c.patch)), fill(t, c.frame, c.want)
			if !tree.Equal(got, want) {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}

func TestApplyKeepsKeyOrderAndSharesTheRest(t *testing.T) {
	object, err := tree.FromJSON([]byte(`{"kind":"Pod","apiVersion":"v1","metadata":{"name":"a"},"spec":{"tolerations":[{"key":"k"}],"nodeSelector":{"z":"1","m":"2","b":"3"}}}`))
	if err != nil {
		t.Fatal(err)
	}
	got := apply(t, object, testenv.Value(t, "spec: {tolerations: [{key: j}, {key: k}], nodeSelector: {$patch: replace, a: new, b: '3', z: '1'}}"))
	if want := `{"tolerations":[{"key":"j"},{"key":"k"}],"nodeSelector":{"z":"1","b":"3","a":"new"}}`; got.Get("spec").String() != want {
		t.Errorf("got  %s\nwant %s", got.Get("spec"), want)
	}
	if got.Get("metadata") != object.Get("metadata") || got.Get("spec", "tolerations").Item(1) != object.Get("spec", "tolerations").Item(0) {
		t.Error("unchanged parts were copied")
	}
}

func TestApplyRefuses(t *testing.T) {
	const (
		two   = "{initContainers: [{name: setup, image: i}], containers: [{name: csi-driver, image: i}]}"
		whole = "%s"
	)
	for _, c := range []struct{ frame, object, patch, want string }{
		{pod, two, "{containers: [{name: driver, tty: true}]}", `spec.containers[0]: the patch adds container "driver", which has no image; did you mean "csi-driver"?`},
		{pod, two, "{containers: [{name: setup}]}", `did you mean "setup" under initContainers?`},
		{pod, two, "{initContainers: [{name: setup, image: null}]}", `spec.initContainers[0]: the patch leaves container "setup" without an image`},
		{rollout, two, "{containers: [{name: driver}]}", `spec.template.spec.containers[0]: the patch adds container "driver"`},
		{rollout, two, "{containers: [{name: csi-driver, tty: true}]}", "write each container out in full"},
		{custom, "{groups: [{spec: " + two + "}]}", "{groups: [{spec: {containers: [{name: x}]}}]}", "spec.groups[0].spec.containers[0]: the patch adds"},
		{custom, "{}", "{l: [{name: a, $patch: delete}]}", "spec.l[0].$patch: this list has no merge key"},
		{custom, "{}", "{$retainKeys: [a]}", "write null to delete a key"},
		{custom, groups, "{g: [{name: b, replicas: 2}]}", `spec.g[0]: the entry "b" would lose its containers; a patch replaces this list whole: add {$patch: merge, $key: name}`},
		{custom, groups, "{g: [{spec: {hostname: h}}]}", "spec.g[0]: the entry's pod template would have no containers"},
		{custom, groups, "{g: [{$patch: merge, $key: name}, {name: typo, spec: {hostname: h}}]}", "spec.g[1]: the patch adds this entry"},
		{custom, groups, "{g: [{$patch: merge, $key: name}, {name: b, spec: {containers: [{name: d}]}}]}", `spec.g[1].spec.containers[0]: the patch leaves container "d" without`},
		{custom, groups, "{g: [{$patch: merge}, {name: a}]}", "needs the field that tells the entries apart"},
		{custom, groups, "{g: [{$patch: merge, $key: id}, {name: a}]}", "spec.g[1]: the entry has no id, by which g is merged"},
		{custom, groups, "{g: [{$patch: append, name: c}]}", "shares its entry with other fields"},
		{custom, groups, "{g: [{$patch: append}]}", "nothing to append"},
		{custom, groups, "{g: [{$patch: append}, {$patch: replace}, a]}", "more than one $patch entry"},
		{custom, groups, "{g: {$patch: append}}", "belongs in a list"},
		{custom, "{l: [{k: [a]}]}", "{l: [{k: [{$patch: append}, b]}]}", "spec.l[0].k[0]: this lies in a part that the patch writes whole"},
		{custom, "{l: {a: b}}", "{l: [{$patch: append}, b]}", "the object has a map here"},
		{custom, "{l: [{k: a, v: 1}, {k: a, v: 2}]}", "{l: [{$patch: merge, $key: k}, {k: a, v: 3}]}", "2 of the vendor's entries have this k"},
		{service, "[]", "[{name: http}]", "spec.ports[0]: the entry has no port"},
		{service, "[{port: 1}]", "[]", "spec.ports: this list is merged with the vendor's"},
		{service, "[]", "[{port: 1, $patch: remove}]", `spec.ports[0].$patch: unknown directive $patch: "remove"`},
		{pod, "{}", "{tolerations: [{key: a, $patch: delete}]}", "spec.tolerations[0].$patch: this list has no merge key"},
		{pod, "{}", "{$setElementOrder/tolerations: []}", "tolerations is not a list that a patch merges"},
		{pod, "{}", "{$retainKeys: [a], hostname: h}", "spec.hostname: hostname is set, but $retainKeys leaves it out"},
		{pod, "{}", "{$retainKeys: a}", "spec.$retainKeys: $retainKeys is a string; write a list"},
		{container, "", "args: [a, null]", "args[1]: a list entry is null"},
		{metadata, "", "finalizers: [{a: b}]", "this list holds only strings"},
		{whole, "{kind: Pod}", "[a]", "the patch is a list"},
		{whole, "{kind: Pod}", "{$patch: delete}", "drop: true"},
		{whole, "{kind: Pod}", "{kind: null}", "takes away the object's kind"},
	} {
		_, err := patch.Apply(fill(t, c.frame, c.object), fill(t, c.frame, c.patch))
		if fault := new(patch.Error); !errors.As(err, &fault) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.patch, err, c.want)
		}
	}
}

func TestTouched(t *testing.T) {
	object := testenv.Value(t, `
apiVersion: v1
kind: Service
metadata: {labels: {app.example.com/a: b}, finalizers: [f]}
spec:
  externalIPs: [a]
  ports: [{port: 80}, {port: 443, targetPort: 8443}, {port: 53, protocol: UDP}]`)
	p := testenv.Value(t, `
metadata: {labels: {app.example.com/a: null, gone: null}, $deleteFromPrimitiveList/finalizers: [f, g]}
spec:
  externalIPs: [b]
  ports: [{port: 443, targetPort: 9443}, {port: 53, protocol: UDP, $patch: delete}, {port: 1, $patch: delete}, {port: 2}]`)
	var got []string
	for _, touch := range patch.Touched(object, p) {
		got = append(got, fmt.Sprint(touch.Name, " at ", touch.Path, ": ", touch.Vendor, touch.Wanted, touch.DeletesNothing()))
	}
	want := []string{
		`metadata.labels.app.example.com/a at metadata.labels.app.example.com/a: "b" null false`,
		`metadata.labels.gone at metadata.labels.gone: null null true`,
		`metadata.finalizers[f] at metadata.$deleteFromPrimitiveList/finalizers[0]: "f" null false`,
		`metadata.finalizers[g] at metadata.$deleteFromPrimitiveList/finalizers[1]: null null true`,
		`spec.externalIPs at spec.externalIPs: ["a"] ["b"] false`,
		`spec.ports[53/UDP] at spec.ports[1]: {"port":53,"protocol":"UDP"} null false`,
		`spec.ports[1] at spec.ports[2]: null null true`,
		`spec.ports[443].targetPort at spec.ports[0].targetPort: 8443 9443 false`,
		`spec.ports[2].port at spec.ports[3].port: null 2 false`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestLosses(t *testing.T) {
	for _, c := range []struct{ object, patch, want string }{
		{"[a, b, c]", "[b]", "a, c {$patch: append}"},
		{"[--token=secret, --v=1]", "[--v=2]", "--token {$patch: append}"},
		{"[{name: a, x: 1, m: {p: 1, q: 2}}, {name: b}]", "[{name: a, x: 2, m: {p: 3}}]", "m.q of a, the entry b {$patch: merge, $key: name}"},
		{"[{name: a, x: 1}]", "[{name: a, x: null}]", ""},
		{"[{verbs: [get]}]", "[{verbs: [get, list]}, {verbs: [watch]}]", ""},
		{"[a, b]", "[{$patch: replace}, c]", ""},
		{"[a, b]", "[{$patch: append}, c]", ""},
		{"[a, b]", "[]", ""},
		{"[a]", "[b]", ""},
	} {
		got := ""
		for _, loss := range patch.Losses(fill(t, custom, c.object), fill(t, custom, c.patch)) {
			got += strings.Join(loss.Parts, ", ") + " " + loss.Marker
		}
		if got != c.want {
			t.Errorf("%s over %s: got %q, want %q", c.patch, c.object, got, c.want)
		}
	}
}
