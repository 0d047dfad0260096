package main

import (
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

const resourceList = `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
  - apiVersion: v1
    kind: Pod
    metadata:
      name: edge-app # prefixed
      annotations:
        vendor: note
        internal.config.kubernetes.io/previousNames: app
    spec:
      containers:
        - {name: main, image: "app:1"} # the only one
functionConfig:
  apiVersion: refit/v1
  kind: Overlay
`

func runFn(t *testing.T, stdin string) (status int, stdout, stderr string) {
	var out, errOut strings.Builder
	status = run(t.Context(), []string{"refit", "fn"}, strings.NewReader(stdin), &out, &errOut)
	return status, out.String(), errOut.String()
}

func TestFnKeepsCommentsAndTheCallersAnnotations(t *testing.T) {
	request := resourceList + "  workloads: [{name: app, remove: [annotations], priorityClassName: high}]\n"
	want := strings.Replace(request, "        vendor: note\n", "", 1)
	status, stdout, stderr := runFn(t, request)
	if before, after, found := strings.Cut(stdout, "      priorityClassName: high\n"); status != exitDone || !found || before+after != want {
		t.Errorf("status %d\n%s%s", status, stdout, stderr)
	}
}

func TestFnReportsThroughResultsStderrAndStatus(t *testing.T) {
	for _, test := range []struct {
		rules                   string
		status                  int
		severity, name, message string
	}{
		{"workloads: [{name: app, remove: [nodeSelector]}]", exitDone, "warning", "edge-app", "remove"},
		{"workloads: [{name: app, priorityClassName: high}, {name: gone, replicas: 1}]", exitFindings, "error", "", "no workload matches"},
		{"workload: []", exitBadInput, "error", "", "unknown key"},
		{"objects: [{kind: Pod, name: app, drop: true}]", exitFindings, "error", "", "drops every object"},
	} {
		status, stdout, stderr := runFn(t, resourceList+"  "+test.rules+"\n")
		result := testenv.Value(t, stdout).Get("results").Item(0)
		if status != test.status || result.Get("severity").Text() != test.severity || result.Get("resourceRef", "name").Text() != test.name ||
			!strings.Contains(result.Get("message").Text(), test.message) || !strings.Contains(stderr, test.message) || !strings.HasPrefix(stdout, resourceList) {
			t.Errorf("%s: status %d\n%s%s", test.rules, status, stdout, stderr)
		}
	}
}

func TestFnRefusesOtherInput(t *testing.T) {
	for _, stdin := range []string{"", "kind: Pod\n", "kind: Pod\n---\nkind: Pod\n", "{", "kind: ResourceList\n"} {
		if status, _, stderr := runFn(t, stdin); status != exitBadInput || stderr == "" {
			t.Errorf("%q: status %d, %s", stdin, status, stderr)
		}
	}
}
