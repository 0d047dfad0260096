package validate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"refit/internal/kube/apitypes"
	"refit/internal/text/suggest"
	"refit/internal/yaml/tree"
)

// systemPriorities holds the classes that every cluster has. No other may start with "system-".
var systemPriorities = map[string]int64{"system-cluster-critical": 2_000_000_000, "system-node-critical": 2_000_001_000}

// checkAdmission predicts how the server's admission plugins treat the workload's Pods.
// A class or account that the release lacks may be in the cluster, so that is no problem.
func (p *pod) checkAdmission(release *Context) {
	p.checkPriority(release)
	p.checkRuntimeClass(release)
	p.checkNamespaceLimits(release)
	p.checkPodSecurity(release)
}

func (p *pod) checkPriority(release *Context) {
	name := p.spec.at("priorityClassName")
	class := release.one(indexKey{kind: "PriorityClass", name: name.Text()})
	if name.Text() == "" {
		class = release.one(indexKey{kind: defaultPriority})
	}
	value, isSystem := systemPriorities[name.Text()]
	owner := "a pod without a priority class"
	switch {
	case class != nil:
		value, _ = class.Get("value").Int()
		owner = title(class)
	case isSystem:
		owner = "PriorityClass " + name.Text()
	case strings.HasPrefix(name.Text(), "system-"):
		p.refuseAsPod(name, "there can be no PriorityClass "+name.String(), suggest.Hint(name.Text(), slices.Sorted(maps.Keys(systemPriorities))))
		return
	case name.Text() != "":
		return
	}
	if priority := p.spec.at("priority"); priority.intOr(value) != value {
		p.refuseAsPod(priority, fmt.Sprintf("%s differs from the %d of %s", priority.described(), value, owner), "remove priority; the class sets it")
	}
	policy, wanted := p.spec.at("preemptionPolicy"), cmp.Or(class.Get("preemptionPolicy").Text(), "PreemptLowerPriority")
	if (policy.Text() == "Never" || policy.Text() == "PreemptLowerPriority") && policy.Text() != wanted {
		p.refuseAsPod(policy,
			fmt.Sprintf("preemptionPolicy %s differs from the %s of %s", policy.Text(), wanted, owner),
			"remove it, and name a PriorityClass that has this policy")
	}
}

func (p *pod) checkRuntimeClass(release *Context) {
	name, overhead := p.spec.Get("runtimeClassName"), p.spec.at("overhead")
	class := release.one(indexKey{kind: "RuntimeClass", name: name.Text()})
	if overhead.Len() > 0 && (name.IsUnset() || class != nil) && !sameAmounts(overhead.Value, class.Get("overhead", "podFixed")) {
		p.refuseAsPod(overhead, overhead.described()+" is not that of the pod's RuntimeClass", "remove overhead; the class sets it")
		overhead.becauseOf(overhead.String())
	}
	for _, label := range class.Get("scheduling", "nodeSelector").Fields() {
		if own := p.spec.at("nodeSelector", label.Key); own.isSet() && own.Text() != label.Value.Text() {
			p.refuseAsPod(own,
				fmt.Sprintf("nodeSelector %s=%s contradicts the %s of %s", label.Key, own.Text(), label.Value, title(class)),
				"remove the key from nodeSelector, or use another class")
		}
	}
}

func sameAmounts(a, b *tree.Value) bool {
	return a.Len() == b.Len() && !slices.ContainsFunc(a.Fields(), func(amount tree.Field) bool {
		return !apitypes.SameQuantity(amount.Value, b.Get(amount.Key))
	})
}
