package validate

import (
	"fmt"
	"strings"
)

func checkPriorityClass(root *field) {
	name, value := root.at("metadata", "name"), root.at("value")
	switch fixed, isSystem := systemPriorities[name.Text()]; {
	case isSystem && value.intOr(0) != fixed:
		value.refuse(fmt.Sprintf("the value of %s cannot be changed", name.Text()), fmt.Sprintf("use %d, or another name", fixed))
	case isSystem:
	case strings.HasPrefix(name.Text(), "system-"):
		name.refuse(name.described()+` starts with "system-", which Kubernetes keeps for its own classes`, "use another name")
		fallthrough
	default:
		value.atMost(highestUserPriority)
	}
	root.at("preemptionPolicy").oneOf("PreemptLowerPriority", "Never")
}

func checkStorageClass(root *field) {
	root.at("provisioner").mustBe(provisionerName)
	root.at("reclaimPolicy").oneOf("", "Delete", "Retain")
	root.at("volumeBindingMode").oneOf("Immediate", "WaitForFirstConsumer")
}

func checkRuntimeClass(root *field) {
	root.at("handler").mustBe(dnsLabel)
	checkLabels(root.at("scheduling", "nodeSelector"))
	for toleration := range root.at("scheduling", "tolerations").each() {
		checkToleration(toleration)
	}
}

func checkIngressClass(spec *field) {
	spec.at("controller").mustBe(controllerName)
	parameters := spec.at("parameters")
	if !parameters.isSet() {
		return
	}
	parameters.at("kind").require()
	parameters.at("name").require()
	parameters.at("scope").oneOf("Cluster", "Namespace")
	if parameters.Get("scope").Text() == "Namespace" {
		parameters.at("namespace").mustBe(dnsLabel)
	} else {
		parameters.at("namespace").forbid("unless scope is Namespace")
	}
}
