package slot

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/text/lazy"
	"refit/internal/text/suggest"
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

// place is where a workload has one of the [Fields]: in itself, its pod's spec or its container.
type place struct {
	setting string
	within  path
	key     string
}

// kind is what a value at the place must be.
func (p place) kind() tree.Kind {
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

// places has the fields that hold others first. A nil within is the container.
var places = []place{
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
	for _, p := range places {
		names = append(names, p.setting)
	}
	return names
}

// Fault is a mistake in a row.
type Fault struct {
	// Path leads from the row to the key at fault.
	Path          tree.Path
	Problem, Hint string
}

// Check returns the first mistake in a row that its types do not rule out, or nil.
func (r *Row) Check() *Fault {
	switch {
	case r.Kind == "" || strings.Contains(r.Kind, wildcard):
		return &Fault{nil, "this row names no kind", "add one, such as kind: Cluster.postgresql.cnpg.io"}
	case r.At == "":
		return &Fault{nil, "this row has no at", "add the path of the component's block, such as at: spec"}
	case len(r.Each) > 0 && !strings.Contains(r.At+r.Component, "{}"):
		return &Fault{tree.Keys("each"), "neither at nor component has a {} to fill in", `write one, as in at: "spec.{}"`}
	case strings.Contains(r.Component, "#"):
		return &Fault{tree.Keys("component"), "a component's name cannot hold #", "choose another"}
	}
	row := tree.From(r)
	for _, list := range []string{"has", "lacks"} {
		for i, name := range row.Get(list).Texts() {
			if !slices.Contains(FieldNames(), name) {
				return &Fault{tree.Keys(list).Index(i), fmt.Sprintf("unknown field %q", name), suggest.Hint(name, FieldNames())}
			}
		}
	}
	return r.checkPaths(row)
}

func (r *Row) checkPaths(row *tree.Value) (fault *Fault) {
	check := func(key tree.Path, text string) {
		for _, word := range r.words() {
			if problem, hint := faultInPath(strings.ReplaceAll(text, "{}", word), key[0].Key == "at"); problem != "" && fault == nil {
				fault = &Fault{key, problem, hint}
			}
		}
	}
	for _, f := range row.Fields() {
		if slices.Contains([]string{"at", "template", "pod", "when", "unless"}, f.Key) || slices.Contains(FieldNames(), f.Key) {
			check(tree.Keys(f.Key), f.Value.Text())
		}
	}
	for _, group := range []string{"inherits", "adds"} {
		for _, f := range row.Get(group).Fields() {
			check(tree.Keys(group, f.Key), f.Value.Text())
		}
	}
	for i, text := range r.Containers {
		check(tree.Keys("containers").Index(i), text)
	}
	for _, text := range row.Get("requires").Keys() {
		check(tree.Keys("requires", text), text)
	}
	return fault
}

var positionInList = lazy.Regexp(`\[\d*\]`)

// faultInPath returns what is wrong with a path or its alternatives. Only that of a component's block may have a wildcard.
func faultInPath(text string, isOfBlock bool) (problem, hint string) {
	for alternative := range strings.SplitSeq(text, "|") {
		p := parsePath(strings.TrimSpace(alternative))
		switch {
		case len(p) == 0 || strings.Count(alternative, "[") != strings.Count(alternative, "]") || strings.Contains(alternative, ".."):
			return fmt.Sprintf("%q is not a path", text), "write it as spec.server.resources, or spec.pools[name=*] for a list"
		case positionInList().MatchString(alternative):
			return "a position in a list would not last", "pick the item by a field, as in [name=main], or [name=*] for each"
		case isOfBlock && alternative != text:
			return "at takes one path", "write a row for each"
		case !isOfBlock && slices.ContainsFunc(p, func(s step) bool { return s.key == wildcard }):
			return "only at can have a *", "name one key or item, as in containers[name=main]"
		}
	}
	return "", ""
}

// isOfOwnTemplate reports whether the row is about an object that is itself a workload.
func (r *Row) isOfOwnTemplate() bool {
	return r.Template != "" && slices.Equal(parsePath(r.At).join(r.Template), templatePath)
}
