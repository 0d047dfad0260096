package review

import (
	"cmp"
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

var binding = []field{{path: "roleRef", read: func(object *tree.Value) string {
	return object.Get("roleRef", "kind").Text() + "/" + object.Get("roleRef", "name").Text()
}}}

// immutableFields is what `kubectl apply` cannot change on Kubernetes 1.34. A test holds it to a real API server.
var immutableFields = map[string][]field{
	"CSIDriver":          {{path: "spec.attachRequired", fallback: "true"}, {path: "spec.volumeLifecycleModes", fallback: "Persistent"}},
	"CSINode":            {{path: "spec.drivers", read: driverChecks, refuses: changesADriver}},
	"CSIStorageCapacity": {{path: "nodeTopology"}, {path: "storageClassName"}},
	"ClusterRoleBinding": binding,
	"ClusterTrustBundle": {{path: "spec.signerName"}},
	"ConfigMap":          {{path: "immutable", refuses: isNoLongerTrue}, {path: "data", read: frozenData, refuses: wereBothSet}},
	"ControllerRevision": {{path: "data"}},
	"CustomResourceDefinition": {
		{path: "spec.scope", fallback: "Namespaced"}, {path: "spec.names.kind"},
	},
	"EndpointSlice": {{path: "addressType"}},
	"IPAddress":     {{path: "spec.parentRef"}},
	"IngressClass":  {{path: "spec.controller"}},
	"Job": {
		{path: "spec.selector"}, {path: "spec.completionMode", fallback: "NonIndexed"}, {path: "spec.podFailurePolicy"},
		{path: "spec.successPolicy"}, {path: "spec.backoffLimitPerIndex"}, {path: "spec.managedBy"},
		{path: "spec.completions", refuses: refusesCompletions},
		// A Job that has neither of the two gets one completion, and that is a change.
		{path: "spec.parallelism", refuses: func(u update) bool { return u.is == "" && u.stays("spec.completions", "") }},
	},
	"Node": {
		{path: "spec.podCIDR", refuses: wereBothSet}, {path: "spec.podCIDRs", refuses: wereBothSet},
		{path: "spec.providerID", refuses: wasSet}, {path: "spec.externalID"},
	},
	"PersistentVolume": {
		{path: "spec", read: specWithout("accessModes capacity claimRef mountOptions nodeAffinity " +
			"persistentVolumeReclaimPolicy storageClassName volumeAttributesClassName volumeMode")},
		{path: "spec.volumeMode", fallback: "Filesystem"}, {path: "spec.nodeAffinity", refuses: wasSet},
		{path: "spec.volumeAttributesClassName", refuses: isUnset},
	},
	"PersistentVolumeClaim": {
		{path: "spec.accessModes"}, {path: "spec.selector"}, {path: "spec.resources.limits"},
		{path: "spec.dataSource", refuses: isSet}, {path: "spec.dataSourceRef", refuses: isSet},
		{path: "spec.volumeMode", fallback: "Filesystem"}, {path: "spec.storageClassName", refuses: wasSet}, {path: "spec.volumeName", refuses: wasSet},
		{path: "spec.resources.requests.storage", refuses: func(u update) bool { return compareNumbers(u.is, u.was) < 0 }},
	},
	"Pod": {
		{path: "spec", read: specWithout("activeDeadlineSeconds schedulingGates tolerations")},
		{path: "spec.activeDeadlineSeconds", refuses: func(u update) bool { return u.was != "" && (u.is == "" || compareNumbers(u.is, u.was) > 0) }},
		{path: "spec.schedulingGates", read: itemChecks("schedulingGates"), refuses: func(u update) bool { return !hasAllWords(u.was, u.is) }},
		{path: "spec.tolerations", read: itemChecks("tolerations"), refuses: func(u update) bool { return !hasAllWords(u.is, u.was) }},
	},
	"PriorityClass":         {{path: "value", fallback: "0"}, {path: "preemptionPolicy", fallback: "PreemptLowerPriority"}},
	"ResourceClaim":         {{path: "spec"}},
	"ResourceClaimTemplate": {{path: "spec"}},
	"ResourceQuota": {{path: "spec.scopes", refuses: func(u update) bool {
		return !hasAllWords(u.was, u.is) || !hasAllWords(u.is, u.was)
	}}},
	"ResourceSlice": {{path: "spec.driver"}, {path: "spec.nodeName"}, {path: "spec.pool.name"}},
	"RoleBinding":   binding,
	"RuntimeClass":  {{path: "handler"}},
	"Secret": {
		{path: "type", fallback: "Opaque"}, {path: "immutable", refuses: isNoLongerTrue}, {path: "data", read: frozenData, refuses: wereBothSet},
	},
	"Service": {
		{path: "spec.type", fallback: "ClusterIP", refuses: never}, {path: "spec.externalTrafficPolicy", fallback: "Cluster", refuses: never},
		{path: nodePortsPath, read: nodePorts, refuses: never},
		{path: "spec.clusterIP", read: clusterIP, refuses: refusesClusterIP},
		{path: "spec.ipFamilies", refuses: func(u update) bool { return wereBothSet(u) && u.was[:min(4, len(u.was))] != u.is[:min(4, len(u.is))] }},
		{path: "spec.loadBalancerClass", refuses: func(u update) bool { return u.stays("spec.type", "LoadBalancer") }},
		{path: "spec.healthCheckNodePort", refuses: func(u update) bool {
			return u.is != "" && u.stays("spec.type", "LoadBalancer") && u.stays("spec.externalTrafficPolicy", "Local")
		}},
	},
	"ServiceCIDR": {{path: "spec.cidrs", refuses: func(u update) bool { return !strings.HasPrefix(u.is, u.was+", ") }}},
	// Where a StatefulSet states no strategy the server fills in rollingUpdate, which no apply takes away, and refuses it beside OnDelete.
	"StatefulSet": {{
		path: "spec.updateStrategy",
		read: func(set *tree.Value) string {
			if strategy := set.Get("spec", "updateStrategy"); !strategy.IsEmpty() {
				return cmp.Or(strategy.Get("type").Text(), "RollingUpdate")
			}
			return ""
		},
		refuses: func(u update) bool { return u.was == "" && u.is == "OnDelete" },
	}},
	"StorageClass": {
		{path: "provisioner"}, {path: "parameters", isFreeText: true},
		{path: "reclaimPolicy", fallback: "Delete"}, {path: "volumeBindingMode", fallback: "Immediate"},
	},
	"VolumeAttachment":      {{path: "spec"}},
	"VolumeAttributesClass": {{path: "driverName"}, {path: "parameters", isFreeText: true}},
}

// never is for a field that may change, but bears on another.
func never(update) bool            { return false }
func wasSet(u update) bool         { return u.was != "" }
func isSet(u update) bool          { return u.is != "" }
func isUnset(u update) bool        { return u.is == "" }
func wereBothSet(u update) bool    { return u.was != "" && u.is != "" }
func isNoLongerTrue(u update) bool { return u.was == "true" }

func (u update) stays(path, value string) bool { return u.old[path] == value && u.now[path] == value }

const nodePortsPath = "spec.ports.nodePort"

func nodePorts(service *tree.Value) string { return strings.Join(kube.NodePorts(service), " ") }

// NodePorts returns those that a Service states.
func (f *Facts) NodePorts() []string { return strings.Fields(f.Immutable[nodePortsPath]) }

func clusterIP(service *tree.Value) string {
	return cmp.Or(service.Get("spec", "clusterIP").Text(), service.Get("spec", "clusterIPs").Item(0).Text())
}

// refusesClusterIP knows that a Service which states no address keeps the one that it has, even None.
func refusesClusterIP(u update) bool {
	newType := u.now["spec.type"]
	if u.old["spec.type"] == "ExternalName" || newType == "ExternalName" {
		return false
	}
	return u.is != "" || u.was == "None" && newType != ""
}

// refusesCompletions knows the default of 1, and that an indexed Job scales if its parallelism does too.
func refusesCompletions(u update) bool {
	wasDefault := u.was == "" && u.old["spec.parallelism"] == "" && u.is == "1"
	return !wasDefault && (!u.stays("spec.completionMode", "Indexed") || u.is != cmp.Or(u.now["spec.parallelism"], "1"))
}

// specWithout makes a check of a spec without some of its fields, and without a Pod's images and its own defaults.
func specWithout(keys string) func(*tree.Value) string {
	return func(object *tree.Value) string {
		spec := object.Get("spec")
		for key := range strings.FieldsSeq(keys) {
			spec = spec.With(key, nil)
		}
		if spec.Get("enableServiceLinks").IsTrue() {
			spec = spec.With("enableServiceLinks", nil)
		}
		if spec.Get("preemptionPolicy").Text() == "PreemptLowerPriority" {
			spec = spec.With("preemptionPolicy", nil)
		}
		for _, list := range []string{"containers", "initContainers"} {
			spec = spec.With(list, spec.Get(list).MapItems(func(container *tree.Value) *tree.Value {
				return container.With("image", tree.NewString("any:tag"))
			}))
		}
		return checkOf(spec)
	}
}

// itemChecks makes a check of each item of a list in a Pod's spec. A toleration's time may change.
func itemChecks(key string) func(*tree.Value) string {
	return func(pod *tree.Value) string {
		var checks []string
		for _, item := range pod.Get("spec", key).Items() {
			checks = append(checks, checkOf(item.With("tolerationSeconds", nil)))
		}
		return strings.Join(checks, ", ")
	}
}

// driverChecks spells each driver of a CSINode as NAME=CHECK. Drivers come and go, but none changes.
func driverChecks(node *tree.Value) string {
	var checks []string
	for _, driver := range node.Get("spec", "drivers").Items() {
		checks = append(checks, driver.Get("name").Text()+"="+checkOf(driver))
	}
	return strings.Join(checks, ", ")
}

func changesADriver(u update) bool {
	return slices.ContainsFunc(strings.Split(u.is, ", "), func(driver string) bool {
		name, _, _ := strings.Cut(driver, "=")
		return strings.Contains(", "+u.was, ", "+name+"=") && !hasAllWords(u.was, driver)
	})
}

func hasAllWords(list, wanted string) bool {
	words := strings.Split(list, ", ")
	return wanted == "" || !slices.ContainsFunc(strings.Split(wanted, ", "), func(word string) bool { return !slices.Contains(words, word) })
}

func compareNumbers(a, b string) int {
	first, _ := apitypes.ParseQuantity(tree.NewString(a))
	second, _ := apitypes.ParseQuantity(tree.NewString(b))
	return first.Cmp(second)
}
