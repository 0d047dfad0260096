package assess

import (
	"refit/internal/engine/edit"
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

// indexServices files each Service under the first label of its selector, which all its pods have.
func indexServices(all []parsedObject, plan *edit.Plan) map[label][]service {
	services := map[label][]service{}
	for _, s := range all {
		if selector := s.value.Get("spec", "selector"); len(selector.Fields()) > 0 {
			first := selector.Fields()[0]
			key := label{first.Key, first.Value.Text()}
			services[key] = append(services[key], service{s.source.ID, selector, plan.Object(s.source, s.value).Result.Get("spec", "selector")})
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

// checkServices reports an edit of the pod's labels that takes the pods out of a Service.
func checkServices(c *Context, w *Workload) (found []finding.Finding) {
	before, after := w.Vendor.PodLabels(), w.Result.PodLabels()
	if _, isAnyLost := firstUnmet(before, after); !isAnyLost {
		return nil
	}
	for _, had := range before.Fields() {
		for _, s := range c.services()[label{had.Key, had.Value.Text()}] {
			isElsewhere := !kube.MayShareNamespace(s.id.Namespace, w.ID.Namespace)
			if _, wasOutside := firstUnmet(s.before, before); wasOutside || isElsewhere {
				continue
			}
			if lost, isOutside := firstUnmet(s.after, after); isOutside {
				f := finding.New(finding.Suspect, w.ID,
					"Service %s selects %s=%s, so it sends these pods no more traffic", s.id.Name, lost.Key, lost.Value.Text())
				f = f.WithHint("keep the label, or patch the Service's selector")
				found = append(found, w.blame(c, f, w.Vendor.Template.Key("metadata", "labels", lost.Key)))
			}
		}
	}
	return found
}
