package export

import (
	"slices"
	"strings"

	"refit/internal/engine"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/parallel"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// object is one object as it comes out.
type object struct {
	value *tree.Value
	// text is the object as a document of its own, in the vendor's words.
	text string
}

// objectsOf returns the objects that are not dropped, in order.
func objectsOf(result *engine.Result) []object {
	return slices.Concat(parallel.Map(result.Release.Documents(), func(d *release.Document) []object { return objectsIn(result, d) })...)
}

func objectsIn(result *engine.Result, document *release.Document) []object {
	body := result.Body(document)
	edited, err := release.Parse(release.File{Text: body})
	if err != nil {
		return nil // the text is known to parse, so it holds no object
	}
	var objects []object
	for _, o := range edited.Objects() {
		parsed, text := o.Document.Parse(), body
		if len(o.Path) > 0 {
			text = parsed.Excerpt(o.Path)
		} else if yamledit.IsJSON(text) {
			text = strings.TrimSpace(text) + "\n"
		}
		objects = append(objects, object{parsed.Value().At(o.Path), text})
	}
	return objects
}

// identityOf is an object's ID with the group added to a custom kind, as in Job.batch.volcano.sh.
// It does not depend on the other objects, so names made from it last from release to release.
func identityOf(value *tree.Value) kube.ID {
	id := kube.IDOf(value)
	id.Kind, id.Group = id.FullKind(), ""
	return id
}

func stageOf(value *tree.Value) kube.Stage {
	_, isWorkload := kube.AsWorkload(value)
	return kube.StageOf(kube.IDOf(value), isWorkload)
}
