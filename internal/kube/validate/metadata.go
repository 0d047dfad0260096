package validate

import (
	"fmt"

	"refit/internal/kube"
	"refit/internal/kube/apitypes"
)

const annotationsLimit = 256 << 10

// checkIdentity checks the metadata of a whole object.
func checkIdentity(root *field) {
	meta := root.at("metadata")
	if name := meta.at("name"); name.Text() != "" || meta.Get("generateName").Text() == "" {
		if name.require() && apitypes.TypeOf(root.Value) != nil {
			checkName(name, kube.IDOf(root.Value).Kind)
		}
	}
	meta.at("namespace").isEmptyOr(dnsLabel)
	checkMetadata(meta)
}

func checkName(name *field, kind string) {
	switch kind {
	case "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding", "PodDisruptionBudget", "CSIDriver":
		// These take nearly any name.
	case "Service":
		name.isRelaxed(strictServiceName, relaxedServiceNames, serviceName)
	case "Namespace", "StatefulSet":
		name.is(dnsLabel)
	default:
		name.is(dnsName)
	}
}

func checkMetadata(meta *field) {
	checkLabels(meta.at("labels"))
	annotations, size := meta.at("annotations"), 0
	for annotation := range annotations.each() {
		annotation.keyIs(annotationKey)
		size += len(annotation.name()) + len(annotation.Text())
	}
	if size > annotationsLimit {
		annotations.refuse(fmt.Sprintf("annotations take %d bytes, above the limit of %d", size, annotationsLimit), "move large values to a ConfigMap")
	}
}

func checkLabels(labels *field) {
	for label := range labels.each() {
		label.keyIs(labelKey)
		label.is(labelValue)
	}
}
