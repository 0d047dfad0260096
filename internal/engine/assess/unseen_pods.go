package assess

import (
	"cmp"
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/slot"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// checkUnknownKinds points out custom resources that seem to make pods, in places that refit does not know.
func checkUnknownKinds(c *Context, _ *Release) (found []finding.Finding) {
	// Objects of one kind are alike, so a few of each are enough.
	const mostOfAKind = 20
	looked := map[string]int{}
	for _, object := range c.Release.Objects() {
		if kube.IsBuiltinGroup(object.ID.Group) || looked[object.ID.GroupKind()] >= mostOfAKind || slot.Table(nil).Has(object.ID) {
			continue
		}
		rule := firstGlobFor(c, object, func(*rules.Rule) bool { return true })
		if rule == nil && !c.ValidateAll || isDroppedByRule(c, object) {
			continue
		}
		if i := slices.IndexFunc(c.Overlay.Kinds, func(row *slot.Row) bool { return object.ID.HasKind(row.Kind) }); i >= 0 && len(object.Workloads) == 0 {
			f := finding.New(finding.NoEffect, object.ID, "no row under kinds finds a component in it, so rules do not reach it").As(finding.Note)
			f = f.WithHint("compare the object with the row's at: %s", c.Overlay.Kinds[i].At)
			found = append(found, f.In("", object.Locate(object.Document.Parse(), nil)))
		}
		if !showsSignsOfPods(object) {
			continue
		}
		var known []*slot.Slot
		for _, w := range object.Workloads {
			known = append(known, w.Slot)
		}
		parsed := object.Document.Parse()
		rows := slot.Suggest(object.In(parsed), object.Schema(), known)
		if looked[object.ID.GroupKind()]++; len(rows) > 0 {
			f := finding.New(finding.EmbeddedPod, object.ID, "it seems to make pods, which rules do not reach")
			if len(known) > 0 {
				f.Problem = "it seems to make more pods than refit has found, and rules do not reach those"
			}
			found = append(found, f.WithHint("%s", slot.Offer(rows)).In("", object.Locate(parsed, nil)))
			looked[object.ID.GroupKind()] = mostOfAKind
		}
	}
	return found
}

func showsSignsOfPods(object *release.Object) bool {
	if slices.ContainsFunc(slot.SignsOfPods, func(sign string) bool { return strings.Contains(object.Document.Body, sign) }) {
		return true
	}
	definition := object.Definition()
	return definition != nil && strings.Contains(definition.Object.Document.Body, "tolerationSeconds")
}

// checkOperatorPods says so where a rule reaches a workload that makes pods of its own, which the rule does not reach.
func checkOperatorPods(c *Context, _ *Release) (found []finding.Finding) {
	var makers map[kube.ID][]string
	for _, w := range c.Release.Workloads() {
		applied := c.Matches.RulesOf(w)
		if len(applied) == 0 || isDroppedByRule(c, w.Object) {
			continue
		}
		f := finding.New(finding.OperatorPods, w.ID, "it makes pods of its own, which rules do not reach").At("", applied[0].Origin)
		if elsewhere, config := keptElsewhere(c, w); config != nil {
			if len(c.Matches.PatchesOf(config)) == 0 {
				found = append(found, f.WithHint("%s takes their settings from %s in the ConfigMap %s, so set that with an objects patch",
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
		account := kube.ID{Namespace: w.ID.Namespace, Name: cmp.Or(w.Parse().Pod().Get("serviceAccountName").Text(), "default")}
		if resources := makers[account]; len(resources) > 0 {
			f.Problem = "it may create " + textfmt.Join(resources, "and", 4) + ", so it seems to make pods of its own, which rules do not reach"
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
	isBinding := func(id kube.ID) bool { return id.IsBuiltin() && strings.HasSuffix(id.Kind, "RoleBinding") }
	explained := map[kube.ID]bool{}
	for _, binding := range parseAll(current, isBinding) {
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
		for _, subject := range binding.value.Get("subjects").Items() {
			// A release that states no namespaces names one only in its subjects.
			for _, namespace := range []string{subject.Get("namespace").Text(), ""} {
				account := kube.ID{Namespace: namespace, Name: subject.Get("name").Text()}
				makers[account], explained[account] = append(makers[account], creatable(granted)...), explained[account] || runsComponents
			}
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
		verbs := rule.Get("verbs").Texts()
		for _, kind := range kube.WorkloadKinds() {
			if resource := strings.ToLower(kind) + "s"; slices.Contains(rule.Get("resources").Texts(), resource) && (slices.Contains(verbs, "create") || slices.Contains(verbs, "*")) {
				resources = append(resources, resource)
			}
		}
	}
	return resources
}
