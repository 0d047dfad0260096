package cases

import "testing"

func TestBlockScalarAtTheEnd(t *testing.T) {
	t.Run("corpus", func(t *testing.T) {
		Shared(t, "block-scalar-at-end").Run("render").WantStdout("value: |\n        line\n")
	})

	// kubectl ends the last line, so this value is "a\n".
	const open = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata:\n  first: |\n    a"
	rendered := With(t, open, "objects: [{kind: ConfigMap, name: c, patch: {data: {second: b}}}]").Run("render")
	WantValue(t, rendered.Object("ConfigMap", "c").Get("data"), `{first: "a\n", second: b}`)
}

func TestCaptureKeepsTheOrderOfContainers(t *testing.T) {
	pod := func(containers string) string {
		return "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [" + containers + "]}}\n"
	}
	const a, b, c = "{name: a, image: i}", "{name: b, image: i}", "{name: c, image: i}"
	for _, containers := range []string{b + ", " + a, c + ", " + a + ", " + b, a + ", " + c + ", " + b} {
		folder := New(t, Files{"release.yaml": pod(a + ", " + b), "fork.yaml": pod(containers)})
		folder.Write("refit.yaml", folder.Run("capture", "release.yaml", "fork.yaml", "--strict").WantStatus(0).Stdout)
		WantValue(t, folder.Run("render").Object("Pod", "p"), pod(containers))
	}
}

func TestDuplicateKeyOffTheEditsPath(t *testing.T) {
	duplicate := Finding{Code: "duplicate-key", Severity: "note"}
	t.Run("corpus", func(t *testing.T) {
		Shared(t, "duplicate-key-off-path").Findings("check").Want(duplicate, "lines 16 and 18")
	})

	const release = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata:\n  a: x\n  b: x\n  a: z\n  b: x\n"
	for _, rules := range []string{"", "objects: [{kind: ConfigMap, name: c, patch: {metadata: {labels: {a: b}}}}]"} {
		found := With(t, release, rules).Findings("check")
		found.Want(duplicate, "key a (lines 5 and 7)")
		found.WantCount(1, Finding{})
	}
	found := With(t, release, "objects: [{kind: ConfigMap, name: c, patch: {data: {a: w}}}]").Findings("check")
	found.Want(Finding{Code: "refused"})
	found.WantNone(duplicate)
}

func TestBracesInAnOverlayNeedQuotes(t *testing.T) {
	With(t, Workload{Name: "web"}.YAML(), "workloads:\n  - name: web\n    podLabels:\n      id: {{uid}}").Run("check").WantStatus(2).WantStderr("refit.yaml:7", "in quotes").WantNowhere("Helm")
}
