package apitypes

import (
	"reflect"
	"slices"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	networkingv1 "k8s.io/api/networking/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// builtin is a kind that Kubernetes defines. Its name is that of its Go type.
type builtin struct {
	kind   string
	goType reflect.Type
	// apiVersions holds the current version, and the old ones of the same shape.
	apiVersions []string
}

func builtinOf[T any](apiVersions ...string) builtin {
	return builtin{reflect.TypeFor[T]().Name(), reflect.TypeFor[T](), apiVersions}
}

var builtins = sync.OnceValue(func() []builtin {
	const (
		admission   = "admissionregistration.k8s.io/"
		flowcontrol = "flowcontrol.apiserver.k8s.io/"
		networking  = "networking.k8s.io/"
		rbac        = "rbac.authorization.k8s.io/"
		storage     = "storage.k8s.io/"
	)
	return []builtin{
		builtinOf[corev1.ConfigMap]("v1"),
		builtinOf[corev1.Endpoints]("v1"), //nolint:staticcheck // deprecated, but releases still hold it
		builtinOf[corev1.LimitRange]("v1"),
		builtinOf[corev1.Namespace]("v1"),
		builtinOf[corev1.Node]("v1"),
		builtinOf[corev1.PersistentVolume]("v1"),
		builtinOf[corev1.PersistentVolumeClaim]("v1"),
		builtinOf[corev1.Pod]("v1"),
		builtinOf[corev1.PodTemplate]("v1"),
		builtinOf[corev1.ReplicationController]("v1"),
		builtinOf[corev1.ResourceQuota]("v1"),
		builtinOf[corev1.Secret]("v1"),
		builtinOf[corev1.Service]("v1"),
		builtinOf[corev1.ServiceAccount]("v1"),

		builtinOf[appsv1.DaemonSet]("apps/v1", "apps/v1beta2"),
		builtinOf[appsv1.Deployment]("apps/v1", "apps/v1beta2"),
		builtinOf[appsv1.ReplicaSet]("apps/v1", "apps/v1beta2", "extensions/v1beta1"),
		builtinOf[appsv1.StatefulSet]("apps/v1", "apps/v1beta2", "apps/v1beta1"),
		builtinOf[batchv1.CronJob]("batch/v1", "batch/v1beta1"),
		builtinOf[batchv1.Job]("batch/v1"),

		builtinOf[admissionv1.MutatingAdmissionPolicy](admission+"v1", admission+"v1beta1", admission+"v1alpha1"),
		builtinOf[admissionv1.MutatingAdmissionPolicyBinding](admission+"v1", admission+"v1beta1", admission+"v1alpha1"),
		builtinOf[admissionv1.MutatingWebhookConfiguration](admission+"v1", admission+"v1beta1"),
		builtinOf[admissionv1.ValidatingAdmissionPolicy](admission+"v1", admission+"v1beta1", admission+"v1alpha1"),
		builtinOf[admissionv1.ValidatingAdmissionPolicyBinding](admission+"v1", admission+"v1beta1", admission+"v1alpha1"),
		builtinOf[admissionv1.ValidatingWebhookConfiguration](admission+"v1", admission+"v1beta1"),
		builtinOf[autoscalingv2.HorizontalPodAutoscaler]("autoscaling/v2", "autoscaling/v2beta2"),
		builtinOf[autoscalingv1.HorizontalPodAutoscaler]("autoscaling/v1"),
		builtinOf[coordinationv1.Lease]("coordination.k8s.io/v1", "coordination.k8s.io/v1beta1"),
		builtinOf[discoveryv1.EndpointSlice]("discovery.k8s.io/v1"),
		builtinOf[flowcontrolv1.FlowSchema](flowcontrol+"v1", flowcontrol+"v1beta3"),
		builtinOf[flowcontrolv1.PriorityLevelConfiguration](flowcontrol+"v1", flowcontrol+"v1beta3"),
		builtinOf[networkingv1.Ingress](networking + "v1"),
		builtinOf[networkingv1.IngressClass](networking+"v1", networking+"v1beta1"),
		builtinOf[networkingv1.NetworkPolicy](networking+"v1", "extensions/v1beta1"),
		builtinOf[nodev1.RuntimeClass]("node.k8s.io/v1", "node.k8s.io/v1beta1"),
		builtinOf[policyv1.PodDisruptionBudget]("policy/v1", "policy/v1beta1"),
		builtinOf[rbacv1.ClusterRole](rbac+"v1", rbac+"v1beta1"),
		builtinOf[rbacv1.ClusterRoleBinding](rbac+"v1", rbac+"v1beta1"),
		builtinOf[rbacv1.Role](rbac+"v1", rbac+"v1beta1"),
		builtinOf[rbacv1.RoleBinding](rbac+"v1", rbac+"v1beta1"),
		builtinOf[schedulingv1.PriorityClass]("scheduling.k8s.io/v1", "scheduling.k8s.io/v1beta1"),
		builtinOf[storagev1.CSIDriver](storage+"v1", storage+"v1beta1"),
		builtinOf[storagev1.CSINode](storage+"v1", storage+"v1beta1"),
		builtinOf[storagev1.StorageClass](storage+"v1", storage+"v1beta1"),
		builtinOf[storagev1.VolumeAttributesClass](storage+"v1", storage+"v1beta1"),
	}
})

// TypeOf returns the Go type of an object by its apiVersion and kind, or nil when that is not known.
func TypeOf(object *tree.Value) reflect.Type {
	apiVersion, kind := object.Get("apiVersion").Text(), object.Get("kind").Text()
	for _, known := range builtins() {
		if known.kind == kind && slices.Contains(known.apiVersions, apiVersion) {
			return known.goType
		}
	}
	return nil
}

// TypeOfKind returns the Go type of the current version of a built-in kind, or nil.
// Other API groups may use the same name, so prefer [TypeOf] where there is an object.
func TypeOfKind(kind string) reflect.Type {
	for _, known := range builtins() {
		if known.kind == kind {
			return known.goType
		}
	}
	return nil
}

// NearestType is [TypeOf], but gives an old version of a workload the current type.
// Its fields may differ, but those that they share merge and compare alike.
func NearestType(object *tree.Value) reflect.Type {
	t, kind := TypeOf(object), object.Get("kind").Text()
	if t == nil && kube.BuiltinLayout(kube.GroupOf(object), kind) != nil {
		return TypeOfKind(kind)
	}
	return t
}
