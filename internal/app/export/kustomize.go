package export

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"refit/internal/engine"
	"refit/internal/external/safefile"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/relocate"
	"refit/internal/parallel"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

const (
	baseName      = "vendor.yaml"
	beforeName    = "added-before.yaml"
	afterName     = "added-after.yaml"
	generatedLine = "# Written by refit export. Change the overlay and export again.\n"
)

func kustomize(result *engine.Result, sourceURL string) (product, error) {
	patches, err := patchesOf(result)
	if err != nil {
		return product{}, err
	}
	base, rewritten := baseOf(result.Release.Vendor())
	made := product{content: "a kustomization that patches " + textfmt.Count(countChanged(result), "object")}
	made.notes = note("kustomize would refuse or misread the YAML at %s, so the base is a copy with that put plainly", rewritten)
	resources := []string{sourceURL}
	if sourceURL == "" || len(rewritten) > 0 {
		made.files, resources = []safefile.File{file(baseName, base)}, []string{baseName}
	}
	added := addedTo(result)
	before, after := aroundBase(added, result.Release.Vendor())
	if len(before) > 0 {
		made.files, resources = append(made.files, file(beforeName, generatedLine+streamOf(before))), slices.Insert(resources, 0, beforeName)
	}
	if len(after) > 0 {
		made.files, resources = append(made.files, file(afterName, generatedLine+streamOf(after))), append(resources, afterName)
	}
	if len(added) > 0 {
		made.content += fmt.Sprint(" and adds ", len(added))
	}
	made.files = append(made.files, kustomization(resources, patches, orderFor(result)))
	return made, nil
}

// flux writes one block that fits both places where Flux takes patches.
func flux(result *engine.Result) (product, error) {
	patches, err := patchesOf(result)
	if err != nil {
		return product{}, err
	}
	const usage = "# Put this under spec in a Kustomization, or under spec.postRenderers[].kustomize in a HelmRelease.\n"
	_, rewritten := baseOf(result.Release.Vendor())
	text := generatedLine + usage + yamledit.Format(tree.NewMap().With("patches", patches))
	made := product{
		content: "patches for " + textfmt.Count(countChanged(result), "object"),
		notes:   note("Flux would refuse or misread the YAML at %s, so give it the base of a kustomize export", rewritten),
	}
	if added := addedTo(result); len(added) > 0 {
		text += "# A patch cannot add an object. Commit the documents below where a Kustomization applies them.\n" + streamOf(added)
		made.notes = append(made.notes, "a patch cannot add an object, so commit the "+textfmt.Count(len(added), "document")+" after the patches where a Kustomization applies them")
		if slices.ContainsFunc(result.Release.Vendor().Files(), func(f *release.File) bool { return f.InFolder }) {
			made.notes = append(made.notes, "if that is in the release's folder, let source name the vendor's files instead, or the next export takes yours for the vendor's")
		}
	}
	made.files = []safefile.File{file("", text)}
	return made, nil
}

func countChanged(result *engine.Result) (count int) {
	for _, o := range result.Release.Vendor().Objects() {
		if result.Outcome(o).Changed {
			count++
		}
	}
	return count
}

// The orders of kustomize's sortOptions.
const (
	asListed = "fifo"
	byKind   = "legacy"
)

// orderFor keeps the vendor's order, unless a first apply would then fail for want of a Namespace.
func orderFor(result *engine.Result) string {
	apply := relocate.NewFirstApply()
	for _, o := range result.Release.Vendor().Objects() {
		if id, isKept := result.IDOf(o); isKept && apply.Create(id) > 0 {
			return byKind
		}
	}
	return asListed
}

func kustomization(resources []string, patches *tree.Value, order string) safefile.File {
	value := tree.NewStringMap("apiVersion", "kustomize.config.k8s.io/v1beta1", "kind", "Kustomization").
		With("sortOptions", tree.NewStringMap("order", order)).
		With("resources", tree.NewStrings(resources...)).
		With("patches", patches.OrNil())
	return file("kustomization.yaml", generatedLine+yamledit.Format(value))
}

// baseOf returns the release as one stream that kustomize reads as kubectl reads the
// vendor's, and the places of the documents that had to be rewritten for that.
func baseOf(r *release.Release) (text string, rewritten []string) {
	documents := r.Documents()
	isJSONStream := len(r.Files()) == 1 && len(documents) > 1 && documents[1].Marker == "" && yamledit.IsJSON(documents[1].Body)
	isPlain := parallel.Map(documents, func(d *release.Document) bool {
		value := d.Parse().Value()
		return value.IsUnset() || len(d.Objects) > 0 && !isJSONStream && kustomizeReads(d.Body, value)
	})
	var base strings.Builder
	for i, d := range documents {
		if !isPlain[i] {
			rewritten = append(rewritten, fmt.Sprintf("%s:%d", d.File.Name, d.Line))
			for _, o := range d.Objects {
				base.WriteString(markerAfter(base.String()) + yamledit.Format(o.Parse()))
			}
		} else if d.Marker == "" || !strings.HasSuffix(base.String(), "\n") && base.Len() > 0 {
			base.WriteString(markerAfter(base.String()) + strings.TrimPrefix(d.Body, "\ufeff"))
		} else {
			base.WriteString(d.Text)
		}
	}
	return base.String(), slices.Compact(rewritten)
}

// markerAfter returns what must follow a stream before another document can.
func markerAfter(stream string) string {
	switch {
	case stream == "":
		return ""
	case strings.HasSuffix(stream, "\n"):
		return "---\n"
	}
	return "\n---\n"
}

// kustomizeReads reports whether kustomize takes a document to mean value. It reads YAML 1.2
// where kubectl reads 1.1, so it differs on yes, on dates and on repeated keys. Hence its own
// parser here, and not sigs.k8s.io/yaml, which is kubectl's.
func kustomizeReads(text string, value *tree.Value) bool {
	var decoded any
	if yaml.Unmarshal([]byte(text), &decoded) != nil {
		return false
	}
	encoded, err := json.Marshal(decoded)
	if err != nil {
		return false
	}
	read, err := tree.FromJSON(encoded)
	return err == nil && tree.Equal(read, value)
}

// kustomizeID is what kustomize tells objects apart by.
func kustomizeID(value *tree.Value) kube.ID {
	id := identityOf(value)
	id.Namespace = cmp.Or(id.Namespace, "default")
	if kube.IsClusterScoped(id.Kind) {
		id.Namespace = ""
	}
	return id
}

// checkKustomizeTakes finds an object that no kustomization can hold.
func checkKustomizeTakes(objects []*tree.Value) error {
	seen := map[kube.ID]bool{}
	for _, value := range objects {
		id := kustomizeID(value)
		switch {
		case value.Get("metadata", "name").Text() == "":
			return fmt.Errorf("kustomize refuses %s, which has no metadata.name", kube.IDOf(value))
		case seen[id]:
			return fmt.Errorf("kustomize refuses a release that holds %s twice", kube.IDOf(value))
		}
		seen[id] = true
	}
	return nil
}
