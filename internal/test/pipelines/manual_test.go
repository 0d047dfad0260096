package pipelines

import (
	"regexp"
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

// recipes has a test for each section of docs/pipelines.md that shows an example.
var recipes = map[string]func(recipe){
	"kubectl":               applyWithKubectl,
	"As a kubectl plugin":   linkKubectlPlugin,
	"kustomize":             applyKustomizeExport,
	"As a KRM function":     buildWithFunction,
	"Helm":                  installWithHelm4,
	"Locking a chart":       lockChart,
	"Helm 3":                installWithHelm3,
	"Argo CD":               generateArgoApplication,
	"Installing the plugin": installArgoPlugin,
	"Flux":                  buildWithFlux,
	"A HelmRelease":         patchHelmRelease,
	"Fleet":                 buildFleetBundle,
	"Terraform":             applyWithTerraform,
	"GitHub Actions":        guardPullRequest,
	"Go":                    importFromGit,
	"Shell completion":      loadCompletion,

	"Taking over an installed release":         importWithTerraform,
	"A pull request for each outdated overlay": openPullRequests,
}

func TestRecipes(t *testing.T) {
	sections := sectionsOf(t, "pipelines.md")
	for title := range sections {
		if recipes[title] == nil {
			t.Errorf("the section %q has an example and no test", title)
		}
	}
	for title, test := range recipes {
		t.Run(title, func(t *testing.T) {
			if sections[title] == nil {
				t.Fatal("the manual has no example under this title")
			}
			test(recipe{blocks: sections[title]}.on(t))
		})
	}
}

// block is one example. It is a file if its first line is a comment with just a name.
type block struct{ language, file, text string }

var titleOrBlock = regexp.MustCompile("(?m)^#+ (.*)$|^```(\\w*)\n((?:# (\\S+)\n)?(?s:.*?))^```")

// sectionsOf returns the examples of a page by the title above them.
func sectionsOf(t *testing.T, page string) map[string][]block {
	sections, title := map[string][]block{}, ""
	for _, match := range titleOrBlock.FindAllStringSubmatch(contentOf(t, testenv.Root("docs", page)), -1) {
		if match[1] != "" {
			title = match[1]
		} else if match[2] != "console" { // the tests of cmd/refit run those
			sections[title] = append(sections[title], block{language: match[2], file: match[4], text: match[3]})
		}
	}
	return sections
}

// recipe is a section of the manual, with a desk to follow it on.
type recipe struct {
	*desk
	blocks []block
}

// sampleOverlay makes an edit in the base and another in the profile that the recipes name.
const sampleOverlay = header + `source: vendor.yaml
workloads: [{name: pebble-controller, replicas: 5}]
profiles:
  edge: {workloads: [{name: pebble-controller, replicas: 7}]}
`

// on gives the recipe a new desk with what the page assumes: a release, and an overlay for it.
func (r recipe) on(t *testing.T) recipe {
	r.desk = newDesk(t)
	r.write("vendor.yaml", contentOf(t, testenv.Root("testdata", "driver-v1.yaml")))
	r.write("refit.yaml", sampleOverlay)
	return r
}

// follow saves the recipe's files and runs its shell blocks, which need the tools. It returns their stdout.
func (r recipe) follow(tools ...string) string {
	r.Helper()
	for _, tool := range tools {
		testenv.Tool(r, tool)
	}
	var stdout strings.Builder
	for _, b := range r.blocks {
		if b.file != "" {
			r.write(b.file, b.text)
		} else if b.language == "sh" {
			stdout.WriteString(r.run("bash", "-euo", "pipefail", "-c", b.text))
		}
	}
	return stdout.String()
}
