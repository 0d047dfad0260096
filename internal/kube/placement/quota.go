package placement

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"refit/internal/kube/apitypes"
	"refit/internal/kube/snapshot"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// OverQuota finds the quotas under which not all of the release's pods can be created.
// It passes over a quota with scopes, and the workloads that state no namespace.
func (r Release) OverQuota(quotasIn func(namespace string) []*tree.Value) (found []Shortage) {
	// The pods that end are not certain to run beside each other, so each such workload is a set of its own.
	lasting, ending := map[string][]int{}, [][]int(nil)
	for i, w := range r.Workloads {
		switch namespace := w.alone.workload.ID.Namespace; {
		case namespace == "" || w.Wanted == 0 || len(quotasIn(namespace)) == 0:
		case w.alone.isLasting:
			lasting[namespace] = append(lasting[namespace], i)
		default:
			ending = append(ending, []int{i})
		}
	}
	if len(lasting)+len(ending) == 0 {
		return nil
	}
	own, others := r.Pods.byOwner(r.Workloads)
	replaced := slices.Concat(own...)
	for _, namespace := range slices.Sorted(maps.Keys(lasting)) {
		ending = append(ending, lasting[namespace])
	}
	for _, set := range ending {
		namespace := r.Workloads[set[0]].alone.workload.ID.Namespace
		isThere := func(g *podGroup) bool { return g.Namespace == namespace }
		for _, quota := range quotasIn(namespace) {
			if quota.Get("spec", "scopes").IsEmpty() && quota.Get("spec", "scopeSelector").IsEmpty() {
				found = append(found, r.overQuota(quota, set, filter(replaced, isThere), filter(others, isThere))...)
			}
		}
	}
	return found
}

func (r Release) overQuota(quota *tree.Value, set []int, replaced, others []*podGroup) []Shortage {
	var hard, used corev1.ResourceList
	apitypes.Decode(quota.Get("spec", "hard"), &hard)
	apitypes.Decode(quota.Get("status", "used"), &used)
	var problems []string
	var culprit int
	for _, counted := range slices.Sorted(maps.Keys(hard)) {
		name, each := countedAs(counted)
		sum := func(groups []*podGroup) (total int64) {
			for _, g := range groups {
				total = plus(total, each(g.PodTraits), g.count)
			}
			return total
		}
		asked, largest, most := int64(0), 0, int64(0)
		for _, i := range set {
			share := plus(0, each(r.Workloads[i].alone.traits), r.Workloads[i].Wanted)
			if asked = plus(asked, share, 1); share > most {
				largest, most = i, share
			}
		}
		// Without the pods, it is not known how much of what is used is the release's own.
		taken, limit := sum(others), amount(name, hard[counted])
		if r.Pods != nil {
			taken = max(taken, amount(name, used[counted])-sum(replaced))
		}
		if asked == 0 || plus(taken, asked, 1) <= limit {
			continue
		}
		if len(problems) == 0 {
			culprit = largest
		}
		problem := fmt.Sprintf("%s: the release asks for %s of the %s allowed", counted, Amount{name, asked}, Amount{name, limit})
		if taken > 0 {
			problem += fmt.Sprintf(", and other pods use %s", Amount{name, taken})
		}
		problems = append(problems, problem)
	}
	if len(problems) == 0 {
		return nil
	}
	problem := "ResourceQuota " + quota.Get("metadata", "name").Text() + " would refuse some of the pods"
	return []Shortage{{Workload: culprit, Problem: textfmt.Printable(problem), Details: makePrintable(problems)}}
}

// countedAs returns the resource behind a key of a quota, and how much of it a pod counts for.
func countedAs(key corev1.ResourceName) (corev1.ResourceName, func(*snapshot.PodTraits) int64) {
	if key == corev1.ResourcePods || key == "count/pods" {
		return corev1.ResourcePods, func(*snapshot.PodTraits) int64 { return 1 }
	}
	if rest, isLimit := strings.CutPrefix(string(key), "limits."); isLimit {
		name := corev1.ResourceName(rest)
		return name, func(pod *snapshot.PodTraits) int64 { return max(amount(name, pod.Limits[name]), 0) }
	}
	name := corev1.ResourceName(strings.TrimPrefix(string(key), corev1.DefaultResourceRequestsPrefix))
	if name == key && strings.Contains(string(key), "/") {
		name = "" // an extended resource counts only with the prefix
	}
	return name, func(pod *snapshot.PodTraits) int64 { return max(amount(name, pod.Requests[name]), 0) }
}
