package cases

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"refit/internal/kube"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

const shapeRules = `workloads:
  - name: kiln
    nodeSelector: {role: tooling}
    tolerations: [{key: reserved, value: tooling, effect: NoSchedule}]
    containers: [{name: burner, resources: {limits: {memory: 512Mi}}}]`

// shapes says, for each file of testdata/shapes, which of its lines may change, or why it is refused.
var shapes = map[string]struct {
	changed []string
	refusal string
}{
	"alias.yaml":         {changed: []string{"resources: *size"}},
	"anchor.yaml":        {changed: []string{"memory: 100Mi", "resources: *size"}},
	"comments-only.yaml": {},
	"cronjob.yaml":       {},
	"custom-kind.yaml":   {},
	"empty-values.yaml":  {changed: []string{"nodeSelector: {} # yours go here", "tolerations: []", "{}"}},
	"flow-style.yaml": {changed: []string{
		"nodeSelector: {disk: fast}  # not {disk: slow}",
		`- {name: burner, image: "registry.example.com/kiln/burner:3", args: ["--stages=[1,2]", "}"], resources: {limits: {cpu: 1}}}`,
	}},
	"document-markers.yaml":     {},
	"lists-without-indent.yaml": {changed: []string{"memory: 100Mi   # measured on a cold start"}},
	"manifest-in-a-string.yaml": {},
	"merge-key.yaml":            {},
	"tabs.json":                 {changed: []string{`"resources": {}`}},
	"duplicate-key.yaml":        {refusal: "duplicate key tolerations (lines 13 and 18)"},
	"request-above-limit.yaml":  {refusal: "memory limit 512Mi is below request 0.75Gi"},
	"unrendered-template.yaml":  {refusal: "release.yaml:7: this is an unrendered Helm template"},
}

// savings are the ways in which an editor may save one text.
var savings = map[string]func(string) string{
	"CRLF":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"BOM":              func(text string) string { return "\uFEFF" + text },
	"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
}

func TestShapes(t *testing.T) {
	if files, err := os.ReadDir(testenv.Root("testdata", "shapes")); len(files) != len(shapes) {
		t.Fatalf("%d files for %d shapes (%v)", len(files), len(shapes), err)
	}
	for name, shape := range shapes {
		t.Run(name, func(t *testing.T) {
			vendor := string(testenv.Read(t, testenv.Root("testdata", "shapes", name)))
			c := With(t, vendor, shapeRules)
			result := c.Run("render")
			if shape.refusal != "" {
				if result.WantStderr(shape.refusal); result.Status == 0 || result.Stdout != "" {
					t.Errorf("want a refusal from %s", result)
				}
				return
			}
			result.WantStatus(0)
			if want := withShapeEdit(t, vendor); !slices.EqualFunc(result.Objects(), want, tree.Equal) {
				t.Errorf("want the objects %s from %s", want, result)
			}
			wantOnlyChanged(t, vendor, result.Stdout, shape.changed)
			if strings.HasSuffix(name, ".json") && !json.Valid([]byte(result.Stdout)) {
				t.Errorf("want JSON from %s", result)
			}

			wantRendering(t, c, "its own output", result.Stdout, result.Stdout)
			for how, save := range savings {
				wantRendering(t, c, how, save(vendor), save(result.Stdout))
			}
			wantRendering(t, With(t, "", ""), "no rules", vendor, vendor)
		})
	}
}

func wantRendering(t *testing.T, c *Case, how, release, want string) {
	t.Helper()
	c.Write("release.yaml", release)
	if got := c.Run("render"); got.Stdout != want {
		t.Errorf("with %s, want\n%q\ngot\n%q\n%s", how, want, got.Stdout, got.Stderr)
	}
}

// withShapeEdit makes the edit of shapeRules on the objects as kubectl reads them.
func withShapeEdit(t *testing.T, vendor string) []*tree.Value {
	objects := testenv.Objects(t, []byte(vendor))
	for i, object := range objects {
		if w, ok := kube.AsWorkload(object); ok {
			burner, _ := w.Container("burner")
			toleration := tree.NewStringMap("key", "reserved", "value", "tooling", "effect", "NoSchedule")
			objects[i] = object.Set(w.PodPath("nodeSelector", "role"), tree.NewString("tooling")).
				Set(w.PodPath("tolerations"), w.Pod().Get("tolerations").Append(toleration)).
				Set(burner.Path("resources", "limits", "memory"), tree.NewString("512Mi"))
		}
	}
	return objects
}

// wantOnlyChanged requires every other line of the vendor's in the result, in order, and the comments of all.
func wantOnlyChanged(t *testing.T, vendor, result string, changed []string) {
	t.Helper()
	rest := slices.Collect(strings.Lines(result))
	for line := range strings.Lines(vendor) {
		if slices.Contains(changed, strings.TrimSpace(line)) {
			if _, comment, _ := strings.Cut(line, " # "); !strings.Contains(result, comment) {
				t.Errorf("the comment of %q is gone from:\n%s", line, result)
			}
			continue
		}
		// JSON needs a comma before a new entry.
		at := slices.IndexFunc(rest, func(other string) bool { return other == line || other == strings.TrimSuffix(line, "\n")+",\n" })
		if at < 0 {
			t.Fatalf("the line %q is changed or moved in:\n%s", line, result)
		}
		rest = rest[at+1:]
	}
}
