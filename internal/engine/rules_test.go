package engine_test

import (
	"slices"
	"strings"
	"testing"

	"refit/internal/engine"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

var fleet = workload("Deployment", "web", "replicas: 1", "initContainers: [{name: setup, image: s:1}], containers: [{name: main, image: app:1}]") +
	workload("Deployment", "agent", "replicas: 3", "") + workload("DaemonSet", "agent", "", "") +
	"---\n{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: other}, spec: {tasks: [{template: {spec: {containers: [{name: c, image: c:1}]}}}]}}\n" +
	"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: conf, namespace: ns}, data: {a: b, url: web.ns.svc}}\n"

func TestRulesPickTheirTargets(t *testing.T) {
	const edit = "priorityClassName: x"
	for _, c := range []struct {
		rules, changed string
		findings       []string
	}{
		{`{name: "*", ` + edit + `}`, "Deployment/web Deployment/agent DaemonSet/agent", nil},
		{`{name: "a*", kind: [DaemonSet, Job], namespace: ns, ` + edit + `}`, "DaemonSet/agent", nil},
		{`{name: "*", matchLabels: {app: web}, ` + edit + `}`, "Deployment/web", nil},
		{`{name: "*", except: ["ag*"], ` + edit + `}`, "Deployment/web", nil},
		{`{name: "*", kind: Deployment, except: agent, ` + edit + `}`, "Deployment/web", nil},
		{`{name: "*", replicas: 3}`, "Deployment/web", nil},
		{`{name: "*", containers: [{name: setup, imagePullPolicy: Never}]}`, "Deployment/web", nil},
		{`{name: gone, optional: true, containers: [{name: none, imagePullPolicy: Never}]}`, "", nil},
		{`{name: web, containers: [{name: none, optional: true, imagePullPolicy: Never}]}`, "", nil},
		{`{name: "*", availability: high}`, "Deployment/agent", []string{"note passed-over Deployment/ns/web…a rule of its own"}},
		{`{name: "*", nodeSelector: {pool: a}}`, "Deployment/web Deployment/agent DaemonSet/agent", []string{"warning daemonset-narrowed DaemonSet/ns/agent"}},
		{`{name: "*", nodeSelector: {pool: a}, allow: [daemonset-narrowed]}`, "Deployment/web Deployment/agent DaemonSet/agent", nil},
		{`{name: "*", kind: DaemonSet, replicas: 2}`, "", []string{"warning no-effect…none of the rule's workloads has replicas"}},
		{`{name: agent, ` + edit + `}`, "", []string{"refit.yaml:4:14 error ambiguous…Deployment/ns/agent and DaemonSet/ns/agent"}},
		{`{name: wbe, ` + edit + `}`, "", []string{"error no-match…did you mean Deployment/ns/web"}},
		{`{name: other, ` + edit + `}`, "Job/other", nil},
		{`{name: "*", daemonSets: false, ` + edit + `}`, "Deployment/web Deployment/agent", nil},
		{`{name: "*", kind: "*", except: [web], ` + edit + `}`, "Deployment/agent DaemonSet/agent Job/other", nil},
		{`{name: "*", kind: "*", except: [other], daemonSets: false, ` + edit + `}`, "Deployment/web Deployment/agent", nil},
		{`{name: "*", component: c, ` + edit + `}`, "Job/other", nil},
		{`{name: other, component: d}`, "", []string{`error no-match Job//other/d…no component matches "d"`}},
		{`{name: "o*"}`, "", []string{`error no-match…add kind: "*"`}},
		{`{name: "x*", ` + edit + `}`, "", []string{"error no-match"}},
		{`{name: "w*", except: [gone]}`, "", []string{`error no-match…"gone"`}},
		{`{name: "*", except: [agent]}`, "", []string{"error ambiguous"}},
		{`{name: web, containers: [{name: mian, imagePullPolicy: Never}]}`, "", []string{`error no-match Deployment/ns/web#mian…did you mean "main"?`}},
		{`{name: "*", containers: [{name: ghost, imagePullPolicy: Never}]}`, "", []string{"error no-match *#ghost"}},
	} {
		t.Run(c.rules, func(t *testing.T) {
			current := parseRelease(t, fleet)
			result := apply(t, engine.Input{Release: current, Overlay: parseOverlay(t, "allow: [embedded-pod]\nworkloads: ["+c.rules+"]")})
			requireFindings(t, result.Findings, c.findings...)
			var changed []string
			for _, object := range current.Objects() {
				if result.Outcome(object).Changed {
					changed = append(changed, object.ID.Kind+"/"+object.ID.Name)
				}
			}
			if got := strings.Join(changed, " "); got != c.changed {
				t.Errorf("changed %q, want %q", got, c.changed)
			}
		})
	}
}

func TestProfilesComeAfterTheBase(t *testing.T) {
	overlay := parseOverlay(t, "profiles: {big: {workloads: [{name: web, replicas: 9}]}}\nworkloads: [{name: web, replicas: 2}]")
	for profile, want := range map[string]int{"": 2, "big": 9} {
		result := apply(t, engine.Input{Release: parseRelease(t, fleet), Overlay: overlay, Profile: profile})
		if got := testenv.Workloads(t, []byte(result.Manifest()))[0].Replicas(); got != want {
			t.Errorf("profile %q gives %d replicas, want %d", profile, got, want)
		}
	}
	if _, err := engine.Apply(engine.Input{Release: parseRelease(t, fleet), Overlay: overlay, Profile: "bgi"}); err == nil || !strings.Contains(err.Error(), `did you mean "big"?`) {
		t.Errorf("an unknown profile gives %v", err)
	}
}

func TestObjectsRules(t *testing.T) {
	result := render(t, parseRelease(t, fleet), parseOverlay(t, `objects:
  - {kind: ConfigMap, name: conf, patch: {data: {a: null, port: 08080}}}
  - {kind: DaemonSet, name: agent, drop: true}
  - {kind: Deployment, name: web, patch: {spec: {template: {spec: {containers: [{name: proxy, image: p:1}]}}}}}
`))
	objects := testenv.Objects(t, []byte(result.Manifest()))
	if got := objects[len(objects)-1].Get("data"); len(objects) != 4 || !tree.Equal(got, tree.NewStringMap("url", "web.ns.svc", "port", "08080")) {
		t.Errorf("%d objects, and data %s", len(objects), got)
	}
	if containers := objects[0].Get("spec", "template", "spec", "containers"); containers.Find("name", "proxy") != 1 {
		t.Errorf("the sidecar is not last in %s", containers)
	}
	for rule, want := range map[string]string{
		"{kind: Deployment, name: web, patch: {spec: {template: {spec: {containers: [{name: mian, tty: true}]}}}}}": "error invalid…image",
		"{kind: Deployment, name: web, patch: {spec: {replica: 2}}}":                                                `error invalid…did you mean "replicas"?`,
		"{kind: ConfigMap, name: cnof, drop: true}":                                                                 "error no-match…ConfigMap/ns/conf",
		"{kind: ConfigMap, name: conf, patch: {data: {z: null}}}":                                                   "warning no-effect",
		`{kind: [Deployment, DaemonSet, Job, ConfigMap], name: "*", drop: true}`:                                    "error refused…every object",
	} {
		requireFindings(t, apply(t, engine.Input{Release: parseRelease(t, fleet), Overlay: parseOverlay(t, "objects: ["+rule+"]")}).Findings, want)
	}
}

func TestAPatchOfACustomResourceKeepsTheVendorsStrings(t *testing.T) {
	const object = "apiVersion: example.com/v1\nkind: Db\nmetadata: {name: a}\nspec: {version: \"1.9\", ratio: 1.9}\n"
	got := render(t, parseRelease(t, object), parseOverlay(t, "objects: [{kind: Db, name: a, patch: {spec: {version: 1.10, ratio: 1.10}}}]")).Manifest()
	if !strings.Contains(got, `{version: "1.10", ratio: 1.1}`) {
		t.Errorf("got:\n%s", got)
	}
}

func TestItemsOfAListAreEditedAndDroppedInPlace(t *testing.T) {
	const list = "# licence\napiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Namespace, metadata: {name: ns}}\n" +
		"- apiVersion: v1 # pod\n  kind: Pod\n  metadata: {name: p}\n  spec:\n    containers: [{name: c, image: c:1}]\n"
	result := render(t, parseRelease(t, list), parseOverlay(t, "workloads: [{name: p, priorityClassName: x}]\nobjects: [{kind: Namespace, name: ns, drop: true}]"))
	want := strings.Replace(list, "- {apiVersion: v1, kind: Namespace, metadata: {name: ns}}\n", "", 1) + "    priorityClassName: x\n"
	if result.Manifest() != want {
		t.Errorf("got:\n%s", result.Manifest())
	}
}

func TestNamespacesMoveLast(t *testing.T) {
	result := render(t, parseRelease(t, fleet), parseOverlay(t, "namespaces: {ns: new, typo: x}\nworkloads: [{name: web, namespace: ns, replicas: 2}]"))
	requireFindings(t, result.Findings, "release.yaml:…namespace-left ConfigMap/ns/conf data.url", `no-effect…"typo"`, "note namespace-unstated…Job//other")
	if web := testenv.Workloads(t, []byte(result.Manifest()))[0]; web.ID.Namespace != "new" || web.Replicas() != 2 {
		t.Errorf("got %s", web.Value)
	}
}

func TestConfigHashFollowsThePatchedConfig(t *testing.T) {
	var hashes []string
	for _, patch := range []string{"{}", "{metadata: {labels: {a: b}}}", "{data: {pool: fast}}"} {
		result := render(t, readRelease(t, testenv.Root("testdata", "driver-v1.yaml")),
			parseOverlay(t, "workloads: [{name: pebble-controller, configHash: true}]\nobjects: [{kind: ConfigMap, name: pebble-config, patch: "+patch+"}]"))
		controller := testenv.Workloads(t, []byte(result.Manifest()))[0].Value
		hashes = append(hashes, controller.Get("spec", "template", "metadata", "annotations", "refit/config-hash").Text())
	}
	if slices.Contains(hashes, "") || hashes[0] != hashes[1] || hashes[0] == hashes[2] {
		t.Errorf("only a change of data should change the hash: %q", hashes)
	}
}

func TestPlacementFindingsAndTheirFixes(t *testing.T) {
	in := engine.Input{Release: readRelease(t, testenv.Root("testdata", "driver-v1.yaml")), Cluster: readCluster(t, testenv.Root("testdata", "nodes.yaml")), ValidateAll: true}
	for overlay, want := range map[string][]string{
		"": {"error unschedulable…CriticalAddonsOnly…controlPlane: portable"},
		"workloads: [{name: pebble-controller, controlPlane: portable}]":                                        nil,
		"workloads: [{name: pebble-controller, controlPlane: portable, replicas: per-node}]":                    {"warning suspect…strategy"},
		"workloads: [{name: pebble-controller, controlPlane: unpin, nodeSelector: {pool: infra}, replicas: 1}]": {"refit.yaml:3…error unschedulable…dedicated=infra"},
		"workloads: [{name: '*', controlPlane: unpin}, {name: pebble-node, nodeSelector: {pool: none}}]":        {"error unschedulable DaemonSet", "suspect…strategy", "passed-over"},
	} {
		in.Overlay = parseOverlay(t, overlay)
		requireFindings(t, apply(t, in).Findings, want...)
	}
}

func TestAPreviousResultChangesNoResult(t *testing.T) {
	current := parseRelease(t, fleet)
	var previous *engine.Result
	for _, body := range []string{
		"workloads: [{name: web, replicas: -1}]", "workloads: [{name: '*', schedulerName: s}, {name: web, replicas: -1}]",
		"# moved down\nworkloads: [{name: '*', schedulerName: s}, {name: web, replicas: -1}]", "namespaces: {ns: b}", "",
	} {
		in := engine.Input{Release: current, Overlay: parseOverlay(t, body), ValidateAll: true}
		fresh := apply(t, in)
		in.Previous = previous
		if previous = apply(t, in); previous.Manifest() != fresh.Manifest() || describe(previous.Findings) != describe(fresh.Findings) {
			t.Errorf("%s: reuse gives\n%s", body, describe(previous.Findings))
		}
	}
}

func TestMirrorsNoteTheImagesThatTheyCannotReach(t *testing.T) {
	config := "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: images}\ndata:\n  a: quay.io/org/a:1\n  b: other.example.com/b:1\n  pod: |\n    # image: quay.io/old:1\n    image: busybox\n"
	result := render(t, parseRelease(t, fleet+config), parseOverlay(t, "workloads: [{name: web, imageMirrors: {quay.io: m.example.com, docker.io: m.example.com}}]"))
	requireFindings(t, result.Findings, "note passed-over Job//other…c:1", "note passed-over ConfigMap//images…names quay.io/org/a:1,",
		"note passed-over ConfigMap//images…leave busybox in", "note no-effect…quay.io")
}
