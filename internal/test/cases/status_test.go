package cases

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// addOns has a policy, and for each name a folder with a Deployment of that name and an overlay that extends the policy.
func addOns(tb testing.TB, shared string, names ...string) *Case {
	tb.Helper()
	c := New(tb, Files{"policy.yaml": policy(shared)})
	for _, name := range names {
		c.Write(name+"/release.yaml", Workload{Name: name}.YAML())
		c.Write(name+"/refit.yaml", Overlay("extends: ../policy.yaml"))
	}
	return c
}

func (c *Case) appendTo(name, text string) { c.Write(name, c.Read(name)+text+"\n") }

func TestStatusHasARowForEachOverlay(t *testing.T) {
	c := addOns(t, "profiles: {edge: {workloads: [{name: web, replicas: -1}]}}", "api", "lost", "typo", "web")
	c.appendTo("typo/refit.yaml", "workload: []")
	c.Write("lost/refit.yaml", policy("source: gone.yaml"))
	c.Write("helm.yaml", policy("workloads: [{name: x, replicas: 1}]"))

	type counted struct {
		Path, Name       string
		Errors, Warnings int
		Profiles         []counted
	}
	var got struct {
		Overlays []counted
		Shared   []string
	}
	result := c.Run("status", "--format", "json").WantStatus(1)
	result.Decode(&got)
	want := []counted{
		{Path: "api/refit.yaml", Profiles: []counted{{}, {Name: "edge"}}},
		{Path: "helm.yaml", Profiles: []counted{}},
		{Path: "lost/refit.yaml", Errors: 1, Profiles: []counted{}},
		{Path: "typo/refit.yaml", Errors: 1, Profiles: []counted{}},
		{Path: "web/refit.yaml", Errors: 1, Profiles: []counted{{}, {Name: "edge", Errors: 1}}},
	}
	if !reflect.DeepEqual(got.Overlays, want) || fmt.Sprint(got.Shared) != "[policy.yaml]" {
		t.Errorf("got %+v", got)
	}
	result.Findings().Want(Finding{Code: "unreadable", File: "typo/refit.yaml", Line: 5})

	table := strings.Join(strings.Fields(c.Run("status").WantStatus(1).Stdout), " ")
	for _, row := range []string{"overlay base edge", "api/refit.yaml ok ok", "helm.yaml not checked -", "typo/refit.yaml error: unreadable -", "web/refit.yaml ok 1 error"} {
		if !strings.Contains(table, row) {
			t.Errorf("no row %q in %s", row, table)
		}
	}
	c.Run("status", "--format", "markdown").WantStdout("| web/refit.yaml | ok | 1 error |")
	c.Env = append(c.Env, "GITHUB_STEP_SUMMARY=summary.md")
	c.Run("status", "--format", "github").WantStdout("::error file=policy.yaml,line=3,", "web/refit.yaml: Deployment/shop/web")
	if !strings.Contains(c.Read("summary.md"), "## refit status") {
		t.Error("the job summary lacks the table")
	}
	c.Run("status", "api", "--strict").WantStatus(0)
	c.Run("status", "api", "--locked").WantStatus(1).WantStdout("not-locked")
	for _, input := range []string{"policy.yaml", "api/release.yaml", "api/refit.yaml"} {
		c.Run("status", "api", "-o", input).WantStatus(2).WantStderr("is an input")
	}
}

func TestStatusWarnsOfSharedRulesThatNoReleaseUses(t *testing.T) {
	c := addOns(t, `workloads:
  - {name: web, replicas: 2, containers: [{name: main, imagePullPolicy: Always}]}
  - {name: wbe, replicas: 2}
  - {name: later, optional: true, replicas: 2}
  - {name: "*", except: [api, apo], labels: {a: b}}
  - {name: api, containers: [{name: mian, imagePullPolicy: Always}]}
  - {name: web, remove: [nodeSelector.zone]}
profiles:
  edge: {objects: [{kind: Secret, name: none, drop: true}]}`, "api", "web")
	found := c.Run("status", "--format", "json").WantStatus(0).Findings()
	for _, line := range []int{5, 7, 8, 9, 11} {
		found.Want(Finding{Severity: "warning", File: "policy.yaml", Line: line}, "any of the 2 releases")
	}
	found.WantCount(5, Finding{})
	c.Run("status", "--strict").WantStatus(1)
	// One folder's overlays are not all that extend the policy.
	c.Run("status", "--strict", "api").WantStatus(0).WantStdout("overlays elsewhere may need it")
}

func TestStatusWarnsOfAnObjectInTwoReleases(t *testing.T) {
	const settings = "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings, namespace: %s}"
	for name, test := range map[string]struct {
		namespace, rules, profile string
		count                     int
	}{
		"in the base":       {"shop", "profiles: {edge: {}}", "", 1},
		"apart":             {"mail", "", "", 0},
		"moved together":    {"mail", "profiles: {edge: {namespaces: {mail: shop}}}", "edge", 1},
		"moved apart":       {"shop", "namespaces: {shop: store}", "", 0},
		"dropped":           {"shop", "objects: [{kind: ConfigMap, name: settings, drop: true}]", "", 0},
		"allowed":           {"shop", "allow: duplicate-object", "", 0},
		"on other clusters": {"shop", "nodes: nodes.yaml", "", 0},
	} {
		t.Run(name, func(t *testing.T) {
			c := addOns(t, "nodes: nodes.yaml", "api", "web")
			c.Write("nodes.yaml", oneSmallNode)
			c.Write("web/nodes.yaml", oneSmallNode)
			c.appendTo("api/release.yaml", fmt.Sprintf(settings, "shop"))
			c.appendTo("web/release.yaml", fmt.Sprintf(settings, test.namespace))
			c.appendTo("web/refit.yaml", test.rules)
			found := c.Run("status", "--format", "json").WantStatus(0).Findings()
			found.WantCount(test.count, Finding{Code: "duplicate-object"})
			found.WantCount(test.count, Finding{Target: "ConfigMap/shop/settings", Profile: test.profile, File: "web/refit.yaml", Message: "api/refit.yaml"})
		})
	}
}

func TestStatusComparesWhatTwoOverlaysMakeOfOneAddedObject(t *testing.T) {
	const patch = "objects: [{kind: PriorityClass, name: addons, patch: {value: 5}}]"
	c := addOns(t, "add: [class.yaml]", "api", "web")
	c.Write("class.yaml", addonsClass)
	c.Findings("status").WantQuiet()
	c.appendTo("api/refit.yaml", patch)
	c.Findings("status").Want(Finding{Code: "duplicate-object", Target: "PriorityClass//addons"}, "api/refit.yaml")
	c.appendTo("web/refit.yaml", patch)
	c.Findings("status").WantQuiet()
}

func TestStatusOfOneChoiceOfProfiles(t *testing.T) {
	c := addOns(t, `workloads: [{name: spare, replicas: 1}]
profiles:
  small: {workloads: [{name: "*", containers: [{name: "*", resources: {limits: {memory: 1Gi}}}]}]}
  lost: {nodes: absent.yaml}`, "api", "web")
	c.appendTo("web/refit.yaml", `profiles: {big: {workloads: [{name: web, containers: [{name: "*", resources: {requests: {memory: 2Gi}}}]}]}}`)
	c.Run("status", "-p", "small", "--strict").WantStatus(0).WantStdout("another profile may need it")
	c.Run("status", "-p", "big", "--strict").WantStatus(0)

	table := strings.Join(strings.Fields(c.Run("status", "-p", "small", "-p", "big").WantStatus(1).Stdout), " ")
	if want := "overlay small,big api/refit.yaml ok web/refit.yaml 1 error"; !strings.Contains(table, want) {
		t.Errorf("no %q in %s", want, table)
	}
	c.Run("status", "-p", "smal").WantStatus(2).WantStderr(`did you mean "small"`)
	c.Write("web/release.yaml", c.Read("web/release.yaml")+"---\n"+c.Read("api/release.yaml"))
	c.Findings("status", "-p", "big").WantCount(1, Finding{Code: "duplicate-object"})
}
