package ui

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/finding"
	"refit/internal/test/testenv"
)

func TestSavingKeepsCommentsAndOrder(t *testing.T) {
	const before = "# ours\nworkloads:\n- name: pebble-controller # the important one\n  replicas: 2 # for the zones\n"
	d := onSample(t, before).keys("f ctrl+s").sees("saved").lacks("unsaved")
	if want := overlayHeader + before + "  controlPlane: portable\n"; d.saved() != want {
		t.Errorf("saved\n%s\nwant\n%s", d.saved(), want)
	}
	d.keys("u").sees("unsaved").keys("U").lacks("unsaved")
}

func TestQuitting(t *testing.T) {
	for keys, want := range map[string]struct{ left, saved bool }{
		"q": {true, false}, "ctrl+c": {true, false}, "f u q": {true, false}, "f q": {}, "f q esc": {}, "f ctrl+c": {},
		"f q s": {true, true}, "f q d": {true, false}, "f ctrl+c ctrl+c": {true, false},
	} {
		if d := onSample(t, "").keys(keys); d.hasLeft != want.left || (d.saved() != "") != want.saved {
			t.Errorf("%s: left is %v, and the file holds %q", keys, d.hasLeft, d.saved())
		}
	}
}

func TestAFailedSaveKeepsTheEdits(t *testing.T) {
	d := onSample(t, "")
	if err := os.Mkdir(strings.TrimSuffix(d.overlayPath, "yaml")+"lock", 0o755); err != nil {
		t.Fatal(err)
	}
	if d.keys("f q s").sees("not saved", "unsaved").holds(controller("controlPlane: portable")); d.hasLeft {
		t.Error("it quit although the save failed")
	}
}

func TestAnOverlayChangedOnDisk(t *testing.T) {
	theirs := overlayHeader + controller("replicas: 5")
	conflict := func() *driver {
		d := onSample(t, "").keys("f")
		testenv.Write(t, d.overlayPath, theirs)
		return d.keys("ctrl+s").sees("Changed on disk")
	}
	if d := conflict().keys("esc"); d.saved() != theirs {
		t.Errorf("cancelling wrote %q", d.saved())
	}
	if d := conflict().keys("o"); !strings.Contains(d.saved(), "portable") {
		t.Errorf("overwriting left %q", d.saved())
	}
	conflict().keys("l").holds(controller("replicas: 5")).lacks("unsaved").keys("u").holds(controller("controlPlane: portable"))
}

func TestExport(t *testing.T) {
	t.Chdir(t.TempDir())
	d := onSample(t, "").keys("x").sees("nothing is exported while the result has 1 error")
	d.keys("f x enter " + sample("driver-v1.yaml") + " enter").sees("is an input")
	d.keys("esc x enter enter").sees("wrote the patched manifest to patched.yaml")
	if got := string(testenv.Read(t, "patched.yaml")); got != d.session.Now().Manifest() || !strings.Contains(got, "CriticalAddonsOnly") {
		t.Errorf("exported\n%s", got)
	}
	d.keys("x").sees("replace the existing patched.yaml").keys("split enter enter")
	testenv.Read(t, filepath.Join("manifests", "kustomization.yaml"))
	for format, file := range map[string]string{"kustomize": "kustomize/kustomization.yaml", "flux": "flux-patches.yaml", "terraform": "manifests.json"} {
		d.keys("x " + format + " enter enter").sees("✓ wrote")
		if !strings.Contains(string(testenv.Read(t, file)), "CriticalAddonsOnly") {
			t.Errorf("%s lacks the fix", file)
		}
	}
}

func TestTheManifestOnStdout(t *testing.T) {
	for keys, printed := range map[string]bool{"f q p": true, "f q s": true, "f q d": false, "q": false} {
		d := drive(t, Config{Release: []string{sample("driver-v1.yaml")}, Nodes: sample("nodes.yaml"), Output: "-"}, "").keys(keys)
		var stdout strings.Builder
		err := d.printManifest(&stdout)
		if strings.Contains(stdout.String(), "CriticalAddonsOnly") != printed || errors.As(err, new(findingsError)) == printed {
			t.Errorf("%s: printed %d bytes, with error %v", keys, stdout.Len(), err)
		}
	}
}

// onNextRelease saves rules on the first sample release, and opens them on the second.
func onNextRelease(t *testing.T, rules string) *driver {
	first := onSample(t, rules).keys("ctrl+s")
	return drive(t, Config{Release: []string{sample("driver-v2.yaml")}, Overlay: first.overlayPath, Nodes: sample("nodes.yaml")}, "")
}

const shopRule = "workloads: [{name: shop, replicas: 3}]"

// reviewing saves shopRule on a Deployment, and opens it on the same text with some words replaced.
func reviewing(t *testing.T, replacements ...string) *driver {
	const release = `apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  replicas: 1
  selector: {matchLabels: {app: store}}
  template:
    metadata: {labels: {app: store}}
    spec: {containers: [{name: main, image: registry.example.com/store:v1}]}
`
	path := testenv.Write(t, filepath.Join(t.TempDir(), "release.yaml"), release)
	first := drive(t, Config{Release: []string{path}}, shopRule).keys("ctrl+s")
	testenv.Write(t, path, strings.NewReplacer(replacements...).Replace(release))
	return drive(t, Config{Release: []string{path}, Overlay: first.overlayPath}, "").sees("to settle")
}

func TestTheReviewSettlesEachFindingWithAKey(t *testing.T) {
	renamed, changed := []string{"name: shop", "name: shop-web"}, []string{"replicas: 1", "replicas: 2"}
	replaced := []string{"name: shop", "name: mail", "store", "post", "main", "smtp"}
	for name, c := range map[string]struct {
		replacements []string
		keys, after  string
	}{
		"follow the rename":   {renamed, "enter", "workloads: [{name: shop-web, replicas: 3}]"},
		"keep mine":           {changed, "enter", shopRule},
		"take the vendor's":   {changed, "r", ""},
		"pick a target":       {replaced, "t mail enter A", "workloads: [{name: mail, replicas: 3}]"},
		"drop a renamed rule": {renamed, "d", ""},
		"drop the rule":       {replaced, "d A", ""},
	} {
		t.Run(name, func(t *testing.T) {
			d := reviewing(t, c.replacements...).keys(c.keys).holds(c.after).sees("all is reviewed").keys("ctrl+s")
			drive(t, Config{Release: []string{d.shown().Release.Name()}, Overlay: d.overlayPath}, "").lacks("to settle")
		})
	}
}

func TestTakingTheVendorsNewLimit(t *testing.T) {
	d := onNextRelease(t, driverContainer("resources: {limits: {memory: 512Mi}}")).sees("▸ ! vendor-changed", "resources.limits.memory")
	d.keys("r").sees("1 of 3 settled").holds("")
}

func TestARoutineReleaseOnlyTellsItsChanges(t *testing.T) {
	d := reviewing(t, "store:v1", "store:v2").sees("nothing to settle", "Restarts 1 Deployment shop", "shop › main", "store:v2")
	d.keys("ctrl+s").sees("saved").keys("v").sees("nothing awaits review")
}

func TestAcceptingAllLeavesWhatWasNotShown(t *testing.T) {
	d := reviewing(t, "name: shop", "name: shop-web", "replicas: 1", "replicas: 2", "main", "web")
	d.sees("3 to settle").keys("/ vendor-changed enter A esc").sees("1 of 3 settled")
}

func TestSavingLeavesTheUnsettledUnreviewed(t *testing.T) {
	d := reviewing(t, "name: shop", "name: shop-web", "replicas: 1", "replicas: 2").keys("j").sees("2 to settle", "it was shop (", "delete it").lacks("refit upgrade")
	d.keys("enter esc ctrl+s").sees("1 finding still to review")
	drive(t, Config{Release: []string{d.shown().Release.Name()}, Overlay: d.overlayPath}, "").sees("1 to settle", "vendor-changed")
}

func TestTheReviewChangesOnlyTheWorkloadOfItsRow(t *testing.T) {
	const rule = `workloads: [{name: "*", containers: [{name: driver, resources: {limits: {memory: 512Mi}}}]}]`
	for key, words := range map[string]string{"r": "take the vendor's: pebble-controller › driver", "d": `take pebble-controller › driver out of the rule for "*"`} {
		d := onNextRelease(t, rule).resize(140, 40).keys("G")
		for d.review.current(d.model) == nil || d.review.current(d.model)[0].Code != finding.VendorChanged {
			d.keys("k")
		}
		d.sees(`d take only pebble-controller › driver out of the rule for "*"`, "r take the vendor's, for pebble-controller › driver only").keys(key).sees(words)
		d.holds(strings.Replace(rule, `"*",`, `"*", except: [pebble-controller],`, 1))
	}
}

func TestOfSeveralProfilesTheLastIsEdited(t *testing.T) {
	prod := "prod: {" + controller("replicas: 5") + "}"
	d := drive(t, Config{Release: []string{sample("driver-v1.yaml")}, Profile: "prod,edge"}, "profiles: {"+prod+", edge: {}}")
	d.resize(140, 40).sees("profile prod,edge", "‹profile›")
	d.keys("a replicas enter ctrl+u 1 enter").holds("profiles: {" + prod + ", edge: {" + controller("replicas: 1") + "}}")
}

func TestANewPrivilegeAwaitsReview(t *testing.T) {
	d := reviewing(t, "containers:", "hostPID: true, containers:").sees("1 to settle", "privilege-added", "hostPID")
	d.keys("enter").sees("all is reviewed")
}
