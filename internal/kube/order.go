package kube

import "strings"

// Stage is an object's place in a first apply. Each comes after those that it may need.
type Stage int

// The stages that are not told by a kind's name.
const (
	WorkloadStage Stage = 60
	otherStage    Stage = 70
)

// stages has the webhooks last, since until their server runs they would refuse the rest.
var stages = func() map[string]Stage {
	byKind := map[string]Stage{}
	for stage, kinds := range map[Stage]string{
		0:  "Namespace",
		10: "CustomResourceDefinition",
		15: "PriorityClass RuntimeClass StorageClass IngressClass CSIDriver ResourceQuota LimitRange NetworkPolicy " +
			"PodSecurityPolicy SecurityContextConstraints.security.openshift.io",
		20: "ServiceAccount",
		30: "ClusterRole Role",
		35: "ClusterRoleBinding RoleBinding",
		40: "ConfigMap Secret PersistentVolume PersistentVolumeClaim",
		50: "Service",
		80: "APIService",
		90: "MutatingWebhookConfiguration ValidatingWebhookConfiguration MutatingAdmissionPolicy ValidatingAdmissionPolicy " +
			"MutatingAdmissionPolicyBinding ValidatingAdmissionPolicyBinding",
	} {
		for kind := range strings.FieldsSeq(kinds) {
			byKind[kind] = stage
		}
	}
	return byKind
}()

// StageOf returns the stage of an object.
func StageOf(id ID, isWorkload bool) Stage {
	if stage, isListed := stages[id.FullKind()]; isListed {
		return stage
	}
	if isWorkload {
		return WorkloadStage
	}
	return otherStage
}
