package cases_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/test/cases"
	"refit/internal/test/testenv"
)

const combinedProfiles = `profiles:
  prod: {workloads: [{name: web, replicas: 5, priorityClassName: high}]}
  airgap: {workloads: [{name: web, replicas: 3, schedulerName: local}]}
  "eu,west": {workloads: [{name: web, runtimeClassName: boxed}]}
`

func TestProfilesCombineInOrder(t *testing.T) {
	c := cases.With(t, cases.Workload{Name: "web"}.YAML(), combinedProfiles)
	both := c.Run("render", "-p", "prod", "-p", "airgap").WantStatus(0).WantStdout("replicas: 3", "priorityClassName: high", "schedulerName: local")
	c.Run("render", "-p", "airgap", "-p", "eu,west", "-p", "prod").WantStdout("replicas: 5", "schedulerName: local", "runtimeClassName: boxed")
	c.Run("render", "-p", "prdo", "-p", "airgap").WantStatus(2).WantStderr(`no profile "prdo"`, `did you mean "prod"?`)
	for _, line := range []string{"refit render -p prod,airgap", "refit post-render -p prod -p airgap <release.yaml"} {
		if got := c.Shell(line).WantStatus(0); got.Stdout != both.Stdout {
			t.Errorf("%s gives:\n%s", line, got)
		}
	}
	c.Write("list.yaml", resourceList("\n- "+indented(cases.Workload{Name: "web"}.YAML()), combinedProfiles))
	c.Shell("refit fn -p prod -p airgap <list.yaml").WantStatus(0).WantStdout("\n    replicas: 3", "\n        priorityClassName: high")
}

func indented(text string) string { return strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n  ") }

func resourceList(items, rules string) string {
	return "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems: " + items + "\nfunctionConfig:\n  " + indented("apiVersion: refit/v1\nkind: Overlay\n"+rules) + "\n"
}

func TestAFunctionTakesNoItems(t *testing.T) {
	c := cases.New(t, cases.Files{"list.yaml": resourceList("[]", "workloads: [{name: web, replicas: 2}]")})
	c.Shell("refit fn --strict <list.yaml").WantStatus(0).WantStdout("items: []", "no rule was tried")
}

func TestAMistakenCallIsNamed(t *testing.T) {
	c := cases.With(t, cases.Workload{Name: "web"}.YAML(), "").Lock()
	c.Write("prod/kustomization.yaml", "resources: [../base]\n")
	c.Write("ours/refit.yaml", cases.Overlay(""))
	for line, want := range map[string]string{
		"render -f a.yaml -f b.yaml":     "extends",
		"check --nodes a --nodes b":      "only once",
		"upgarde":                        `did you mean "upgrade"?`, //nolint:misspell // it is the slip under test
		"upgarde new.yaml --dry-run":     `did you mean "upgrade"?`, //nolint:misspell // it is the slip under test
		"render refit.yaml":              "this is an overlay, not a release; pass it as -f refit.yaml",
		"render release.yaml refit.yaml": "this is an overlay",
		"render ours":                    "this is an overlay",
		"render refit.lock":              "this is a lock",
		"render prod":                    "this is a kustomization, not a release; pipe the output of kubectl kustomize prod",
		"render prod/kustomization.yaml": "this is a kustomization",
	} {
		c.Run(strings.Fields(line)...).WantStatus(2).WantStderr(want)
	}
}

func TestAKustomizationThatDoesMoreThanListIsReported(t *testing.T) {
	c := cases.New(t, cases.Files{"app/web.yaml": cases.Workload{Name: "web"}.YAML(), "app/kustomization.yaml": "resources: [./web.yaml]\n"})
	c.Findings("check", "app").WantQuiet()
	c.Write("app/kustomization.yaml", "kind: Kustomization\napiVersion: kustomize.config.k8s.io/v1beta1\nnamespace: ours\nresources: [web.yaml, ../base]\n")
	c.Findings("check", "app").Want(cases.Finding{Code: "unread", Severity: "warning"}, "namespace and resources from elsewhere", "kubectl kustomize app")
}

// TestWhatKubectlCannotReadIsReported also asks kubectl, where there is one.
func TestWhatKubectlCannotReadIsReported(t *testing.T) {
	const a, b = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: b}\n"
	const json = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "j"}}` + "\n"
	for name, c := range map[string]struct {
		text          string
		objects, line int
	}{
		"a map on the marker's line":   {a + "--- " + json, 2, 4},
		"an anchor on the marker":      {"--- &top\n" + a, 1, 1},
		"dashes in a value":            {a + "data: {k: 'x\n---y'}\n", 1, 5},
		"a directive":                  {"# 100% YAML\n%YAML 1.1\n---\n" + a, 1, 2},
		"a mark between joined files":  {a + "\ufeff---\n" + b, 2, 4},
		"JSON after JSON, among YAML":  {a + "---\n" + json + json, 3, 6},
		"YAML after JSON after JSON":   {json + json + "---\n" + a, 3, 2},
		"a comment on the marker":      {a + "--- # next\n" + b, 2, 0},
		"a directive after an end":     {a + "...\n%YAML 1.1\n---\n" + b, 2, 0},
		"JSON throughout":              {json + json, 2, 0},
		"a mark and CRLF at the start": {"\ufeff---\r\n" + a, 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			folder := cases.New(t, cases.Files{"in.yaml": c.text, "config": "apiVersion: v1\nkind: Config\n"})
			if found := folder.Findings("check", "in.yaml"); c.line == 0 {
				found.WantQuiet()
			} else {
				found.Want(cases.Finding{Code: "unread", Severity: "warning", Line: c.line}, "kubectl")
			}
			names, err := exec.Command(testenv.Tool(t, "kubectl"), "--kubeconfig", filepath.Join(folder.Dir, "config"),
				"label", "--local", "-f", filepath.Join(folder.Dir, "in.yaml"), "a=b", "-o", "name").Output()
			if readsAll := err == nil && strings.Count(string(names), "\n") == c.objects; readsAll != (c.line == 0) {
				t.Errorf("kubectl gives %q, %v", names, err)
			}
		})
	}
}

func TestEachWayToAskForTheVersion(t *testing.T) {
	c := cases.With(t, "", "")
	want := c.Run("version").WantStdout("refit ", ", commit ").Stdout
	for _, flag := range []string{"--version", "-v"} {
		if got := c.Run(flag).WantStatus(0).Stdout; got != want {
			t.Errorf("%s prints %q, and version %q", flag, got, want)
		}
	}
}

// See addVersionFlag in cmd/refit for what a template costs.
func TestTheBinaryRunsNoTemplate(t *testing.T) {
	binary := string(testenv.Read(t, testenv.Binary(t)))
	if !strings.Contains(binary, "cobra.(*Command).execute") || strings.Contains(binary, "text/template.(*state).evalField") {
		t.Error("text/template is linked, or the binary has no names to tell by")
	}
}
