package rules

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"refit/internal/finding"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

const header = "apiVersion: refit/v1\nkind: Overlay\n"

func inRule(settings string) string { return "workloads:\n  - name: a\n    " + settings + "\n" }

// examples pairs an overlay's body with a part of its error, or "" if it is valid.
// The parser and the schema must agree on each.
var examples = map[string]string{
	"": "",
	"metadata: {name: x, annotations: {any/thing: 1}}\nsource: a.yaml\nnodes: n.yaml\nnamespaces: {a: b}\nprofiles: {p: {}}": "",
	inRule("nodeSelector: {gpu: true, v: 1.10}"):                                                                       "",
	inRule("replicas: per-node"):                                                                                       "",
	inRule("kind: [Job, Rollout]\n    except: b\n    allow: [suspect]"):                                                "",
	inRule("proxy: {noProxy: [a, b]}"):                                                                                 "",
	inRule("proxy: {noProxy: 'a,b'}"):                                                                                  "",
	inRule("containers: [{name: c, image: r:1, resources: {limits: {cpu: 0.5}}}]"):                                     "",
	inRule("containers: [{name: c, image: {tag: 2}, args: [--v, 2]}]"):                                                 "",
	inRule("strategy: {rollingUpdate: {maxSurge: 10%, maxUnavailable: 0}}"):                                            "",
	"objects: [{kind: Service, name: s, patch: {spec: {clusterIP: null}}}, {kind: Namespace, name: 'n*', drop: true}]": "",

	"workload: []":                                 `3:1: unknown key "workload"; did you mean "workloads"?`,
	"workloads: {name: a}":                         `3:1: workloads is a map, but must be a list`,
	"workloads:":                                   `3:1: workloads has no value`,
	"workloads: [{replicas: 1}]":                   `3:13: this rule has no name`,
	"profiles: {p: {source: a}}":                   `unknown key "source"`,
	inRule("nodeselector: {a: b}"):                 `5:5: unknown key "nodeselector"; did you mean "nodeSelector"?`,
	inRule("resources: {}"):                        `put it under containers`,
	inRule("nodeAffinity: {}"):                     `did you mean "affinity.nodeAffinity"?`,
	inRule("nodeSelector:\n      pool:"):           `6:7: pool has no value`,
	inRule("nodeSelector: {a: [b]}"):               `found a list where a string belongs`,
	inRule(`replicas: "3"`):                        `write a whole number without quotes`,
	inRule("replicas: 99999999999"):                `not a whole number that fits`,
	inRule("controlPlane: portablle"):              `did you mean "portable"?`,
	inRule("optional: maybe"):                      `neither true nor false`,
	inRule("allow: [no-match]"):                    `"no-match" is an error that cannot be allowed`,
	inRule("allow: [passed-ovr]"):                  `did you mean "passed-over"?`,
	inRule("allow: [passed-over, unschedulable]"):  "",
	inRule("caBundle: {key: k}"):                   `caBundle has no configMap`,
	inRule("imagePullSecrets: [s]"):                `write a map with name`,
	inRule("tolerations: [{efect: x}]"):            `5:20: unknown field "efect"; did you mean "effect"?`,
	inRule("containers: [{name: c, replicas: 1}]"): `move it out of containers`,
	inRule("containers: [{name: c, env: {A: b}}]"): `start each entry with "- "`,
	inRule("containers: [{name: c, resources: {limits: {memory: 256mb}}}]"): `"256mb" is not a quantity; did you mean 256Mi?`,
	"objects: [{name: a, drop: true}]":                                      `has no kind`,
	"objects: [{kind: K, name: a, drop: true, patch: {}}]":                  `either drop or patch`,
	"objects: [{kind: K, name: a, drop: false}]":                            `either drop or patch`,
}

// beyondSchema holds faults that JSON Schema does not describe.
var beyondSchema = map[string]string{
	inRule("replicas: 1\n    replicas: 2"):                         `6:5: duplicate key "replicas", first on line 5`,
	inRule("remove: [nodeSelecter.a]"):                             `5:14: unknown setting "nodeSelecter"; did you mean "nodeSelector"?`,
	inRule("remove: [affinity.podAntiAfinity]"):                    `did you mean "podAntiAffinity"?`,
	inRule("remove: [replicas.a]"):                                 `has no parts`,
	inRule("remove: [controlPlane]"):                               `is an intent`,
	inRule("containers: [{name: c, remove: [image]}]"):             `cannot do without an image`,
	inRule("containers: [{name: c, image: {tag: ''}}]"):            `tag is empty`,
	inRule("containers: [{name: c, env: [{name: A}, {name: A}]}]"): `variable A is set twice`,
	inRule("kind: deployment"):                                     `did you mean "Deployment"?`,
	inRule("except: ['[a']"):                                       `not a valid glob`,
	"workloads:\n  - name: *\n":                                    `4: a value starts with * or &; put it in quotes`,
	"namespaces: {a: B}":                                           `not a valid namespace`,
	"profiles: {auto: {}}":                                         `cannot be called "auto"`,
	"---\nworkloads: []":                                           `4: a second document`,
}

func requireVerdict(t *testing.T, text, want string) {
	t.Helper()
	_, err := Parse("refit.yaml", text)
	var fault *finding.InputError
	if want == "" && err != nil || want != "" && (!errors.As(err, &fault) || !strings.Contains(err.Error(), want)) {
		t.Errorf("%s\ngives %v\nwant  %s", text, err, want)
	}
}

func TestParserAndSchemaAgree(t *testing.T) {
	decode := func(text string) any {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		return value
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("overlay.json", decode(tree.From(JSONSchema()).String())); err != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("overlay.json")
	for body, want := range examples {
		requireVerdict(t, header+body, want)
		if err := schema.Validate(decode(testenv.Value(t, header+body).String())); (err == nil) != (want == "") {
			t.Errorf("%s\nthe schema says %v", body, err)
		}
	}
}

func TestFaultsBeyondTheSchema(t *testing.T) {
	for body, want := range beyondSchema {
		requireVerdict(t, header+body, want)
	}
	requireVerdict(t, "# nothing\n", "the overlay is empty")
	requireVerdict(t, "workloads: []\n", "apiVersion or kind is missing")
	requireVerdict(t, "apiVersion: refit/v2\nkind: Overlay\nnew: 1\n", "install a newer refit")
	requireVerdict(t, "apiVersion: v1\nkind: Namespace\n---\napiVersion: v1\nkind: Service\n", "a Namespace of v1, not an overlay")
}

func TestOverlaysAsPeopleSaveThem(t *testing.T) {
	clean := header + inRule("nodeSelector: {pool: infra}")
	for name, text := range map[string]string{
		"CRLF and a BOM": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"markers":        "%YAML 1.2\n# mine\n--- # start\n" + clean + "...\n---\n",
		"no final break": strings.TrimSpace(clean),
		"JSON":           `{"apiVersion": "refit\/v1", "kind": "Overlay",` + "\n\t" + `"workloads": [{"name": "a", "nodeSelector": {"pool": "infra"}}]}`,
		"a merge key":    header + "metadata: {shared: &s {name: b, nodeSelector: {pool: infra}}}\nworkloads:\n- name: a\n  <<: *s\n",
	} {
		overlay, err := Parse(name, text)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if rule := overlay.Base.Workloads[0]; overlay.Text() != text || rule.Name != "a" || rule.Values.String() != `{"nodeSelector":{"pool":"infra"}}` {
			t.Errorf("%s reads as %s %s", name, rule.Name, rule.Values)
		}
	}
}
