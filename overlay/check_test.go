package overlay_test

import (
	"errors"
	"strings"
	"testing"

	"refit/overlay"
)

func TestAParsedOverlayNeverIgnoresExtends(t *testing.T) {
	parsed := must(overlay.Parse("refit.yaml", []byte("apiVersion: refit/v1\nkind: Overlay\nextends: policy.yaml\n")))
	_, errApply := parsed.Apply(sample("driver-v1.yaml"), overlay.Options{})
	_, errCheck := parsed.Check(sample("driver-v1.yaml"), overlay.Options{})
	_, _, errUpgrade := parsed.Upgrade(sample("driver-v1.yaml"), overlay.Options{}, nil)
	for _, err := range []error{errApply, errCheck, errUpgrade} {
		if err == nil || !strings.Contains(err.Error(), "refit.yaml:3") {
			t.Errorf("want an error at the line of extends, got %v", err)
		}
	}
}

func TestUpgradeTakesDecisions(t *testing.T) {
	mine, vendor := must(overlay.New().Set(overlay.Target{Name: "old"}, "replicas", "3")), sample("driver-v1.yaml")
	if next, findings, err := mine.Upgrade(vendor, overlay.Options{}, nil); next != nil || !errors.Is(err, overlay.ErrFindings) || findings[0].Code != "no-match" {
		t.Errorf("with no decision: %v, %v", findings, err)
	}
	for successor, want := range map[string]string{"pebble-controller": "name: pebble-controller", "": "kind: Overlay\n"} {
		next, _, err := mine.Upgrade(vendor, overlay.Options{}, map[string]string{"old": successor})
		if err != nil {
			t.Fatal(err)
		}
		if text := string(next.Bytes()); !strings.Contains(text, want) || strings.Contains(text, "old") {
			t.Errorf("old=%s gives\n%s", successor, text)
		}
	}
}
