package krm

import (
	"strings"

	"refit/internal/yaml/tree"
)

func namePath() tree.Path { return tree.Keys("metadata", "name") }

func annotationsOf(item *tree.Value) *tree.Value { return item.Get("metadata", "annotations") }

// withVendorName undoes namePrefix and nameSuffix. kustomize updates references to a name only
// after the last function has run, so they still agree with the vendor's. A Namespace keeps its
// name, since the objects in it have already moved.
func withVendorName(item *tree.Value) *tree.Value {
	first, _, _ := strings.Cut(annotationsOf(item).Get("internal.config.kubernetes.io/previousNames").Text(), ",")
	if first == "" || first == item.At(namePath()).Text() || item.Get("kind").Text() == "Namespace" {
		return item
	}
	return item.Set(namePath(), tree.NewString(first))
}

// withBookkeeping gives an edited item back what belongs to the function's caller: its name
// and annotations in given. seen is the item as the overlay met it.
func withBookkeeping(edited, seen, given *tree.Value) *tree.Value {
	if edited == nil {
		return nil
	}
	if tree.Equal(edited.At(namePath()), seen.At(namePath())) {
		edited = edited.Set(namePath(), given.At(namePath()))
	}
	for _, annotation := range annotationsOf(given).Fields() {
		if isBookkeeping(annotation.Key) {
			edited = edited.Set(tree.Keys("metadata", "annotations", annotation.Key), annotation.Value)
		}
	}
	return edited
}

func isBookkeeping(annotation string) bool {
	switch annotation {
	case "config.kubernetes.io/index", "config.kubernetes.io/path", "config.k8s.io/id", "kustomize.config.k8s.io/id":
		return true
	}
	return strings.HasPrefix(annotation, "internal.config.kubernetes.io/")
}
