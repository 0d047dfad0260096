package review

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// judgedKinds have facts that say what a change means. Nothing of a Secret is kept, not even a check.
var judgedKinds = []string{
	"ClusterRole", "ClusterRoleBinding", "CustomResourceDefinition", "MutatingWebhookConfiguration", "Role", "RoleBinding",
	"Secret", "ServiceAccount", "ValidatingWebhookConfiguration",
}

// isUnjudged reports whether a review can say of an object only that it has changed.
func isUnjudged(source *release.Object) bool {
	return source.AsWorkload() == nil && (!source.ID.IsBuiltin() || !slices.Contains(judgedKinds, source.ID.Kind))
}

// contentCheck leaves out what changes with every release: the images, and labels other than those of Pod Security.
func contentCheck(object *tree.Value, images map[string]string) string {
	content := object.With("metadata", nil).With("status", nil).With("apiVersion", nil)
	for _, label := range object.Get("metadata", "labels").Fields() {
		if strings.HasPrefix(label.Key, "pod-security.kubernetes.io/") {
			content = content.With(label.Key, label.Value)
		}
	}
	text := content.Canonical()
	// The longest goes first, since one image can be the start of another.
	for _, image := range slices.SortedFunc(maps.Values(images), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }) {
		text = strings.ReplaceAll(text, image, "")
	}
	return shortCheck(text)
}
