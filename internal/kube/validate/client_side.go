package validate

import (
	"encoding/json"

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
	// Marshal escapes <, > and & as kubectl does.
	record, _ := json.Marshal(object.Set(path, annotations))
	size := len(corev1.LastAppliedConfigAnnotation) + len(record) + len("\n")
	for _, annotation := range annotations.Fields() {
		size += len(annotation.Key) + len(annotation.Value.Text())
	}
	return size <= AnnotationsLimit
}
