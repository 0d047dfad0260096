package assess

import (
	"slices"
	"strings"

	"refit/internal/config/rules"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/slot"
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
		i := slices.IndexFunc(c.Overlay.Kinds, func(row *slot.Row) bool { return object.ID.HasKind(row.Kind) })
		if i >= 0 && len(object.Workloads) == 0 {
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
