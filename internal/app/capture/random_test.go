package capture

import (
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/finding"
	"refit/internal/kube/meaning"
	"refit/internal/kube/release"
	"refit/internal/test/testenv"
	"refit/internal/test/testenv/overlays"
	"refit/internal/yaml/tree"
)

var seeds = flag.Uint64("seeds", 3, "random overlays for each release")

func parse(tb testing.TB, text string) *release.Release {
	tb.Helper()
	parsed, err := release.Parse(release.File{Name: "release.yaml", Text: text})
	if err != nil {
		tb.Fatal(err)
	}
	return parsed
}

func render(tb testing.TB, vendor *release.Release, overlay *rules.Overlay) *engine.Result {
	tb.Helper()
	result, err := engine.Apply(engine.Input{Release: vendor, Overlay: overlay})
	if err != nil || finding.Fails(result.Findings, false) {
		tb.Fatalf("%v %v\n%s", err, result.Findings, overlay.Text())
	}
	return result
}

// eachSeed runs check on every release of the corpus, and on its odd layouts. Large releases get fewer seeds.
func eachSeed(t *testing.T, check func(t *testing.T, vendor *release.Release, seed uint64)) {
	paths := append(testenv.SharedGlob(t, "releases/*/*"), testenv.SharedGlob(t, "shapes/[01]*.yaml")...)
	for i, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			text := withoutLargeSchemas(parse(t, string(testenv.Read(t, path))))
			vendor := parse(t, text)
			for n := range max(*seeds/uint64(1+len(text)/30_000), 1) {
				check(t, vendor, uint64(i)<<16+n)
			}
		})
	}
}

// withoutLargeSchemas leaves out the CRDs that would take most of a test's time.
func withoutLargeSchemas(r *release.Release) string {
	return strings.Join(r.Join(func(d *release.Document) string {
		if len(d.Text) > 10_000 && len(d.Objects) == 1 && d.Objects[0].ID.Kind == "CustomResourceDefinition" {
			return ""
		}
		return d.Text
	}), "")
}

// assertSameObjects compares in order, which needs no pairing, and so trusts little of this package.
func assertSameObjects(t *testing.T, got, want *release.Release, context string) {
	t.Helper()
	if len(got.Objects()) != len(want.Objects()) {
		t.Fatalf("%d objects, want %d\n%s", len(got.Objects()), len(want.Objects()), context)
	}
	for i, object := range got.Objects() {
		other := want.Objects()[i]
		if object.Document.Body == other.Document.Body {
			continue
		}
		if gap := meaning.Difference(object.Parse(), other.Parse()); gap != nil {
			t.Fatalf("%s lacks %s\n%s", object.ID, gap, context)
		}
	}
}

func TestRenderingTheCaptureOfARenderingGivesTheSameObjects(t *testing.T) {
	eachSeed(t, func(t *testing.T, vendor *release.Release, seed uint64) {
		overlay, rendered := overlays.Random(t, vendor, seed, overlays.Everything)
		fork := parse(t, rendered.Manifest())
		result, err := Capture("refit.yaml", vendor, fork)
		if err != nil {
			t.Fatalf("%v\n%s", err, overlay.Text())
		}
		context := overlay.Text() + "--- captured as\n" + result.Overlay.Text()
		if len(result.Left) > 0 {
			t.Fatalf("leftovers\n%s", context)
		}
		assertSameObjects(t, parse(t, render(t, vendor, result.Overlay).Manifest()), fork, context)
	})
}

func TestWorkloadRulesAreIdempotentAndWriteNoNull(t *testing.T) {
	eachSeed(t, func(t *testing.T, vendor *release.Release, seed uint64) {
		overlay, first := overlays.Random(t, vendor, seed, overlays.WorkloadsOnly)
		for _, object := range vendor.Workloads() {
			if before, after := nullsIn(object.Object.Parse()), nullsIn(first.Parse(object.Object)); after > before {
				t.Fatalf("%s has %d nulls, and had %d\n%s", object.ID, after, before, overlay.Text())
			}
		}
		once := first.Manifest()
		if second := render(t, parse(t, once), overlay); second.Manifest() != once {
			t.Fatalf("a second run changes the output\n%s\n%s", overlay.Text(), second.Diff())
		}
	})
}

// Only caBundle adds what no plain setting can.
func TestWhatSettingsDidIsCapturedWithoutAPatch(t *testing.T) {
	eachSeed(t, func(t *testing.T, vendor *release.Release, seed uint64) {
		overlay, rendered := overlays.Random(t, vendor, seed, overlays.WorkloadsOnly)
		if strings.Contains(overlay.Text(), "caBundle") {
			return
		}
		result, err := Capture("refit.yaml", vendor, parse(t, rendered.Manifest()))
		if err != nil {
			t.Fatal(err)
		}
		if len(result.Overlay.Base.Objects) > 0 {
			t.Fatalf("%s--- captured as\n%s", overlay.Text(), result.Overlay.Text())
		}
	})
}

func nullsIn(object *tree.Value) (count int) {
	object.Walk(func(_ tree.Path, value *tree.Value) bool {
		if value.Kind() == tree.Null {
			count++
		}
		return true
	})
	return count
}
