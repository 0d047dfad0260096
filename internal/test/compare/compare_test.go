package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// Each case is a shell script that stands for the new binary, and spoils one thing about the real one.
func TestSpoiledBinariesAreCaught(t *testing.T) {
	testenv.Tool(t, "sh")
	for script, want := range map[string]string{
		`real "$@"`:                                       "0 differences in",
		`real "$@" && echo '# more'`:                      "refit render: stdout differs at line",
		`[ "$1" != diff ] && real "$@"`:                   "refit diff: exit status 1, and 0 before",
		`[ ! -e refit.lock ] && real "$@"`:                "refit render --locked: exit status 1, and 0 before",
		`real "$@" && rm -f out/kustomization.yaml`:       "out/kustomization.yaml is missing",
		`real "$@" && { [ ! -d out ] || echo >out/odd; }`: "out/odd is new",
	} {
		c, report := comparison{scratch: t.TempDir(), seed: 1, overlays: 1}, new(strings.Builder)
		spoiled := testenv.Write(t, filepath.Join(t.TempDir(), "refit"), fmt.Sprintf("#!/bin/sh\nreal() { %q \"$@\"; }\n%s\n", c.binary("old"), script))
		if err := c.install(testenv.Binary(t), spoiled); err != nil {
			t.Fatal(err)
		}
		count, err := c.all(report, []string{testenv.Root("testdata", "driver-v1.yaml")})
		if err != nil || !strings.Contains(report.String(), want) || (count == 0) != (script == `real "$@"`) {
			t.Errorf("%s: want %q, got %v and:\n%s", script, want, err, report)
		}
	}
}

func TestJSONMayOnlyGainFields(t *testing.T) {
	const old = `{"list": [{"id": "a"}], "none": []}`
	for current, isSame := range map[string]bool{
		`{"none": [], "list": [{"id": "a", "more": 1}], "other": []}`: true,
		`{"list": [{"id": "b"}], "none": []}`:                         false,
		`{"list": [{"id": "a"}, {"id": "b"}], "none": []}`:            false,
		`{"list": [{}], "none": []}`:                                  false,
		`{"list": [{"id": "a"}], "none": null}`:                       false,
	} {
		if what := lostFromJSON(old, current); (what == "") != isSame {
			t.Errorf("%s: %q", current, what)
		}
	}
}
