package assess

import (
	"maps"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// checkStatedVersion reports a custom resource that still states the version of an image that is replaced.
// Operators such as Prometheus's write flags and configuration for that version, whatever the image.
func checkStatedVersion(c *Context, w *Workload) (found []finding.Finding) {
	stated := w.Object.Unmoved.Get("spec", "version").Text()
	if stated == "" || !w.Source.Slot.IsComponent() {
		return nil
	}
	hasVersion := func(container kube.Container) bool {
		number, _, _ := strings.Cut(kube.ParseImage(container.Value.Get("image").Text()).Tag, "-")
		return strings.TrimPrefix(number, "v") == strings.TrimPrefix(stated, "v")
	}
	for _, now := range w.Unmoved.Containers() {
		tag := kube.ParseImage(now.Value.Get("image").Text()).Tag
		if old, _ := w.Vendor.Container(now.Name); tag != "" && hasVersion(old) && !hasVersion(now) {
			f := leftBehind(w.ID, false, "spec.version still says "+stated+", and the operator may configure "+tag+" as that version")
			found = append(found, w.blame(c, f.WithHint("set spec.version too, with an objects patch"), now.Path("image")))
		}
	}
	return found
}

// checkOverridden reports an edit of a component that other parts of its object take precedence over.
func checkOverridden(c *Context, w *Workload) (found []finding.Finding) {
	for _, key := range slices.Sorted(maps.Keys(w.Source.Slot.Row.OverriddenBy)) {
		changed := w.changedAt(key, func(old, now *tree.Value) bool { return !tree.Equal(old, now) })
		if changed == nil {
			continue
		}
		var places []string
		for _, at := range w.Source.Slot.Overrides(key, w.Object.Unmoved) {
			if tree.Equal(w.Object.Vendor.At(at), w.Object.Unmoved.At(at)) {
				places = append(places, at.String())
			}
		}
		if len(places) > 0 {
			f := leftBehind(w.ID, false, "for some of its pods the operator goes by "+textfmt.Join(places, "and", 4)+" first")
			found = append(found, w.blame(c, f.WithHint("change that too, with an objects patch"), changed))
		}
	}
	return found
}

// checkReplicaBounds reports a count that the overlay puts outside the minReplicas or maxReplicas to which an operator
// keeps, or that the component's autoscaler will replace.
func checkReplicaBounds(c *Context, w *Workload) []finding.Finding {
	if !w.Source.Slot.IsComponent() || !w.Result.HasReplicas || w.Result.Replicas() == w.Vendor.Replicas() {
		return nil
	}
	own, count := tree.Keys("spec", "replicas"), int64(w.Result.Replicas())
	bounds, autoscaler := w.Source.Slot.ReplicaBounds(w.Object.Unmoved)
	name := func(key string) string { return strings.TrimPrefix(autoscaler+"."+key, ".") }
	var f finding.Finding
	if most, isSet := bounds.Get("maxReplicas").Int(); isSet && count > most {
		f = finding.New(finding.Suspect, w.ID, "replicas %d is above its %s, so its operator runs only %d", count, name("maxReplicas"), most)
	} else if fewest, isSet := bounds.Get("minReplicas").Int(); isSet && count < fewest {
		f = finding.New(finding.Suspect, w.ID, "replicas %d is below its %s, so its operator runs %d", count, name("minReplicas"), fewest)
	} else if autoscaler != "" {
		f = leftBehind(w.ID, false, "its "+autoscaler+" decides how many pods run")
		return one(w.blame(c, f.WithHint("set %s with an objects patch", name("minReplicas")), own))
	} else {
		return nil
	}
	return one(w.blame(c, f.WithHint("change that bound too, with an objects patch"), own))
}
