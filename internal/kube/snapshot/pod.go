package snapshot

import (
	"cmp"
	"crypto/sha256"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	resourcehelpers "k8s.io/component-helpers/resource"
	"k8s.io/utils/ptr"

	"refit/internal/yaml/tree"
)

// Pod is a pod that has not ended.
type Pod struct {
	// Node is "" while the pod waits for one.
	Name, Node string
	*PodTraits
}

// PodTraits is what a pod means for other pods. Replicas share one.
type PodTraits struct {
	Namespace string
	Labels    map[string]string
	// Owner is the pod's controller, or else the pod itself.
	Owner Owner
	// Requests and Limits are those of the whole pod.
	Requests, Limits corev1.ResourceList
	HostPorts        []corev1.ContainerPort
	AntiAffinity     []corev1.PodAffinityTerm
	Priority         int32
	Deleted          *metav1.Time
}

// Owner names an object in a pod's namespace.
type Owner struct{ Kind, Name string }

var (
	namePath     = tree.Keys("metadata", "name")
	nodeNamePath = tree.Keys("spec", "nodeName")
)

func (s *Snapshot) addPod(object *tree.Value) error {
	if phase := corev1.PodPhase(object.Get("status", "phase").Text()); phase == corev1.PodSucceeded || phase == corev1.PodFailed {
		return nil
	}
	shared := object.Set(nodeNamePath, nil)
	if slices.ContainsFunc(object.Get("metadata", "ownerReferences").Items(), func(owner *tree.Value) bool { return owner.Get("controller").IsTrue() }) {
		shared = shared.Set(namePath, nil)
	}
	key := sha256.Sum256([]byte(shared.String()))
	if s.traits[key] == nil {
		var pod corev1.Pod
		if err := decode(object, &pod); err != nil {
			return err
		}
		s.traits[key] = traitsOf(&pod)
	}
	s.Pods = append(s.Pods, Pod{object.At(namePath).Text(), object.At(nodeNamePath).Text(), s.traits[key]})
	return nil
}

func traitsOf(pod *corev1.Pod) *PodTraits {
	t := &PodTraits{
		Namespace: cmp.Or(pod.Namespace, metav1.NamespaceDefault), Labels: pod.Labels, Owner: Owner{"Pod", pod.Name},
		Requests:  resourcehelpers.PodRequests(pod, resourcehelpers.PodResourcesOptions{UseStatusResources: true}),
		Limits:    resourcehelpers.PodLimits(pod, resourcehelpers.PodResourcesOptions{}),
		HostPorts: HostPorts(&pod.Spec), Priority: ptr.Deref(pod.Spec.Priority, 0), Deleted: pod.DeletionTimestamp,
	}
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
		t.Owner = Owner{owner.Kind, owner.Name}
	}
	if affinity := pod.Spec.Affinity; affinity != nil && affinity.PodAntiAffinity != nil {
		t.AntiAffinity = affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	return t
}

// HostPorts returns the ports that a pod holds on its node for as long as it runs. One on every address has no HostIP.
func HostPorts(spec *corev1.PodSpec) (ports []corev1.ContainerPort) {
	for i, container := range slices.Concat(spec.Containers, spec.InitContainers) {
		if i >= len(spec.Containers) && ptr.Deref(container.RestartPolicy, "") != corev1.ContainerRestartPolicyAlways {
			continue
		}
		for _, port := range container.Ports {
			if spec.HostNetwork {
				port.HostPort = cmp.Or(port.HostPort, port.ContainerPort)
			}
			if port.HostIP == "0.0.0.0" {
				port.HostIP = ""
			}
			port.Name, port.Protocol = "", cmp.Or(port.Protocol, corev1.ProtocolTCP)
			if port.HostPort > 0 {
				ports = append(ports, port)
			}
		}
	}
	return ports
}

// object returns a Pod with these traits, and one container that stands for all.
func (t *PodTraits) object() *tree.Value {
	pod := corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Name: t.Owner.Name, Namespace: t.Namespace, Labels: t.Labels, DeletionTimestamp: t.Deleted},
		Spec: corev1.PodSpec{Priority: &t.Priority, Containers: []corev1.Container{
			{Name: "all", Ports: t.HostPorts, Resources: corev1.ResourceRequirements{Requests: t.Requests, Limits: t.Limits}},
		}},
	}
	if t.Owner.Kind != "Pod" {
		pod.OwnerReferences = []metav1.OwnerReference{{Kind: t.Owner.Kind, Name: t.Owner.Name, Controller: new(true)}}
	}
	if len(t.AntiAffinity) > 0 {
		pod.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: t.AntiAffinity}}
	}
	kind, _ := kindNamed("Pod")
	return trim(tree.From(pod), kind.keep).With("status", nil)
}
