package engine

import (
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// service is a Service of the release, with its selector before and after the overlay.
type service struct {
	id            kube.ID
	before, after *tree.Value
}

type label struct{ key, value string }

// findServices files each Service under the first label of its selector, which all its pods have.
func (r *run) findServices() map[label][]service {
	services := map[label][]service{}
	for _, object := range r.Release.Objects() {
		if object.Group != "" || object.ID.Kind != "Service" {
			continue
		}
		if selector := object.Value().Get("spec", "selector"); len(selector.Fields()) > 0 {
			first := selector.Fields()[0]
			key := label{first.Key, first.Value.Text()}
			services[key] = append(services[key], service{object.ID, selector, r.patched(object).Get("spec", "selector")})
		}
	}
	return services
}

// firstUnmet returns a label of selector that labels lacks, if there is one.
func firstUnmet(selector, labels *tree.Value) (tree.Field, bool) {
	for _, wanted := range selector.Fields() {
		if !tree.Equal(wanted.Value, labels.Get(wanted.Key)) {
			return wanted, true
		}
	}
	return tree.Field{}, false
}

// judgeServices reports an edit of the pod's labels that takes the pods out of a Service.
func (e *objectEdit) judgeServices(vendor, result kube.Workload) {
	if _, isAnyLost := firstUnmet(vendor.PodLabels(), result.PodLabels()); !isAnyLost {
		return
	}
	for _, had := range vendor.PodLabels().Fields() {
		for _, s := range e.services()[label{had.Key, had.Value.Text()}] {
			isElsewhere := s.id.Namespace != vendor.ID.Namespace && s.id.Namespace != "" && vendor.ID.Namespace != ""
			if _, wasOutside := firstUnmet(s.before, vendor.PodLabels()); wasOutside || isElsewhere {
				continue
			}
			if lost, isOutside := firstUnmet(s.after, result.PodLabels()); isOutside {
				const format = "Service %s selects %s=%s, so it sends these pods no more traffic; keep the label, or patch the Service's selector"
				f := finding.New(finding.Suspect, vendor.ID, format, s.id.Name, lost.Key, lost.Value.Text())
				e.add(e.blame(f, vendor.Template.Key("metadata", "labels", lost.Key)))
			}
		}
	}
}
