package validate

import (
	"fmt"
	"slices"

	"refit/internal/yaml/tree"
)

const (
	required  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferred = "preferredDuringSchedulingIgnoredDuringExecution"
)

func (p *pod) checkScheduling() {
	checkLabels(p.spec.at("nodeSelector"))
	for toleration := range p.spec.at("tolerations").each() {
		checkToleration(toleration)
	}
	if affinity := p.spec.at("affinity"); affinity.isSet() {
		checkNodeAffinity(affinity.at("nodeAffinity"), p.spec.at("nodeSelector"))
		p.checkPodAffinity(affinity.at("podAffinity"))
		p.checkPodAffinity(affinity.at("podAntiAffinity"))
	}
	p.checkSpread(p.spec.at("topologySpreadConstraints"))
}

func checkToleration(toleration *field) {
	key, operator, value, effect := toleration.at("key"), toleration.at("operator"), toleration.at("value"), toleration.at("effect")
	key.isEmptyOr(labelKey)
	effect.oneOf("", "NoSchedule", "PreferNoSchedule", "NoExecute")
	switch operator.Text() {
	case "Exists":
		if value.Text() != "" {
			value.refuse(fmt.Sprintf("the toleration of %q has both operator Exists and %s", key.Text(), value.described()), "remove the value, or use operator Equal")
		}
	case "", "Equal":
		value.is(labelValue)
		if key.Text() == "" {
			key.refuse("a toleration without a key needs operator Exists", "name the taint's key, or use operator Exists to tolerate every taint")
		}
	case "Gt", "Lt":
		operator.needs(tolerationComparisons, operator.described()+" in a toleration")
	default:
		operator.oneOf("Equal", "Exists")
	}
	if seconds := toleration.at("tolerationSeconds"); seconds.isSet() && effect.Text() != "NoExecute" {
		seconds.refuse(fmt.Sprintf("the toleration of %q has tolerationSeconds with %s", key.Text(), effect.described()), "use effect NoExecute, or remove tolerationSeconds")
		seconds.becauseOf(effect.Text())
	}
}

func checkWeight(term *field) {
	if weight := term.at("weight"); weight.require() {
		weight.between(1, 100)
	}
}

func (p *pod) checkPodAffinity(affinity *field) {
	for term := range affinity.at(required).each() {
		p.checkPodTerm(term)
	}
	for weighted := range affinity.at(preferred).each() {
		checkWeight(weighted)
		if term := weighted.at("podAffinityTerm"); term.require() {
			p.checkPodTerm(term)
		}
	}
}

func (p *pod) checkPodTerm(term *field) {
	term.at("topologyKey").mustBe(labelKey)
	p.checkPodSelector(term)
	checkLabelSelector(term.at("namespaceSelector"))
	for namespace := range term.at("namespaces").each() {
		namespace.is(dnsLabel)
	}
	for key := range term.at("mismatchLabelKeys").each() {
		key.is(labelKey)
		if slices.Contains(term.Get("matchLabelKeys").Texts(), key.Text()) {
			key.refuse(key.String()+" is in both matchLabelKeys and mismatchLabelKeys", "remove it from one of them")
		}
	}
}

// checkPodSelector checks how an affinity term or a spread constraint picks the pods that it counts.
func (p *pod) checkPodSelector(term *field) {
	selector := term.at("labelSelector")
	checkLabelSelector(selector)
	if selector.IsUnset() {
		const hint = "add a labelSelector"
		for _, list := range []string{"matchLabelKeys", "mismatchLabelKeys"} {
			if keys := term.at(list); keys.Len() > 0 {
				keys.refuse(keys.described()+" has no labelSelector to add to", hint)
				return
			}
		}
		selector.suspect(fmt.Sprintf("the rule for topologyKey %q has no labelSelector, so it counts no pod", term.Get("topologyKey").Text()), hint)
	}
	for key := range term.at("matchLabelKeys").each() {
		key.is(labelKey)
		p.checkKeyIsNew(key, selector.Value)
	}
}

// checkKeyIsNew finds a key that the selector has twice, once the server has added the pod's own label to it.
func (p *pod) checkKeyIsNew(key *field, selector *tree.Value) {
	uses := 0
	for _, r := range requirementsOf(selector) {
		if r.key == key.Text() {
			uses++
		}
	}
	problem, hint := key.String()+" is in both matchLabelKeys and labelSelector", "remove it from one of them"
	if uses > 1 {
		key.refuse(problem, hint)
	} else if uses == 1 && p.meta.Get("labels", key.Text()) != nil {
		p.refuseAsPod(key, problem, hint)
	}
}

func (p *pod) checkSpread(constraints *field) {
	var seen [][2]string
	for constraint := range constraints.each() {
		key, mode, domains := constraint.at("topologyKey"), constraint.at("whenUnsatisfiable"), constraint.at("minDomains")
		if skew := constraint.at("maxSkew"); skew.require() {
			skew.atLeast(1)
		}
		if key.require() && !labelKey.accepts(key.Text()) {
			key.suspect(key.described()+" cannot be a node's label", labelKey.hint)
		}
		mode.requireOneOf("DoNotSchedule", "ScheduleAnyway")
		identity := [2]string{key.Text(), mode.Text()}
		if slices.Contains(seen, identity) {
			constraint.refuse(fmt.Sprintf("two spread constraints have %s and %s", key.described(), mode.described()), "keep one of them")
		}
		seen = append(seen, identity)
		domains.atLeast(1)
		if mode.Text() == "ScheduleAnyway" {
			domains.forbid("with ScheduleAnyway")
		}
		constraint.at("nodeAffinityPolicy").oneOf("Honor", "Ignore")
		constraint.at("nodeTaintsPolicy").oneOf("Honor", "Ignore")
		p.checkPodSelector(constraint)
	}
}
