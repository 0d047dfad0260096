package krm

import (
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

type objectIndex map[kube.ID]*tree.Value

// results adds the findings to those of earlier functions. It is nil if there are none.
func (r *Response) results() *tree.Value {
	results := tree.NewList().Append(r.request.document.Value().Get("results").Items()...)
	for _, f := range r.Findings {
		results = results.Append(resultOf(f, r.objects[f.Target.Object()]))
	}
	return results.OrNil()
}

func resultOf(f finding.Finding, item *tree.Value) *tree.Value {
	severity := string(f.Severity)
	if f.Severity == finding.Note {
		severity = "info"
	}
	// Setting is in the overlay's words and not a path in the object, so it is a tag and no field.
	tags := tree.NewStringMap("code", string(f.Code), "container", f.Target.Container, "setting", f.Setting, "rule", f.Origin.Path.String())
	if f.Origin.Shared {
		tags = tags.With("file", tree.NewString(f.Origin.File))
	}
	for _, tag := range tags.Fields() {
		if tag.Value.Text() == "" {
			tags = tags.With(tag.Key, nil)
		}
	}
	return tree.NewStringMap("message", f.Message(), "severity", severity).With("resourceRef", referenceTo(item)).With("tags", tags)
}

func referenceTo(item *tree.Value) *tree.Value {
	if item == nil {
		return nil
	}
	return tree.NewMap().With("apiVersion", item.Get("apiVersion")).With("kind", item.Get("kind")).
		With("name", item.At(namePath())).With("namespace", item.Get("metadata", "namespace"))
}
