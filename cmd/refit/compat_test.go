package main

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// compatFixtures has the folders of testdata/compat, each with the profiles that it has rendered.
// The tests of this file must pass without any edit to those folders.
var compatFixtures = map[string][]string{
	"v1":   {"", "single", "external"},
	"v1-2": {"", "airgap", "airgap,staging"},
}

func TestFilesOfEveryReleasedFormatStillWork(t *testing.T) {
	for name, profiles := range compatFixtures {
		t.Run(name, func(t *testing.T) {
			folder := testenv.Root("testdata", "compat", name)
			for _, profile := range profiles {
				render := exec.Command(testenv.Binary(t), "render", "--locked", "--strict", "-f", filepath.Join(folder, "refit.yaml"), "--profile="+profile)
				got, err := render.Output()
				file := strings.ReplaceAll(cmp.Or(profile, "base"), ",", "-") + ".yaml"
				if want := testenv.Read(t, filepath.Join(folder, "rendered", file)); err != nil || string(got) != string(want) {
					t.Errorf("profile %q renders differently (%v):\n%s", profile, err, got)
				}
			}
			text := string(testenv.Read(t, filepath.Join(folder, "refit.lock")))
			if locked, err := lock.Parse("refit.lock", text); err != nil || locked.Text() != text {
				t.Errorf("the lock does not open whole: %v", err)
			}
		})
	}
}

// A lock holds checksums. If refit came to compute them differently, it would report changes that the vendor never made.
func TestAReleasedLockSeesNoChangeInAComment(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(testenv.Root("testdata", "compat", "v1-2"))); err != nil {
		t.Fatal(err)
	}
	release := filepath.Join(folder, "release.yaml")
	testenv.Write(t, release, "# Another comment.\n"+string(testenv.Read(t, release)))
	output, err := exec.Command(testenv.Binary(t), "check", "--strict", "--format=json", "-f", filepath.Join(folder, "refit.yaml")).Output()
	report := testenv.Value(t, string(output))
	review := report.Get("review")
	if err != nil || review == nil || review.Get("partial").IsTrue() || review.Get("restarts").Len()+review.Get("changed").Len() > 0 ||
		strings.Contains(string(output), "crd-changed") {
		t.Errorf("want a whole review with no change (%v):\n%s", err, output)
	}
}

func TestEveryKeyOfTheSchemaIsInACompatFixture(t *testing.T) {
	schema := tree.From(rules.JSONSchema())
	keys := keyUse{definitions: schema.Get("definitions"), used: map[string]bool{}}
	for name := range compatFixtures {
		read := func(file string) *tree.Value {
			return testenv.Value(t, string(testenv.Read(t, testenv.Root("testdata", "compat", name, file))))
		}
		overlay := read("refit.yaml")
		keys.visit(schema, "overlay", overlay)
		for _, shared := range overlay.Get("extends").Texts() {
			keys.visit(schema, "overlay", read(shared))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(keys.used)) {
		if !keys.used[key] {
			t.Errorf("no overlay of testdata/compat has %s; use it in a new folder there", key)
		}
	}
}

// keyUse records for each key of the schema, such as workload.proxy.https, whether an overlay has it.
type keyUse struct {
	definitions *tree.Value
	used        map[string]bool
}

// visit goes through a part of the schema beside the overlay's value for it, which may be nil.
func (k keyUse) visit(schema *tree.Value, name string, value *tree.Value) {
	if schema == nil {
		return
	}
	// A definition may refer to itself, so it is followed only as far as the overlay goes.
	if ref := path.Base(schema.Get("$ref").Text()); value != nil {
		k.visit(k.definitions.Get(ref), ref, value)
	}
	for _, form := range slices.Concat(schema.Get("anyOf").Items(), schema.Get("oneOf").Items()) {
		k.visit(form, name, value)
	}
	for _, property := range schema.Get("properties").Fields() {
		key, given := name+"."+property.Key, value.Get(property.Key)
		if strings.HasPrefix(property.Key, "$") {
			key = property.Key // A patch's directive is one key, at whatever depth.
		}
		k.used[key] = k.used[key] || given != nil
		if !holdsKubernetesType(property.Key) {
			k.visit(property.Value, key, given)
		}
	}
	for _, item := range slices.Concat([]*tree.Value{nil}, value.Items()) {
		k.visit(schema.Get("items"), name, item)
	}
	for _, field := range slices.Concat([]tree.Field{{}}, value.Fields()) {
		k.visit(schema.Get("additionalProperties"), name+".*", field.Value)
	}
}

// holdsKubernetesType reports whether the keys below a setting, such as a toleration's, are Kubernetes' to keep compatible.
func holdsKubernetesType(key string) bool {
	return slices.ContainsFunc(slices.Concat(setting.All(false), setting.All(true)), func(s *setting.Setting) bool {
		of := s.Type
		if of.Kind() == reflect.Slice {
			of = of.Elem()
		}
		return s.Key == key && strings.HasPrefix(of.PkgPath(), "k8s.io/")
	})
}
