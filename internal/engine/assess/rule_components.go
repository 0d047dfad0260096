package assess

import (
	"cmp"
	"slices"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/engine/edit"
	"refit/internal/engine/match"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/slot"
	"refit/internal/kube/validate"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// softenUnlessReached makes notes of what is found in a component that no rule reaches, since its operator may well put
// that right. What a patch of the object causes stays, but is an error only if no operator could.
func (w *Workload) softenUnlessReached(c *Context, found []finding.Finding) []finding.Finding {
	if !w.Source.Slot.IsComponent() || len(w.Steps) > 0 {
		return found
	}
	for i, f := range found {
		isPatched := slices.ContainsFunc(c.Matches.PatchesOf(w.Object.Source), func(rule *rules.ObjectRule) bool { return rule.Origin.Contains(f.Origin) })
		switch {
		case isPatched && (f.Code == finding.LeftBehind || f.Code == finding.Invalid && !f.IsUpToOperator):
		case isPatched && f.Code == finding.Unschedulable && f.Severity == finding.Error && w.IsEdited():
			found[i].Severity = finding.Warning
		default:
			found[i].Severity = finding.Note
		}
	}
	return found
}

// isUpToOperator reports whether a problem is in something that only an operator reads:
// a key of its own, a placeholder that it fills in, or a limit of 0, which some take to mean none.
func (w *Workload) isUpToOperator(problem validate.Problem) bool {
	isNoLimit := func(c kube.Container) bool {
		resources := c.Path("resources")
		return len(problem.Path) == len(resources)+2 && problem.Path.HasPrefix(resources) &&
			c.Value.Get("resources", "limits", problem.Path[len(resources)+1].Key).Text() == "0"
	}
	return problem.UnknownField && !problem.IsNewer || problem.HasPlaceholder || slices.ContainsFunc(w.Result.Containers(), isNoLimit)
}

// checkSharedFields says so where a rule for one component changes others, which read the same field.
func checkSharedFields(_ *Context, w *Workload) (found []finding.Finding) {
	if len(w.Object.Workloads) < 2 {
		return nil
	}
	var said []string
	for _, t := range w.Touches() {
		own := t.Setting.Locate(w.Unmoved, t.Container)
		isReached := func(other *edit.Workload) bool {
			return slices.ContainsFunc(other.Steps, func(s match.Step) bool { return s.Rule.Origin.Contains(t.Origin) })
		}
		var field tree.Path
		var others []string
		for _, other := range w.Object.Workloads {
			if own == nil || other.IsOff || isReached(other) {
				continue
			}
			for _, shared := range w.Source.Slot.SharedWith(other.Source.Slot, w.Object.Unmoved) {
				isChanged := !tree.Equal(w.Object.Vendor.At(shared.InObject), w.Object.Unmoved.At(shared.InObject))
				if shared.InWorkload.HasPrefix(own) && isChanged {
					field, others = shared.InObject, append(others, other.Source.ID.Component)
				}
			}
		}
		if len(others) > 0 && !slices.Contains(said, t.Setting.Key) {
			f := finding.New(finding.SideEffect, w.ID, "this also changes %s, since they share %s", textfmt.Join(slices.Compact(others), "and", 8), field)
			found, said = append(found, f.At(t.Setting.Key, t.Origin)), append(said, t.Setting.Key)
		}
	}
	return found
}

// checkCaveats passes on what the table says of giving a setting its first value.
func checkCaveats(c *Context, w *Workload) (found []finding.Finding) {
	for _, caveat := range w.Source.Slot.Row.Caveats {
		isNew := func(key string) bool {
			return w.changedAt(key, func(old, now *tree.Value) bool { return old == nil && now != nil }) != nil
		}
		i := slices.IndexFunc(caveat.Settings, isNew)
		if i < 0 || len(w.Steps) == 0 || w.Source.Slot.Holds(caveat.Unless, w.Object.Vendor) {
			continue
		}
		f := finding.New(finding.SideEffect, w.ID, "%s", caveat.Text)
		isReplaced, isKnown := replacesAnothers(c, w, caveat)
		if isKnown && !isReplaced {
			continue
		} else if caveat.Warning || isReplaced {
			f = finding.New(finding.DefaultReplaced, w.ID, "%s", caveat.Text).
				WithHint("repeat what you need of that in the rule, and add allow: [%s]", finding.DefaultReplaced)
		}
		origin := w.Steps[len(w.Steps)-1].Rule.Origin
		for _, t := range match.Touches(w.Steps) {
			if t.Setting.Key == caveat.Settings[i] {
				origin = t.Origin
			}
		}
		found = append(found, f.At(caveat.Settings[i], origin))
	}
	return found
}

// changedAt returns where the pod, or else a container, has a setting that has changed in some way. Otherwise it is nil.
func (w *Workload) changedAt(key string, isChange func(old, now *tree.Value) bool) tree.Path {
	owners := []setting.ContainerName{""}
	for _, container := range w.Unmoved.Containers() {
		owners = append(owners, setting.ContainerName(container.Name))
	}
	for _, owner := range owners {
		for _, s := range setting.All(owner != "") {
			if s.Key == key && isChange(s.Read(w.Vendor, owner), s.Read(w.Unmoved, owner)) {
				return s.Locate(w.Unmoved, owner)
			}
		}
	}
	return nil
}

// replacesAnothers reports whether a neighbour has the value that a caveat is about, and whether the release has such a neighbour.
func replacesAnothers(c *Context, w *Workload, caveat slot.Caveat) (isReplaced, isKnown bool) {
	kind, at := caveat.Replaced()
	if kind == "" {
		return false, false
	}
	for _, other := range c.Release.Objects() {
		if other.ID.HasKind(kind) && other.ID.Namespace == w.Source.ID.Namespace {
			value := other.Parse()
			// What the same rules give both objects is not lost.
			isUnshared := func(rule *rules.Rule) bool { return !slices.Contains(c.Matches.RulesOf(w.Source), rule) }
			hasOwnRules := slices.ContainsFunc(other.Workloads, func(o *release.Workload) bool { return slices.ContainsFunc(c.Matches.RulesOf(o), isUnshared) })
			if hasOwnRules || len(c.Matches.PatchesOf(other)) > 0 {
				value = c.Plan.Object(other, value).Unmoved
			}
			isReplaced, isKnown = isReplaced || !value.At(at).IsEmpty(), true
		}
	}
	return isReplaced, isKnown
}

// checkInheritedRemovals reports a removal that a component cannot carry out, since it takes the value from another part of its object.
func checkInheritedRemovals(c *Context, w *Workload) (found []finding.Finding) {
	if !w.Source.Slot.IsComponent() || len(c.Matches.PatchesOf(w.Object.Source)) > 0 {
		return nil
	}
	for _, t := range match.Touches(w.Steps) {
		if t.Value == nil && t.Setting.Read(w.Unmoved, t.Container) != nil && t.Setting.Read(w.Replay(w.Vendor), t.Container) == nil {
			f := finding.New(finding.NoEffect, w.ID.In(string(t.Container)), "it stays, since the component inherits or shares it")
			found = append(found, f.WithHint("take it out where the object gives it, with an objects patch").At(t.Setting.String(), t.Origin))
		}
	}
	return found
}

// checkUnreachedComponents says, once, which custom resources the rules without a kind pass over.
func checkUnreachedComponents(c *Context, _ *Release) []finding.Finding {
	var passed []kube.ID
	var by *rules.Rule
	for _, w := range c.Release.Components() {
		hasRules := func(other *release.Workload) bool { return len(c.Matches.RulesOf(other)) > 0 }
		rule := firstGlobFor(c, w.Object, func(rule *rules.Rule) bool {
			return (!rule.AsksForComponents() || rule.NamesOnlyBuiltinKinds()) && (!rule.NoDaemonSets || !w.IsDaemonSet())
		})
		if rule != nil && !slices.ContainsFunc(w.Object.Components(), hasRules) && !isDroppedByRule(c, w.Object) && !slices.Contains(passed, w.Object.ID) {
			passed, by = append(passed, w.Object.ID), cmp.Or(by, rule)
		}
	}
	if by == nil {
		return nil
	}
	f := finding.New(finding.EmbeddedPod, passed[0], "this rule passes over the pods of %s", c.Release.Namesakes().Join(passed, "and", 6))
	if f = f.At("", by.Origin); len(by.Kinds) > 0 {
		return one(f.WithHint("add the kind %s to reach those too", passed[0].GroupKind()))
	}
	return one(f.WithHint(`add kind: "*" to reach operators' custom resources too`))
}

// firstGlobFor returns the first glob rule that would take an object if it were a workload, and for which accept holds.
func firstGlobFor(c *Context, object *release.Object, accept func(*rules.Rule) bool) *rules.Rule {
	for _, rule := range c.Matches.Globs() {
		if rule.Matches(object.ID) && !rule.Excepts(object.ID.Name) && rule.MatchesLabels(object.Labels) && accept(rule) {
			return rule
		}
	}
	return nil
}

func isDroppedByRule(c *Context, object *release.Object) bool {
	return slices.ContainsFunc(c.Matches.PatchesOf(object), func(rule *rules.ObjectRule) bool { return rule.Drop })
}
