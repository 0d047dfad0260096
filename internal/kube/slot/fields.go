package slot

import (
	"refit/internal/yaml/tree"
)

// workloadField says where a workload has one of the [Fields].
type workloadField struct {
	// setting is the name that rows give it.
	setting string
	// within is the map that holds key, or nil for a container.
	within path
	key    string
}

func (p workloadField) isOfContainer() bool { return p.within == nil }

// kind is what the field's value must be.
func (p workloadField) kind() tree.Kind {
	switch p.key {
	case "containers", "initContainers", "tolerations", "topologySpreadConstraints", "imagePullSecrets", "volumes", "env", "volumeMounts":
		return tree.List
	case "priorityClassName", "runtimeClassName", "schedulerName", "image", "imagePullPolicy":
		return tree.String
	case "replicas":
		return tree.Number
	}
	return tree.Map
}

// workloadFields starts with those that hold others, as [Slot.Write] needs.
var workloadFields = []workloadField{
	{"sidecars", podPath, "containers"}, {"initContainers", podPath, "initContainers"},
	{"nodeSelector", podPath, "nodeSelector"}, {"tolerations", podPath, "tolerations"},
	{"nodeAffinity", podPath.join("affinity"), "nodeAffinity"}, {"podAffinity", podPath.join("affinity"), "podAffinity"},
	{"podAntiAffinity", podPath.join("affinity"), "podAntiAffinity"},
	{"topologySpreadConstraints", podPath, "topologySpreadConstraints"}, {"priorityClassName", podPath, "priorityClassName"},
	{"runtimeClassName", podPath, "runtimeClassName"}, {"schedulerName", podPath, "schedulerName"},
	{"imagePullSecrets", podPath, "imagePullSecrets"}, {"podSecurityContext", podPath, "securityContext"}, {"volumes", podPath, "volumes"},
	{"podLabels", templatePath.join("metadata"), "labels"}, {"podAnnotations", templatePath.join("metadata"), "annotations"},
	{"replicas", parsePath("spec"), "replicas"},
	{"resources", nil, "resources"}, {"image", nil, "image"}, {"imagePullPolicy", nil, "imagePullPolicy"}, {"env", nil, "env"},
	{"securityContext", nil, "securityContext"}, {"volumeMounts", nil, "volumeMounts"},
}

// usualFields are taken to be in Pod unless a row says otherwise.
var usualFields = []string{"nodeSelector", "tolerations", "affinity", "priorityClassName"}

// FieldNames returns the names that Has and Lacks may hold.
func FieldNames() []string {
	names := []string{"affinity"}
	for _, p := range workloadFields {
		names = append(names, p.setting)
	}
	return names
}
