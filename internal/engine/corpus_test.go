package engine_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"refit/internal/engine"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/test/testenv"
	"refit/internal/text/textdiff"
	"refit/internal/yaml/tree"
)

// changedLines returns the lines that a result removes and adds.
func changedLines(result *engine.Result) (removed, added []string) {
	for _, document := range result.Release.Documents() {
		for _, line := range textdiff.Lines(document.Text, result.Text(document), 0) {
			switch line.Kind {
			case textdiff.Removed:
				removed = append(removed, line.Text)
			case textdiff.Added:
				added = append(added, line.Text)
			}
		}
	}
	return removed, added
}

func requireSmallDiff(t *testing.T, file string, result *engine.Result, most int) {
	t.Helper()
	if removed, added := changedLines(result); len(removed)+len(added) > most {
		t.Errorf("%s: %d diff lines, want at most %d:\n%s", file, len(removed)+len(added), most, result.Diff())
	}
}

// requireObjects compares a result, as kubectl reads it, with the vendor's objects after change.
func requireObjects(t *testing.T, file string, result *engine.Result, change func(kube.Workload) kube.Workload) {
	t.Helper()
	want, got := testenv.Objects(t, testenv.Read(t, file)), testenv.Objects(t, []byte(result.Manifest()))
	for i, object := range want {
		if w, ok := kube.AsWorkload(object); ok {
			want[i] = change(w).Value
		}
	}
	if !slices.EqualFunc(got, want, tree.Equal) {
		t.Errorf("%s: not the intended objects:\n%s", file, result.Diff())
	}
}

func withInfraToleration(w kube.Workload) kube.Workload {
	toleration := tree.NewStringMap("key", "dedicated", "operator", "Equal", "value", "infra", "effect", "NoSchedule")
	return w.Set(w.PodPath("tolerations"), w.Pod().Get("tolerations").Append(toleration))
}

func onInfraPool(w kube.Workload) kube.Workload {
	return w.Set(w.PodPath("nodeSelector", "pool"), tree.NewString("infra"))
}

func withResource(w kube.Workload, container, side, name, amount string) kube.Workload {
	c, _ := w.Container(container)
	return w.Set(c.Path("resources", side, name), tree.NewString(amount))
}

func TestFalconScenario(t *testing.T) {
	for _, file := range testenv.SharedGlob(t, "releases/falcon-operator/v1.*.yaml") {
		result := render(t, readRelease(t, file), scenario(t, "falcon.yaml"))
		requireSmallDiff(t, file, result, 11)
		requireObjects(t, file, result, func(w kube.Workload) kube.Workload {
			for _, side := range []string{"requests", "limits"} {
				w = withResource(withResource(w, "manager", side, "cpu", "500m"), "manager", side, "memory", "256Mi")
			}
			return onInfraPool(withInfraToleration(w))
		})
	}
}

func TestVSphereScenario(t *testing.T) {
	terms := testenv.Value(t, anyRole).Get("affinity", "nodeAffinity")
	for _, file := range testenv.SharedGlob(t, "releases/vsphere-csi/v3.*.yaml") {
		if filepath.Base(file) < "v3.1.1" {
			continue
		}
		result := render(t, readRelease(t, file), scenario(t, "vsphere.yaml"))
		requireSmallDiff(t, file, result, 18)
		requireObjects(t, file, result, func(w kube.Workload) kube.Workload {
			if w.IsDaemonSet() {
				return w
			}
			return withInfraToleration(w).Set(w.PodPath("nodeSelector"), nil).Set(w.PodPath("affinity", "nodeAffinity"), terms)
		})
	}
}

func TestListenerScenario(t *testing.T) {
	before := testenv.Shared(t, "releases", "listener-operator", "before.yaml")
	result := render(t, readRelease(t, before), scenario(t, "listener.yaml"))
	requireSmallDiff(t, before, result, 11)
	requireObjects(t, before, result, listenerEdit("listener-operator", "listener-operator"))

	after := readRelease(t, testenv.Shared(t, "releases", "listener-operator", "after.yaml"))
	requireFindings(t, apply(t, engine.Input{Release: after, Overlay: scenario(t, "listener.yaml")}).Findings,
		"error no-match testing-listener-operator-deployment…did you mean Deployment//testing-listener-operator-csi-provisioner",
		"error no-match testing-listener-operator-node-daemonset…did you mean DaemonSet//testing-listener-operator-csi-node-driver")
}

func listenerEdit(inDeployment, inDaemonSet string) func(kube.Workload) kube.Workload {
	return func(w kube.Workload) kube.Workload {
		if w.IsDaemonSet() {
			return withResource(withInfraToleration(w), inDaemonSet, "limits", "memory", "256Mi")
		}
		return withResource(onInfraPool(w), inDeployment, "limits", "memory", "512Mi")
	}
}

func TestEveryRelease(t *testing.T) {
	overlay := parseOverlay(t, `workloads:
  - name: "*"
    optional: true
    nodeSelector: {pool: infra}
    tolerations: [{key: dedicated, operator: Equal, value: infra, effect: NoSchedule}]
    containers: [{name: "*", resources: {limits: {ephemeral-storage: 64Gi}}}]
`)
	for _, file := range testenv.SharedGlob(t, "releases/*/*.*") {
		text := string(testenv.Read(t, file))
		current := parseRelease(t, text)
		if render(t, current, parseOverlay(t, "")).Manifest() != text {
			t.Errorf("%s: an empty overlay changed it", file)
		}
		result := render(t, current, overlay)
		requireObjects(t, file, result, func(w kube.Workload) kube.Workload {
			for _, c := range w.Containers() {
				w = withResource(w, c.Name, "limits", "ephemeral-storage", "64Gi")
			}
			return onInfraPool(withInfraToleration(w))
		})
		removed, _ := changedLines(result)
		for _, line := range removed {
			// Only a line with brackets, an alias, a null or JSON's last comma can have to change.
			if !strings.ContainsAny(line, `{}[]*"`) && !strings.HasSuffix(line, "null") && strings.HasSuffix(text, "\n") {
				t.Errorf("%s: touched the line %q", file, line)
			}
		}
		if again := render(t, parseRelease(t, result.Manifest()), overlay); again.Manifest() != result.Manifest() {
			t.Errorf("%s: a second run changed it:\n%s", file, again.Diff())
		}
	}
}

func TestAwkwardShapes(t *testing.T) {
	refusals := map[string]string{
		"19": "duplicate key tolerations (lines 14 and 20)", "22": ":6: this is an unrendered Helm template", "24": "memory limit 256Mi is below request 0.5Gi",
	}
	for _, file := range testenv.SharedGlob(t, "shapes/*.yaml") {
		name := filepath.Base(file)
		current, err := release.Parse(release.File{Name: name, Text: string(testenv.Read(t, file))})
		if want := refusals[name[:2]]; err != nil {
			if want == "" || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: %v", name, err)
			}
			continue
		}
		result := apply(t, engine.Input{Release: current, Overlay: scenario(t, "standard.yaml")})
		if want := refusals[name[:2]]; want != "" || finding.Fails(result.Findings, false) {
			requireFindings(t, result.Findings, " error …"+want)
			continue
		}
		requireObjects(t, file, result, func(w kube.Workload) kube.Workload {
			return withResource(onInfraPool(withInfraToleration(w)), "main", "limits", "memory", "256Mi")
		})
		if good, _ := filepath.Glob(testenv.Shared(t, "shapes", "expected", name)); len(good) > 0 {
			requireSameLines(t, name, result.Manifest(), string(testenv.Read(t, good[0])))
		}
	}
}

// requireSameLines ignores where the lines stand, and so which one has a comma or is last.
func requireSameLines(t *testing.T, name, got, want string) {
	t.Helper()
	lines := func(text string) []string {
		return slices.Sorted(strings.SplitSeq(strings.ReplaceAll(text, ",\n", "\n"), "\n"))
	}
	if !slices.Equal(lines(got), lines(want)) {
		t.Errorf("%s differs from the good result:\n%s", name, textdiff.Unified("good", "refit", textdiff.Piece{Old: want, New: got}))
	}
}

func TestVerdictsOfTheAPIServer(t *testing.T) {
	for row := range strings.Lines(string(testenv.Read(t, testenv.Shared(t, "kubernetes", "validation", "verdicts.tsv")))) {
		cells := strings.Split(strings.TrimSpace(row), "\t")
		if cells[0] == "file" || cells[4] == "pod-rejected" {
			continue
		}
		result := apply(t, engine.Input{Release: readRelease(t, testenv.Shared(t, "kubernetes", "validation", cells[0])), Overlay: parseOverlay(t, ""), ValidateAll: true})
		isInvalid := slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Code == finding.Invalid })
		if isInvalid != (cells[1] == "reject") || finding.Fails(result.Findings, false) {
			t.Errorf("%s is a %s, but:\n%s", cells[0], cells[1], describe(result.Findings))
		}
	}
}
