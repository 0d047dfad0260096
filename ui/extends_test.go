package ui

import (
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

const sharedLimit = "workloads:\n  - name: \"*\"\n    priorityClassName: addons\n    containers: [{name: driver, resources: {limits: {memory: 256Mi}}}]\n" +
	"profiles: {edge: {workloads: [{name: \"*\", labels: {site: edge}}]}}\n"

// onPolicy opens the first sample with an overlay that extends a policy, from their folder.
func onPolicy(t *testing.T) *driver {
	first := sample("driver-v1.yaml")
	t.Chdir(t.TempDir())
	testenv.Write(t, "policy.yaml", overlayHeader+sharedLimit)
	t.Cleanup(func() {
		if got := string(testenv.Read(t, "policy.yaml")); got != overlayHeader+sharedLimit {
			t.Errorf("the policy has become\n%s", got)
		}
	})
	return drive(t, Config{Release: []string{first}, Overlay: "refit.yaml"}, "extends: policy.yaml\n").resize(160, 45)
}

func TestAValueShowsItsSharedFile(t *testing.T) {
	d := onPolicy(t).keys("enter / priorityClassName enter").sees("addons ‹policy›", "policy.yaml:4")
	d.keys("r").holds("extends: policy.yaml\nworkloads: [{name: pebble-controller, priorityClassName: system-cluster-critical}]")
}

func TestAnEditGoesToTheOverlaysPartOfASharedProfile(t *testing.T) {
	d := onPolicy(t)
	if err := d.session.SwitchProfile("edge"); err != nil {
		t.Fatal(err)
	}
	d.keys("enter / site enter r").holds("extends: policy.yaml\nprofiles: {edge: {workloads: [{name: pebble-controller, remove: [labels.site]}]}}")
}

func TestEditingAsTextFollowsExtends(t *testing.T) {
	d := onPolicy(t)
	testenv.Write(t, "other.yaml", overlayHeader+"workloads: [{name: '*', priorityClassName: other}]\n")
	for text, want := range map[string]string{"extends: policy.yaml # ours": "addons", "extends: [policy.yaml, other.yaml]": "other"} {
		if !d.do(d.shown().Rewrite(overlayHeader+text)) || !strings.Contains(d.shown().Manifest(), "priorityClassName: "+want) {
			t.Errorf("%s does not give %s:\n%s", text, want, d.screen())
		}
	}
	if _, err := d.shown().Rewrite(overlayHeader + "extends: gone.yaml"); err == nil || !strings.Contains(err.Error(), "refit.yaml:3:") {
		t.Errorf("want the line of the missing file, got %v", err)
	}
}

func TestTakingTheVendorsValueOverridesASharedRule(t *testing.T) {
	second := sample("driver-v2.yaml")
	onPolicy(t).keys("ctrl+s")
	d := drive(t, Config{Release: []string{second}, Overlay: filepath.Join(".", "refit.yaml")}, "").resize(160, 60)
	for _, f := range d.shown().Pending() {
		if f.Setting == "resources.limits.memory" && f.Target.Name == "pebble-controller" {
			d.keys("/ vendor-changed space controller enter").sees("the rule is at policy.yaml:6", "refit.yaml; its own file stays").do(d.shown().Settle(f, "take the vendor's", f.Former))
		}
	}
	d.holds("extends: policy.yaml\nworkloads: [{name: pebble-controller, containers: [{name: driver, resources: {limits: {memory: 192Mi}}}]}]")
	for _, f := range d.shown().Pending() {
		if f.Setting == "resources.limits.memory" && f.Target.Name == "pebble-controller" {
			t.Errorf("still to review: %s", f.Message())
		}
	}
}
