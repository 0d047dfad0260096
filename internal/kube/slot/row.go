package slot

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/yaml/tree"
)

// Row says where one kind of custom resource keeps the settings of a component. docs/kinds.md describes each key.
//
// A path leads on from At or, if it starts with a dot, from the object's root. "A | B" is A if that is set, and else B.
type Row struct {
	Kind      string `json:"kind"`
	Component string `json:"component,omitempty"`
	At        string `json:"at,omitempty"`
	// Each repeats the row, with each of these in place of {}.
	Each []string `json:"each,omitempty"`
	// Always is set if the component runs even where At is absent.
	Always bool `json:"always,omitempty"`
	// When and Unless are PATH or PATH=VALUE.
	When      string `json:"when,omitempty"`
	Unless    string `json:"unless,omitempty"`
	DaemonSet bool   `json:"daemonSet,omitempty"`

	// Template leads to a pod template. Without one, Pod leads to the usual fields, less Lacks and plus Has.
	Template string   `json:"template,omitempty"`
	Pod      string   `json:"pod,omitempty"`
	Has      []string `json:"has,omitempty"`
	Lacks    []string `json:"lacks,omitempty"`
	// Container names the operator's container. Containers leads to blocks that are each a container.
	Container  string   `json:"container,omitempty"`
	Containers []string `json:"containers,omitempty"`
	Fields     `json:",inline"`
	// ResourceNames lists the only resources that the kind takes.
	ResourceNames []string `json:"resourceNames,omitempty"`
	// JVMMemory is set if 512m means 512Mi.
	JVMMemory bool `json:"jvmMemory,omitempty"`

	// Defaults and Inherits apply while a field is unset. Adds leads to lists that apply as well as the field.
	Defaults Defaults `json:"defaults,omitzero"`
	Inherits Fields   `json:"inherits,omitzero"`
	Adds     Fields   `json:"adds,omitzero"`
	// OverriddenBy has, for a setting, the paths that take precedence over it for some of the pods.
	OverriddenBy map[string]string `json:"overriddenBy,omitempty"`
	// Requires holds values, as JSON or plain text, that the CRD demands once refit has made their parents.
	Requires map[string]string `json:"requires,omitempty"`
	// OperatorLabels are on the pods whatever the object says. {name} is the object's name.
	OperatorLabels map[string]string `json:"operatorLabels,omitempty"`

	// Instead says what to do about a setting that the component lacks.
	Instead map[string]string `json:"instead,omitempty"`
	Caveats []Caveat          `json:"caveats,omitempty"`
	// Unseen says what the operator adds that bears on placement.
	Unseen string `json:"unseen,omitempty"`
}

// Fields holds a path for each field that is not under its usual name.
type Fields struct {
	NodeSelector              string `json:"nodeSelector,omitempty"`
	Tolerations               string `json:"tolerations,omitempty"`
	Affinity                  string `json:"affinity,omitempty"`
	NodeAffinity              string `json:"nodeAffinity,omitempty"`
	PodAffinity               string `json:"podAffinity,omitempty"`
	PodAntiAffinity           string `json:"podAntiAffinity,omitempty"`
	TopologySpreadConstraints string `json:"topologySpreadConstraints,omitempty"`
	PriorityClassName         string `json:"priorityClassName,omitempty"`
	RuntimeClassName          string `json:"runtimeClassName,omitempty"`
	SchedulerName             string `json:"schedulerName,omitempty"`
	ImagePullSecrets          string `json:"imagePullSecrets,omitempty"`
	PodSecurityContext        string `json:"podSecurityContext,omitempty"`
	PodLabels                 string `json:"podLabels,omitempty"`
	PodAnnotations            string `json:"podAnnotations,omitempty"`
	Volumes                   string `json:"volumes,omitempty"`
	Sidecars                  string `json:"sidecars,omitempty"`
	InitContainers            string `json:"initContainers,omitempty"`
	Replicas                  string `json:"replicas,omitempty"`
	Resources                 string `json:"resources,omitempty"`
	Image                     string `json:"image,omitempty"`
	ImagePullPolicy           string `json:"imagePullPolicy,omitempty"`
	Env                       string `json:"env,omitempty"`
	SecurityContext           string `json:"securityContext,omitempty"`
	VolumeMounts              string `json:"volumeMounts,omitempty"`
}

// Defaults is what an operator, or its CRD, applies while a field is unset.
type Defaults struct {
	Tolerations []corev1.Toleration          `json:"tolerations,omitempty"`
	Resources   *corev1.ResourceRequirements `json:"resources,omitempty"`
}

// Caveat is what the user should know on giving one of some settings its first value.
type Caveat struct {
	Settings []string `json:"settings"`
	Text     string   `json:"text"`
	// Unless is a condition under which it does not apply.
	Unless string `json:"unless,omitempty"`
	// Replaces is KIND/PATH. The caveat is a warning if an object of that kind in the namespace has the path.
	Replaces string `json:"replaces,omitempty"`
	// Warning is set if something of the operator's is lost.
	Warning bool `json:"warning,omitempty"`
}

// Replaced splits [Caveat.Replaces].
func (c Caveat) Replaced() (kind string, at tree.Path) {
	kind, text, _ := strings.Cut(c.Replaces, "/")
	return kind, parsePath(text).resolve(nil)
}

// isAboutWholeObject reports whether the row is about an object that is itself a workload.
func (r *Row) isAboutWholeObject() bool {
	return r.Template != "" && slices.Equal(parsePath(r.At).join(r.Template), templatePath)
}
