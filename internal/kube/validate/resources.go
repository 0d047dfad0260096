package validate

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"refit/internal/kube/apitypes"
	"refit/internal/text/suggest"
	"refit/internal/yaml/tree"
)

const hugePagesPrefix = "hugepages-"

var standardResources = []string{"cpu", "memory", "ephemeral-storage"}

func isHugePages(name string) bool { return strings.HasPrefix(name, hugePagesPrefix) }

func isExtended(name string) bool {
	return strings.Contains(name, "/") && !strings.Contains(name, "kubernetes.io/")
}

// amountOf reads a quantity, rounded up to thousandths as the server does before it compares.
func amountOf(value *tree.Value) (resource.Quantity, bool) {
	if value.IsUnset() {
		return resource.Quantity{}, false
	}
	amount, ok := apitypes.ParseQuantity(value)
	amount.RoundUp(resource.Milli)
	return amount, ok
}

// exceeds reports whether a and b are both quantities, and a is the larger.
func exceeds(a, b *tree.Value) bool {
	x, isQuantity := amountOf(a)
	y, alsoQuantity := amountOf(b)
	return isQuantity && alsoQuantity && x.Cmp(y) > 0
}

// checkResources checks the resources of a container, or of the pod as a whole.
func (p *pod) checkResources(resources *field) {
	limits, requests := resources.at("limits"), resources.at("requests")
	var hugePages *field
	hasCompute := false
	for _, side := range []*field{limits, requests} {
		for amount := range side.each() {
			checkResourceName(amount)
			checkResourceAmount(amount, strings.TrimSuffix(side.name(), "s"))
			hasCompute = hasCompute || amount.name() == "cpu" || amount.name() == "memory"
			if isHugePages(amount.name()) {
				hugePages = amount
			}
		}
	}
	if hugePages != nil && !hasCompute {
		hugePages.refuse(hugePages.name()+" needs cpu or memory beside it", "add a request or limit for one of them")
	}
	for request := range requests.each() {
		checkRequest(request, limits.at(request.name()))
	}
	for claim := range resources.at("claims").each() {
		if name := claim.at("name"); name.require() && p.spec.Get("resourceClaims").Find("name", name.Text()) < 0 {
			name.refuse("the pod has no resource claim "+name.String(), "add it to the pod's resourceClaims")
		}
	}
}

func checkResourceName(amount *field) {
	switch name := amount.name(); {
	case slices.Contains(standardResources, name):
	case !strings.Contains(name, "/") && !isHugePages(name):
		hint := "use cpu, memory or ephemeral-storage, or a name with a domain such as nvidia.com/gpu"
		if suggest.Nearest(name, standardResources) != "" && name != "gpu" {
			hint = suggest.Hint(name, standardResources)
		}
		amount.refuse(fmt.Sprintf("unknown resource %q", name), hint)
	case !labelKey.accepts(name), isExtended(name) && strings.HasPrefix(name, "requests."):
		amount.refuse(fmt.Sprintf("%q is not a valid resource name", name), "use a name such as example.com/device")
	}
}

func checkResourceAmount(f *field, side string) {
	name := f.name()
	amount, ok := amountOf(f.Value)
	if !ok {
		return
	}
	subject := name + " " + side
	checkAmount(f, subject)
	switch {
	case isExtended(name) && amount.MilliValue()%1000 != 0:
		f.refuse(fmt.Sprintf("%s %s is not a whole number", subject, f.Text()), "ask for whole devices")
	case isHugePages(name):
		size := strings.TrimPrefix(name, hugePagesPrefix)
		if page, ok := amountOf(tree.NewString(size)); !ok || page.Sign() <= 0 || page.MilliValue()%1000 != 0 || amount.Value()%page.Value() != 0 {
			f.refuse(fmt.Sprintf("%s %s is not a whole number of pages", subject, f.Text()), "use a multiple of the page size, such as 4Mi of hugepages-2Mi")
		}
	}
}

func checkRequest(request, limit *field) {
	name := request.name()
	mustEqual := isExtended(name) || isHugePages(name)
	switch {
	case exceeds(request.Value, limit.Value):
		request.refuse(fmt.Sprintf("%s limit %s is below request %s", name, limit.Text(), request.Text()), "raise the limit, or lower the request")
	case mustEqual && limit.Value == nil:
		request.refuse(fmt.Sprintf("%s request %s has no limit", name, request.Text()), "set a limit equal to the request")
	case mustEqual && exceeds(limit.Value, request.Value):
		request.refuse(fmt.Sprintf("%s request %s differs from limit %s", name, request.Text(), limit.Text()), "make them equal; this resource cannot be overcommitted")
	}
}

func (p *pod) checkPodResources() {
	resources := p.spec.at("resources")
	if resources.IsUnset() {
		return
	}
	p.checkResources(resources)
	if claims := resources.at("claims"); claims.Len() > 0 {
		claims.forbid("for the pod as a whole")
	}
	for _, side := range []string{"limits", "requests"} {
		for amount := range resources.at(side).each() {
			if name := amount.name(); name != "cpu" && name != "memory" && !isHugePages(name) {
				amount.refuse(name+" cannot be set for the pod as a whole", "set it on the containers")
			}
		}
	}
	for request := range resources.at("requests").each() {
		p.checkCoversContainers(request)
	}
	for limit := range resources.at("limits").each() {
		if resources.Get("requests", limit.name()) == nil {
			p.checkCoversContainers(limit)
		}
		for _, c := range p.containers {
			if own := c.at("resources", "limits", limit.name()); !c.isInit && exceeds(own.Value, limit.Value) {
				own.refuse(fmt.Sprintf("%s limit %s is above the pod's limit %s", limit.name(), own.Text(), limit.Text()), "lower it, or raise the pod's limit")
			}
		}
	}
}

// checkCoversContainers compares a pod-level amount with what the containers request. Only in a
// Pod do limits stand in for missing requests, on either level.
func (p *pod) checkCoversContainers(f *field) {
	amount, ok := amountOf(f.Value)
	stated, implied := p.peak(f.name(), "requests"), p.peak(f.name(), "requests", "limits")
	if !ok || amount.Cmp(implied) >= 0 {
		return
	}
	side := strings.TrimSuffix(f.parent.name(), "s")
	problem := fmt.Sprintf("the pod's %s %s %s is below the %s that its containers request", f.name(), side, f.Text(), &implied)
	const hint = "raise it, or lower the containers' requests"
	if side == "request" && amount.Cmp(stated) < 0 {
		f.refuse(problem, hint)
	} else {
		p.refuseAsPod(f, problem, hint)
	}
}

// peak returns the most that the containers need of a resource at one time, reading the first of sides that each has.
func (p *pod) peak(name string, sides ...string) resource.Quantity {
	var running, peak resource.Quantity
	for _, c := range p.containers {
		total := running.DeepCopy()
		for _, side := range sides {
			if amount, ok := amountOf(c.Get("resources", side, name)); ok {
				total.Add(amount)
				break
			}
		}
		if total.Cmp(peak) > 0 {
			peak = total
		}
		if !c.isInit || c.isSidecar() {
			running = total
		}
	}
	return peak
}
