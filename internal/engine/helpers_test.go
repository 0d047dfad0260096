package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/engine/assess"
	"refit/internal/finding"
	"refit/internal/kube/release"
	"refit/internal/kube/snapshot"
	"refit/internal/test/testenv"
)

func parseRelease(t testing.TB, text string) *release.Release {
	t.Helper()
	parsed, err := release.Parse(release.File{Name: "release.yaml", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func readRelease(t testing.TB, path string) *release.Release {
	t.Helper()
	return parseRelease(t, string(testenv.Read(t, path)))
}

// parseOverlay adds the header to body, so that the body's first line is line 3.
func parseOverlay(t testing.TB, body string) *rules.Overlay {
	t.Helper()
	overlay, err := rules.Parse("refit.yaml", rules.New("").Text()+body)
	if err != nil {
		t.Fatal(err)
	}
	return overlay
}

func scenario(t testing.TB, name string) *rules.Overlay {
	t.Helper()
	overlay, err := rules.Parse(name, string(testenv.Read(t, testenv.Shared(t, "scenarios", name))))
	if err != nil {
		t.Fatal(err)
	}
	return overlay
}

func readCluster(t testing.TB, path string) *assess.Cluster {
	t.Helper()
	known, err := snapshot.Parse(path, string(testenv.Read(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	return assess.NewCluster(path, known)
}

func apply(t testing.TB, in engine.Input) *engine.Result {
	t.Helper()
	result, err := engine.Apply(in)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// render applies an overlay that must not fail.
func render(t testing.TB, current *release.Release, overlay *rules.Overlay) *engine.Result {
	t.Helper()
	result := apply(t, engine.Input{Release: current, Overlay: overlay})
	if finding.Fails(result.Findings, false) {
		t.Fatalf("failed:\n%s", describe(result.Findings))
	}
	return result
}

func describe(findings []finding.Finding) string {
	var out strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&out, "%s %s %s %s %s: %s\n", f.Location, f.Severity, f.Code, f.Target.Short(), f.Setting, f.Message())
	}
	return out.String()
}

// requireFindings holds findings, in order, to patterns in which "…" stands for any text.
func requireFindings(t testing.TB, findings []finding.Finding, patterns ...string) {
	t.Helper()
	matches := len(findings) == len(patterns)
	for i := 0; matches && i < len(patterns); i++ {
		rest := describe(findings[i : i+1])
		for part := range strings.SplitSeq(patterns[i], "…") {
			var found bool
			_, rest, found = strings.Cut(rest, part)
			matches = matches && found
		}
	}
	if !matches {
		t.Errorf("got findings:\n%swant:\n%s", describe(findings), strings.Join(patterns, "\n"))
	}
}

// workload writes a small workload. spec and pod are more fields of those two, in flow style.
func workload(kind, name, spec, pod string) string {
	if !strings.Contains(pod, "containers:") {
		pod = "containers: [{name: main, image: app:1}], " + pod
	}
	return fmt.Sprintf("---\n{apiVersion: apps/v1, kind: %s, metadata: {name: %s, namespace: ns}, spec: {selector: {matchLabels: {app: %[2]s}},\n"+
		" template: {metadata: {labels: {app: %[2]s}}, spec: {%[4]s}}, %[3]s}}\n", kind, name, spec, pod)
}
