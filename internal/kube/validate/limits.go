package validate

import (
	"cmp"
	"fmt"
	"strings"

	"refit/internal/yaml/tree"
)

// containerLimits is what one LimitRange says of containers.
type containerLimits struct {
	*tree.Value
	source   *tree.Value
	orChange string
}

// defaultLimit returns the limit that a container without one is given.
func (l containerLimits) defaultLimit(name string) *tree.Value {
	return cmp.Or(l.Get("default", name), l.Get("max", name))
}

func (l containerLimits) defaultRequest(name string) *tree.Value {
	return cmp.Or(l.Get("defaultRequest", name), l.defaultLimit(name), l.Get("min", name))
}

func (c *Context) rangesIn(namespace string) (ranges []containerLimits) {
	for _, object := range c.all(indexKey{kind: "LimitRange", namespace: namespace}) {
		for _, limits := range object.Get("spec", "limits").Items() {
			if limits.Get("type").Text() == "Container" {
				ranges = append(ranges, containerLimits{limits, object, c.orChange(object, "the LimitRange")})
			}
		}
	}
	return ranges
}

func (p *pod) checkNamespaceLimits(release *Context) {
	ranges, quotas := release.rangesIn(p.workload.ID.Namespace), release.QuotasIn(p.workload.ID.Namespace)
	for _, c := range p.containers {
		for _, limits := range ranges {
			for _, name := range standardResources {
				p.checkWithinRange(c.at("resources"), name, limits)
			}
		}
		for _, quota := range quotas {
			p.checkQuotaNeeds(c, quota, ranges)
		}
	}
}

func (p *pod) checkWithinRange(resources *field, name string, limits containerLimits) {
	request, limit := resources.at("requests", name), resources.at("limits", name)
	if request.IsUnset() {
		request = limit
	}
	refuse := func(f *field, relation string, bound *tree.Value, hint string) {
		side := strings.TrimSuffix(f.parent.name(), "s")
		p.refuseAsPod(f, fmt.Sprintf("%s %s %s is %s %s of %s", name, side, f.Text(), relation, bound.Text(), title(limits.source)), hint)
	}
	switch injected, most, least := limits.defaultLimit(name), limits.Get("max", name), limits.Get("min", name); {
	case limit.IsUnset() && exceeds(request.Value, injected):
		refuse(request, "above the default limit", injected, "set a "+name+" limit too, or lower the request")
	case limit.IsUnset() && exceeds(injected, p.spec.Get("resources", "limits", name)):
		refuse(p.spec.at("resources", "limits", name), "below the containers' default limit", injected, "give each container a "+name+" limit")
	case exceeds(limit.Value, most):
		refuse(limit, "above the maximum", most, "lower it"+limits.orChange)
	case exceeds(least, request.Value):
		refuse(request, "below the minimum", least, "raise it"+limits.orChange)
	}
}

// checkQuotaNeeds finds a container that does not state an amount which a quota counts.
func (p *pod) checkQuotaNeeds(c container, quota *tree.Value, ranges []containerLimits) {
	spec := quota.Get("spec")
	if !spec.Get("scopes").IsEmpty() || !spec.Get("scopeSelector").IsEmpty() || !p.spec.Get("resources").IsEmpty() {
		return
	}
	for _, counted := range spec.Get("hard").Keys() {
		side, name, hasSide := strings.Cut(counted, ".")
		if !hasSide {
			side, name = "requests", counted
		}
		if name != "cpu" && name != "memory" {
			continue
		}
		amount := cmp.Or(c.Get("resources", side, name), c.Get("resources", "limits", name))
		for _, limits := range ranges {
			amount = cmp.Or(amount, limits.defaultLimit(name))
			if side == "requests" {
				amount = cmp.Or(amount, limits.defaultRequest(name))
			}
		}
		if amount == nil {
			p.refuseAsPod(c.at("resources", side, name),
				fmt.Sprintf("container %q lacks the %s.%s that %s counts", c.Get("name").Text(), side, name, title(quota)),
				fmt.Sprintf("set resources.%s.%s", side, name))
		}
	}
}
