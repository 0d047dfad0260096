package validate

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"

	"refit/internal/yaml/tree"
)

// AnnotationsLimit is the most bytes that the keys and values of an object's annotations may have.
const AnnotationsLimit = validation.TotalAnnotationSizeLimitB

// FitsClientSideApply reports whether the annotations have room for the copy of the object that kubectl apply adds to them.
func FitsClientSideApply(object *tree.Value) bool {
	path := tree.Keys("metadata", "annotations")
	annotations := tree.NewMap(object.At(path).Fields()...).With(corev1.LastAppliedConfigAnnotation, nil)
	record := object.Set(path, annotations).String()
	size := len(corev1.LastAppliedConfigAnnotation) + len(record) + escapeGrowth(record) + len("\n")
	for _, annotation := range annotations.Fields() {
		size += len(annotation.Key) + len(annotation.Value.Text())
	}
	return size <= AnnotationsLimit
}

// escapeGrowth is what kubectl adds to text by writing <, > and & as \u003c and the like.
func escapeGrowth(text string) int {
	return 5 * (strings.Count(text, "<") + strings.Count(text, ">") + strings.Count(text, "&"))
}
