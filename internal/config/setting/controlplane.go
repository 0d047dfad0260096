package setting

import (
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

func namesRole(requirement *tree.Value) bool {
	return slices.Contains(kube.ControlPlaneLabels, requirement.Get("key").Text())
}

func requiresRole(requirement *tree.Value) bool {
	operator := requirement.Get("operator").Text()
	return namesRole(requirement) && (operator == "In" || operator == "Exists")
}

// isPinned reports whether only nodes with a control-plane label are admitted.
func (e *Editor) isPinned() bool {
	if slices.ContainsFunc(e.read("nodeSelector").Keys(), func(key string) bool { return slices.Contains(kube.ControlPlaneLabels, key) }) {
		return true
	}
	terms := e.read("affinity").At(requiredNodeTerms)
	return terms.Len() > 0 && !slices.ContainsFunc(terms.Items(), func(term *tree.Value) bool {
		return !slices.ContainsFunc(term.Get("matchExpressions").Items(), requiresRole)
	})
}

func applyControlPlane(e *Editor, mine *tree.Value) {
	before := e.Workload.Value
	switch goal := mine.Text(); {
	case goal == "unpin":
		e.unpin(requiresRole)
		e.write(Named("affinity"), "", withoutPreferences(e.read("affinity"), requiresRole))
		if e.Workload.Value == before {
			e.report(finding.PassedOver, "", "there is no pin to the control plane to take away", "")
		}
	case goal == "portable" && !e.isPinned():
		e.report(finding.PassedOver, "", "the vendor does not pin it to the control plane, so it is left alone", "controlPlane: pin would")
	default:
		e.pin()
	}
}

func (e *Editor) unpin(isPin func(requirement *tree.Value) bool) {
	selector := Path{Setting: Named("nodeSelector")}
	for _, role := range kube.ControlPlaneLabels {
		e.write(selector.Setting, "", selector.Entry(role).Without(e.read("nodeSelector")))
	}
	e.write(Named("affinity"), "", withoutRequirements(e.read("affinity"), isPin))
}

func (e *Editor) pin() {
	affinity, old := Named("affinity"), e.read("affinity")
	e.unpin(namesRole)
	var anyRole *tree.Value
	for _, role := range kube.ControlPlaneLabels {
		anyRole = anyRole.Append(tree.NewMap().With("matchExpressions", tree.NewList(tree.NewStringMap("key", role, "operator", "Exists"))))
	}
	terms := e.andTerms(e.read("affinity").At(requiredNodeTerms), anyRole)
	if !admitSameNodes(old.At(requiredNodeTerms), terms) {
		old = old.Set(requiredNodeTerms, terms)
	}
	e.write(affinity, "", old)

	for _, role := range kube.ControlPlaneLabels {
		e.tolerate(tree.NewStringMap("key", role, "operator", "Exists", "effect", "NoSchedule"))
	}
	// Distributions give these two either effect.
	e.tolerate(tree.NewStringMap("key", kube.RolePrefix+"etcd", "operator", "Exists"))
	e.tolerate(tree.NewStringMap("key", "CriticalAddonsOnly", "operator", "Exists"))
}

func admitSameNodes(a, b *tree.Value) bool {
	within := func(narrow, wide *tree.Value) bool {
		return !slices.ContainsFunc(narrow.Items(), func(term *tree.Value) bool {
			return !slices.ContainsFunc(wide.Items(), func(other *tree.Value) bool { return termImplies(term, other) })
		})
	}
	return within(a, b) && within(b, a)
}

// tolerate adds an Exists toleration unless one of the vendor's covers it.
func (e *Editor) tolerate(wanted *tree.Value) {
	covers := func(have *tree.Value) bool {
		isAnyOr := func(field string) bool {
			return have.Get(field).Text() == "" || tree.Equal(have.Get(field), wanted.Get(field))
		}
		return have.Get("operator").Text() == "Exists" && isAnyOr("key") && isAnyOr("effect")
	}
	if !slices.ContainsFunc(e.read("tolerations").Items(), covers) {
		e.set(Named("tolerations"), "", tree.NewList(wanted))
	}
}
