package slot

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"refit/internal/kube"
	"refit/internal/kube/crdschema"
	"refit/internal/test/testenv"
	"refit/internal/text/textdiff"
	"refit/internal/yaml/tree"
)

func samples(t *testing.T) []*tree.Value {
	return testenv.Objects(t, testenv.Read(t, "testdata/samples.yaml"))
}

func slotsOf(object *tree.Value, rows ...*Row) []*Slot { return Table(rows).Of(object, nil) }

func TestEachRowIsSoundAndHasASample(t *testing.T) {
	var want struct{ Kinds []*Row }
	if asJSON, err := yaml.YAMLToJSON([]byte(kindsYAML)); err != nil {
		t.Fatal(err)
	} else if err := yaml.UnmarshalStrict(asJSON, &want); err != nil {
		t.Errorf("the table has a key that no row takes: %v", err)
	} else if got := tree.From(BuiltinRows()); !tree.Equal(got, tree.From(want.Kinds)) {
		t.Errorf("the library reads the table differently from %s", got)
	}
	objects := samples(t)
	for _, row := range BuiltinRows() {
		if fault := row.Check(); fault != nil {
			t.Errorf("%s: %+v", row.Kind, fault)
		}
		if !slices.ContainsFunc(objects, func(o *tree.Value) bool { return kube.IDOf(o).HasKind(row.Kind) }) {
			t.Errorf("testdata/samples.yaml has no %s", row.Kind)
		}
	}
}

func TestFieldsOfTheSamples(t *testing.T) {
	var got strings.Builder
	for _, object := range samples(t) {
		for _, s := range slotsOf(object) {
			fmt.Fprintf(&got, "%s/%s per node: %v\n", kube.IDOf(object).Kind, s.Component, s.PerNode)
			for _, f := range s.fields {
				if slices.Contains([]string{"template", "nodeSelector", "tolerations", "nodeAffinity", "replicas", "image"}, f.setting) ||
					f.setting == "resources" && strings.HasSuffix(strings.TrimSuffix(f.inObject.String(), ".memory"), "limits") {
					fmt.Fprintf(&got, "  %s: %s\n", f.setting, f.inObject)
				}
			}
		}
	}
	const golden = "testdata/fields.txt"
	if os.Getenv("REFIT_UPDATE") != "" {
		testenv.Write(t, golden, got.String())
	}
	if diff := textdiff.Unified(golden, "found", textdiff.Piece{Old: string(testenv.Read(t, golden)), New: got.String()}); diff != "" {
		t.Errorf("if this is right, run the test with REFIT_UPDATE=1:\n%s", diff)
	}
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	toleration := tree.NewStringMap("key", "mine", "operator", "Exists")
	for _, object := range samples(t) {
		for _, s := range slotsOf(object) {
			w := s.Read(kube.IDOf(object), object)
			if s.Write(object, w) != object {
				t.Errorf("%s/%s: writing what was read changes the object", w.ID.Kind, s.Component)
			}
			if path := w.PodPath("tolerations"); w.Has(path) {
				w = w.Set(path, w.Value.At(path).Append(toleration))
			}
			for _, c := range w.Containers() {
				if path := c.Path("resources", "limits", "memory"); w.Has(path) {
					w = w.Set(path, tree.NewString("9Gi"))
				}
			}
			edited := s.Write(object, w)
			if again := s.Read(w.ID, edited); !tree.Equal(again.Value, w.Value) {
				t.Errorf("%s/%s: wrote %s, but read %s", w.ID.Kind, s.Component, w.Value, again.Value)
			}
			if before, after := len(slotsOf(object)), len(slotsOf(edited)); before != after {
				t.Errorf("%s/%s: the edit makes %d components of %d", w.ID.Kind, s.Component, after, before)
			}
		}
	}
}

func TestWholeTemplatesAreFoundAndNamed(t *testing.T) {
	const pod = "{spec: {containers: [{name: main, image: app:1}]}}"
	for spec, want := range map[string]string{
		"{leader: {template: POD}, worker: {replicas: 3, template: POD}}":          "leader worker*",
		"{groups: [{groupName: b, template: POD}, {groupName: a, template: POD}]}": "b a",
		"{east: {web: {template: POD}}, west: {web: {template: POD}}}":             "east/web west/web",
		"{tasks: [{template: POD}, {template: POD}]}":                              "main main-2",
		"{podTemplate: POD}":                                                              "podTemplate",
		"{agentDaemonSet: {spec: {template: POD}}}":                                       "agentDaemonSet!",
		"{template: POD, hook: {jobTemplate: {spec: {template: POD}}}}":                   " hook",
		"{server: {retention: 3d, containers: [{name: sidecar, image: proxy:1}]}}":        "",
		"{server: {template: {spec: {containers: [{name: main, resources: {}}]}}}, a: b}": "",
	} {
		var names []string
		for _, s := range slotsOf(testenv.Value(t, "{apiVersion: example.com/v1, kind: Farm, metadata: {name: a}, spec: "+strings.ReplaceAll(spec, "POD", pod)+"}")) {
			names = append(names, s.Component+map[bool]string{true: "*"}[s.HasReplicas]+map[bool]string{true: "!"}[s.PerNode])
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s has %q, want %q", spec, got, want)
		}
	}
}

func TestAUsersRowOverridesRefits(t *testing.T) {
	object := testenv.Value(t, "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: db}, spec: {count: 4, instances: 2}}")
	slots := slotsOf(object, &Row{Kind: "Cluster", At: "spec", Fields: Fields{Replicas: "count"}})
	if len(slots) != 1 || slots[0].Component != "instances" || slots[0].Read(kube.ID{}, object).Replicas() != 4 {
		t.Errorf("got %+v", slots)
	}
}

func TestSuggestedRows(t *testing.T) {
	const unplaced = "lacks: [nodeSelector, tolerations, affinity, priorityClassName]"
	for spec, want := range map[string]string{
		"{image: app:1, replicas: 2, nodeSelector: {a: b}}":                 "[{kind: Farm.example.com, at: spec, lacks: [tolerations, affinity, priorityClassName], replicas: replicas, image: image}]",
		"{pools: [{name: a, size: 2, resources: {limits: {memory: 1Gi}}}]}": `[{kind: Farm.example.com, at: "spec.pools[name=*]", ` + unplaced + ", replicas: size, resources: resources}]",
		"{containers: {agent: {resources: {limits: {cpu: 1}}}}}":            "[{kind: Farm.example.com, at: spec.containers.agent, " + unplaced + ", resources: resources}]",
		"{solver: {podTemplate: {spec: {nodeSelector: {a: b}}}}}":           "[{kind: Farm.example.com, at: spec.solver.podTemplate.spec}]",
		"{web: {priorityClassName: a, placement: {podAntiAffinity: {}}}}": "[{kind: Farm.example.com, at: spec.web, pod: placement, has: [podAntiAffinity], " +
			"lacks: [nodeSelector, tolerations, affinity], priorityClassName: priorityClassName}]",
		"{volume: {nodeAffinity: {required: {}}}, priorityClassName: a}":      "[]",
		"{web: {podTemplate: {spec: {containers: [{name: main}]}}}}":          "[{kind: Farm.example.com, at: spec.web, template: podTemplate, container: main}]",
		"{nodeSelector: {a: b}, addresses: [10.0.0.0/24]}":                    "[]",
		"{claim: {resources: {requests: {storage: 1Gi}}}, resources: [pods]}": "[]",
	} {
		object := testenv.Value(t, "{apiVersion: example.com/v1, kind: Farm, metadata: {name: a}, spec: "+spec+"}")
		if got := Offer(Suggest(object, crdschema.Schema{}, nil)); !strings.HasSuffix(got, "kinds: "+want) {
			t.Errorf("%s: %s", spec, got)
		}
	}
}

func TestNoRowIsSuggestedForABlockThatIsInheritedFrom(t *testing.T) {
	object := testenv.Value(t, "{apiVersion: example.com/v1, kind: Farm, metadata: {name: a}, spec: {common: {tolerations: [{key: a}]}, web: {}}}")
	known := slotsOf(object, &Row{Kind: "Farm", At: "spec.web", Inherits: Fields{Tolerations: ".spec.common.tolerations"}})
	if rows := Suggest(object, crdschema.Schema{}, known); len(rows) > 0 {
		t.Errorf("got %s", Offer(rows))
	}
}
