package drift

import (
	"strings"
	"testing"

	"refit/internal/config/lock"
	"refit/internal/kube/release"
)

const (
	widgets = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  versions:
    - {name: v1, served: true, schema: {openAPIV3Schema: {properties: {size: {type: string}}}}}
    - {name: v2, served: true, schema: {openAPIV3Schema: {properties: {size: {type: string}}}}}
`
)

func historyOf(t *testing.T, oldText, newText string) *History {
	t.Helper()
	old, err := release.Parse(release.File{Name: "old.yaml", Text: oldText})
	if err != nil {
		t.Fatal(err)
	}
	current, err := release.Parse(release.File{Name: "new.yaml", Text: newText})
	if err != nil {
		t.Fatal(err)
	}
	return Compare(current, &lock.Lock{Digest: old.Digest(), FindRelease: func() *release.Release { return old }})
}

func TestEachProfileGetsTheSchemaChangesOfTheVersionsThatItServes(t *testing.T) {
	h := historyOf(t, widgets, strings.ReplaceAll(widgets, "string", "integer"))
	for _, versions := range [][]string{{"v1"}, {"v1", "v2"}} {
		changes := h.SchemaChanges(h.Release.Objects()[0], versions)
		for _, version := range versions {
			if len(changes[version]) != 1 {
				t.Errorf("asked about %v, %s has the changes %v", versions, version, changes[version])
			}
		}
	}
}

func TestWhatOneProfileAddsHidesNoLostObjectFromAnother(t *testing.T) {
	const settings = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}\n"
	h := historyOf(t, widgets+settings, widgets)
	own, err := h.Release.ParseOwn(release.File{Name: "own.yaml", Text: settings})
	if err != nil {
		t.Fatal(err)
	}
	h.Of(h.Release.With(own)).LostNames()
	if !h.LostNames()["settings"] {
		t.Error("the ConfigMap is not missed")
	}
}
