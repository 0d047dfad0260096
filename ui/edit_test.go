package ui

import (
	"strings"
	"testing"

	"refit/internal/config/setting"
)

// controller wraps settings in a rule for the sample's Deployment.
func controller(settings string) string {
	return "workloads: [{name: pebble-controller, " + settings + "}]"
}

func driverContainer(settings string) string {
	return controller("containers: [{name: driver, " + settings + "}]")
}

const allButDaemonSets = `name: "*", daemonSets: false`

func TestKeysMakeTheOverlay(t *testing.T) {
	const (
		required   = "requiredDuringSchedulingIgnoredDuringExecution"
		preferred  = "preferredDuringSchedulingIgnoredDuringExecution"
		toleration = "tolerations: [{key: dedicated, operator: Equal, value: infra, effect: NoSchedule}]"
	)
	for name, c := range map[string]struct{ before, keys, after string }{
		"a number":                 {"", "a replicas enter 3 enter", controller("replicas: 3")},
		"a word in place of one":   {"", "a replicas enter down enter", controller("replicas: per-node")},
		"a blank takes it back":    {controller("replicas: 3"), "a replicas enter backspace enter", ""},
		"an enumeration by prefix": {"", "a controlPlane enter un enter", controller("controlPlane: unpin")},
		"a boolean":                {"", "a configHash enter down enter", controller("configHash: true")},
		"a label stays a string":   {"", "a podLabels enter on enter 1.10 enter", controller(`podLabels: {"on": "1.10"}`)},
		"a label of the cluster":   {"", "a nodeSelector enter arch down enter down enter", controller("nodeSelector: {kubernetes.io/arch: amd64}")},
		"a renamed key":            {controller("labels: {a: b}"), "enter / a=b enter enter shift+tab c enter enter", controller("labels: {c: b}")},
		"a taint of the cluster":   {"", "a tolerations enter ded down enter", controller(toleration)},
		"any value of a taint":     {"", "a tolerations enter gpu enter enter enter", controller("tolerations: [{key: gpu, operator: Exists, effect: NoSchedule}]")},
		"an entry in its place": {
			controller("tolerations: [{key: a, value: old}, {key: b}]"), "enter / a=old enter enter new enter", controller("tolerations: [{key: a, value: new}, {key: b}]"),
		},
		"a spread": {
			"", "a topologySpread enter down down enter enter enter",
			controller("topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}]"),
		},
		"node terms": {
			"", "a affinity enter enter a enter x,y enter enter and enter b enter enter enter or enter c enter enter doesnot enter enter",
			controller("affinity: {nodeAffinity: {" + required + ": {nodeSelectorTerms: [" +
				`{matchExpressions: [{key: a, operator: In, values: [x, "y"]}, {key: b, operator: Exists}]}, {matchExpressions: [{key: c, operator: DoesNotExist}]}]}}}`),
		},
		"away from its own pods": {
			"", "a affinity enter rather space away enter enter enter",
			controller("affinity: {podAntiAffinity: {" + preferred + ": [{weight: 100, podAffinityTerm: {topologyKey: kubernetes.io/hostname}}]}}"),
		},
		"a term keeps what the form lacks": {
			controller("affinity: {podAffinity: {" + required + ": [{topologyKey: rack, namespaces: [db], labelSelector: {matchLabels: {app: db}}}]}}"),
			"enter / rack enter enter tab room ctrl+s",
			controller("affinity: {podAffinity: {" + required + ": [{topologyKey: room, namespaces: [db], labelSelector: {matchLabels: {app: db}}}]}}"),
		},
		"a disruption budget":       {"", "a disruptionBudget enter 1 enter", controller("disruptionBudget: {maxUnavailable: 1}")},
		"a nested field":            {"", "a strategy enter tab 25% enter", controller("strategy: {rollingUpdate: {maxUnavailable: 25%}}")},
		"a list in a tree":          {"", "a securityContext space driver enter " + strings.Repeat("tab ", 8) + "ALL,NET_RAW enter", driverContainer("securityContext: {capabilities: {drop: [ALL, NET_RAW]}}")},
		"a part of an image":        {"", "a image space of space driver enter tab v2 enter", driverContainer("image: {tag: v2}")},
		"a variable":                {"", "a env space driver enter LEVEL enter 4 enter", driverContainer(`env: [{name: LEVEL, value: "4"}]`)},
		"a flag":                    {"", "a args space driver enter --v space 4 enter", driverContainer(`args: [--v, "4"]`)},
		"a cell of the grid":        {"", "c down right 1 tab tab 1Gi enter", driverContainer(`resources: {limits: {cpu: "1", memory: 1Gi}}`)},
		"every container":           {"", "g c 10m enter", `workloads: [{name: "*", containers: [{name: "*", resources: {requests: {cpu: 10m}}}]}]`},
		"remove the vendor's":       {"", "enter / control-plane=\"\" enter d", controller("remove: [nodeSelector.node-role.kubernetes.io/control-plane]")},
		"remove my own":             {controller("labels: {a: b, c: d}"), "enter / a=b enter d", controller("labels: {c: d}")},
		"reset a removal":           {controller("remove: [nodeSelector]"), "enter j r", ""},
		"reset my value":            {controller("replicas: 3"), "enter / replicas enter r", ""},
		"the fix":                   {"", "f", controller("controlPlane: portable")},
		"a pool for all":            {"", "g p enter", "workloads: [{" + allButDaemonSets + ", nodeSelector: {pool: infra}, " + toleration + "}]"},
		"DaemonSets too":            {"", "g p enter D", `workloads: [{name: "*", nodeSelector: {pool: infra}, ` + toleration + "}]"},
		"DaemonSets no longer":      {`workloads: [{name: "*", labels: {a: b}, ` + toleration + "}]", "g D", `workloads: [{name: "*", labels: {a: b}}, {` + allButDaemonSets + ", " + toleration + "}]"},
		"marked workloads":          {"", "space j space a schedulerName enter s enter", "workloads: [{name: pebble-node, schedulerName: s}, {name: pebble-controller, schedulerName: s}]"},
		"a kind that lacks it":      {"", "j space k space a replicas enter 3 enter", controller("replicas: 3")},
		"a new profile":             {"", "P new enter edge enter a replicas enter 1 enter", "profiles: {edge: {" + controller("replicas: 1") + "}}"},
		"a profile by its name":     {"", "P edge enter a replicas enter 1 enter", "profiles: {edge: {" + controller("replicas: 1") + "}}"},
		"one setting after another": {"", "a replicas enter 3 enter a schedulerName enter s enter", controller("replicas: 3, schedulerName: s")},
		"a whole image":             {"", "a image space of space driver enter example.com:5000/a:v2 enter", driverContainer(`image: {repository: "example.com:5000/a", tag: v2}`)},
		"a namespace":               {"", "M storage enter", "namespaces: {pebble-system: storage}"},
		"a namespace stays":         {"namespaces: {pebble-system: storage}", "M ctrl+u enter", ""},
		"reset an inherited value": {
			`workloads: [{name: "*", priorityClassName: low}]`, "enter / priorityClassName enter r",
			`workloads: [{name: "*", except: [pebble-controller], priorityClassName: low}]`,
		},
		"allow pods that do not fit":        {"", "3 / unschedulable enter a", controller("allow: [unschedulable]")},
		"allow a finding about no workload": {"namespaces: {gone: here}", "3 / no-effect enter a", "namespaces: {gone: here}\nallow: [no-effect]"},
		"allow a warning": {
			driverContainer("resources: {requests: {memory: 1m}}"), "3 / suspect enter a",
			controller("allow: [suspect], containers: [{name: driver, resources: {requests: {memory: 1m}}}]"),
		},
	} {
		t.Run(name, func(t *testing.T) { onSample(t, c.before).keys(c.keys).holds(c.after) })
	}
}

func TestEverySettingHasARowAndAnEditor(t *testing.T) {
	d := onSample(t, "")
	for _, key := range setting.Keys(false) {
		d.keys("a " + key + " enter").sees(key + " of pebble-controller").keys("esc esc")
	}
	for _, key := range setting.Keys(true) {
		d.keys("a " + key + " space driver enter").sees(key + " of pebble-controller").keys("esc esc esc")
	}
	d.holds("")
}

func TestErrorsShowAsYouType(t *testing.T) {
	d := onSample(t, "").keys("c down tab tab 256mb").sees(`"256mb" is not a quantity; did you mean 256Mi?`)
	d.keys("enter").sees("resources of").holds("")
	d.keys("backspace backspace Mi").sees("✗", "limit", "+ memory: 256Mi")
	d.keys("esc").holds("").lacks("+ memory: 256Mi")
}

func TestFormsReadBackAndExplain(t *testing.T) {
	onSample(t, "").keys("a affinity enter enter a enter enter enter or enter b").sees("on nodes where a is set or b is set")
	onSample(t, "").keys("a tolerations enter").sees("Key is the taint key that the toleration applies to", "dedicated =infra:NoSchedule")
}

func TestTheGridHasTotals(t *testing.T) {
	// Two controller pods at 100m+50m, and six node pods at 20m.
	onSample(t, "").keys("c 100m").sees("per pod 150m – 64Mi 128Mi", "release, 8 pods 420m – 320Mi 256Mi")
	onSample(t, "").keys("g c 10m").sees("provisioner ○10m", "release, 8 pods 160m")
}

func TestValuesSayWhereTheyComeFrom(t *testing.T) {
	d := onSample(t, `
workloads:
  - {name: "*", schedulerName: shared}
  - {name: pebble-controller, replicas: 3, controlPlane: unpin}
profiles:
  edge: {workloads: [{name: pebble-controller, runtimeClassName: kata}]}
`).resize(160, 48).keys("enter")
	d.sees("○ schedulerName shared ‹all›", "● replicas 2 3", "~ node-role.kubernetes.io/control-plane=\"\" removed")
	d.keys("P edge enter").sees("profile edge", "○ replicas 2 3 ‹base›", "● runtimeClassName kata")
}

func TestTheBadgeFollowsAnEditBeforeItIsApplied(t *testing.T) {
	onSample(t, "").sees("0/2 ✗", "stays Pending").keys("enter enter down").sees("2/2 ✓").keys("esc").sees("0/2 ✗")
}

func TestNamingANodeList(t *testing.T) {
	d := drive(t, Config{Release: []string{sample("driver-v1.yaml")}}, "").keys("f").sees("this needs a node list")
	d.keys("N nowhere enter").sees("there is no file").keys("ctrl+u " + sample("nodes.yaml") + " enter").sees("0/2 ✗")
}

func TestAFindingJumpsToItsField(t *testing.T) {
	d := onSample(t, "workloads: [{name: pebble-node, containers: [{name: driver, resources: {limits: {memory: 1m}}}]}]")
	d.keys("3 / pebble-node enter enter").sees("pebble-node › driver")
	if row := d.settings.current(d.model); !strings.HasPrefix(row.Path.String(), "resources.") || row.Finding == nil {
		t.Errorf("the cursor is on %s:\n%s", row.Path, d.screen())
	}
}

func TestUndoSaysWhatItUndid(t *testing.T) {
	d := onSample(t, "").keys("f").sees("unsaved")
	for _, pair := range []string{"uU", "zZ"} {
		d.keys(pair[:1]).sees("undid: set controlPlane: portable").lacks("unsaved").holds("")
		d.keys(pair[1:]).sees("redid: set controlPlane: portable").holds(controller("controlPlane: portable"))
	}
}

func TestAnEditKeepsDefaults(t *testing.T) {
	d := onSample(t, `
workloads:
  - {name: pebble-controller, defaults: {schedulerName: shared}, podSecurity: baseline, hostPaths: {/a: /b}, containers: [{name: "*", defaults: {imagePullPolicy: Always}}]}
`).resize(160, 60).keys("enter")
	d.sees("~ schedulerName shared", "podSecurity baseline", "+ /a=/b")
	d.keys("a runtimeClassName enter kata enter")
	for _, part := range []string{"defaults: {schedulerName: shared}", "defaults: {imagePullPolicy: Always}", "runtimeClassName: kata"} {
		if !strings.Contains(d.session.Now().Overlay.Text(), part) {
			t.Errorf("the overlay lacks %s:\n%s", part, d.session.Now().Overlay.Text())
		}
	}
}

func TestObjectsWithNoNamespaceAreGivenOne(t *testing.T) {
	onManifest(t, "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: c, image: i}]}}").
		keys("M storage enter").holds("namespace: storage").keys("M ctrl+u enter").holds("")
}
