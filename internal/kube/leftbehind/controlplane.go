package leftbehind

import (
	"fmt"
	"slices"

	"refit/internal/kube"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// requiredRoles returns the spellings of the control-plane label that a node must have.
func requiredRoles(w kube.Workload) (roles []string) {
	terms := w.Pod().Get("affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms").Items()
	for _, role := range kube.ControlPlaneLabels {
		doesWithout := func(term *tree.Value) bool {
			return !slices.ContainsFunc(term.Get("matchExpressions").Items(), func(requirement *tree.Value) bool {
				operator := requirement.Get("operator").Text()
				return requirement.Get("key").Text() == role && (operator == "In" || operator == "Exists")
			})
		}
		if w.Pod().Get("nodeSelector", role) != nil || len(terms) > 0 && !slices.ContainsFunc(terms, doesWithout) {
			roles = append(roles, role)
		}
	}
	return roles
}

// checkControlPlaneLabels finds the old spelling of the control-plane label, left in a selector or a toleration.
func checkControlPlaneLabels(e edit) []Problem {
	roles := requiredRoles(e.after)
	if len(roles) == 0 {
		return nil
	}
	old := requiredRoles(e.before)
	i := slices.IndexFunc(roles, func(role string) bool { return !slices.Contains(old, role) })
	if i < 0 {
		return nil
	}
	p := Problem{
		Harmful: true, UnlessPlaced: true, Path: e.after.PodPath("affinity"),
		Hint: "write controlPlane: pin instead, which fits every distribution",
	}
	if e.after.Pod().Get("nodeSelector", roles[i]) != nil {
		p.Path = e.after.PodPath("nodeSelector", roles[i])
	}
	tolerations := e.after.Pod().Get("tolerations")
	tolerates := func(key string) bool { return tolerations.Find("key", key) >= 0 }
	toleratesAll := slices.ContainsFunc(tolerations.Items(), func(t *tree.Value) bool { return t.Get("key").Text() == "" })
	switch {
	case len(roles) > 1:
		p.Problem = fmt.Sprintf("a node must have both %s, and most control planes have one of them", textfmt.Join(roles, "and", len(roles)))
	case len(old) > 0 && tolerates(old[0]) && !tolerates(roles[i]) && !toleratesAll:
		p.Problem = fmt.Sprintf("the pod selects %s, but tolerates only the taint %s", roles[i], old[0])
	default:
		return nil
	}
	return []Problem{p}
}
