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

// OverQuota finds the quotas under which not all of the release's pods can be created, or a running Deployment not be replaced.
// It passes over a quota with scopes, and the workloads that state no namespace.
func (r Release) OverQuota(quotasIn func(namespace string) []*tree.Value) (found []Shortage) {
	// The pods that end are not certain to run beside each other, so each such workload is a set of its own.
	longRunning, ending := map[string][]int{}, [][]int(nil)
	for i, w := range r.Workloads {
		switch namespace := w.alone.workload.ID.Namespace; {
		case namespace == "" || w.Wanted == 0 || len(quotasIn(namespace)) == 0:
		case w.alone.isLongRunning:
			longRunning[namespace] = append(longRunning[namespace], i)
		default:
			ending = append(ending, []int{i})
		}
	}
	if len(longRunning)+len(ending) == 0 {
		return nil
	}
	own, others := r.Pods.byOwner(r.Workloads)
	replaced := slices.Concat(own...)
	for _, namespace := range slices.Sorted(maps.Keys(longRunning)) {
		ending = append(ending, longRunning[namespace])
	}
	for _, set := range ending {
		namespace := r.Workloads[set[0]].alone.workload.ID.Namespace
		isThere := func(g *podGroup) bool { return g.Namespace == namespace }
		for _, quota := range quotasIn(namespace) {
			if quota.Get("spec", "scopes").IsEmpty() && quota.Get("spec", "scopeSelector").IsEmpty() {
				name, limits := "ResourceQuota "+quota.Get("metadata", "name").Text(), r.limitsOf(quota, filter(replaced, isThere), filter(others, isThere))
				over := r.overQuota(name, limits, set)
				if over == nil {
					over = r.stalledByQuota(name, limits, set, own)
				}
				found = append(found, over...)
			}
		}
	}
	return found
}

// quotaLimit is one entry of a quota. taken is what pods other than the release's use of it.
type quotaLimit struct {
	key, resource corev1.ResourceName
	each          func(*snapshot.PodTraits) int64
	hard, taken   int64
}

func (q quotaLimit) usedBy(groups []*podGroup) (total int64) {
	for _, g := range groups {
		total = plus(total, q.each(g.PodTraits), g.count)
	}
	return total
}

func (q quotaLimit) askedBy(w Workload) int64 { return plus(0, q.each(w.alone.traits), w.Wanted) }

func (q quotaLimit) amount(value int64) Amount { return Amount{q.resource, value} }

func (r Release) limitsOf(quota *tree.Value, replaced, others []*podGroup) (limits []quotaLimit) {
	var hard, used corev1.ResourceList
	apitypes.Decode(quota.Get("spec", "hard"), &hard)
	apitypes.Decode(quota.Get("status", "used"), &used)
	for _, key := range slices.Sorted(maps.Keys(hard)) {
		q := quotaLimit{key: key}
		q.resource, q.each = countedAs(key)
		q.hard = amount(q.resource, hard[key])
		// Without the pods, it is not known how much of what is used is the release's own.
		if r.Pods != nil {
			q.taken = max(q.usedBy(others), amount(q.resource, used[key])-q.usedBy(replaced))
		}
		limits = append(limits, q)
	}
	return limits
}

func (r Release) overQuota(name string, limits []quotaLimit, set []int) []Shortage {
	var problems []string
	var culprit int
	for _, q := range limits {
		asked, largest, most := int64(0), 0, int64(0)
		for _, i := range set {
			share := q.askedBy(r.Workloads[i])
			asked = plus(asked, share, 1)
			if share > most {
				largest, most = i, share
			}
		}
		if asked == 0 || plus(q.taken, asked, 1) <= q.hard {
			continue
		}
		if len(problems) == 0 {
			culprit = largest
		}
		problem := fmt.Sprintf("%s: the release asks for %s of the %s allowed", q.key, q.amount(asked), q.amount(q.hard))
		if q.taken > 0 {
			problem += fmt.Sprintf(", and other pods use %s", q.amount(q.taken))
		}
		problems = append(problems, problem)
	}
	if len(problems) == 0 {
		return nil
	}
	return []Shortage{{Workload: culprit, Problem: textfmt.Printable(name + " would refuse some of the pods"), Details: makePrintable(problems)}}
}

// stalledByQuota finds the running Deployments whose rollout needs an extra pod that the quota has no room for.
func (r Release) stalledByQuota(name string, limits []quotaLimit, set []int, own [][]*podGroup) (found []Shortage) {
	// The other workloads may be replaced first, and give back what they no longer ask for.
	least := func(q quotaLimit, i int) int64 { return min(q.usedBy(own[i]), q.askedBy(r.Workloads[i])) }
	isStalled := map[int]bool{}
	for _, q := range limits {
		used := q.taken
		for _, i := range set {
			used = plus(used, least(q, i), 1)
		}
		for _, i := range set {
			w, running := r.Workloads[i], 0
			for _, g := range own[i] {
				running += g.count
			}
			extra, left := q.each(w.alone.traits), max(q.hard-plus(used-least(q, i), q.usedBy(own[i]), 1), 0)
			if !w.alone.mustSurge || w.Deadlock != "" || running != w.Wanted || extra <= left || isStalled[i] {
				continue
			}
			problem := fmt.Sprintf("a rollout would stall: maxUnavailable comes to 0 of %d, and %s has %s of %s left where the extra pod needs %s",
				w.Wanted, name, q.amount(left), q.key, q.amount(extra))
			isStalled[i], found = true, append(found, Shortage{Workload: i, Problem: textfmt.Printable(problem), Fix: "raise the quota, or " + RolloutFix})
		}
	}
	return found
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
