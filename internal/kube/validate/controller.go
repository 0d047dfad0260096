package validate

import (
	"fmt"
	"slices"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

const defaultProgressDeadline = 600

// checkController checks what a built-in workload has around its pod template.
func checkController(w kube.Workload, root *field) {
	spec, template := root.at("spec"), root.follow(w.Template)
	switch w.Builtin {
	case "Pod":
		return
	case "Job":
		checkJob(spec)
		checkJobName(root.at("metadata", "name"), spec)
		return
	case "CronJob":
		checkCronJob(root)
		return
	case "Deployment":
		checkDeploymentStrategy(spec.at("strategy"))
		checkProgressDeadline(spec)
	case "DaemonSet":
		checkDaemonSetStrategy(spec.at("updateStrategy"))
	case "StatefulSet":
		checkStatefulSet(spec)
	}
	spec.notNegative("replicas", "minReadySeconds")
	if w.Builtin != "StatefulSet" {
		spec.notNegative("revisionHistoryLimit")
	}
	checkWorkloadSelector(w, spec.at("selector"), template.at("metadata", "labels"))
	if policy := template.at("spec", "restartPolicy"); policy.Text() == "Never" || policy.Text() == "OnFailure" {
		policy.refuse(fmt.Sprintf("a %s cannot have %s", w.Builtin, policy.described()), "use Always")
	}
	template.at("spec", "activeDeadlineSeconds").forbid("on the pods of a " + w.Builtin)
}

// defaultsSelector reports whether an object's API version takes a missing selector from the pod's labels.
func defaultsSelector(object *tree.Value) bool {
	return slices.Contains([]string{"v1", "extensions/v1beta1", "apps/v1beta1", "apps/v1beta2"}, object.Get("apiVersion").Text())
}

func checkWorkloadSelector(w kube.Workload, selector, labels *field) {
	if w.Builtin != "ReplicationController" {
		checkLabelSelector(selector)
	}
	checkSelectsOwnPods(selector, labels)
	isDefaulted := selector.IsEmpty() && defaultsSelector(w.Value) && labels.Len() > 0
	if !isDefaulted && len(requirementsOf(selector.Value)) == 0 {
		selector.refuse("the selector is empty", "select the pods by at least one of their labels")
	}
}

func checkProgressDeadline(spec *field) {
	deadline, minReady := spec.at("progressDeadlineSeconds"), spec.at("minReadySeconds")
	seconds, atFault := deadline.intOr(defaultProgressDeadline), deadline
	if deadline.IsUnset() {
		atFault = minReady
	}
	if seconds <= minReady.intOr(0) {
		atFault.refuse(fmt.Sprintf("progressDeadlineSeconds %d is not above minReadySeconds %d", seconds, minReady.intOr(0)), "raise progressDeadlineSeconds")
	}
}

func checkStatefulSet(spec *field) {
	checkStatefulSetStrategy(spec.at("updateStrategy"))
	spec.at("serviceName").isEmptyOr(dnsLabel)
	spec.at("podManagementPolicy").oneOf("", "OrderedReady", "Parallel")
	spec.at("ordinals").notNegative("start")
	for policy := range spec.at("persistentVolumeClaimRetentionPolicy").each() {
		policy.oneOf("", "Retain", "Delete")
	}
	for claim := range spec.at("volumeClaimTemplates").each() {
		checkClaim(claim.at("spec"))
	}
}

func checkLength(f *field, limit int) {
	if len(f.Text()) > limit {
		f.refuse(fmt.Sprintf("%s is longer than %d characters", f.described(), limit), "shorten it")
	}
}
