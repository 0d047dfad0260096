package review

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"refit/internal/kube"
	"refit/internal/text/lazy"
	"refit/internal/yaml/tree"
)

var buildKey = lazy.Regexp(`^checksum/|(^|/)(version|release|revision|chart|commit|timestamp|managed-by|heritage)$`)

// isBuildMark reports whether a label or annotation says when or with what an object was made.
func isBuildMark(entry tree.Field) bool {
	return buildKey().MatchString(entry.Key) || strings.HasSuffix(entry.Key, "version") && wholeVersion().MatchString(entry.Value.Text())
}

var stamp = lazy.Regexp(`\d[.:]\d|[0-9a-f]{7}`)

// BuildStamps returns the versions, times and checksums among the marks of a build in a pod template.
func BuildStamps(w kube.Workload) (stamps []string) {
	metadata := templateOf(w).Get("metadata")
	for _, entry := range slices.Concat(metadata.Get("labels").Fields(), metadata.Get("annotations").Fields()) {
		if isBuildMark(entry) && stamp().MatchString(entry.Value.Text()) {
			stamps = append(stamps, entry.Value.Text())
		}
	}
	return stamps
}

// contentCheck leaves out what changes with every release: the images and the marks of a build. It is "" for
// roles and bindings, which are judged whole, and for a Secret, of which not even a check is kept.
func contentCheck(id kube.ID, object *tree.Value, images map[string]string) string {
	switch {
	case id.Group == rbacv1.GroupName || id.HasKind("Secret."):
		return ""
	case id.HasKind("CustomResourceDefinition.apiextensions.k8s.io"):
		return shortCheck(servingOf(object.Get("spec")).Canonical())
	}
	content := object.With("metadata", nil).With("status", nil).With("apiVersion", nil)
	if content.Get("webhooks") != nil {
		content = content.With("webhooks", content.Get("webhooks").MapItems(withoutReach))
	}
	for _, key := range []string{"labels", "annotations"} {
		for _, entry := range object.Get("metadata", key).Fields() {
			if !isBuildMark(entry) {
				content = content.Set(tree.Keys("metadata", key, entry.Key), entry.Value)
			}
		}
	}
	text := content.Canonical()
	// The longest goes first, since one image can be the start of another.
	for _, image := range slices.SortedFunc(maps.Values(images), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }) {
		text = strings.ReplaceAll(text, image, "")
	}
	return shortCheck(text)
}

// caBundle is made anew for each build of some charts.
var caBundle = tree.Keys("clientConfig", "caBundle")

// withoutReach leaves out of a webhook which requests it covers, since [Webhooks] judges that.
func withoutReach(hook *tree.Value) *tree.Value {
	for _, key := range []string{"rules", "namespaceSelector", "objectSelector", "matchConditions"} {
		hook = hook.With(key, nil)
	}
	return hook.Set(caBundle, nil)
}

// servingOf returns how a CRD is served: its versions with their subresources, and their conversion. Schemas have a check of their own.
func servingOf(spec *tree.Value) *tree.Value {
	versions := spec.Get("versions").MapItems(func(version *tree.Value) *tree.Value {
		return version.With("schema", nil).With("additionalPrinterColumns", nil).With("subresources", version.Get("subresources").OrNil())
	})
	return tree.NewMap().With("versions", versions).With("conversion", spec.Get("conversion", "webhook").Set(caBundle, nil).OrNil())
}
