package kube

import (
	"slices"

	"refit/internal/yaml/tree"
)

// Layout says where a kind of workload keeps the things that refit edits.
type Layout struct {
	// Builtin is the kind's name if Kubernetes defines it, and "" for a custom resource.
	Builtin string
	// Template leads to the pod's metadata and spec. It is empty for a Pod.
	Template    tree.Path
	HasReplicas bool
	// StrategyKey is the field of spec that holds the update strategy, if the kind has one.
	StrategyKey string

	// The rest is for custom resources.

	// PerNode is set if the operator runs one pod on each node.
	PerNode bool
	// HasField reports whether a component has a place for the part at path, or for some of it. Nil means all parts.
	HasField func(w Workload, path tree.Path) bool
	// SelectsByAffinity is set if node affinity has to stand in for a nodeSelector.
	SelectsByAffinity bool
	// OperatorLabels are on the pods, besides those in the template.
	OperatorLabels *tree.Value
	// DefaultContainer is set if the first container has no name, to the one that the operator gives it.
	DefaultContainer string

	groups []string
}

var (
	specTemplate = tree.Keys("spec", "template")
	appsGroups   = []string{"apps", "extensions"}

	builtinLayouts = []*Layout{
		{Builtin: "Deployment", groups: appsGroups, Template: specTemplate, HasReplicas: true, StrategyKey: "strategy"},
		{Builtin: "DaemonSet", groups: appsGroups, Template: specTemplate, StrategyKey: "updateStrategy"},
		{Builtin: "StatefulSet", groups: appsGroups, Template: specTemplate, HasReplicas: true, StrategyKey: "updateStrategy"},
		{Builtin: "ReplicaSet", groups: appsGroups, Template: specTemplate, HasReplicas: true},
		{Builtin: "ReplicationController", groups: []string{""}, Template: specTemplate, HasReplicas: true},
		{Builtin: "Job", groups: []string{"batch", "extensions"}, Template: specTemplate},
		{Builtin: "CronJob", groups: []string{"batch"}, Template: tree.Keys("spec", "jobTemplate", "spec", "template")},
		{Builtin: "Pod", groups: []string{""}},
	}
)

// WorkloadKinds lists the kinds of workload that Kubernetes defines.
func WorkloadKinds() []string {
	kinds := make([]string, len(builtinLayouts))
	for i, layout := range builtinLayouts {
		kinds[i] = layout.Builtin
	}
	return kinds
}

// BuiltinLayout returns the layout of a workload kind that Kubernetes defines, or nil.
func BuiltinLayout(group, kind string) *Layout {
	for _, layout := range builtinLayouts {
		if layout.Builtin == kind && slices.Contains(layout.groups, group) {
			return layout
		}
	}
	return nil
}

// customLayout goes by what a custom resource shows, since refit has no schema for it.
func customLayout(object *tree.Value) *Layout {
	if object.At(specTemplate).Get("spec", "containers").Kind() != tree.List {
		return nil
	}
	spec, kind := object.Get("spec"), object.Get("kind").Text()
	scales := slices.Contains([]string{"Rollout", "DeploymentConfig", "CloneSet", "StatefulSet"}, kind)
	return &Layout{Template: specTemplate, HasReplicas: scales || spec.Get("replicas") != nil}
}

// Workload is an object that runs pods, or a component of one in the same form.
type Workload struct {
	*Layout
	ID    ID
	Value *tree.Value
}

// AsWorkload returns object as a workload, if it is one.
func AsWorkload(object *tree.Value) (Workload, bool) {
	id := IDOf(object)
	layout := BuiltinLayout(GroupOf(object), id.Kind)
	if layout == nil {
		layout = customLayout(object)
	}
	return Workload{Layout: layout, ID: id, Value: object}, layout != nil
}

// With returns the same workload with another value.
func (w Workload) With(value *tree.Value) Workload {
	w.Value = value
	return w
}

// Set returns the workload with value at path; see [tree.Value.Set].
func (w Workload) Set(path tree.Path, value *tree.Value) Workload {
	return w.With(w.Value.Set(path, value))
}

// IsDaemonSet reports whether the workload runs one pod on each node.
func (w Workload) IsDaemonSet() bool { return w.ID.Kind == "DaemonSet" || w.PerNode }

// Has reports whether the workload's object has a place for the part at path, or for some of it.
func (w Workload) Has(path tree.Path) bool { return w.HasField == nil || w.HasField(w, path) }

// PodPath leads from the object to the pod's spec, and on through keys.
func (w Workload) PodPath(keys ...string) tree.Path {
	var short [4]string
	return w.Template.Key(append(append(short[:0], "spec"), keys...)...)
}

// Pod returns the pod's spec.
func (w Workload) Pod() *tree.Value { return w.Value.At(w.Template).Get("spec") }

// PodLabels returns the labels that the workload's pods carry.
func (w Workload) PodLabels() *tree.Value {
	labels := w.Value.At(w.Template).Get("metadata", "labels")
	for _, label := range w.OperatorLabels.Fields() {
		labels = labels.With(label.Key, label.Value)
	}
	return labels
}

// Replicas returns the number of replicas that the workload asks for, which defaults to 1.
func (w Workload) Replicas() int {
	if n, ok := w.Value.Get("spec", "replicas").Int(); ok {
		return int(n)
	}
	return 1
}

// Container is one container of a workload.
type Container struct {
	Name string
	// Init is set for an init container, sidecars included.
	Init  bool
	Value *tree.Value

	layout *Layout
	index  int
}

// Path leads from the object to the container, and on through keys. It is nil for a container that was not found.
func (c Container) Path(keys ...string) tree.Path {
	if c.layout == nil {
		return nil
	}
	list := "containers"
	if c.Init {
		list = "initContainers"
	}
	path := append(make(tree.Path, 0, len(c.layout.Template)+3+len(keys)), c.layout.Template...)
	path = append(path, tree.Step{Key: "spec"}, tree.Step{Key: list}, tree.Step{Index: c.index, IsIndex: true})
	for _, key := range keys {
		path = append(path, tree.Step{Key: key})
	}
	return path
}

// Image returns the container's image reference.
func (c Container) Image() string { return c.Value.Get("image").Text() }

// IsSidecar reports whether c is an init container that keeps running.
func (c Container) IsSidecar() bool { return c.Init && c.Value.Get("restartPolicy").Text() == "Always" }

// Containers returns the init containers and then the others, each in order.
func (w Workload) Containers() []Container {
	return slices.Collect(w.eachContainer)
}

func (w Workload) eachContainer(yield func(Container) bool) {
	pod := w.Pod()
	for _, list := range []string{"initContainers", "containers"} {
		for i, value := range pod.Get(list).Items() {
			c := Container{Name: value.Get("name").Text(), Init: list == "initContainers", Value: value, layout: w.Layout, index: i}
			if value.Kind() == tree.Map && !yield(c) {
				return
			}
		}
	}
}

// Container returns the container with the given name.
func (w Workload) Container(name string) (Container, bool) {
	for container := range w.eachContainer {
		if container.Name == name {
			return container, true
		}
	}
	return Container{}, false
}
