package validate_test

import (
	"fmt"
	"strings"
	"testing"

	"refit/internal/kube/release"
	"refit/internal/kube/validate"
	"refit/internal/test/testenv"
)

// judgeCRDs compares the two verdicts, and counts those for which the text was enough.
func judgeCRDs(t *testing.T, name, text string, sure map[bool]int) {
	t.Helper()
	parsed, err := release.Parse(release.File{Name: name, Text: text})
	if err != nil {
		t.Fatal(err)
	}
	for _, object := range parsed.Objects() {
		if object.ID.Kind != "CustomResourceDefinition" || 6*len(object.Document.Body) < validate.AnnotationsLimit {
			continue
		}
		if fits, isSure := validate.CRDFitsByText(object.Document.Body); isSure {
			if sure[fits]++; fits != validate.FitsClientSideApply(object.Parse()) {
				t.Errorf("%s: by its text, that %s fits is %v", name, object.ID, fits)
			}
		}
	}
}

func TestACRDsTextAgreesWithItsJSON(t *testing.T) {
	sure := map[bool]int{}
	for _, field := range []string{"  f%d:\n    type: string\n", "  f%d: {type: string, enum: [a, b, c]}\n", "  # a comment on the field\n  f%d:\n    description: |\n      a <b>\n"} {
		for count := 2000; count < 20000; count = count * 3 / 2 {
			var text strings.Builder
			text.WriteString("apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a.example.com}\nspec:\n")
			for i := range count {
				fmt.Fprintf(&text, field, i)
			}
			judgeCRDs(t, field, text.String(), sure)
		}
	}
	if sure[true] == 0 || sure[false] == 0 {
		t.Errorf("the text settled too few: %v", sure)
	}
}

func TestARealCRDsTextAgreesWithItsJSON(t *testing.T) {
	sure := map[bool]int{}
	for _, pattern := range []string{"operators/*/crd.yaml", "releases/argo-cd/*.yaml", "releases/cloudnative-pg/*.yaml"} {
		for _, path := range testenv.SharedGlob(t, pattern) {
			judgeCRDs(t, path, string(testenv.Read(t, path)), sure)
		}
	}
	if sure[true] == 0 || sure[false] == 0 {
		t.Errorf("the text settled too few: %v", sure)
	}
}
