package assess

import (
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/slot"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// checkOperatorPods says so where a rule reaches a workload that makes pods of its own, which the rule does not reach.
func checkOperatorPods(c *Context, _ *Release) (found []finding.Finding) {
	var makers map[kube.ID][]string
	for _, w := range c.Release.Workloads() {
		applied := c.Matches.RulesOf(w)
		if len(applied) == 0 || isDroppedByRule(c, w.Object) {
			continue
		}
		report := func(problem string) finding.Finding {
			return finding.New(finding.OperatorPods, w.ID, "%s pods of its own, which rules do not reach", problem).At("", applied[0].Origin)
		}
		if elsewhere, config := keptElsewhere(c, w); config != nil {
			if len(c.Matches.PatchesOf(config)) == 0 {
				found = append(found, report("it makes").WithHint("%s takes their settings from %s in the ConfigMap %s, so set that with an objects patch",
					elsewhere.Operator, textfmt.Join(elsewhere.Keys, "and", len(elsewhere.Keys)), elsewhere.ConfigMap))
			}
			continue
		}
		// Reading the roles is left to check, which keeps render quick.
		if !c.ValidateAll {
			continue
		}
		if makers == nil {
			makers = c.vendor.podMakers()
		}
		if len(makers) == 0 {
			continue
		}
		if resources := makers[accountOf(w.Parse())]; len(resources) > 0 {
			f := report("it may create " + textfmt.Join(resources, "and", 4) + ", so it seems to make")
			found = append(found, f.WithHint("give them your settings where its manual says, which is often a custom resource that you can add to the input"))
		}
	}
	return found
}

func keptElsewhere(c *Context, w *release.Workload) (slot.Elsewhere, *release.Object) {
	for _, elsewhere := range slot.KeptElsewhere() {
		if w.ID.Name == elsewhere.Workload {
			config := c.Release.Find(kube.ID{Kind: "ConfigMap", Namespace: w.ID.Namespace, Name: elsewhere.ConfigMap})
			isSign := func(key string) bool { return strings.Contains(key, elsewhere.Sign) }
			if config != nil && (elsewhere.Sign == "" || slices.ContainsFunc(config.Parse().Get("data").Keys(), isSign)) {
				return elsewhere, config
			}
		}
	}
	return slot.Elsewhere{}, nil
}

// podMakersOf returns, for each service account, the kinds of workload that it may create. It leaves out the
// operators of the release's own components, and accounts that may do anything, which says nothing about pods.
func podMakersOf(current *release.Release) map[kube.ID][]string {
	makers := map[kube.ID][]string{}
	explained := map[kube.ID]bool{}
	for _, binding := range parseAll(current, kube.ID.IsRoleBinding) {
		ref := binding.value.Get("roleRef")
		id := kube.ID{Group: binding.source.ID.Group, Kind: ref.Get("kind").Text(), Name: ref.Get("name").Text()}
		if id.Kind == "Role" {
			id.Namespace = binding.source.ID.Namespace
		}
		role := current.Find(id)
		if role == nil {
			continue
		}
		granted := role.Parse().Get("rules").Items()
		runsComponents := slices.ContainsFunc(current.Components(), func(w *release.Workload) bool {
			return slices.ContainsFunc(granted, func(rule *tree.Value) bool { return slices.Contains(rule.Get("apiGroups").Texts(), w.ID.Group) })
		})
		for _, account := range accountsOf(binding.value) {
			makers[account] = append(makers[account], creatable(granted)...)
			explained[account] = explained[account] || runsComponents
		}
	}
	for account, resources := range makers {
		slices.Sort(resources)
		if makers[account] = slices.Compact(resources); explained[account] || len(resources) == 0 {
			delete(makers, account)
		}
	}
	return makers
}

func creatable(granted []*tree.Value) (resources []string) {
	for _, rule := range granted {
		if verbs := rule.Get("verbs").Texts(); !slices.Contains(verbs, "create") && !slices.Contains(verbs, "*") {
			continue
		}
		for _, kind := range kube.WorkloadKinds() {
			if resource := strings.ToLower(kind) + "s"; slices.Contains(rule.Get("resources").Texts(), resource) {
				resources = append(resources, resource)
			}
		}
	}
	return resources
}
