package pipelines

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

type regexManager struct {
	ManagerFilePatterns, MatchStrings          []string
	DatasourceTemplate, ExtractVersionTemplate string
}

// update does what Renovate's manual says of a regex manager, whose expressions are RE2's, as Go's are:
// in each match, the version that is extracted from the tag replaces every currentValue.
func (m regexManager) update(text, tag string) (updated, lookedUp string) {
	for _, pattern := range m.MatchStrings {
		matcher := regexp.MustCompile(pattern)
		text = matcher.ReplaceAllStringFunc(text, func(match string) string {
			group := func(name string) string { return matcher.FindStringSubmatch(match)[matcher.SubexpIndex(name)] }
			extractor := regexp.MustCompile(strings.ReplaceAll(m.ExtractVersionTemplate, "{{{prefix}}}", group("prefix")))
			version := extractor.FindStringSubmatch(tag)
			if version == nil {
				return match
			}
			lookedUp = m.DatasourceTemplate + " " + group("depName")
			return strings.ReplaceAll(match, group("currentValue"), version[extractor.SubexpIndex("version")])
		})
	}
	return text, lookedUp
}

func TestRenovateRecipe(t *testing.T) {
	var recipe struct{ CustomManagers []regexManager }
	if err := json.Unmarshal(testenv.Read(t, testenv.Root("contrib", "renovate", "refit.json")), &recipe); err != nil {
		t.Fatal(err)
	}
	const assets, raw = "https://github.com/acme/db/releases/download/", "https://raw.githubusercontent.com/acme/db/"
	// N stands for the version. Without a datasource, the source must stay as it is.
	for _, c := range []struct{ source, tag, datasource string }{
		{assets + "vN/db.yaml", "vN", "github-releases"},
		{`"` + assets + `N/db-N-crds.yaml" # since 1.9.0`, "N", "github-releases"},
		{"[" + assets + "db/vN/db-N.yaml, ours-1.9.0.yaml]", "db/vN", "github-releases"},
		{raw + "controller-vN/deploy/db.yaml", "controller-vN", "github-tags"},
		{raw + "refs/tags/vN/releases/db-N.yaml", "vN", "github-tags"},
		{"https://github.com/acme/db/raw/k8s-vN/db.yaml", "k8s-vN", "github-tags"},
		{raw + "controller-vN/deploy/db.yaml", "helm-chart-N", ""},
		{raw + "main/db-N.yaml", "vN", ""},
		{"https://github.com/acme/db/releases/latest/download/db.yaml", "vN", ""},
	} {
		for _, next := range []string{"1.10.0", "2.0.0-rc.1"} {
			at := func(version string) string { return "source: " + strings.ReplaceAll(c.source, "N", version) + "\r\n" }
			got, lookups, want, wantLookups := at("1.9.0"), "", at("1.9.0"), ""
			for _, manager := range recipe.CustomManagers {
				var lookedUp string
				got, lookedUp = manager.update(got, strings.ReplaceAll(c.tag, "N", next))
				lookups += lookedUp
			}
			if c.datasource != "" {
				want, wantLookups = at(next), c.datasource+" acme/db"
			}
			if got != want || lookups != wantLookups {
				t.Errorf("got %q from %q, want %q from %q", got, lookups, want, wantLookups)
			}
		}
	}
	for _, manager := range recipe.CustomManagers {
		files := regexp.MustCompile(strings.Trim(manager.ManagerFilePatterns[0], "/"))
		for name, want := range map[string]bool{"refit.yaml": true, "prod/db/refit.yml": true, "db.refit.yaml": true, "db/refit.lock": false} {
			if files.MatchString(name) != want {
				t.Errorf("%s: matched is %t", name, !want)
			}
		}
	}
}
