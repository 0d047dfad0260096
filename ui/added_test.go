package ui

import (
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

func TestTheUIShowsWhatIsAdded(t *testing.T) {
	mine := testenv.Write(t, t.TempDir()+"/mine.yaml", `apiVersion: apps/v1
kind: Deployment
metadata: {name: a-helper, namespace: pebble-system}
spec:
  selector: {matchLabels: {app: helper}}
  template:
    metadata: {labels: {app: helper}}
    spec: {containers: [{name: main, image: "helper:1"}]}
`)
	d := onSample(t, "add: ['"+mine+"']").resize(160, 60).sees("a-helper")
	d.keys("j j a replicas enter 4 enter a disruptionBudget enter tab 3 enter").sees("minAvailable")
	for _, part := range []string{"kind: PodDisruptionBudget\nmetadata:\n  name: a-helper", "replicas: 4"} {
		if manifest := d.session.Now().Manifest(); !strings.Contains(manifest, part) {
			t.Errorf("the result lacks %s:\n%s\n%s", part, d.session.Now().Overlay.Text(), d.screen())
		}
	}
	if view := d.session.Now(); len(view.DiffOf(view.BudgetOf(view.Release.Workloads()[2]))) == 0 {
		t.Error("the budget is not shown as new")
	}
}
