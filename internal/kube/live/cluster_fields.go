package live

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/yaml/tree"
)

// routes maps a kind, or "*" for all, to routes. One * in a route stands for any text.
type routes map[string][]string

func (f routes) has(s shape) bool {
	fits := func(pattern string) bool {
		prefix, suffix, isGlob := strings.Cut(pattern, "*")
		return s.route == pattern || isGlob && strings.HasPrefix(s.route, prefix) && strings.HasSuffix(s.route, suffix)
	}
	return slices.ContainsFunc(f["*"], fits) || slices.ContainsFunc(f[s.kind], fits)
}

const labels, annotations = "metadata.labels.", "metadata.annotations."

// clusterOwned is what the server, controllers and deployment tools keep for themselves. It is no edit, whoever wrote it.
var clusterOwned = routes{
	"*": {
		"metadata.finalizers", "metadata.ownerReferences", "metadata.deletion*",
		"*.annotations.kubectl.kubernetes.io/restartedAt", annotations + "kubernetes.io/change-cause",
		annotations + "control-plane.alpha.kubernetes.io/leader",
		annotations + "meta.helm.sh/*", labels + "applyset.kubernetes.io/*", annotations + "argocd.argoproj.io/tracking-id",
		labels + "kustomize.toolkit.fluxcd.io/*", labels + "helm.toolkit.fluxcd.io/*",
		labels + "objectset.rio.cattle.io/*", annotations + "objectset.rio.cattle.io/*", annotations + "kapp.k14s.io/original*",
	},
	"APIService":                     {"*.caBundle"},
	"CustomResourceDefinition":       {"*.caBundle"},
	"MutatingWebhookConfiguration":   {"*.caBundle"},
	"ValidatingWebhookConfiguration": {"*.caBundle"},
	"DaemonSet":                      {annotations + "deprecated.daemonset.template.generation"},
	"HorizontalPodAutoscaler":        {annotations + "autoscaling.alpha.kubernetes.io/*"},
	"Job":                            {"*controller-uid", "*job-name", annotations + "batch.kubernetes.io/job-tracking"},
	"Lease":                          {"spec.*"},
	"Namespace":                      {"spec.finalizers"},
	"PersistentVolume":               {annotations + "pv.kubernetes.io/*"},
	"PersistentVolumeClaim":          {annotations + "pv.kubernetes.io/*", annotations + "volume.kubernetes.io/*", annotations + "volume.beta.kubernetes.io/storage-provisioner"},
	"Secret":                         {annotations + "kubernetes.io/service-account.uid", labels + "kubernetes.io/legacy-token-*"},
	"Service":                        {"spec.clusterIPs"},
}

// clusterAssigned is what the cluster chooses where a manifest does not. It is an edit only where someone is known to have stated it.
var clusterAssigned = routes{
	"*":                     {labels + "app.kubernetes.io/managed-by"},
	"Endpoints":             {"subsets"},
	"Job":                   {"spec.selector"},
	"PersistentVolume":      {"spec.claimRef"},
	"PersistentVolumeClaim": {"spec.volumeName", "spec.storageClassName", "spec.volumeAttributesClassName", "spec.dataSource", "spec.dataSourceRef"},
	"Pod": {
		"spec.nodeName", "spec.priority", "spec.preemptionPolicy", "spec.serviceAccountName", "spec.imagePullSecrets", "spec.overhead",
		"spec.containers.resources.*", "spec.initContainers.resources.*", "*.ports.hostPort",
	},
	"Service":        {"spec.clusterIP", "spec.clusterIPs", "spec.ipFamilies", "spec.ports.nodePort", "spec.healthCheckNodePort"},
	"ServiceAccount": {"secrets"},
}

// isClusterOwned reports whether the field belongs to the server or a controller, whatever a manifest says.
func (p place) isClusterOwned() bool {
	return clusterOwned.has(p.shape) || p.route == "spec.replicas" && p.isAutoscaled || p.isAggregate()
}

func (p place) isAggregate() bool {
	return p.kind == "ClusterRole" && p.route == "rules" && p.isAggregated
}

// withoutAdmitted takes out of a Pod's lists what admission adds to every one.
func withoutAdmitted(pod, wanted *tree.Value) *tree.Value {
	isNoToken := func(item *tree.Value) bool { return !strings.HasPrefix(item.Get("name").Text(), "kube-api-access-") }
	spec := pod.Get("spec")
	spec = spec.With("volumes", spec.Get("volumes").Filter(isNoToken))
	for _, list := range []string{"initContainers", "containers"} {
		spec = spec.With(list, spec.Get(list).MapItems(func(container *tree.Value) *tree.Value {
			return container.With("volumeMounts", container.Get("volumeMounts").Filter(isNoToken))
		}))
	}
	return pod.With("spec", spec.With("tolerations", spec.Get("tolerations").Filter(func(toleration *tree.Value) bool {
		key := toleration.Get("key").Text()
		return key != corev1.TaintNodeNotReady && key != corev1.TaintNodeUnreachable || wanted.Get("spec", "tolerations").Find("key", key) >= 0
	})))
}

// withoutUnusedAllocations drops, as the server does, what a Service's type no longer has a use for.
func withoutUnusedAllocations(service, wanted *tree.Value) *tree.Value {
	spec := service.Get("spec")
	drop := func(keys ...string) {
		for _, key := range keys {
			spec = spec.With(key, wanted.Get("spec", key))
		}
	}
	switch spec.Get("type").Text() {
	case "ExternalName":
		drop("clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy", "internalTrafficPolicy")
		fallthrough
	case "ClusterIP", "":
		if spec.Get("externalIPs").IsEmpty() {
			drop("externalTrafficPolicy")
		}
		spec = spec.With("ports", spec.Get("ports").MapItems(func(port *tree.Value) *tree.Value { return port.With("nodePort", nil) }))
		fallthrough
	case "NodePort":
		drop("allocateLoadBalancerNodePorts", "loadBalancerClass", "healthCheckNodePort")
	}
	if spec.Get("sessionAffinity").Text() != "ClientIP" {
		spec = spec.With("sessionAffinityConfig", nil)
	}
	return service.With("spec", spec)
}
