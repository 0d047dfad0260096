package release

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// The functions here name the files that lie beside a release, and are easily given in its place.

func isOfRefit(object *Object) bool { return object.ID.Group == "refit" }

func isKustomization(object *Object) bool {
	return object.ID.Group == "kustomize.config.k8s.io" || object.ID.Kind == "Kustomization" && object.ID.Group == ""
}

// IsForCluster reports whether the object is one to apply, unlike an overlay or a kustomization.
func (o *Object) IsForCluster() bool { return !isOfRefit(o) && !isKustomization(o) }

// isKustomizationFile also goes by the name, since kustomize needs no apiVersion or kind.
func isKustomizationFile(file *File, objects []*Object) bool {
	if len(objects) > 0 {
		return len(objects) == 1 && isKustomization(objects[0])
	}
	return slices.Contains([]string{"kustomization.yaml", "kustomization.yml", "Kustomization"}, filepath.Base(file.Name))
}

// mistakenError says what a file is that holds an overlay, a lock or a kustomization and nothing else. It is nil for
// any other, and for a List, in which a KRM function is given such objects on purpose.
func mistakenError(file *File, objects []*Object) *finding.InputError {
	fault := &finding.InputError{Location: finding.Location{File: file.Name}}
	switch {
	case slices.ContainsFunc(objects, func(o *Object) bool { return o.IsForCluster() || len(o.Path) > 0 }):
		return nil
	case isKustomizationFile(file, objects):
		fault.Problem, fault.Hint = "this is a kustomization, not a release", buildHint(file)
	case len(objects) == 0 || !isOfRefit(objects[0]):
		return nil
	case objects[0].ID.Kind == "Lock":
		fault.Problem, fault.Hint = "this is a lock, not a release", "leave it out, since refit finds it beside the overlay"
	default:
		fault.Problem, fault.Hint = "this is an overlay, not a release", "pass it as -f "+textfmt.ShellWord(file.Name)
	}
	return fault
}

func buildHint(kustomization *File) string {
	return fmt.Sprintf("pipe the output of kubectl kustomize %s to refit, with - as the release", textfmt.ShellWord(filepath.Dir(kustomization.Name)))
}

// leftOut is the notice about a file of a folder that holds nothing for a cluster. all is the whole input.
func leftOut(file *File, documents []*Document, objects []*Object, all []File) finding.Finding {
	notice := finding.New(finding.Unread, kube.ID{}, "left out, since it holds nothing to apply to a cluster").As(finding.Note)
	if isKustomizationFile(file, objects) {
		for _, document := range documents {
			if missed := notCarriedOut(file, document.Parse().Value(), all); len(missed) > 0 {
				notice = finding.New(finding.Unread, kube.ID{},
					"this folder is a kustomization, and refit reads its files as they are, without its %s", textfmt.Join(missed, "and", 4))
				notice.Hint = buildHint(file)
			}
		}
	}
	notice.Location.File = file.Name
	return notice
}

// notCarriedOut returns the keys of a kustomization that do more than list files which are read anyway.
func notCarriedOut(file *File, kustomization *tree.Value, all []File) (keys []string) {
	isElsewhere := func(resource string) bool {
		path := filepath.Join(filepath.Dir(file.Name), filepath.FromSlash(resource))
		return !slices.ContainsFunc(all, func(other File) bool {
			name := filepath.Clean(other.Name)
			return name == path || strings.HasPrefix(name, path+string(filepath.Separator))
		})
	}
	for _, field := range kustomization.Fields() {
		switch {
		case field.Value.IsEmpty(), slices.Contains([]string{"apiVersion", "kind", "metadata", "sortOptions"}, field.Key):
		case field.Key != "resources" && field.Key != "bases":
			keys = append(keys, field.Key)
		case slices.ContainsFunc(field.Value.Texts(), isElsewhere):
			keys = append(keys, field.Key+" from elsewhere")
		}
	}
	return keys
}
