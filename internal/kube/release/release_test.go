package release

import (
	"strings"
	"testing"

	"refit/internal/test/testenv"
)

const (
	yamlPod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {containers: [{name: c, image: i}]}"
	jsonPod = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "b", "labels": {"a\/b": "c"}}}`
)

func joined(r *Release) string {
	return strings.Join(r.Join(func(d *Document) string { return d.Text }), "")
}

func TestSeveralFilesJoinAsKubectlNeeds(t *testing.T) {
	for _, texts := range [][]string{
		{yamlPod, "\ufeff" + yamlPod, "---\r\n" + yamlPod}, {jsonPod, jsonPod + "\n" + jsonPod}, {jsonPod + jsonPod, yamlPod},
	} {
		var files []File
		for _, text := range texts {
			files = append(files, File{Name: "f", Text: text})
		}
		r, err := Parse(files...)
		if err != nil {
			t.Fatal(err)
		}
		if got := testenv.Objects(t, []byte(joined(r))); len(got) != 3 || len(r.Workloads()) != 3 {
			t.Errorf("kubectl reads %d objects from:\n%s", len(got), joined(r))
		}
	}
}

func TestAFolderMayHoldOtherFiles(t *testing.T) {
	r, err := Parse(
		File{Name: "a.yaml", Text: yamlPod, InFolder: true}, File{Name: "kustomization.yaml", Text: "resources: [a.yaml]", InFolder: true},
		File{Name: "refit.yaml", Text: "apiVersion: refit/v1\nkind: Overlay", InFolder: true},
	)
	if err != nil || joined(r) != yamlPod || len(r.Notices()) != 2 {
		t.Errorf("got %v, %v", r, err)
	}
}

func TestUnreadableInput(t *testing.T) {
	const crd = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: x\nspec:\n  a: b\n   c: d\n"
	for text, want := range map[string]string{
		"":                        "f: the input is empty",
		"# only a comment\n---\n": "f: no Kubernetes object",
		"replicaCount: 1\n":       "f:1:1: no Kubernetes object in here: each needs an apiVersion and a kind",
		yamlPod + "\n---\n" + crd: "f:12: a colon where no key can be",
		strings.Replace(yamlPod, "image: i", `image: "i:{{ .Values.tag }}"`, 1): "f:4: this is an unrendered Helm template",
	} {
		if _, err := Parse(File{Name: "f", Text: text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestOddDocumentsAreKeptAndReported(t *testing.T) {
	text := "Pulled: chart:1\n---\n" + yamlPod + "\n...\n" + yamlPod
	r, err := Parse(File{Name: "f", Text: text})
	if err != nil || joined(r) != text || len(r.Notices()) != 2 || r.Notices()[1].Location.Line != 8 {
		t.Errorf("got %v, %v", r.Notices(), err)
	}
}

func TestTheDigestIgnoresLineEnds(t *testing.T) {
	digest := func(text string) string {
		r, err := Parse(File{Name: "f", Text: text})
		if err != nil {
			t.Fatal(err)
		}
		return r.Digest()
	}
	if digest(yamlPod) != digest("\ufeff"+strings.ReplaceAll(yamlPod, "\n", "\r\n")) || digest(yamlPod) == digest(yamlPod+" # x") {
		t.Error("the digest should follow the text, apart from line ends and a byte order mark")
	}
}
