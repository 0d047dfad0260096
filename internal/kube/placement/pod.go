package placement

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcehelpers "k8s.io/component-helpers/resource"
	helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/klog/v2"

	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/kube/snapshot"
	"refit/internal/yaml/tree"
)

// pod is a workload's pod as the scheduler gets it, after the defaults of the API server and the controller.
type pod struct {
	corev1.PodSpec
	workload kube.Workload

	// The rest is set by [pod.measure].
	traits *snapshot.PodTraits
	needs  needs
	// poolLabels is the nodeSelector in the order of its keys, without those of the platform.
	poolLabels []label
	// isLongRunning is unset for a pod that ends, as a Job's does.
	isLongRunning bool
}

type label struct{ key, value string }

// podOf reads as much of the pod as is well-formed; reporting the rest is validation's job.
func podOf(w kube.Workload) *pod {
	p := &pod{workload: w}
	apitypes.Decode(w.Pod(), &p.PodSpec)
	p.Affinity = cmp.Or(p.Affinity, &corev1.Affinity{})
	p.Affinity.NodeAffinity = cmp.Or(p.Affinity.NodeAffinity, &corev1.NodeAffinity{})
	p.Affinity.PodAffinity = cmp.Or(p.Affinity.PodAffinity, &corev1.PodAffinity{})
	p.Affinity.PodAntiAffinity = cmp.Or(p.Affinity.PodAntiAffinity, &corev1.PodAntiAffinity{})
	p.addDefaultTolerations()
	return p
}

func (p *pod) addDefaultTolerations() {
	add := func(effect corev1.TaintEffect, keys ...string) {
		for _, key := range keys {
			p.Tolerations = append(p.Tolerations, corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists, Effect: effect})
		}
	}
	add(corev1.TaintEffectNoExecute, corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable)
	if !p.workload.IsDaemonSet() {
		return
	}
	add(corev1.TaintEffectNoSchedule,
		corev1.TaintNodeDiskPressure, corev1.TaintNodeMemoryPressure, corev1.TaintNodePIDPressure, corev1.TaintNodeUnschedulable)
	if p.HostNetwork {
		add(corev1.TaintEffectNoSchedule, corev1.TaintNodeNetworkUnavailable)
	}
}

// replicas returns how many pods run at once, for any kind but a DaemonSet.
func (p *pod) replicas() int {
	w := p.workload
	if w.Builtin != "Job" && w.Builtin != "CronJob" {
		return max(w.Replicas(), 0)
	}
	job := w.Value.At(w.Template[:len(w.Template)-1])
	pods, ok := job.Get("parallelism").Int()
	if !ok {
		pods = 1
	}
	if completions, ok := job.Get("completions").Int(); ok {
		pods = min(pods, completions)
	}
	return int(max(pods, 0))
}

// isScheduled is false for a pod that names its node, and so meets only the kubelet's checks.
func (p *pod) isScheduled() bool { return p.NodeName == "" }

func (p *pod) tolerates(taint corev1.Taint) bool {
	const comparisonOperators = false // Gt and Lt in tolerations are off by default in every version that refit knows
	return helpers.TolerationsTolerateTaint(klog.Logger{}, p.Tolerations, &taint, comparisonOperators)
}

// isBlockedBy reports whether taint keeps the pod off a node.
func (p *pod) isBlockedBy(taint corev1.Taint) bool {
	heedsNoSchedule := p.isScheduled() || p.workload.IsDaemonSet()
	applies := taint.Effect == corev1.TaintEffectNoExecute || taint.Effect == corev1.TaintEffectNoSchedule && heedsNoSchedule
	return applies && !p.tolerates(taint)
}

// measure works out what the pod means for other pods.
func (p *pod) measure() {
	id := p.workload.ID
	p.traits = &snapshot.PodTraits{
		Namespace: p.namespace(), Labels: p.labelsOf("new", "first"), Owner: snapshot.Owner{Kind: id.Kind, Name: id.Name},
		Requests: p.requests(), HostPorts: snapshot.HostPorts(&p.PodSpec),
		Limits: resourcehelpers.PodLimits(&corev1.Pod{Spec: p.PodSpec}, resourcehelpers.PodResourcesOptions{}),
	}
	p.needs = needsOf(p.traits.Requests)
	for _, key := range slices.Sorted(maps.Keys(p.NodeSelector)) {
		if !slices.Contains(platformLabels, key) {
			p.poolLabels = append(p.poolLabels, label{key, p.NodeSelector[key]})
		}
	}
	p.isLongRunning = cmp.Or(p.RestartPolicy, corev1.RestartPolicyAlways) == corev1.RestartPolicyAlways && id.Kind != "Job" && id.Kind != "CronJob"
}

// hostPort returns a port that the pod holds on its node, or 0.
func (p *pod) hostPort() int32 {
	if len(p.traits.HostPorts) == 0 {
		return 0
	}
	return p.traits.HostPorts[0].HostPort
}

// shrink drops all but what bears on other pods, so that the pods of a large release can be kept.
func (p *pod) shrink() {
	p.PodSpec = corev1.PodSpec{
		NodeName: p.NodeName, NodeSelector: p.NodeSelector, Affinity: p.Affinity, Tolerations: p.Tolerations,
		TopologySpreadConstraints: p.TopologySpreadConstraints,
	}
	p.workload = p.workload.With(tree.NewMap().Set(p.workload.Template.Key("metadata", "labels"), p.workload.PodLabels()))
}
