package ui

import (
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/app/plan"
	"refit/internal/app/report"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/test/testenv"
	"refit/ui/internal/views"
)

func onShop(t *testing.T, rules string) *driver {
	return drive(t, Config{Release: []string{testenv.Write(t, filepath.Join(t.TempDir(), "shop.yaml"), shop)}}, rules)
}

func shopPatch(spec string) string {
	return "objects: [{kind: Deployment, name: shop, patch: {spec: " + spec + "}}]\n"
}

func mainRule(settings string) string {
	return "workloads: [{name: shop, containers: [{name: main, " + settings + "}]}]\n"
}

func mainPatch(fields string) string {
	return shopPatch("{template: {spec: {containers: [{name: main, " + fields + "}]}}}")
}

func TestAFormTakesItsValueFromThePatch(t *testing.T) {
	limit := func(amount string) string { return "resources: {limits: {memory: " + amount + "}}" }
	for name, c := range map[string]struct{ before, keys, after string }{
		"the rest stays":     {mainPatch("tty: true, " + limit("3Gi")), "c tab tab tab 2Gi enter", mainRule(limit("2Gi")) + mainPatch("tty: true")},
		"the vendor's value": {mainPatch(limit("3Gi")), "c tab tab tab 1Gi enter", mainRule(limit("1Gi"))},
		"a percentage":       {mainPatch(limit("4Gi")), "c tab tab tab 50% enter", mainRule(limit("2Gi"))},
		"a scalar":           {shopPatch("{replicas: 5}"), "a replicas enter ctrl+u 2 enter", "workloads: [{name: shop, replicas: 2}]"},
		"another value":      {shopPatch("{replicas: 5}"), "c tab tab tab 2Gi enter", mainRule(limit("2Gi")) + shopPatch("{replicas: 5}")},
		"a flag":             {mainPatch("args: [--v=9, --mine]"), "a args space main enter --v=4 enter", mainRule("args: [--v=4]") + mainPatch("args: [--mine, --v=4]")},
		"a tag":              {mainPatch("image: mine:7"), "a image space of space main enter tab 8 enter", mainRule(`image: {tag: "8"}`) + mainPatch("image: mine:8")},
	} {
		t.Run(name, func(t *testing.T) { onShop(t, c.before).keys(c.keys).holds(c.after).keys("u").holds(c.before) })
	}
}

func TestTheEditorChangesTheSettingsThatARuleHas(t *testing.T) {
	d := onShop(t, mainRule("resources: {limits: {memory: 512Mi}}")).keys("O G e")
	d.edits(strings.NewReplacer("512Mi", "3Gi", "shop:1\n", "shop:1\n          tty: true\n").Replace)
	d.holds(mainRule("resources: {limits: {memory: 3Gi}}") + mainPatch("tty: true"))
	d.keys("e").edits(strings.NewReplacer("3Gi", "1Gi").Replace).holds(mainPatch("tty: true"))
}

func TestASecretsDataIsTypedAsPlainText(t *testing.T) {
	d := onManifest(t, shop+"---\napiVersion: v1\nkind: Secret\nmetadata: {name: login}\ndata: {key: aHVudGVyMg==}\n")
	d.keys("O G enter enter").sees("plain text").lacks("hunter2").keys("enter").holds("")
	d.keys("enter password").sees("encoded as base64").keys("enter")
	d.holds("objects: [{kind: Secret, name: login, patch: {data: {key: cGFzc3dvcmQ=}}}]")
}

func TestAnEditThatIsPassedOverSaysWhy(t *testing.T) {
	d := onShop(t, "").keys("a disruptionBudget enter tab 1").sees("passed over shop", "drain")
	d.keys("enter").sees("! no object changes; passed over shop", "drain").lacks("✓")
	d.keys("a replicas enter 1 enter").lacks("passed over")
}

func TestAnEditOfAllSaysWhoKeepsTheirOwn(t *testing.T) {
	onSample(t, "").keys("g c tab tab tab 1Gi").lacks(" own ")
	onSample(t, driverContainer("resources: {limits: {memory: 2Gi}}")).keys("g c tab tab tab 1Gi").sees("keeps its own mem limit").keys("enter").sees("keeps its own mem limit")
	onSample(t, controller("priorityClassName: a")).keys("g a priorityClassName enter b enter").sees("keeps its own priorityClassName")
}

func TestEscAsksBeforeItLosesSeveralLines(t *testing.T) {
	d := onShop(t, "").keys("O enter j enter esc").lacks("not applied")
	d.keys("enter typed esc").sees("not applied").keys("esc").sees("typed").keys("esc d").lacks("typed").holds("")
}

func TestThePlanHasItsChangesBeforeItsFindings(t *testing.T) {
	p := &plan.Plan{}
	for _, kind := range []string{"Service", "ConfigMap"} {
		id := kube.ID{Kind: kind, Namespace: "store", Name: "shop"}
		p.Objects = append(p.Objects, plan.Object{ID: id, Action: plan.Update})
		p.Findings = append(p.Findings, finding.New(finding.EditUndone, id, "apply undoes hand edits"))
	}
	var text string
	for line := range views.Plan(report.Plan{Plan: p, Verbose: true}, 80) {
		text += line.String() + "\n"
	}
	if want := "update ConfigMap/store/shop ! edit-undone · apply undoes hand edits Service/store/shop ConfigMap/store/shop"; !strings.HasSuffix(squeeze(text), want) {
		t.Errorf("the plan should end with %q:\n%s", want, text)
	}
}

func TestAFullPoolHasNoRoomNow(t *testing.T) {
	nodes := testenv.Write(t, filepath.Join(t.TempDir(), "nodes.yaml"), `apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Node, metadata: {name: only}, status: {allocatable: {cpu: "2", memory: 4Gi, pods: "10"}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: hog, namespace: a}, spec: {nodeName: only, containers: [{name: c, resources: {requests: {memory: 3Gi}}}]}}
`)
	d := drive(t, Config{Release: []string{testenv.Write(t, filepath.Join(t.TempDir(), "shop.yaml"), shop)}, Nodes: nodes}, "")
	d.sees("has no room now on only", "too little free memory", "✗ not free")
}

func TestTheHeadingClaimsNoPrefixThatANameLacks(t *testing.T) {
	const prefix = "the-shop-of-the-old-town-"
	names := strings.ReplaceAll(manyWorkloads(3), "service-", prefix)
	onManifest(t, strings.NewReplacer(prefix+"2", "other", prefix+"1", prefix+"with-a-longer-name").Replace(names)).sees("… = "+prefix, "other")
	if got := views.SharedPrefix([]string{"edge-controller", "edge-job-create", "edge-job-patch"}); got != "edge-" {
		t.Errorf("the prefix is %q, though all names share edge-", got)
	}
}

func TestAnEditOfSeveralTakesItsValueFromEachPatch(t *testing.T) {
	patch := func(n, spec string) string {
		return "\n  - {kind: Deployment, name: service-" + n + ", patch: {spec: {" + spec + "}}}"
	}
	release := testenv.Write(t, filepath.Join(t.TempDir(), "release.yaml"), manyWorkloads(4))
	d := drive(t, Config{Release: []string{release}}, "objects:"+patch("2", "replicas: 5")+patch("0", "replicas: 5")+patch("3", "replicas: 5")+patch("1", "replicas: 5, paused: true"))
	d.keys("space j space j space a replicas enter ctrl+u 2 enter")
	d.holds("workloads: [{name: service-2, replicas: 2}, {name: service-0, replicas: 2}, {name: service-1, replicas: 2}]\nobjects:" + patch("3", "replicas: 5") + patch("1", "paused: true"))
}
