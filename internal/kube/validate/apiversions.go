package validate

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"refit/internal/kube"
	"refit/internal/text/suggest"
)

// groupVersion is one version of some built-in kinds.
type groupVersion struct {
	version string
	// added is the first Kubernetes to serve it, and removed the first that does not. 0 is long ago, or not yet.
	added, removed kube.Version
	// isOptIn is set where the API server's --runtime-config has to turn it on.
	isOptIn bool
	kinds   string
}

const (
	admissionPolicies = "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding"
	mutatingPolicies  = "MutatingAdmissionPolicy MutatingAdmissionPolicyBinding"
	webhookKinds      = "MutatingWebhookConfiguration ValidatingWebhookConfiguration"
	accessReviews     = "LocalSubjectAccessReview SelfSubjectAccessReview SelfSubjectRulesReview SubjectAccessReview"
	appsKinds         = "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet"
	flowControlKinds  = "FlowSchema PriorityLevelConfiguration"
	rbacKinds         = "ClusterRole ClusterRoleBinding Role RoleBinding"
	deviceKinds       = "DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice"
	storageKinds      = "CSIDriver CSINode StorageClass VolumeAttachment"
)

// apis has each kind's versions, the preferred one first. The numbers are those of the APILifecycle methods
// in k8s.io/api and of Kubernetes' deprecation guide.
var apis = []groupVersion{
	{version: "v1", kinds: "Binding ComponentStatus ConfigMap Endpoints LimitRange Namespace Node PersistentVolume PersistentVolumeClaim " +
		"Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount"},
	{version: "events.k8s.io/v1", added: 19, kinds: "Event"},
	{version: "v1", kinds: "Event"},
	{version: "events.k8s.io/v1beta1", removed: 25, kinds: "Event"},

	{version: "admissionregistration.k8s.io/v1", added: 16, kinds: webhookKinds},
	{version: "admissionregistration.k8s.io/v1", added: 30, kinds: admissionPolicies},
	{version: "admissionregistration.k8s.io/v1", added: 36, kinds: mutatingPolicies},
	{version: "admissionregistration.k8s.io/v1beta1", removed: 22, kinds: webhookKinds},
	{version: "admissionregistration.k8s.io/v1beta1", added: 28, removed: 34, isOptIn: true, kinds: admissionPolicies},
	{version: "admissionregistration.k8s.io/v1beta1", added: 34, isOptIn: true, kinds: mutatingPolicies},
	{version: "admissionregistration.k8s.io/v1alpha1", added: 26, removed: 32, isOptIn: true, kinds: admissionPolicies},
	{version: "admissionregistration.k8s.io/v1alpha1", added: 32, isOptIn: true, kinds: mutatingPolicies},
	{version: "apiextensions.k8s.io/v1", added: 16, kinds: "CustomResourceDefinition"},
	{version: "apiextensions.k8s.io/v1beta1", removed: 22, kinds: "CustomResourceDefinition"},
	{version: "apiregistration.k8s.io/v1", kinds: "APIService"},
	{version: "apiregistration.k8s.io/v1beta1", removed: 22, kinds: "APIService"},
	{version: "apps/v1", kinds: appsKinds},
	{version: "apps/v1beta2", removed: 16, kinds: appsKinds},
	{version: "apps/v1beta1", removed: 16, kinds: "ControllerRevision Deployment StatefulSet"},
	{version: "auditregistration.k8s.io/v1alpha1", removed: 19, isOptIn: true, kinds: "AuditSink"},
	{version: "authentication.k8s.io/v1", kinds: "TokenReview"},
	{version: "authentication.k8s.io/v1", added: 28, kinds: "SelfSubjectReview"},
	{version: "authentication.k8s.io/v1beta1", removed: 22, kinds: "TokenReview"},
	{version: "authentication.k8s.io/v1beta1", added: 27, removed: 33, isOptIn: true, kinds: "SelfSubjectReview"},
	{version: "authorization.k8s.io/v1", kinds: accessReviews},
	{version: "authorization.k8s.io/v1beta1", removed: 22, kinds: accessReviews},
	{version: "autoscaling/v2", added: 23, kinds: "HorizontalPodAutoscaler"},
	{version: "autoscaling/v1", kinds: "HorizontalPodAutoscaler"},
	{version: "autoscaling/v2beta2", removed: 26, kinds: "HorizontalPodAutoscaler"},
	{version: "autoscaling/v2beta1", removed: 25, kinds: "HorizontalPodAutoscaler"},
	{version: "batch/v1", kinds: "Job"},
	{version: "batch/v1", added: 21, kinds: "CronJob"},
	{version: "batch/v1beta1", removed: 25, kinds: "CronJob"},
	{version: "batch/v2alpha1", removed: 21, isOptIn: true, kinds: "CronJob"},
	{version: "certificates.k8s.io/v1", added: 19, kinds: "CertificateSigningRequest"},
	{version: "certificates.k8s.io/v1", added: 37, kinds: "ClusterTrustBundle PodCertificateRequest"},
	{version: "certificates.k8s.io/v1beta1", removed: 22, kinds: "CertificateSigningRequest"},
	{version: "certificates.k8s.io/v1beta1", added: 33, isOptIn: true, kinds: "ClusterTrustBundle"},
	{version: "certificates.k8s.io/v1beta1", added: 35, isOptIn: true, kinds: "PodCertificateRequest"},
	{version: "certificates.k8s.io/v1alpha1", added: 27, removed: 37, isOptIn: true, kinds: "ClusterTrustBundle"},
	{version: "certificates.k8s.io/v1alpha1", added: 34, removed: 35, isOptIn: true, kinds: "PodCertificateRequest"},
	{version: "coordination.k8s.io/v1", kinds: "Lease"},
	{version: "coordination.k8s.io/v1beta1", removed: 22, kinds: "Lease"},
	{version: "coordination.k8s.io/v1beta1", added: 33, isOptIn: true, kinds: "LeaseCandidate"},
	{version: "coordination.k8s.io/v1alpha2", added: 32, isOptIn: true, kinds: "LeaseCandidate"},
	{version: "coordination.k8s.io/v1alpha1", added: 31, removed: 32, isOptIn: true, kinds: "LeaseCandidate"},
	{version: "discovery.k8s.io/v1", added: 21, kinds: "EndpointSlice"},
	{version: "discovery.k8s.io/v1beta1", removed: 25, kinds: "EndpointSlice"},
	{version: "flowcontrol.apiserver.k8s.io/v1", added: 29, kinds: flowControlKinds},
	{version: "flowcontrol.apiserver.k8s.io/v1beta3", added: 26, removed: 32, kinds: flowControlKinds},
	{version: "flowcontrol.apiserver.k8s.io/v1beta2", added: 23, removed: 29, kinds: flowControlKinds},
	{version: "flowcontrol.apiserver.k8s.io/v1beta1", added: 20, removed: 26, kinds: flowControlKinds},
	{version: "lifecycle.k8s.io/v1alpha1", added: 37, isOptIn: true, kinds: "EvictionRequest"},
	{version: "networking.k8s.io/v1", kinds: "NetworkPolicy"},
	{version: "networking.k8s.io/v1", added: 19, kinds: "Ingress IngressClass"},
	{version: "networking.k8s.io/v1", added: 33, kinds: "IPAddress ServiceCIDR"},
	{version: "networking.k8s.io/v1beta1", removed: 22, kinds: "Ingress IngressClass"},
	{version: "networking.k8s.io/v1beta1", added: 31, removed: 37, isOptIn: true, kinds: "IPAddress ServiceCIDR"},
	{version: "node.k8s.io/v1", added: 20, kinds: "RuntimeClass"},
	{version: "node.k8s.io/v1beta1", removed: 25, kinds: "RuntimeClass"},
	{version: "policy/v1", added: 21, kinds: "PodDisruptionBudget"},
	{version: "policy/v1beta1", removed: 25, kinds: "PodDisruptionBudget PodSecurityPolicy"},
	{version: "rbac.authorization.k8s.io/v1", kinds: rbacKinds},
	{version: "rbac.authorization.k8s.io/v1beta1", removed: 22, kinds: rbacKinds},
	{version: "resource.k8s.io/v1", added: 34, kinds: deviceKinds},
	{version: "resource.k8s.io/v1", added: 37, kinds: "DeviceTaintRule"},
	{version: "resource.k8s.io/v1beta2", added: 33, isOptIn: true, kinds: deviceKinds},
	{version: "resource.k8s.io/v1beta2", added: 36, isOptIn: true, kinds: "DeviceTaintRule"},
	{version: "resource.k8s.io/v1beta1", added: 32, isOptIn: true, kinds: deviceKinds},
	{version: "resource.k8s.io/v1alpha3", added: 31, removed: 34, isOptIn: true, kinds: deviceKinds},
	{version: "resource.k8s.io/v1alpha3", added: 33, isOptIn: true, kinds: "DeviceTaintRule"},
	{version: "resource.k8s.io/v1alpha3", added: 36, isOptIn: true, kinds: "ResourcePoolStatusRequest"},
	{version: "resource.k8s.io/v1alpha2", added: 27, removed: 31, isOptIn: true, kinds: "ResourceClaim ResourceClaimTemplate ResourceClass"},
	{version: "scheduling.k8s.io/v1", kinds: "PriorityClass"},
	{version: "scheduling.k8s.io/v1beta1", removed: 22, kinds: "PriorityClass"},
	{version: "settings.k8s.io/v1alpha1", removed: 20, isOptIn: true, kinds: "PodPreset"},
	{version: "storage.k8s.io/v1", kinds: "StorageClass VolumeAttachment"},
	{version: "storage.k8s.io/v1", added: 17, kinds: "CSINode"},
	{version: "storage.k8s.io/v1", added: 18, kinds: "CSIDriver"},
	{version: "storage.k8s.io/v1", added: 24, kinds: "CSIStorageCapacity"},
	{version: "storage.k8s.io/v1", added: 34, kinds: "VolumeAttributesClass"},
	{version: "storage.k8s.io/v1beta1", removed: 22, kinds: storageKinds},
	{version: "storage.k8s.io/v1beta1", added: 21, removed: 27, kinds: "CSIStorageCapacity"},
	{version: "storage.k8s.io/v1beta1", added: 31, removed: 37, isOptIn: true, kinds: "VolumeAttributesClass"},
	{version: "storage.k8s.io/v1alpha1", added: 29, removed: 35, isOptIn: true, kinds: "VolumeAttributesClass"},
	{version: "storagemigration.k8s.io/v1", added: 37, kinds: "StorageVersionMigration"},
	{version: "storagemigration.k8s.io/v1beta1", added: 35, isOptIn: true, kinds: "StorageVersionMigration"},

	{version: "extensions/v1beta1", removed: 22, kinds: "Ingress"},
	{version: "extensions/v1beta1", removed: 16, kinds: "DaemonSet Deployment NetworkPolicy PodSecurityPolicy ReplicaSet"},
}

var apisOfKind = sync.OnceValue(func() map[string][]groupVersion {
	byKind := map[string][]groupVersion{}
	for _, a := range apis {
		for kind := range strings.FieldsSeq(a.kinds) {
			byKind[kind] = append(byKind[kind], a)
		}
	}
	return byKind
})

func (a groupVersion) existsIn(v kube.Version) bool {
	return v >= a.added && (a.removed == 0 || v < a.removed)
}

// Unserved says why a Kubernetes version does not serve an apiVersion of a built-in kind.
type Unserved struct {
	// IsOptIn is set if a cluster can turn the apiVersion on.
	IsOptIn bool
	// Problem does not name the kind, so it is the same for all kinds that went together.
	Problem, Hint string
}

// NotServed returns nil if a cluster serves a kind under apiVersion by default, or if the kind is not built in.
// The version may be older than [kube.OldestVersion].
func NotServed(apiVersion, kind string, version kube.Version) *Unserved {
	all := apisOfKind()[kind]
	u := &Unserved{Problem: fmt.Sprintf("Kubernetes %s does not serve this kind in %s", version, apiVersion)}
	switch i := slices.IndexFunc(all, func(a groupVersion) bool { return a.version == apiVersion }); {
	case i < 0:
		if !isBuiltinGroup(apiVersion, all) || version > kube.NewestVersion {
			return nil
		}
	case version < all[i].added:
		u.Problem += fmt.Sprintf(", which comes in %s", all[i].added)
		u.Hint = replacementHint(all, version) + orNewerCluster(all[i].added)
		return u
	case !all[i].existsIn(version):
		u.Problem += fmt.Sprintf(", which was removed in %s", all[i].removed)
	case all[i].isOptIn:
		u.IsOptIn, u.Problem = true, u.Problem+" unless the API server's --runtime-config turns it on"
		u.Hint = "check that your cluster does"
		if successor := servedByDefault(all, version); successor != "" {
			u.Hint += ", or move to " + successor
		}
		return u
	default:
		return nil
	}
	u.Hint = replacementHint(all, version)
	if kind == "PodSecurityPolicy" && servedByDefault(all, version) == "" {
		u.Hint = "Pod Security admission replaces it; " + u.Hint
	}
	return u
}

// UnknownKind returns nil unless apiVersion is Kubernetes' own, and has no such kind. It leaves to [NotServed] what
// that reports, and says nothing of an alpha or beta API, since the table may lack some of their kinds.
func UnknownKind(apiVersion, kind string, version kube.Version) *Unserved {
	var kinds []string
	for _, a := range apis {
		if a.version == apiVersion && a.removed == 0 && !a.isOptIn {
			kinds = append(kinds, strings.Fields(a.kinds)...)
		}
	}
	if len(kinds) == 0 || slices.Contains(kinds, kind) || version > kube.NewestVersion || NotServed(apiVersion, kind, version) != nil {
		return nil
	}
	u := &Unserved{Problem: fmt.Sprintf("%s has no kind %q", apiVersion, kind), Hint: suggest.Hint(kind, kinds)}
	if home := servedByDefault(apisOfKind()[kind], version); home != "" {
		u.Hint = "use apiVersion " + home
	}
	return u
}

// isBuiltinGroup reports whether apiVersion is of a group that has the kind, or of one that no CRD can have.
func isBuiltinGroup(apiVersion string, ofKind []groupVersion) bool {
	group, _, hasGroup := strings.Cut(apiVersion, "/")
	return slices.ContainsFunc(ofKind, func(a groupVersion) bool {
		return !hasGroup || !strings.Contains(group, ".") || strings.HasPrefix(a.version, group+"/")
	})
}

func servedByDefault(ofKind []groupVersion, version kube.Version) string {
	if i := slices.IndexFunc(ofKind, func(a groupVersion) bool { return a.existsIn(version) && !a.isOptIn }); i >= 0 {
		return ofKind[i].version
	}
	return ""
}

func replacementHint(ofKind []groupVersion, version kube.Version) string {
	if served := servedByDefault(ofKind, version); served != "" {
		return fmt.Sprintf("take a release that uses %s, or patch the object to that under objects", served)
	}
	return "take a release without this kind, or drop the object under objects"
}
