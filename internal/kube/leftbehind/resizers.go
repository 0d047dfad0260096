package leftbehind

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

// resizing is one request or limit that an edit sets.
type resizing struct {
	container, resource string
	path                tree.Path
	// replaces is set if the vendor gives an amount too.
	replaces bool
}

func (e edit) resizings(sides ...string) (all []resizing) {
	for _, c := range e.changedContainers() {
		for _, side := range sides {
			for _, amount := range c.after.Value.Get("resources", side).Fields() {
				if old := c.before.Value.Get("resources", side, amount.Key); old == nil || !apitypes.SameQuantity(old, amount.Value) {
					all = append(all, resizing{c.after.Name, amount.Key, c.after.Path("resources", side, amount.Key), old != nil})
				}
			}
		}
	}
	return all
}

// overwritten reports the first resizing that applies. Filling in an amount that the vendor leaves open does no harm.
func overwritten(all []resizing, applies func(resizing) bool, problem, hint string) []Problem {
	all = slices.DeleteFunc(slices.Clone(all), func(r resizing) bool { return !applies(r) })
	if len(all) == 0 {
		return nil
	}
	r := all[max(slices.IndexFunc(all, func(r resizing) bool { return r.replaces }), 0)]
	return []Problem{{Harmful: r.replaces, Path: r.path, Problem: problem, Hint: hint}}
}

// checkResizers finds resources that an addon-resizer in the same pod writes back into the workload.
func checkResizers(e edit) (problems []Problem) {
	if !e.touches("containers", "initContainers") {
		return nil
	}
	for _, c := range e.after.Containers() {
		if !isResizer(c) {
			continue
		}
		old, _ := e.before.Container(c.Name)
		target, named := lastNamed(optionsOf(c), "container")
		if !named || (containerEdit{old, c}).changes("command") || (containerEdit{old, c}).changes("args") {
			continue
		}
		problems = append(problems, overwritten(e.resizings("requests", "limits"), func(r resizing) bool { return r.container == target.value },
			fmt.Sprintf("the container %s overwrites these resources once it runs", c.Name), "set its --cpu and --memory flags instead")...)
	}
	return problems
}

func isResizer(c kube.Container) bool {
	program := c.Image() + " " + c.Value.Get("command").Item(0).Text()
	return strings.Contains(program, "addon-resizer") || strings.Contains(program, "nanny")
}

// checkVerticalAutoscalers finds requests that a VerticalPodAutoscaler replaces in each new pod.
func checkVerticalAutoscalers(e edit) (problems []Problem) {
	resizings := e.resizings("requests")
	if len(resizings) == 0 {
		return nil
	}
	for _, autoscaler := range e.release.autoscalers.find(e.after.ID.Namespace, e.after.ID.Name) {
		spec := autoscaler.Get("spec")
		if spec.Get("targetRef", "kind").Text() != e.after.ID.Kind || spec.Get("updatePolicy", "updateMode").Text() == "Off" {
			continue
		}
		policies := spec.Get("resourcePolicy", "containerPolicies")
		controls := func(r resizing) bool {
			policy := cmp.Or(policies.Item(policies.Find("containerName", r.container)), policies.Item(policies.Find("containerName", "*")))
			resources := cmp.Or(policy.Get("controlledResources"), tree.NewStrings("cpu", "memory"))
			return policy.Get("mode").Text() != "Off" && slices.Contains(resources.Texts(), r.resource)
		}
		problems = append(problems, overwritten(resizings, controls,
			fmt.Sprintf("VerticalPodAutoscaler %s overwrites this request in each new pod", kube.IDOf(autoscaler).Name),
			"patch its minAllowed and maxAllowed under objects instead")...)
	}
	return problems
}
