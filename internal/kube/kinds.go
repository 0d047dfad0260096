package kube

import (
	"strings"
	"sync"
)

// builtinGroups lists the kinds that Kubernetes defines, or once did.
var builtinGroups = []struct{ group, namespaced, clusterScoped string }{
	{"", "ConfigMap Endpoints LimitRange PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount",
		"Namespace Node PersistentVolume"},
	{"admissionregistration.k8s.io", "", "MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration " +
		"ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration"},
	{"apiextensions.k8s.io", "", "CustomResourceDefinition"},
	{"apiregistration.k8s.io", "", "APIService"},
	{"apps", "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet", ""},
	{"autoscaling", "HorizontalPodAutoscaler", ""},
	{"batch", "CronJob Job", ""},
	{"certificates.k8s.io", "", "CertificateSigningRequest ClusterTrustBundle"},
	{"coordination.k8s.io", "Lease", ""},
	{"discovery.k8s.io", "EndpointSlice", ""},
	{"flowcontrol.apiserver.k8s.io", "", "FlowSchema PriorityLevelConfiguration"},
	{"networking.k8s.io", "Ingress NetworkPolicy", "IPAddress IngressClass ServiceCIDR"},
	{"node.k8s.io", "", "RuntimeClass"},
	{"policy", "PodDisruptionBudget", "PodSecurityPolicy"},
	{"rbac.authorization.k8s.io", "Role RoleBinding", "ClusterRole ClusterRoleBinding"},
	{"resource.k8s.io", "ResourceClaim ResourceClaimTemplate", "DeviceClass ResourceSlice"},
	{"scheduling.k8s.io", "", "PriorityClass"},
	{"storage.k8s.io", "CSIStorageCapacity", "CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass"},
}

type builtinKind struct {
	group         string
	clusterScoped bool
}

var builtinKinds = sync.OnceValue(func() map[string]builtinKind {
	kinds := map[string]builtinKind{}
	for _, row := range builtinGroups {
		for kind := range strings.FieldsSeq(row.namespaced) {
			kinds[kind] = builtinKind{group: row.group}
		}
		for kind := range strings.FieldsSeq(row.clusterScoped) {
			kinds[kind] = builtinKind{group: row.group, clusterScoped: true}
		}
	}
	return kinds
})

// BuiltinGroup returns the group in which Kubernetes defines a kind, and "" if it defines none.
func BuiltinGroup(kind string) string { return builtinKinds()[kind].group }

// IsBuiltin reports whether Kubernetes itself defines the kind of id.
func (id ID) IsBuiltin() bool {
	known, ok := builtinKinds()[id.Kind]
	return ok && known.group == id.Group
}

// IsClusterScoped reports whether a kind that Kubernetes defines has no namespace.
func IsClusterScoped(kind string) bool { return builtinKinds()[kind].clusterScoped }

// IsBuiltinGroup reports whether a group is Kubernetes' own. A CRD's group must have a dot in it.
func IsBuiltinGroup(group string) bool {
	for _, row := range builtinGroups {
		if row.group == group {
			return true
		}
	}
	return !strings.Contains(group, ".")
}

// currentGroup follows the kinds that left the extensions group, since a cluster holds them as the same objects.
func currentGroup(group, kind string) string {
	if current := BuiltinGroup(kind); group == "extensions" && current != "" {
		return current
	}
	return group
}

// PluralStem returns what the plural of a kind starts with. That may change the last letter, as in policies.
func PluralStem(kind string) string { return strings.ToLower(kind[:max(len(kind)-1, 0)]) }

// IsRoleBinding reports whether id is of a RoleBinding or a ClusterRoleBinding.
func (id ID) IsRoleBinding() bool { return id.IsBuiltin() && strings.HasSuffix(id.Kind, "RoleBinding") }
