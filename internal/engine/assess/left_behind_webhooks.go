package assess

import (
	"cmp"
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/leftbehind"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// podLoss is an edit after which a Service may have to do without a workload's pods.
type podLoss struct {
	// labels are the vendor's.
	labels *tree.Value
	// finding has the target, setting and place of the edit.
	finding finding.Finding
}

// podLossOf returns nil unless the workload is dropped, scaled to zero, or loses a pod label.
func podLossOf(c *Context, w *Workload) *podLoss {
	if w.Vendor.Replicas() == 0 {
		return nil
	}
	f := finding.New(finding.LeftBehind, w.ID, "")
	if w.Object.IsDropped() {
		f.Origin = dropOrigin(c, w.Object.Source)
	} else if w.Result.Replicas() == 0 {
		f = w.blame(c, f, tree.Keys("spec", "replicas"))
	} else if lost, isLost := firstUnmet(w.Vendor.PodLabels(), w.Result.PodLabels()); isLost {
		f = w.blame(c, f, w.Vendor.Template.Key("metadata", "labels", lost.Key))
	} else {
		return nil
	}
	return &podLoss{w.Vendor.PodLabels(), f}
}

// checkWebhookBackends reports a webhook or APIService whose Service the overlay leaves without pods.
// It parses nothing unless pods are lost or a Service is patched.
func checkWebhookBackends(c *Context, r *Release) (found []finding.Finding) {
	var losses []*podLoss
	isServicePatched := false
	for _, s := range r.Summaries {
		losses = append(losses, s.podLosses...)
		isServicePatched = isServicePatched || s.Source.ID.HasKind("Service.") && len(c.Matches.PatchesOf(s.Source)) > 0
	}
	if len(losses) == 0 && !isServicePatched {
		return nil
	}
	services, calls := calledServices(c)
	for _, service := range services {
		f, isLost := lostBackend(c, service, losses)
		if !isLost {
			continue
		}
		if harmful := slices.DeleteFunc(slices.Clone(calls[service]), func(call leftbehind.Call) bool { return !call.Harmful }); len(harmful) > 0 {
			calls[service] = harmful
		} else {
			f = f.As(finding.Note)
		}
		const named = 3
		for _, call := range calls[service][:min(named, len(calls[service]))] {
			f = f.WithDetail("%s", call.Consequence)
		}
		if more := len(calls[service]) - named; more > 0 {
			f = f.WithDetail("%d more depend on it", more)
		}
		found = append(found, f.WithHint("keep a pod behind it, or drop or patch what calls it under objects"))
	}
	return found
}

// calledServices returns the release's Services that the API server calls under the overlay, in order.
func calledServices(c *Context) (services []*release.Object, calls map[*release.Object][]leftbehind.Call) {
	calls = map[*release.Object][]leftbehind.Call{}
	for _, object := range c.Release.Objects() {
		if !leftbehind.MayCall(object.ID, object.Document.Body) {
			continue
		}
		for _, call := range leftbehind.CallsOf(c.Plan.Object(object, object.Parse()).Unmoved) {
			service := cmp.Or(c.Release.Find(call.Service), c.Release.Find(kube.ID{Kind: "Service", Name: call.Service.Name}))
			if service == nil {
				continue
			}
			if calls[service] == nil {
				services = append(services, service)
			}
			calls[service] = append(calls[service], call)
		}
	}
	return services, calls
}

// lostBackend words how a Service that had pods comes to have none.
func lostBackend(c *Context, service *release.Object, losses []*podLoss) (f finding.Finding, isLost bool) {
	edited, name := c.Plan.Object(service, service.Parse()), service.ID.Name
	f = finding.New(finding.LeftBehind, service.ID, "")
	i := slices.IndexFunc(losses, func(loss *podLoss) bool {
		return kube.MayShareNamespace(loss.finding.Target.Namespace, service.ID.Namespace) && leftbehind.Selects(edited.Vendor, loss.labels)
	})
	switch selector := tree.Keys("spec", "selector"); {
	case edited.IsDropped():
		f.Problem, f.Origin = "Service "+name+" is dropped, but the API server still calls it", dropOrigin(c, service)
		return f, true
	case kube.IDOf(edited.Unmoved).Name != name:
		f.Problem, f.Origin = "Service "+name+" is renamed, but the API server still calls it", lastPatch(c, service).Key("patch")
		return f, true
	case edited.Unmoved.At(selector).IsEmpty():
		return f, false // its endpoints are kept by hand
	case i >= 0:
		f = losses[i].finding
	case !tree.Equal(edited.Vendor.At(selector), edited.Unmoved.At(selector)):
		f = f.At(selector.String(), lastPatch(c, service).Key("patch").Join(selector))
	default:
		return f, false
	}
	f.Problem = "Service " + name + " is left with no pods"
	return f, !hasPods(c, edited.Unmoved)
}

func hasPods(c *Context, service *tree.Value) bool {
	namespace := kube.IDOf(service).Namespace
	return slices.ContainsFunc(c.Release.Workloads(), func(w *release.Workload) bool {
		if !kube.MayShareNamespace(w.ID.Namespace, namespace) || !c.Matches.Reaches(w.Object) && !leftbehind.Selects(service, w.PodLabels()) {
			return false
		}
		edited := c.Plan.Object(w.Object, w.Object.Parse())
		return !edited.IsDropped() && w.In(edited.Unmoved).Replicas() > 0 && leftbehind.Selects(service, w.In(edited.Unmoved).PodLabels())
	})
}
