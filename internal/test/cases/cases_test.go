package cases

import (
	"maps"
	"slices"
	"testing"

	"refit/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// This is also the example to start a new test from.
func TestCaseOfOurOwn(t *testing.T) {
	c := With(t, Workload{Name: "till", Spec: "replicas: 1"}.YAML(), "workloads: [{name: till, replicas: 3}]").Lock()
	c.Run("diff").WantStatus(0).WantChanges("-replicas: 1", "+replicas: 3")
	WantValue(t, c.Shell("refit render - <release.yaml").Object("Deployment", "till").Get("spec", "replicas"), "3")
	c.Findings("check").WantQuiet()
	if names := slices.Sorted(maps.Keys(c.Files())); !slices.Equal(names, []string{"refit.lock", "refit.yaml", "release.yaml"}) {
		t.Errorf("the folder holds %q", names)
	}

	c.Write("refit.yaml", Overlay("workloads: [{name: shelf, replicas: 3}]"))
	c.Run("render").WantStatus(1).WantStderr("no-match").WantNowhere("apiVersion")
	findings := c.Findings("check")
	findings.Want(Finding{Code: "no-match", Severity: "error", File: "refit.yaml", Line: 4}, "till")
	findings.WantNone(Finding{Code: "no-match", Line: 5})
}

func TestListedCommands(t *testing.T) {
	c := Shared(t, "lock-holds-password")
	if results := c.RunListed(); len(results) != 2 || results[1].Stdout != c.Read("refit.lock") {
		t.Errorf("got %v", results)
	}
}
