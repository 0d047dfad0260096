package export

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"refit/internal/app/workspace"
	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/kube/release"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

func apply(t *testing.T, overlay string, documents ...string) *engine.Result {
	t.Helper()
	vendor, err := release.Parse(release.File{Name: "release.yaml", Text: strings.Join(documents, "---\n")})
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := rules.Parse("refit.yaml", "apiVersion: refit/v1\nkind: Overlay\n"+overlay)
	if err != nil {
		t.Fatal(err)
	}
	result, err := engine.Apply(engine.Input{Release: vendor, Overlay: parsed})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func manifest(apiVersion, kind, namespace, name string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s  # the vendor's\nmetadata: {namespace: %q, name: %q}\n", apiVersion, kind, namespace, name)
}

func configMap(name string) string { return manifest("v1", "ConfigMap", "ns", name) }

func anywhere(string) error { return nil }

func splitInto(t *testing.T, dir string, documents ...string) string {
	t.Helper()
	summary, err := Write(apply(t, "", documents...), Options{Format: Split, Path: dir, MayWrite: anywhere})
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

func contents(t *testing.T, dir string) map[string]string {
	entries, _ := os.ReadDir(dir)
	files := map[string]string{}
	for _, entry := range entries {
		files[entry.Name()] = string(testenv.Read(t, filepath.Join(dir, entry.Name())))
	}
	return files
}

// objectFiles returns the names in a split folder that hold objects, in order.
func objectFiles(t *testing.T, dir string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(contents(t, dir))), func(name string) bool { return name == recordName || name == "kustomization.yaml" })
}

func TestSplitKeepsBytesAndSortsInApplyOrder(t *testing.T) {
	names := []string{
		"00_namespace_ns.yaml", "10_customresourcedefinition_jobs.example.com.yaml", "20_serviceaccount_ns_a.yaml",
		"60_job_ns_a.yaml", "70_job.example.com_ns_a.yaml", "90_validatingwebhookconfiguration_a.yaml",
	}
	documents := []string{
		manifest("v1", "Namespace", "", "ns"),
		manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "jobs.example.com"),
		strings.ReplaceAll(manifest("v1", "ServiceAccount", "ns", "a"), "\n", "\r\n"),
		manifest("batch/v1", "Job", "ns", "a") + "spec: {template: {spec: {containers: [{name: a}]}}}\n",
		manifest("example.com/v1", "Job", "ns", "a"),
		manifest("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "", "a"),
	}
	dir, reversed := filepath.Join(t.TempDir(), "new", "folder"), slices.Clone(documents)
	slices.Reverse(reversed)
	splitInto(t, dir, reversed...)
	if got := objectFiles(t, dir); !slices.Equal(got, names) {
		t.Fatalf("got %q", got)
	}
	files := contents(t, dir)
	for i, name := range names {
		if files[name] != documents[i] {
			t.Errorf("%s holds %q", name, files[name])
		}
	}
	if listed := testenv.Value(t, files["kustomization.yaml"]).Get("resources").Texts(); !slices.Equal(listed, names) {
		t.Errorf("the kustomization lists %q", listed)
	}
}

func TestSplitNamesAreSafeUniqueAndStable(t *testing.T) {
	long := strings.Repeat("x", 300)
	documents := []string{manifest("v1", "ConfigMap", "", "ns_a"), manifest("v1", "ConfigMap", "../..", "a")}
	for _, name := range []string{"a", "A", "a:b", "a-b", "a/b", `a\b`, "../../a", "/a", "a_2", "é", "\x1b", long, long + "y"} {
		documents = append(documents, configMap(name))
	}
	dir := t.TempDir()
	splitInto(t, dir, documents...)
	files := contents(t, dir)
	for _, document := range documents {
		alone := t.TempDir()
		splitInto(t, alone, document)
		name := objectFiles(t, alone)[0]
		if files[name] != document {
			t.Errorf("%s holds something else once there are other objects", name)
		}
		if len(name) > 200 || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789._-") != "" || strings.Contains(name, "..") {
			t.Errorf("%q is not safe on every disk", name)
		}
	}
}

func TestSplitKeepsWhatKustomizeRefusesAndSaysSo(t *testing.T) {
	dir := t.TempDir()
	summary := splitInto(t, dir, configMap("a"), configMap("a")+"immutable: yes\n")
	if got := objectFiles(t, dir); !slices.Equal(got, []string{"40_configmap_ns_a.yaml", "40_configmap_ns_a_2.yaml"}) {
		t.Errorf("got %q", got)
	}
	if !strings.Contains(summary, "ConfigMap/ns/a twice") || !strings.Contains(summary, "YAML in 40_configmap_ns_a_2.yaml") {
		t.Error(summary)
	}
}

func TestOnlyOurStaleFilesAreRemoved(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	splitInto(t, dir, configMap("kept"), configMap("stale"), configMap("edited"))
	testenv.Write(t, filepath.Join(dir, "40_configmap_ns_edited.yaml"), "mine now")
	testenv.Write(t, filepath.Join(dir, "40_configmap_ns_mine.yaml"), configMap("mine"))
	outside := testenv.Write(t, filepath.Join(dir, "../outside.yaml"), "x")
	testenv.Write(t, filepath.Join(dir, recordName), contents(t, dir)[recordName]+digest([]byte("x"))+"  ../outside.yaml\n")

	summary := splitInto(t, dir, configMap("kept")+"data: {}\n")
	if got := objectFiles(t, dir); !slices.Equal(got, []string{"40_configmap_ns_edited.yaml", "40_configmap_ns_kept.yaml", "40_configmap_ns_mine.yaml"}) {
		t.Errorf("got %q", got)
	}
	if _, err := os.Stat(outside); err != nil {
		t.Error(err)
	}
	if !strings.Contains(summary, "removed 1 stale file") || !strings.Contains(summary, "left 40_configmap_ns_edited.yaml") {
		t.Error(summary)
	}
}

func TestFailureChangesNothing(t *testing.T) {
	const target = "40_configmap_ns_new.yaml"
	for name, prepare := range map[string]func(dir string, options *Options){
		"the user's file": func(dir string, _ *Options) { testenv.Write(t, filepath.Join(dir, target), "mine") },
		"a symlink": func(dir string, _ *Options) {
			if err := os.Symlink("40_configmap_ns_old.yaml", filepath.Join(dir, target)); err != nil {
				t.Fatal(err)
			}
		},
		"an input": func(dir string, options *Options) {
			options.MayWrite = func(path string) error {
				return workspace.CheckOutput(path, []string{filepath.Join(dir, "kustomization.yaml")})
			}
		},
	} {
		dir := t.TempDir()
		splitInto(t, dir, configMap("old"))
		options := Options{Format: Split, Path: dir, MayWrite: anywhere}
		prepare(dir, &options)
		before := contents(t, dir)
		if _, err := Write(apply(t, "", configMap("new")), options); err == nil || !maps.Equal(contents(t, dir), before) {
			t.Errorf("with %s in the way: %v, and %q", name, err, objectFiles(t, dir))
		}
	}
}

func TestRefusals(t *testing.T) {
	twins := []string{configMap("a"), manifest("v1", "ConfigMap", "other", "a")}
	for _, test := range []struct {
		format        Format
		overlay, want string
		documents     []string
	}{
		{Split, "workloads: [{name: gone, replicas: 1}]", "has errors", twins},
		{Kustomize, "", "ConfigMap/ns/a twice", []string{configMap("a"), configMap("a")}},
		{Kustomize, "", "no metadata.name", []string{"{apiVersion: v1, kind: Secret, metadata: {generateName: a-}}\n"}},
		{Kustomize, "namespaces: {ns: other, other: ns}", "cannot tell the two apart", twins},
	} {
		path := filepath.Join(t.TempDir(), "out")
		_, err := Write(apply(t, test.overlay, test.documents...), Options{Format: test.format, Path: path, MayWrite: anywhere})
		if _, statErr := os.Stat(path); err == nil || !strings.Contains(err.Error(), test.want) || statErr == nil {
			t.Errorf("%s: want %q and no output, got %v", test.format, test.want, err)
		}
	}
}

func TestTerraformIsAFlatMapOfObjects(t *testing.T) {
	pod := manifest("v1", "Pod", "", "a") + `spec:
  hostNetwork: yes
  containers: [{name: a, image: a, resources: {limits: {cpu: 1000m, memory: 1Gi}}}]
  volumes: [{name: a, secret: {secretName: a, defaultMode: 0644}}]
`
	var out strings.Builder
	result := apply(t, "", pod+"status: {}\n", manifest("example.com/v1", "Pod", "", "a"), manifest("v1", "Namespace", "", "ns"),
		manifest("batch/v1", "Job", "ns", "once")+"spec: {ttlSecondsAfterFinished: 0}\n")
	summary, err := Write(result, Options{Format: Terraform, Stdout: &out})
	if err != nil {
		t.Fatal(err)
	}
	var objects map[string]string
	if err := json.Unmarshal([]byte(out.String()), &objects); err != nil {
		t.Fatal(err)
	}
	if keys := slices.Sorted(maps.Keys(objects)); !slices.Equal(keys, []string{"Job/ns/once", "Namespace//ns", "Pod.example.com//a", "Pod//a"}) {
		t.Errorf("the keys are %q", keys)
	}
	stored := testenv.Value(t, strings.Replace(pod, "1000m", `"1"`, 1)).Set(tree.Keys("metadata", "namespace"), nil)
	if text := objects["Pod//a"]; !tree.Equal(testenv.Value(t, text), stored) || !strings.Contains(text, "defaultMode: 420") {
		t.Errorf("the pod is:\n%s", text)
	}
	for _, want := range []string{"status of Pod//a,", "namespace on Pod//a,", "run Job/ns/once again"} {
		if !strings.Contains(summary, want) {
			t.Errorf("%q is missing from: %s", want, summary)
		}
	}
}
