package validate

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

const dataLimit = 1 << 20

// requiredBySecretType holds the keys that a type of Secret must have.
var requiredBySecretType = map[string][]string{
	"kubernetes.io/tls":              {"tls.crt", "tls.key"},
	"kubernetes.io/dockercfg":        {".dockercfg"},
	"kubernetes.io/dockerconfigjson": {".dockerconfigjson"},
	"kubernetes.io/ssh-auth":         {"ssh-privatekey"},
}

// checkByKind has the rules of the kinds that people most often patch or add.
func checkByKind(root *field) {
	switch kube.GroupOf(root.Value) + "/" + root.Get("kind").Text() {
	case "/Service":
		checkService(root.at("spec"))
	case "/ConfigMap":
		checkConfigMap(root)
	case "/Secret":
		checkSecret(root)
	case "/PersistentVolumeClaim":
		checkClaim(root.at("spec"))
	case "networking.k8s.io/NetworkPolicy":
		checkNetworkPolicy(root.at("spec"))
	case "policy/PodDisruptionBudget":
		checkBudget(root.at("spec"))
	case "autoscaling/HorizontalPodAutoscaler":
		checkAutoscaler(root.at("spec"))
	case "networking.k8s.io/Ingress":
		if root.Get("apiVersion").Text() == "networking.k8s.io/v1" { // the older ones have another shape
			checkIngress(root.at("spec"))
		}
	case "networking.k8s.io/IngressClass":
		checkIngressClass(root.at("spec"))
	case "node.k8s.io/RuntimeClass":
		checkRuntimeClass(root)
	case "scheduling.k8s.io/PriorityClass":
		checkPriorityClass(root)
	case "storage.k8s.io/StorageClass":
		checkStorageClass(root)
	case rbacGroup + "/Role", rbacGroup + "/ClusterRole":
		checkRole(root)
	case rbacGroup + "/RoleBinding", rbacGroup + "/ClusterRoleBinding":
		checkBinding(root)
	}
}

func checkConfigMap(root *field) {
	checkData(root.at("data"), root.at("binaryData"))
	for entry := range root.at("binaryData").each() {
		if root.Get("data", entry.name()) != nil {
			entry.refuse(fmt.Sprintf("key %q is in both data and binaryData", entry.name()), "keep one of them")
			entry.becauseOf(entry.name())
		}
	}
}

func checkSecret(root *field) {
	checkData(root.at("stringData"), root.at("data"))
	kind := root.at("type")
	for _, key := range requiredBySecretType[kind.Text()] {
		if root.Get("data", key) == nil && root.Get("stringData", key) == nil {
			root.at("data", key).refuse(fmt.Sprintf("a Secret of %s needs the key %q", kind.described(), key), "add it, or use type Opaque")
		}
	}
}

// checkData checks keys and the total size. It quotes no value.
func checkData(plain, encoded *field) {
	size, section := 0, plain
	for entry := range plain.each() {
		entry.keyIs(dataKey)
		size += len(entry.Text())
	}
	for entry := range encoded.each() {
		entry.keyIs(dataKey)
		if decoded, err := base64.StdEncoding.DecodeString(entry.Text()); err == nil && plain.Get(entry.name()) == nil {
			size += len(decoded)
		}
	}
	if plain.IsEmpty() {
		section = encoded
	}
	if size > dataLimit {
		section.refuse(fmt.Sprintf("the data takes %d bytes, above the limit of %d", size, dataLimit), "split it over several objects")
	}
}

func checkBudget(spec *field) {
	available, unavailable := spec.at("minAvailable"), spec.at("maxUnavailable")
	checkAtMost100Percent(available)
	checkAtMost100Percent(unavailable)
	if available.isSet() && unavailable.isSet() {
		spec.refuse("the budget has both minAvailable and maxUnavailable", "set one of them to null in the patch")
	}
	checkLabelSelector(spec.at("selector"))
	spec.at("unhealthyPodEvictionPolicy").oneOf("IfHealthyBudget", "AlwaysAllow")
}

func checkAutoscaler(spec *field) {
	least, most := spec.at("minReplicas"), spec.at("maxReplicas")
	spec.at("scaleTargetRef", "kind").require()
	spec.at("scaleTargetRef", "name").require()
	checkScaleTargetVersion(spec.at("scaleTargetRef"))
	least.atLeast(0)
	isFromOutside := func(metric *tree.Value) bool {
		return metric.Get("type").Text() == "Object" || metric.Get("type").Text() == "External"
	}
	if least.intOr(1) == 0 && least.needs(scaleToZero, least.described()) && !slices.ContainsFunc(spec.Get("metrics").Items(), isFromOutside) {
		least.refuse("minReplicas 0 needs a metric that exists without pods", "add an Object or External metric, or use 1")
	}
	if most.require() {
		most.atLeast(1)
	}
	if most.Kind() == tree.Number && least.intOr(0) > most.intOr(0) {
		least.refuse(fmt.Sprintf("%s is above %s", least.described(), most.described()), "raise maxReplicas, or lower minReplicas")
	}
	spec.at("targetCPUUtilizationPercentage").atLeast(1)
	for metric := range spec.at("metrics").each() {
		checkMetric(metric)
	}
	for rules := range spec.at("behavior").each() {
		rules.at("stabilizationWindowSeconds").between(0, 3600)
		rules.at("selectPolicy").oneOf("Max", "Min", "Disabled")
		for policy := range rules.at("policies").each() {
			policy.at("type").requireOneOf("Pods", "Percent")
			if value, period := policy.at("value"), policy.at("periodSeconds"); value.require() && period.require() {
				value.atLeast(1)
				period.between(1, 1800)
			}
		}
	}
}

func checkScaleTargetVersion(target *field) {
	version := target.at("apiVersion")
	if version.has(strictScaleTargets) && !strings.Contains(version.Text(), "/") && target.Get("kind").Text() != "ReplicationController" {
		version.refuse("scaleTargetRef names no API group", "give it an apiVersion such as apps/v1")
	}
}

var sourceOfMetric = map[string]string{
	"Resource": "resource", "ContainerResource": "containerResource", "Pods": "pods", "Object": "object", "External": "external",
}

func checkMetric(metric *field) {
	kind := metric.at("type")
	kind.requireOneOf("Resource", "ContainerResource", "Pods", "Object", "External")
	key, isKnown := sourceOfMetric[kind.Text()]
	if !isKnown || !metric.at(key).require() {
		return
	}
	if target := metric.at(key, "target"); target.isSet() {
		target.at("type").requireOneOf("Utilization", "Value", "AverageValue")
		target.at("averageUtilization").atLeast(1)
		if key == "resource" || key == "containerResource" {
			target.exactlyOne("averageUtilization", "averageValue")
		}
	}
}
