package snapshot

import (
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// Kind is a kind of object that a snapshot holds.
type Kind struct {
	schema.GroupKind
	// Resource is its name in a role.
	Resource string
	// Use says what cannot be judged without it.
	Use string

	// keep is all that is read of an object, and so all that a saved snapshot can give away.
	keep yamledit.Selection
}

// Kinds lists what a snapshot holds, in the order that it is saved in.
var Kinds = sync.OnceValue(func() []Kind {
	return []Kind{
		kind("Node.", "nodes", "where the pods can run",
			"metadata.labels spec.taints.key spec.taints.value spec.taints.effect spec.unschedulable status.allocatable status.capacity status.nodeInfo.kubeletVersion"),
		kind("NodePool.karpenter.sh", "nodepools", "the nodes that Karpenter could start",
			"spec.template.metadata.labels spec.template.spec.requirements spec.template.spec.taints spec.limits spec.replicas status.resources"),
		kind("PriorityClass.scheduling.k8s.io", "priorityclasses", "priority classes", "value globalDefault preemptionPolicy"),
		kind("RuntimeClass.node.k8s.io", "runtimeclasses", "runtime classes", "scheduling overhead"),
		kind("Namespace.", "namespaces", "the namespaces' Pod Security levels", "metadata.labels"),
		kind("LimitRange.", "limitranges", "limit ranges", "spec.limits"),
		kind("ResourceQuota.", "resourcequotas", "quotas", "spec.hard spec.scopes spec.scopeSelector status.used"),
		kind("ConfigMap.", "configmaps", "whether the ConfigMaps that the overlay mounts exist", ""),
		kind("Pod.", "pods", "the room that running pods take",
			"metadata.labels metadata.deletionTimestamp metadata.ownerReferences.kind metadata.ownerReferences.name metadata.ownerReferences.controller",
			"spec.nodeName spec.priority spec.hostNetwork spec.overhead spec.resources.requests spec.resources.limits",
			"spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution",
			under("spec.containers spec.initContainers",
				"name restartPolicy resources.requests resources.limits ports.containerPort ports.hostPort ports.hostIP ports.protocol"),
			// A pod that is being resized takes the larger of what it has and what it asks for.
			under("status.containerStatuses status.initContainerStatuses", "name resources.requests allocatedResources"),
			"status.phase status.conditions.type status.conditions.reason"),
	}
})

// IsMetadataOnly reports whether nothing but an object's metadata is read.
func (k Kind) IsMetadataOnly() bool { return len(k.keep) == len(selection(identity)) }

const identity = "apiVersion kind metadata.name metadata.namespace"

func kind(name, resource, use string, paths ...string) Kind {
	return Kind{schema.ParseGroupKind(name), resource, use, selection(append(paths, identity)...)}
}

func kindNamed(name string) (Kind, bool) {
	if i := slices.IndexFunc(Kinds(), func(k Kind) bool { return k.Kind == name }); i >= 0 {
		return Kinds()[i], true
	}
	return Kind{}, false
}

func under(parents, paths string) (joined string) {
	for parent := range strings.FieldsSeq(parents) {
		joined += " " + parent + "." + strings.Join(strings.Fields(paths), " "+parent+".")
	}
	return joined
}

// selection reads dotted paths, separated by spaces. A path leads through lists.
func selection(paths ...string) yamledit.Selection {
	all := yamledit.Selection{}
	for path := range strings.FieldsSeq(strings.Join(paths, " ")) {
		var one yamledit.Selection
		for _, key := range slices.Backward(strings.Split(path, ".")) {
			one = yamledit.Selection{key: one}
		}
		include(all, one)
	}
	return all
}

// include adds a copy of more to all.
func include(all, more yamledit.Selection) {
	for key, inner := range more {
		known, has := all[key]
		switch {
		case inner == nil:
			all[key] = nil
		case !has:
			all[key] = yamledit.Selection{}
			include(all[key], inner)
		case known != nil:
			include(known, inner)
		}
	}
}

// trim returns the selected part of a value.
func trim(value *tree.Value, keep yamledit.Selection) *tree.Value {
	switch {
	case keep == nil || value.IsScalar() || value.IsUnset():
		return value
	case value.Kind() == tree.List:
		return value.MapItems(func(item *tree.Value) *tree.Value { return trim(item, keep) })
	}
	fields := make([]tree.Field, 0, value.Len())
	for _, field := range value.Fields() {
		if inner, kept := keep[field.Key]; kept {
			fields = append(fields, tree.Field{Key: field.Key, Value: trim(field.Value, inner)})
		}
	}
	return tree.NewMap(fields...)
}
