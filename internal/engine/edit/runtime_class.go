package edit

import (
	"refit/internal/kube"
)

// AsAdmitted returns w as the scheduler gets its pods, with the selector, tolerations and overhead
// that admission adds from a RuntimeClass, and the resources from a LimitRange. It is for placement, and never for output.
func (p *Plan) AsAdmitted(w kube.Workload) kube.Workload {
	w = p.Neighbours.WithDefaultResources(w)
	class := p.Neighbours.RuntimeClass(w.Pod().Get("runtimeClassName").Text())
	if class == nil {
		return w
	}
	for _, label := range class.Get("scheduling", "nodeSelector").Fields() {
		w = w.Set(w.PodPath("nodeSelector", label.Key), label.Value)
	}
	if tolerations := class.Get("scheduling", "tolerations").Items(); len(tolerations) > 0 {
		w = w.Set(w.PodPath("tolerations"), w.Pod().Get("tolerations").Append(tolerations...))
	}
	// Without the name, placement has no unknown class to warn of.
	return w.Set(w.PodPath("overhead"), class.Get("overhead", "podFixed")).Set(w.PodPath("runtimeClassName"), nil)
}
