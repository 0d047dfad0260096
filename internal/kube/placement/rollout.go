package placement

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"

	"refit/internal/kube/apitypes"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// RolloutFix ends any Deadlock.
const RolloutFix = "set strategy.rollingUpdate to maxSurge: 0 and maxUnavailable: 1"

// deadlock says why a rolling update of wanted running pods could never start, or returns "".
func (s *simulation) deadlock(wanted int) string {
	w := s.workload
	strategy := w.Value.Get("spec", w.StrategyKey)
	if wanted == 0 || cmp.Or(strategy.Get("type").Text(), "RollingUpdate") != "RollingUpdate" {
		return ""
	}
	surge, unavailable := strategy.Get("rollingUpdate", "maxSurge"), strategy.Get("rollingUpdate", "maxUnavailable")
	switch {
	case w.Builtin == "DaemonSet" && scale(surge, "0%", wanted, true) > 0:
		if blocker := s.secondPodBlocker(); blocker != "" {
			return "a rollout would stall: maxSurge starts the new pod beside the old one, but " + blocker
		}
	// With no surge either, the controller takes maxUnavailable to be 1.
	case w.Builtin == "Deployment" && scale(unavailable, "25%", wanted, false) == 0 && scale(surge, "25%", wanted, true) > 0:
		s.mustSurge = true
		if surged := s.pack(wanted+1, selectsAllRevisions); surged.fits <= wanted {
			return fmt.Sprintf("a rollout would stall: maxUnavailable comes to 0 of %d and no extra pod fits, since %s", wanted, surged.limit)
		}
	}
	return ""
}

// scale resolves a number or a percentage of total.
func scale(value *tree.Value, fallback string, total int, roundUp bool) int {
	limit := intstr.FromString(fallback)
	apitypes.Decode(value, &limit)
	pods, _ := intstr.GetScaledValueFromIntOrPercent(&limit, total, roundUp)
	return pods
}

// secondPodBlocker says why some node cannot hold a DaemonSet's old and new pod at once.
func (s *simulation) secondPodBlocker() string {
	if s.hostPort() != 0 {
		return fmt.Sprintf("both need host port %d", s.hostPort())
	}
	for _, q := range s.domainLimits(selectsAllRevisions) {
		if q.spread == nil && slices.ContainsFunc(s.eligible, func(n *node) bool { return q.domainOf(n) != noDomain }) {
			return "anti-affinity allows one pod per " + q.key
		}
	}
	if small := filter(s.eligible, func(n *node) bool { return s.rooms[n.size].pods < 2 }); len(small) > 0 {
		return "there is room for only one on " + textfmt.Join(namesOf(small), "and", namedNodes)
	}
	return ""
}
