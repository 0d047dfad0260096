// Package leftbehind compares a workload before and after an edit, and finds what had to change with it
// and did not: a heap size above the new limit, a probe on the old port. Kubernetes accepts all of these.
package leftbehind

import (
	"slices"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// Problem is one thing that an edit leaves behind.
type Problem struct {
	// Harmful is set where harm is likely. Anything else may well be meant.
	Harmful bool
	// UnlessPlaced is set if a node that takes the pod disproves the problem.
	UnlessPlaced bool
	// Path leads from the edited object to what the edit changed.
	Path          tree.Path
	Problem, Hint string
}

// edit is one workload before and after, under one identity.
type edit struct {
	before, after kube.Workload
	release       *Release
}

var checks = []func(edit) []Problem{
	checkMemorySizes,
	checkPorts,
	checkNewHealthPorts,
	checkReplicaCounts,
	checkHostPaths,
	checkClusterDNS,
	checkSingleWriters,
	checkResizers,
	checkVerticalAutoscalers,
	checkControlPlaneLabels,
}

// Find returns what the edit leaves behind. A flaw that the workload had before is not among it.
func Find(before, after kube.Workload, release *Release) (problems []Problem) {
	for _, check := range checks {
		problems = append(problems, check(edit{before, after, release})...)
	}
	return problems
}

// containerEdit is one container before and after.
type containerEdit struct{ before, after kube.Container }

// touches is a quick test of whether the edit may have changed any of some fields of the pod's spec.
func (e edit) touches(keys ...string) bool {
	before, after := e.before.Pod(), e.after.Pod()
	return slices.ContainsFunc(keys, func(key string) bool { return before.Get(key) != after.Get(key) })
}

// changedContainers returns the containers that both sides have, and that differ.
func (e edit) changedContainers() (changed []containerEdit) {
	if !e.touches("containers", "initContainers") {
		return nil
	}
	for _, after := range e.after.Containers() {
		if before, had := e.before.Container(after.Name); had && before.Value != after.Value {
			changed = append(changed, containerEdit{before, after})
		}
	}
	return changed
}

func (c containerEdit) changes(keys ...string) bool {
	return !tree.Equal(c.before.Value.Get(keys...), c.after.Value.Get(keys...))
}

func (c containerEdit) changesTexts() bool {
	return c.changes("env") || c.changes("command") || c.changes("args")
}

var replicasPath = tree.Keys("spec", "replicas")
