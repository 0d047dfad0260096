package match

import (
	"slices"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/engine/drift"
	"refit/internal/finding"
	"refit/internal/kube"
)

// Step is one workload rule, bound to the containers that its container rules reach.
type Step struct {
	Rule *rules.Rule
	// Parts holds the rule's own edits, and then each container rule's for each container.
	Parts []Part
}

// Part is what a rule does to a workload's own settings, or to one container's.
type Part struct {
	*rules.Edits
	Container setting.ContainerName
}

// ContainerMatch is a name in the overlay that has found a container.
type ContainerMatch struct {
	Origin    finding.Origin
	Container kube.ID
	// Followed is set if the name found it only by following a rename.
	Followed bool
	// Excepted is set if the rule leaves the container out.
	Excepted bool
}

// Steps binds each rule to the containers of w that it reaches.
func Steps(h *drift.History, w kube.Workload, applied []*rules.Rule) (steps []Step, found []ContainerMatch) {
	for _, rule := range applied {
		step := Step{Rule: rule, Parts: []Part{{Edits: &rule.Edits}}}
		for _, inner := range rule.Containers {
			matches := containersOfRule(h, w, inner)
			for _, m := range matches {
				// A container that only its operator names is as new to a rule without a kind as a component is.
				isUnasked := m.Container.Container == w.DefaultContainer && inner.Name.IsGlob() && !rule.AsksForComponents()
				if !m.Excepted && !isUnasked {
					step.Parts = append(step.Parts, Part{&inner.Edits, setting.ContainerName(m.Container.Container)})
				}
			}
			found = append(found, matches...)
		}
		steps = append(steps, step)
	}
	return steps, found
}

// containersOfRule returns what a rule's name finds, and then what its exceptions do.
func containersOfRule(h *drift.History, w kube.Workload, rule *rules.ContainerRule) []ContainerMatch {
	found := Containers(h, w, rule.Name, rule.Origin.Key("name"))
	for i, exception := range rule.Except {
		for _, excepted := range Containers(h, w, exception, rule.Origin.Key("except").Index(i)) {
			found = append(found, excepted)
			for j := range found {
				found[j].Excepted = found[j].Excepted || found[j].Container == excepted.Container
			}
		}
	}
	return found
}

// Containers returns the containers that fit a name, or else the one that had it in the lock.
func Containers(h *drift.History, w kube.Workload, name rules.Pattern, origin finding.Origin) (found []ContainerMatch) {
	containers := w.Containers()
	for _, container := range containers {
		id := w.ID.In(container.Name)
		isRepeat := slices.ContainsFunc(found, func(m ContainerMatch) bool { return m.Container == id })
		if name.Matches(container.Name) && container.Name != "" && !isRepeat {
			found = append(found, ContainerMatch{Origin: origin, Container: id})
		}
	}
	for _, container := range containers {
		id := w.ID.In(container.Name)
		if former, isRenamed := h.FormerID(id); isRenamed && len(found) == 0 && former.Container == string(name) {
			found = append(found, ContainerMatch{Origin: origin, Container: id, Followed: true})
		}
	}
	return found
}

// Touch is a part of one workload that the overlay sets or removes.
type Touch struct {
	rules.Touch
	Container setting.ContainerName
}

// Touches returns all that the steps set or remove, in order.
func Touches(steps []Step) (touches []Touch) {
	for _, step := range steps {
		for _, part := range step.Parts {
			for _, t := range part.Touches() {
				touches = append(touches, Touch{t, part.Container})
			}
		}
	}
	return touches
}

// LabelPaths returns the labels of a workload and its pods that a rule's matchLabels reads.
func LabelPaths(rule *rules.Rule) (paths []setting.Path) {
	for _, key := range rule.MatchLabels.Keys() {
		for _, name := range []string{"labels", "podLabels"} {
			paths = append(paths, setting.Path{Setting: setting.Named(name)}.Entry(key))
		}
	}
	return paths
}
