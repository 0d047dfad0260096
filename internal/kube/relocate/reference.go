package relocate

import (
	"slices"
	"strings"
)

// nameLabel is the label that Kubernetes puts on each namespace, with its name.
const nameLabel = "kubernetes.io/metadata.name"

// reference is a string that names a namespace by definition, cut around that name.
type reference struct {
	before, namespace, after string
}

func (s stringField) reference() (reference, bool) {
	switch {
	case s.isNamespaceName():
		return reference{namespace: s.text}, true
	case s.isNamespacedName():
		return cutReference(s.text, "", "/")
	case !s.isUserOrGroup():
		return reference{}, false
	case strings.HasPrefix(s.text, "system:serviceaccounts:"):
		return cutReference(s.text, "system:serviceaccounts:", ":")
	}
	return cutReference(s.text, "system:serviceaccount:", ":")
}

// cutReference finds the namespace between a prefix and the next separator, if any.
func cutReference(text, prefix, separator string) (reference, bool) {
	rest, found := strings.CutPrefix(text, prefix)
	namespace, _, _ := strings.Cut(rest, separator)
	return reference{prefix, namespace, rest[len(namespace):]}, found
}

// isNamespaceName reports whether the whole string is the name of a namespace.
func (s stringField) isNamespaceName() bool {
	switch key, parent := s.key(0), s.key(1); key {
	case "namespace":
		return s.isInObjectReference()
	case "name":
		return s.isAt("metadata", "name") && s.isIn("", "Namespace")
	case nameLabel:
		return parent == "matchLabels" || s.isIn("", "Namespace")
	case "values":
		return s.sibling("key").Text() == nameLabel
	case "namespaces":
		return s.sibling("topologyKey") != nil || parent == "resourceRules"
	case "matchNames":
		return parent == "namespaceSelector"
	case "resourceNames":
		return slices.Equal(s.sibling("resources").Texts(), []string{"namespaces"})
	case "secretNamespace", "endpointsNamespace":
		return s.isIn("", "PersistentVolume") || s.isAt("parameters", key)
	default: // the parameters of a StorageClass or VolumeSnapshotClass
		return s.isAt("parameters", key) && hasAnySuffix(key, "secret-namespace", "SecretNamespace")
	}
}

// isInObjectReference reports whether the map that holds the string identifies an object.
func (s stringField) isInObjectReference() bool {
	switch parent := s.key(1); parent {
	case "metadata", "subjects":
		return true
	case "service":
		return s.key(2) == "clientConfig" || s.key(2) == "webhookClientConfig" || s.isIn("apiregistration.k8s.io", "APIService")
	case "serviceAccount":
		return s.key(2) == "subjects"
	case "parameters":
		return s.isIn("networking.k8s.io", "IngressClass")
	default: // by Kubernetes' API conventions, which custom resources follow too
		return hasAnySuffix(parent, "Ref", "Refs") || parent == "secrets" && s.isIn("", "ServiceAccount")
	}
}

// isNamespacedName reports whether the string is NAMESPACE/NAME.
func (s stringField) isNamespacedName() bool {
	injectors := []string{"cert-manager.io/inject-ca-from", "cert-manager.io/inject-ca-from-secret", "certmanager.k8s.io/inject-ca-from"}
	return s.key(1) == "annotations" && slices.Contains(injectors, s.key(0))
}

// isUserOrGroup reports whether the string may name a user or a group.
func (s stringField) isUserOrGroup() bool {
	return s.key(0) == "name" && slices.Contains(s.keys, "subjects") || s.key(0) == "resourceNames" || s.isAt("users") || s.isAt("groups")
}
