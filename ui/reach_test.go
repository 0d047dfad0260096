package ui

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/finding"
	"refit/internal/test/testenv"
)

func onFleet(t *testing.T, manifest, rules string) *driver {
	path := testenv.Write(t, filepath.Join(t.TempDir(), "release.yaml"), manifest)
	return drive(t, Config{Release: []string{path}, Nodes: sample("nodes.yaml")}, rules).resize(160, 48)
}

func (d *driver) hasNoWarning() *driver {
	d.Helper()
	if found := d.shown().Findings; finding.Fails(found, true) {
		d.Fatalf("%s, by\n%s", found[0].Message(), d.shown().Overlay.Text())
	}
	return d
}

func TestOneFixForMostIsOneRule(t *testing.T) {
	const dedicated = "tolerations: [{key: dedicated, value: infra, effect: NoSchedule}]"
	pinned := strings.ReplaceAll(manyWorkloads(5), "kubernetes.io/os: linux", "pool: infra")
	onFleet(t, pinned, "").keys("g").sees("on 5 workloads, in one rule").keys("f").sees("changes 5 workloads").holds("workloads: [{" + allButDaemonSets + ", " + dedicated + "}]")
	onFleet(t, pinned+"---"+web, "").keys("g f").sees("changes 5 workloads").holds("workloads: [{" + allButDaemonSets + ", except: [web], " + dedicated + "}]").hasNoWarning()
	onFleet(t, strings.Replace(manyWorkloads(5), "kubernetes.io/os: linux", "pool: infra", 2), "").keys("g").sees("f tolerate dedicated=infra:NoSchedule on 2 workloads")
}

func TestASecondPoolTakesThePlaceOfTheFirst(t *testing.T) {
	const infra, servers = "p pool=infra enter ", "p control-plane enter "
	for keys, want := range map[string][2]string{
		infra + servers:                           {"control-plane=true", "worker-1, -2"},
		servers + infra:                           {"infra-1", "worker-1, -2"},
		"g " + infra + servers:                    {"control-plane=true", "control-plane=true"},
		"g " + infra + "j " + servers:             {"control-plane=true", "infra-1"},
		servers + "g " + infra:                    {"control-plane=true", "infra-1"},
		"g " + infra + servers + infra:            {"infra-1", "infra-1"},
		"space j space " + infra + "k " + servers: {"control-plane=true", "control-plane=true"},
	} {
		d := onFleet(t, manyWorkloads(2), "").keys(keys).hasNoWarning()
		for i, w := range d.shown().Release.Workloads() {
			if got := d.shown().RunsOn(w); got != want[i] {
				t.Errorf("%s: %s runs on %s, by\n%s", keys, w.ID.Name, got, d.shown().Overlay.Text())
			}
		}
	}
	onFleet(t, manyWorkloads(1), "").keys(infra + servers).sees("in place of pool=infra").lacks("dedicated=infra")
}

func TestAFixTakesMyOwnSelectorOutAndRemovesNothing(t *testing.T) {
	d := onFleet(t, manyWorkloads(1), "workloads: [{name: service-0, nodeSelector: {pool: infra, node-role.kubernetes.io/etcd: 'true'}}]").keys("f").hasNoWarning()
	if text := d.shown().Overlay.Text(); strings.Contains(text, "remove") {
		t.Errorf("the overlay is\n%s", text)
	}
}

func TestAMoveSaysWhatItMoves(t *testing.T) {
	d := onFleet(t, web+"---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: old}\n", "").keys("M").sees("(none) 1 workload", "old no workload")
	d.keys("old enter new").sees("move old (no workload) to new", "leaves out 1 workload").keys("enter").sees("leaves out 1 workload")
	onSample(t, "").resize(160, 40).keys("M storage enter").sees("changes 2 workloads and")
}

func TestResettingAnInheritedValueWritesAnException(t *testing.T) {
	const limit = "resources: {limits: {cpu: 1}}"
	for name, c := range map[string]struct{ before, keys, after string }{
		"the rest of the rule stays": {
			`{name: "*", labels: {a: b, c: "1.10"}, schedulerName: s}`, "enter / c=1.10 enter r",
			`{name: "*", labels: {a: b}, schedulerName: s}, {name: "*", except: [pebble-controller], labels: {c: "1.10"}}`,
		},
		"a second exception": {`{name: "*", except: [pebble-node], schedulerName: s}`, "enter / schedulerName enter r", `{name: "*", except: [pebble-node, pebble-controller], schedulerName: s}`},
		"a removal":          {`{name: "*", remove: [priorityClassName]}`, "enter / priorityClassName enter r", `{name: "*", except: [pebble-controller], remove: [priorityClassName]}`},
		"an intent":          {`{name: "*", configHash: true}`, "enter / configHash enter r", `{name: "*", except: [pebble-controller], configHash: true}`},
		"a default":          {`{name: "*", defaults: {schedulerName: s}}`, "enter / schedulerName enter r", `{name: "*", except: [pebble-controller], defaults: {schedulerName: s}}`},
		"one container": {
			`{name: "*", containers: [{name: "*", ` + limit + `}]}`, "enter / driver enter enter / limits.cpu enter r",
			`{name: "*", except: [pebble-controller], containers: [{name: "*", resources: {limits: {cpu: 1}}}]},
			 {name: pebble-controller, containers: [{name: "*", except: [driver], resources: {limits: {cpu: 1}}}]}`,
		},
		"on all workloads": {`{name: "*", except: [pebble-node], schedulerName: s}`, "g enter / schedulerName enter r", ""},
	} {
		t.Run(name, func(t *testing.T) {
			onSample(t, "workloads: ["+c.before+"]").keys(c.keys).holds(textIf(c.after != "", "workloads: ["+strings.ReplaceAll(c.after, "\n\t\t\t", "")+"]"))
		})
	}
	d := drive(t, Config{Release: []string{sample("driver-v1.yaml")}, Profile: "edge"}, "workloads: [{name: '*', priorityClassName: low}]\nprofiles: {edge: {}}")
	d.resize(160, 40).keys("enter / priorityClassName enter r").sees("the base profile stays as it is")
	d.holds("workloads: [{name: '*', priorityClassName: low}]\nprofiles: {edge: {" + controller("priorityClassName: system-cluster-critical") + "}}")
}

func TestCellsTakeFormulas(t *testing.T) {
	containers := func(main, proxy string) string {
		return fmt.Sprintf("workloads: [{name: shop, containers: [%s]}]", strings.Trim(textIf(main != "", "{name: main, "+main+"}")+","+textIf(proxy != "", "{name: proxy, "+proxy+"}"), ","))
	}
	for keys, after := range map[string]string{
		"c tab tab tab 50% enter":       containers("resources: {limits: {memory: 512Mi}}", ""),
		"c tab tab 25% enter":           containers("resources: {requests: {memory: 256Mi}}", ""),
		"c down 150% enter":             containers("", "resources: {requests: {cpu: 150m}}"),
		"g c tab tab tab 50% enter":     containers("resources: {limits: {memory: 512Mi}}", "resources: {requests: {memory: 128Mi}, limits: {memory: 128Mi}}"),
		"g c tab tab tab <=300Mi enter": containers("resources: {limits: {memory: 300Mi}}", ""),
		"g c tab <=1 enter":             "",
		"c ?10m enter":                  containers("defaults: {resources: {requests: {cpu: 10m}}}", ""),
		"c ?10m enter c 20m enter":      containers("resources: {requests: {cpu: 20m}}", ""),
		"c ?10m enter c ctrl+u enter":   "",
		"g c ?10m enter":                `workloads: [{name: "*", containers: [{name: "*", defaults: {resources: {requests: {cpu: 10m}}}}]}]`,
	} {
		t.Run(keys, func(t *testing.T) { onManifest(t, shop).keys(keys).holds(after).hasNoWarning() })
	}
	onManifest(t, shop).keys("g c tab tab tab 50%").sees("changes in 2 of 2 containers, and takes 1 request down")
	onManifest(t, shop).keys("c 0%").sees("is not a percentage").keys("ctrl+u <=lots").sees(`"lots" is not a quantity`)
}

func TestAFormulaReachesMarkedWorkloadsOrManyAtOnce(t *testing.T) {
	if got := onManifest(t, manyWorkloads(3)).keys("space j space c 200% enter").shown().Manifest(); strings.Count(got, "cpu: 20m") != 2 {
		t.Errorf("the result is\n%s", got)
	}
	if d := onManifest(t, manyWorkloads(120)).keys("g c 50% enter").sees("changes 120 workloads"); strings.Count(d.shown().Manifest(), "cpu: 5m") != 120 {
		t.Error("not every workload has half")
	}
}

func TestFormsTakeWhatTheScreenShows(t *testing.T) {
	const dedicated = "tolerations: [{key: dedicated, operator: Equal, value: infra, effect: NoExecute}]"
	for keys, after := range map[string]string{
		"a nodeSelector enter pool=infra enter":                                  controller("nodeSelector: {pool: infra}"),
		"a labels enter a=b backspace backspace enter enter":                     controller(`labels: {a: ""}`),
		"a tolerations enter dedicated=infra:NoExecute enter":                    controller(dedicated),
		"a tolerations enter gpu:NoSchedule enter":                               controller("tolerations: [{key: gpu, operator: Exists, effect: NoSchedule}]"),
		"a env space driver enter A=b=c enter":                                   driverContainer("env: [{name: A, value: b=c}]"),
		"a imageMirrors enter down enter mirror.example.com enter":               controller("imageMirrors: {registry.example.com: mirror.example.com}"),
		"a imageMirrors enter registry.example.com=mirror.example.com/all enter": controller("imageMirrors: {registry.example.com: mirror.example.com/all}"),
	} {
		t.Run(keys, func(t *testing.T) { onSample(t, "").keys(keys).holds(after) })
	}
	for _, c := range []struct{ keys, pasted, after string }{
		{"a tolerations enter", "      tolerations:\r      - key: dedicated\r        operator: Equal\r        value: infra\r        effect: NoExecute\r", controller(dedicated)},
		{"a tolerations enter", "key: dedicated\noperator: Equal\nvalue: infra\neffect: NoExecute", controller(dedicated)},
		{"a tolerations enter", "nodeSelector: {pool: infra}\n" + dedicated, controller("nodeSelector: {pool: infra}, " + dedicated)},
		{"a podLabels enter", "version: 1.10", controller(`podLabels: {version: "1.10"}`)},
		{"c down", "limits:\n  memory: 1Gi\n", driverContainer("resources: {limits: {memory: 1Gi}}")},
	} {
		onSample(t, "").keys(c.keys).paste(c.pasted).keys("ctrl+d").holds(c.after)
	}
	onSample(t, "").keys("a tolerations enter").paste("- kee: a\n").sees(`unknown`, "kee")
}

func TestTheFooterSaysWhatEnterDoes(t *testing.T) {
	d := onSample(t, "").keys("a tolerations enter team").sees("enter next: value").keys("=a").sees("enter next: effect")
	d.keys(":NoSchedule").sees("enter apply")
}

func TestCtrlCAsksBeforeItDropsTyping(t *testing.T) {
	for _, typing := range []string{"c down 70m", "a replicas enter 70", "c down 70m f1"} {
		if d := onSample(t, "").keys(typing + " ctrl+c").sees("What you have typed").keys("esc"); d.hasLeft || !d.hasTyping() {
			t.Errorf("%s: the typing is gone", typing)
		}
		if d := onSample(t, "").keys(typing + " ctrl+c s"); !d.hasLeft || !strings.Contains(d.saved(), "70") {
			t.Errorf("%s: saved %q", typing, d.saved())
		}
		if d := onSample(t, "").keys(typing + " ctrl+c ctrl+c"); !d.hasLeft || !strings.Contains(d.session.Draft()().Overlay, "70") {
			t.Errorf("%s: the draft lacks the typing", typing)
		}
	}
	if !onSample(t, "").keys("c ctrl+c").hasLeft {
		t.Error("with nothing typed, Ctrl-C should quit")
	}
}

func TestAFixSaysWhatItSetsAndWhichPodsGo(t *testing.T) {
	d := onFleet(t, apart(3, "service-0")+apart(2, "service-1"), "").keys("g")
	const words = "on 2 workloads, in one rule (pods 3→1 and 2→1)"
	d.sees("f set ").resize(100, 30).sees(words).keys("f").sees("✓ set ", words)
}

func TestTheNodeListNamedLastIsShown(t *testing.T) {
	d := onSample(t, "").resize(160, 48).sees("nodes.yaml ·")
	testenv.Write(t, filepath.Join(filepath.Dir(d.overlayPath), "one.yaml"), "apiVersion: v1\nkind: Node\nmetadata: {name: solo}\n")
	d.keys("N one.yaml enter").sees("judge placement on one.yaml", "one.yaml ·", "solo").keys("u").sees("nodes.yaml ·")
	d.keys("U W").paste(filepath.Join(t.TempDir(), "other.yaml")).keys("enter").sees("saved other.yaml", "one.yaml ·")
	if err := d.session.UseCluster(onSample(t, "").shown().Cluster); err != nil {
		t.Fatal(err)
	}
	d.sees("nodes.yaml ·")
}

func TestALongMessageKeepsItsEnd(t *testing.T) {
	onManifest(t, manyWorkloads(1)).keys("M a-namespace-with-a-long-name enter").sees("into a-namespace-with-a-long-name · changes 1 workload")
}
