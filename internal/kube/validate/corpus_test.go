package validate

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"refit/internal/kube"
	"refit/internal/test/testenv"
)

func TestRecordedVerdicts(t *testing.T) {
	// Only the cluster knows whether it has these.
	needsCluster := []string{"071-priority-class-missing.yaml", "077-runtime-class-missing.yaml", "107-security-missing-service-account.yaml"}
	dir := testenv.Shared(t, "kubernetes", "validation")
	rows := strings.Split(strings.TrimSpace(string(testenv.Read(t, filepath.Join(dir, "verdicts.tsv")))), "\n")
	for _, row := range rows[1:] {
		columns := strings.Split(row, "\t")
		file, verdict, stage := columns[0], columns[1], columns[4]
		problems := Workload(testenv.Workloads(t, testenv.Read(t, filepath.Join(dir, file)))[0], nil)
		if isInvalid(problems) != (verdict == "reject") {
			t.Errorf("%s: the server says %s, and refit %+v", file, verdict, problems)
		}
		if stage == "pod-rejected" && (len(problems) == 0) != slices.Contains(needsCluster, file) {
			t.Errorf("%s gets no Pod, and refit says %+v", file, problems)
		}
		for _, p := range problems {
			t.Logf("%s: %s: %s; %s", file, p.Path, p.Problem, p.Hint)
		}
	}
}

func TestReleasesRaiseNoFalseAlarm(t *testing.T) {
	var got []string
	for _, file := range testenv.SharedGlob(t, "releases/*/*") {
		objects := testenv.Objects(t, testenv.Read(t, file))
		release := NewContext(objects)
		for _, object := range objects {
			var problems []Problem
			if w, ok := kube.AsWorkload(object); ok {
				problems = Workload(w, release)
			} else {
				problems = Object(object, release)
			}
			for _, p := range problems {
				got = append(got, filepath.Base(filepath.Dir(file))+": "+p.Problem)
			}
		}
	}
	slices.Sort(got)
	want := []string{
		// A template for sed, not a manifest.
		`k8s-examples-flow-pod: keyspace "{{keyspace}}" is not a valid label value`,
		`k8s-examples-flow-pod: name "vttablet-{{uid}}" is not a valid DNS name`,
		`k8s-examples-flow-pod: shard "{{shard_label}}" is not a valid label value`,
		`k8s-examples-flow-pod: tablet "{{alias}}" is not a valid label value`,
		// One release nests a livenessProbe in itself.
		`vsphere-csi: unknown field "livenessProbe"`,
	}
	if got = slices.Compact(got); !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
