package ui

import (
	"strings"
	"testing"

	"refit/internal/app/plan"
	"refit/internal/app/report"
	"refit/internal/kube"
	"refit/internal/kube/live"
	"refit/ui/internal/look"
	"refit/ui/internal/views"
)

// aligns checks that texts start in one column.
func (d *driver) aligns(texts ...string) *driver {
	d.Helper()
	first, _ := d.at(texts[0])
	for _, text := range texts {
		if column, _ := d.at(text); column != first {
			d.Fatalf("%q is not under %q:\n%s", text, texts[0], d.screen())
		}
	}
	return d
}

func TestTheOverviewCutsNoWordWhileThereIsRoom(t *testing.T) {
	onSample(t, "").sees("none: control-plane")
	d := onShop(t, "workloads: [{name: shop, replicas: 2, priorityClassName: a, schedulerName: b, runtimeClassName: c}]")
	d.resize(120, 24).sees("replicas +3").resize(200, 24).sees("replicas, priorityClassName, schedulerName, runtimeClassName")
}

func TestADropIsYoursInBothLists(t *testing.T) {
	onShop(t, "objects: [{kind: Deployment, name: shop, drop: true}]").sees("● shop deploy dropped").keys("O / Deployment enter").sees("● shop", "r bring back")
}

func TestALongLabelIsWholeAndAPathKeepsItsEnd(t *testing.T) {
	onSample(t, controller("controlPlane: portable")).keys("enter / Spread").sees("topologySpreadConstraints")
	d := onShop(t, "").keys("O / Deployment enter enter / limits.memory enter").resize(60, 16)
	d.sees("…containers[proxy].resources.limits.memory 256Mi", "spec.template").lacks("r vendor's")
}

func TestALongKindGivesWayToTheNames(t *testing.T) {
	name := strings.Repeat("long", 9) + ".example.com"
	d := onManifest(t, "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: "+name+"}\n")
	d.keys("O").sees(" CRD ").resize(100, 24).sees(name + " CustomResourceDefinition")
}

func TestALongLineOfYAMLGoesOnUnderItself(t *testing.T) {
	d := onManifest(t, "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: |\n    first "+strings.Repeat("word ", 12)+"unbroken\n").keys("O y")
	first, _ := d.at("first")
	if next, _ := d.at("unbroken"); next != first+2 {
		t.Errorf("the line goes on in column %d:\n%s", next, d.screen())
	}
}

func TestAChangeAtTheEndStillFillsTheDiff(t *testing.T) {
	keys := "  first: a\n"
	for _, key := range strings.Split("bcdefghijklm", "") {
		keys += "  key-" + key + ": a\n"
	}
	onManifest(t, "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n"+keys).keys("O enter a last=z enter 1").sees("first: a", "+ last: z")
}

func TestAPickersNotesLineUp(t *testing.T) {
	onSample(t, "").keys(": cluster").sees("which is only read L").keys("esc a").aligns("Labels that", "How evenly").sees("more ─╮")
}

func TestEnterSaysWhatItDoesInAFormThatMakesNoEdit(t *testing.T) {
	onShop(t, "").keys("W").sees("enter save").keys("esc x enter").sees("enter export").keys("esc V").sees("enter open")
}

func TestNoSentenceIsYellow(t *testing.T) {
	d := onShop(t, "").keys("p")
	if yellow := d.status.Only(look.Warning); yellow != "! " {
		t.Errorf("%q of %q is yellow", yellow, d.status)
	}
}

func TestThePlanColoursTheOldValueAndTheNew(t *testing.T) {
	changes := []plan.Change{{Change: live.Change{Field: "a", Old: "1", New: "2"}}, {Change: live.Change{Field: "b", Old: "3"}}, {Change: live.Change{Field: "c", New: "4"}}}
	p := &plan.Plan{Objects: []plan.Object{{ID: kube.ID{Kind: "ConfigMap", Name: "a"}, Action: plan.Update, Changes: changes}}}
	var red, green string
	for line := range views.Plan(report.Plan{Plan: p, Verbose: true}, 80) {
		red, green = red+line.Only(look.Bad), green+line.Only(look.Good)
	}
	if red != "1- 3" || green != "2+ 4" {
		t.Errorf("%q is red, and %q green", red, green)
	}
}

func TestOnlyTheSummaryLeavesOutKubernetesDomains(t *testing.T) {
	d := onSample(t, controller("controlPlane: portable")).resize(160, 48).sees("+ …/master:NoSchedule")
	d.keys("enter").lacks("…/")
}

func TestAValueIsNextToItsLabel(t *testing.T) {
	d := onShop(t, "").keys("a env space main enter LEVEL")
	label, _ := d.at("name")
	if value, _ := d.at("LEVEL"); value-label > 10 {
		t.Errorf("the value is in column %d:\n%s", value, d.screen())
	}
}

func TestABlankFormOffersToTakeBackOnlyWhatIsThere(t *testing.T) {
	onShop(t, "").keys("N").lacks("fill in").keys("enter").sees("fill in the file").keys("esc M enter").sees("fill in the namespace")
	onShop(t, "namespaces: {store: mine}").keys("M ctrl+u").sees("leave store where it is")
}

func TestAQuestionIsAsWideAsItsAnswers(t *testing.T) {
	d := drive(t, Config{Release: []string{sample("driver-v1.yaml")}, Nodes: sample("nodes.yaml"), Output: "-"}, "").resize(160, 48)
	d.keys("f").open(&question{answers: onQuit, title: "Short", text: "Short."})
	d.sees("and do not save them │")
}

func TestTheGridCutsNoName(t *testing.T) {
	manifest := strings.NewReplacer("service-0", "applicationset-controller", "service-1", "application-controller-of-the-whole-shop").Replace(manyWorkloads(2))
	for _, width := range []int{80, 130} {
		d := onManifest(t, manifest).resize(width, 30).keys("g c").sees("every container", "Σ release, 2 pods")
		if _, grid, _ := strings.Cut(d.screen(), "resources of"); strings.Contains(grid, "…") {
			t.Errorf("a name is cut:\n%s", d.screen())
		}
	}
}

func TestAFormShowsOnlyWhatHelps(t *testing.T) {
	d := onShop(t, "").keys("a args enter").sees("Flags, merged by name").lacks("entrypoint").keys("f1").sees("entrypoint").lacks("Cannot be updated")
	d.keys("esc esc P new enter prod").sees("prod: {}").lacks("Diff")

	d = inFolder(t, map[string]string{"refit.yaml": overlayHeader + "source: shop.yaml\n", "shop.yaml": shop, "extra/web.yaml": web})
	d.keys("N").sees("· extra/").lacks("· shop.yaml").lacks("· refit.yaml")
	d.keys("esc O a file enter ex").lacks("there is no").keys("q").sees("there is no exq")
}

func TestHelpFitsALargeWindowAndSaysHowToScrollInASmallOne(t *testing.T) {
	onShop(t, "").keys("?").sees("↓ scroll").resize(160, 48).sees("Suspend", "List the keys").lacks("more ─╮").lacks("↓ scroll")
}
