package ui

import (
	"regexp"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"refit/internal/test/testenv"
)

func TestTheOverviewShowsTheWholeRelease(t *testing.T) {
	d := onSample(t, driverContainer("resources: {limits: {memory: 256Mi}}")).resize(160, 48)
	d.sees("All workloads 6/8 ✗", "pebble-controller deploy 0/2 ✗ 50m", "256Mi none: control-plane resources", "pebble-node ds 6/6 ✓", "any node", "of 26", "192Mi of 92Gi")
	d.keys("f").sees("2/2 ✓", "control-plane=true controlPlane, resources")
}

func TestQuantitiesReadAsPeopleWriteThem(t *testing.T) {
	large := strings.NewReplacer("32Mi", "463644Mi", "10m", "1250m").Replace(manyWorkloads(2))
	onManifest(t, large).sees("905Gi", "2.5", "452Gi").keys("g c").sees("Σ release, 2 pods 2.5 – 905Gi")
	for _, written := range []string{"1G", "500M", "1500Mi", "2Gi"} {
		limited := strings.Replace(manyWorkloads(1), "requests: {cpu: 10m, memory: 32Mi}", "limits: {memory: "+written+"}", 1)
		onFleet(t, limited, "").keys("2").sees("– "+written+" "+written, written+" memory", written+" of")
	}
}

func TestALimitImpliesItsRequest(t *testing.T) {
	onManifest(t, shop).sees("1.19Gi").keys("c").sees("main [ ] – as limit 1Gi", "Σ per pod 100m – 1.19Gi 1.25Gi")
}

func TestSortingGoesToTheFirstAndAnEditKeepsItsRow(t *testing.T) {
	d := onManifest(t, manyWorkloads(2)+"---\n"+shop).keys("s").sees("▸ shop", "▾memory")
	d.keys("c tab tab 1Mi down 1Mi enter").sees("service-1 deploy 1 10m", "▸● shop")
	if _, first := d.at("service-0"); first != 4 {
		t.Errorf("the largest is on line %d:\n%s", first, d.screen())
	}
	d.keys("s s s").sees("▸ service-0", "▾name")
}

func TestTheGridOfNodesTurnsGreenAsYouType(t *testing.T) {
	d := onSample(t, controller("controlPlane: unpin, replicas: 1, nodeSelector: {pool: infra}")).sees("infra-1 ✓ ✗ dedicated", "worker-1, -2 ✗ no label ✓")
	d.keys("a tolerations enter dedicated=infra:NoSchedule").sees("infra-1 ✓ ✓")
	if !strings.Contains(d.styled("infra-1           ✓"), "\x1b[32minfra-1") {
		t.Errorf("the node is not green: %q", d.styled("infra-1           ✓"))
	}
}

func TestHiddenRowsAreCounted(t *testing.T) {
	d := onManifest(t, manyWorkloads(30)).sees("↓ 17 more").keys("G").sees("↑ 17")
	d.keys("g c").sees("↓ 22 more").keys("up").sees("↑ 22")
	// Only the last line of the last entry is out of view.
	onManifest(t, shop).resize(80, 16).keys("g c").sees("↓ 1 more")
}

func TestTheVendorsTextStaysInItsColumn(t *testing.T) {
	d := onSample(t, controller("replicas: 3")).keys("enter")
	column, top := d.at("yours")
	for _, l := range strings.Split(d.screen(), "\n")[top+1 : top+8] {
		if rest := string([]rune(l)[column:]); strings.TrimSpace(rest) != "" {
			t.Errorf("%q runs under yours:\n%s", rest, d.screen())
		}
	}
}

func TestASelectedRowKeepsItsColoursAndARemovalIsRed(t *testing.T) {
	red := func(text string) *regexp.Regexp { return regexp.MustCompile(`\x1b\[(1;)?31m` + text) }
	d := onSample(t, "")
	if row := d.styled("▸  pebble-controller"); !red("0/2").MatchString(row) {
		t.Errorf("the selected row is %q", row)
	}
	if row := d.keys("enter j d").styled("removed"); !red("removed").MatchString(row) {
		t.Errorf("the removal is %q", row)
	}
}

func TestTheDiffGoesSideBySideAndItsSearchKeepsContext(t *testing.T) {
	d := onSample(t, `workloads: [{name: "*", containers: [{name: driver, resources: {limits: {memory: 1Gi}}}]}]`).resize(160, 48).keys("1")
	_, before := d.at("memory: 128Mi")
	if _, after := d.at("memory: 1Gi"); before != after {
		t.Errorf("the old line is not beside the new:\n%s", d.screen())
	}
	d.resize(80, 24).keys("esc g 1 / 128mi").sees("/128mi 1 found", "Deployment pebble-controller", "limits:", "+ memory: 1Gi").lacks("DaemonSet pebble")
}

func TestALongTextIsReadAsFarAsItIsShown(t *testing.T) {
	d := onManifest(t, "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: |\n"+strings.Repeat("    line\n", 9000)+"    last\n")
	d.keys("O").sees("KiB; enter lists its fields").keys("y").sees("↓ more").keys("G").sees("9006 last").keys("g / last").sees("9005 line 9006 last")
}

func TestTheMouse(t *testing.T) {
	const click = tea.MouseButtonLeft
	d := onSample(t, "").resize(160, 48).points(click, "pebble-node").sees("▸ pebble-node").points(tea.MouseButtonWheelUp, "pebble-node").sees("▸ pebble-controller")
	d.points(click, "memory").sees("▾memory").points(click, "5 YAML").points(tea.MouseButtonWheelDown, "apiVersion").lacks("apiVersion")
	d.points(click, "Objects").points(click, "CSIDriver").points(click, "CSIDriver").sees("enter edit")
	d.keys("w a").points(click, "The number of pods").points(click, "The number of pods").sees("replicas of pebble-controller")
	d.points(click, "pebble-node").keys("3 enter").holds(controller("replicas: 3"))
	d.keys("m").points(click, "pebble-node").lacks("▸ pebble-node")
}

func TestComponentsAreInTheOverview(t *testing.T) {
	d := drive(t, Config{Release: []string{testenv.Root("testdata", "operators.yaml")}}, "").resize(160, 48)
	for _, w := range d.shown().Release.Components() {
		d.sees(w.ID.Title())
	}
}
