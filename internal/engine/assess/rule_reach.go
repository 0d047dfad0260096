package assess

import (
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/placement"
	"refit/internal/yaml/tree"
)

// checkPlatforms reports an edit that lets pods onto an OS or architecture that the vendor rules out.
func checkPlatforms(c *Context, w *Workload) (found []finding.Finding) {
	if !w.IsChecked || onlyAddsSelectorKeys(w.Vendor, w.Unmoved) {
		return nil
	}
	for _, widening := range placement.Widened(w.Vendor, w.Unmoved) {
		f := finding.New(finding.PlatformWidened, w.ID, "%s", widening).At("", w.placementOrigin(c))
		found = append(found, f.WithHint("if the images are built for that, add allow: [%s] to the rule", finding.PlatformWidened))
	}
	return found
}

// onlyAddsSelectorKeys spots the usual edit, which cannot widen anything and is spared the costly comparison.
func onlyAddsSelectorKeys(vendor, result kube.Workload) bool {
	old, now := vendor.Pod().Get("nodeSelector").Fields(), result.Pod().Get("nodeSelector").Fields()
	return len(now) >= len(old) && slices.Equal(old, now[:len(old)]) && tree.Equal(vendor.Pod().Get("affinity"), result.Pod().Get("affinity"))
}

// checkDaemonSetReach reports a glob rule that takes a DaemonSet off nodes.
func checkDaemonSetReach(c *Context, w *Workload) []finding.Finding {
	if w.NarrowedBy == nil {
		return nil
	}
	how := placement.Narrowed(w.Vendor, w.Unmoved, c.Plan.Nodes)
	if how == "" {
		return nil
	}
	f := finding.New(finding.DaemonSetNarrowed, w.ID, "this rule %s, and a storage or network plugin must run everywhere", how)
	if w.Source.Slot.IsComponent() {
		return one(f.WithHint("add daemonSets: false, or allow: [%s]", finding.DaemonSetNarrowed).At("", w.NarrowedBy.Origin))
	}
	return one(f.WithHint("add except: [%s], or allow: [%s]", w.ID.Name, finding.DaemonSetNarrowed).At("", w.NarrowedBy.Origin))
}
