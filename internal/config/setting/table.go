package setting

import (
	"reflect"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube"
)

// The groups that settings are listed under.
const (
	Placement  = "Placement"
	Scheduling = "Scheduling"
	Resources  = "Resources"
	Images     = "Images"
	Runtime    = "Runtime"
	Security   = "Security"
	Metadata   = "Metadata"
)

var (
	text      = reflect.TypeFor[string]()
	stringMap = reflect.TypeFor[map[string]string]()
)

// table drives the parser, merging, drift, capture, the schema, the reference and the UI.
// It is filled in init because some rows lead back to it.
var table []*Setting

func init() {
	table = []*Setting{
		{Key: "controlPlane", Scope: Pod, Shape: Intent, Group: Placement, Type: reflect.TypeFor[controlPlane](), applyIntent: applyControlPlane,
			Help: "`portable` makes a vendor's pin to the control plane work on every distribution, and leaves other workloads alone. `pin` pins in that way regardless. `unpin` takes the pin away, for a hosted control plane."},
		{Key: "nodeSelector", Scope: Pod, Shape: Map, Group: Placement, Type: stringMap,
			Help: "Labels that a node must have. Merged key by key."},
		{Key: "tolerations", Scope: Pod, Shape: KeyedList, Group: Placement, Type: reflect.TypeFor[[]corev1.Toleration](), NameKey: "key", identity: tolerationIdentity, merge: mergeTolerations,
			Help: "Taints that the pods put up with. Added to the vendor's; one with the same key, operator, value and effect is updated."},
		{Key: "affinity", Scope: Pod, Shape: Affinity, Group: Placement, Type: reflect.TypeFor[corev1.Affinity](), merge: mergeAffinity,
			Help: "Nodes and pods to run with or away from. Added to the vendor's; required node terms are ANDed with theirs. An anti-affinity term with no `labelSelector` means this workload's own pods."},
		{Key: "topologySpreadConstraints", Scope: Pod, Shape: KeyedList, Group: Placement, Type: reflect.TypeFor[[]corev1.TopologySpreadConstraint](), NameKey: "topologyKey", identity: spreadIdentity, merge: mergeSpread,
			Help: "How evenly the pods spread over hosts or zones. Merged by `topologyKey` and `whenUnsatisfiable`. No `labelSelector` means this workload's own pods."},

		{Key: "availability", Scope: Workload, Shape: Intent, Group: Scheduling, Type: reflect.TypeFor[availability](), fieldIn: replicasField, applyIntent: applyAvailability,
			Help: "`high` gives at least 2 replicas, spread over hosts, that can still roll; only an exact name raises a count of 1. `single` gives at most 1 replica that can roll on one node."},
		{Key: "replicas", Scope: Workload, Group: Scheduling, Type: reflect.TypeFor[int32](), OrType: reflect.TypeFor[perNode](), fieldIn: replicasField, merge: mergeReplicas,
			Help: "The number of pods, or `per-node` for as many as the node list has eligible nodes. Replaces the vendor's."},
		{Key: "disruptionBudget", Scope: Workload, Shape: Intent, Group: Scheduling, Type: reflect.TypeFor[disruptionBudget](), fieldIn: budgetField, check: checkBudget, applyIntent: applyBudget,
			Help: "`minAvailable` or `maxUnavailable`: changes the vendor's PodDisruptionBudget, or adds one that selects the workload's pods. It skips a workload whose pods could then never be drained."},
		{Key: "strategy", Scope: Workload, Shape: Tree, Group: Scheduling, Type: reflect.TypeFor[strategy](), fieldIn: strategyField,
			Help: "How pods are replaced; this is `updateStrategy` in the kinds that call it so. Merged key by key, and a type that does not roll drops `rollingUpdate`."},
		{Key: "priorityClassName", Scope: Pod, Group: Scheduling, Type: text,
			Help: "The PriorityClass of the pods. Replaces the vendor's."},
		{Key: "preemptionPolicy", Scope: Pod, Group: Scheduling, Type: reflect.TypeFor[corev1.PreemptionPolicy](),
			Help: "Whether the pods may evict others of lower priority. It must agree with the PriorityClass. Replaces the vendor's."},
		{Key: "runtimeClassName", Scope: Pod, Group: Scheduling, Type: text,
			Help: "The RuntimeClass that runs the containers. Replaces the vendor's."},
		{Key: "schedulerName", Scope: Pod, Group: Scheduling, Type: text,
			Help: "The scheduler that places the pods. Replaces the vendor's."},

		{Key: "resources", Scope: Container, Shape: Tree, Group: Resources, Type: reflect.TypeFor[corev1.ResourceRequirements](),
			Help: "Requests and limits. Merged key by key; an equal quantity in other units is no change."},

		{Key: "image", Scope: Container, Shape: Image, Group: Images, Type: reflect.TypeFor[imageParts](), OrType: text, merge: mergeImage,
			Help: "A whole reference, or any of `repository`, `tag` and `digest`. With `repository` alone the vendor's next tag still arrives. A new `tag` drops the vendor's digest."},
		{Key: "imagePullPolicy", Scope: Container, Group: Images, Type: reflect.TypeFor[corev1.PullPolicy](),
			Help: "When the node pulls the image. Replaces the vendor's."},
		{Key: "imagePullSecrets", Scope: Pod, Shape: KeyedList, Group: Images, Type: reflect.TypeFor[[]corev1.LocalObjectReference](), NameKey: "name",
			Help: "Secrets with registry credentials. Added by name."},
		{Key: "imageMirrors", Scope: Pod, Shape: Intent, Group: Images, Type: stringMap, applyIntent: applyMirrors,
			Help: "Image prefixes, each with the prefix to use instead. Rewrites images, and variables and flags that hold them, on path boundaries; `redis` counts as `docker.io/library/redis`. The prefix `\"*\"` takes all other images."},

		{Key: "env", Scope: Container, Shape: KeyedList, Group: Runtime, Type: reflect.TypeFor[[]corev1.EnvVar](), NameKey: "name", merge: mergeEnv,
			Help: "Environment variables. Merged by name; an entry replaces the vendor's whole."},
		{Key: "args", Scope: Container, Shape: Flags, Group: Runtime, Type: reflect.TypeFor[[]string](),
			Help: "Flags, merged by name wherever the vendor has them, in `args` or `command`, and else appended. `--flag+=a,b` keeps the vendor's comma-separated values, and adds yours. Refused for a flag that the vendor repeats, and under `sh -c`."},
		{Key: "proxy", Scope: Pod, Shape: Intent, Group: Runtime, Type: reflect.TypeFor[proxy](), applyIntent: applyProxy,
			Help: "Sets both spellings of the proxy variables in every container, from `http`, `https` and `noProxy`. The vendor's `noProxy` entries stay. `exemptCluster: true` adds the API server and the release's Services."},
		{Key: "caBundle", Scope: Pod, Shape: Intent, Group: Runtime, Type: reflect.TypeFor[caBundle](), applyIntent: applyCABundle,
			Help: "Mounts `key` of `configMap` read-only at `mountPath` in every container: as that file if the path has an extension, and else inside that folder. `trust` points `curl`, `go`, `node` or `python` at it."},
		{Key: "hostPaths", Scope: Pod, Shape: Intent, Group: Runtime, Type: stringMap, check: checkHostPaths, applyIntent: applyHostPaths,
			Help: "Folders of the host, such as the kubelet's, each with its new place. Moves hostPath volumes, and each mount, flag or variable that refers to that folder on the node."},
		{Key: "configHash", Scope: Pod, Shape: Intent, Group: Runtime, Type: reflect.TypeFor[bool](), applyIntent: applyConfigHash,
			Help: "Annotates the pods with a hash of the release's ConfigMaps and Secrets that they use, so that a change to one rolls them."},

		{Key: "podSecurityContext", Scope: Pod, Shape: Tree, Group: Security, Type: reflect.TypeFor[corev1.PodSecurityContext](), field: []string{"spec", "securityContext"},
			Help: "The pod's security context. Merged key by key; lists are joined."},
		{Key: "podSecurity", Scope: Pod, Shape: Intent, Group: Security, Type: reflect.TypeFor[securityLevel](), applyIntent: applyPodSecurity,
			Help: "`baseline` or `restricted`: fills in what that Pod Security level needs, in every container. A pod that asks for something which the level forbids is left as it is, with the reason."},
		{Key: "securityContext", Scope: Container, Shape: Tree, Group: Security, Type: reflect.TypeFor[corev1.SecurityContext](),
			Help: "The container's security context. Merged key by key; lists are joined."},

		{Key: "labels", Scope: Workload, Shape: Map, Group: Metadata, Type: stringMap, field: []string{"metadata", "labels"},
			Help: "Labels of the workload itself. Merged key by key."},
		{Key: "annotations", Scope: Workload, Shape: Map, Group: Metadata, Type: stringMap, field: []string{"metadata", "annotations"},
			Help: "Annotations of the workload itself. Merged key by key."},
		{Key: "podLabels", Scope: Pod, Shape: Map, Group: Metadata, Type: stringMap, field: []string{"metadata", "labels"},
			Help: "Labels of the pods. Merged key by key. The selector never changes, so the labels that it uses must stay."},
		{Key: "podAnnotations", Scope: Pod, Shape: Map, Group: Metadata, Type: stringMap, field: []string{"metadata", "annotations"},
			Help: "Annotations of the pods. Merged key by key."},
	}
}

func replicasField(w kube.Workload) []string {
	if !w.HasReplicas {
		return nil
	}
	return []string{"spec", "replicas"}
}

func strategyField(w kube.Workload) []string {
	if w.StrategyKey == "" {
		return nil
	}
	return []string{"spec", w.StrategyKey}
}
