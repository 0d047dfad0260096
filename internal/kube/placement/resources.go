package placement

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelpers "k8s.io/component-helpers/resource"

	"refit/internal/text/textfmt"
)

// unlimited is more pods than a workload can ask for.
const unlimited = math.MaxInt32

// requests returns what one pod takes from a node's allocatable, its place in the pod count included.
func (p *pod) requests() corev1.ResourceList {
	object := &corev1.Pod{Spec: *p.DeepCopy()}
	for _, containers := range [][]corev1.Container{object.Spec.InitContainers, object.Spec.Containers} {
		for i := range containers {
			defaultRequests(&containers[i].Resources, nil)
		}
	}
	if podLevel := object.Spec.Resources; podLevel != nil {
		fromContainers := resourcehelpers.AggregateContainerRequests(object, resourcehelpers.PodResourcesOptions{})
		// Huge pages cannot be overcommitted, so their limit always counts.
		maps.DeleteFunc(fromContainers, func(name corev1.ResourceName, _ resource.Quantity) bool {
			return strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
		})
		defaultRequests(podLevel, fromContainers)
	}
	requests := resourcehelpers.PodRequests(object, resourcehelpers.PodResourcesOptions{})
	requests[corev1.ResourcePods] = *resource.NewQuantity(1, resource.DecimalSI)
	return requests
}

// defaultRequests makes each limit the request, unless there is one already here or in elsewhere.
func defaultRequests(resources *corev1.ResourceRequirements, elsewhere corev1.ResourceList) {
	requests := corev1.ResourceList{}
	for name, limit := range resources.Limits {
		if _, requested := elsewhere[name]; !requested {
			requests[name] = limit
		}
	}
	maps.Copy(requests, resources.Requests)
	for name, quantity := range requests {
		quantity.RoundUp(resource.Milli)
		requests[name] = quantity
	}
	resources.Requests = requests
}

// amount returns quantity in the unit that the scheduler counts in.
func amount(name corev1.ResourceName, quantity resource.Quantity) int64 {
	switch {
	case quantity.CmpInt64(resource.MaxMilliValue) > 0:
		return math.MaxInt64
	case name == corev1.ResourceCPU:
		return quantity.MilliValue()
	}
	return quantity.Value()
}

// room is how many of a workload's pods an empty node holds.
type room struct {
	pods int
	// scarcest is the resource that runs out first.
	scarcest corev1.ResourceName
	// shortages says what the node lacks for even one pod.
	shortages []string
}

// roomsFor returns the room in each size of node. A node that states no size holds any number of pods.
func roomsFor(requests corev1.ResourceList, sizes []corev1.ResourceList) []room {
	names := slices.Sorted(maps.Keys(requests))
	rooms := make([]room, len(sizes))
	for i, size := range sizes {
		r := &rooms[i]
		r.pods = unlimited
		for _, name := range names {
			needed := amount(name, requests[name])
			if needed <= 0 || len(size) == 0 {
				continue
			}
			pods := int(min(max(amount(name, size[name]), 0)/needed, unlimited))
			if pods < r.pods {
				r.pods, r.scarcest = pods, name
			}
			if pods == 0 {
				r.shortages = append(r.shortages, shortage(name, requests[name], size[name]))
			}
		}
	}
	return rooms
}

func shortage(name corev1.ResourceName, request, allocatable resource.Quantity) string {
	if name == corev1.ResourcePods {
		return "allocatable allows no pods"
	}
	return fmt.Sprintf("the pod requests %s %s (allocatable is %s)", textfmt.Printable(string(name)), &request, Amount{name, amount(name, allocatable)})
}
