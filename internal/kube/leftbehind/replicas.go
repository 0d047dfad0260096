package leftbehind

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"refit/internal/kube"
	"refit/internal/text/lazy"
	"refit/internal/yaml/tree"
)

// countName fits the words of an option that gives a number of pods. Its group is the word that says of what.
var countName = lazy.Regexp(`(?:^|(\w+) )(?:replicas|replica count|shards|shard count|cluster size|bootstrap expect)$`)

// checkReplicaCounts finds options that repeat the old number of replicas, or list that many pods.
func checkReplicaCounts(e edit) (problems []Problem) {
	old, now := e.before.Replicas(), e.after.Replicas()
	if old == now || old == 0 || now == 0 {
		return nil
	}
	// The pods of a StatefulSet divide their work by such a count. A Deployment's seldom do.
	isStateful := e.after.ID.Kind == "StatefulSet"
	var seen []string
	for _, c := range e.after.Containers() {
		for _, o := range optionsOf(c) {
			p := Problem{Path: replicasPath}
			switch match := countName().FindStringSubmatch(strings.Join(wordsOf(o.name), " ")); {
			case slices.Contains(seen, o.name):
				continue
			case match != nil && o.value == strconv.Itoa(old) && !hasWord(o.name, "min", "max", "default"):
				p.Harmful = isStateful && (slices.Contains([]string{"", "num", "total"}, match[1]) || hasWord(e.after.ID.Name, match[1]))
				p.Problem = fmt.Sprintf("replicas go from %d to %d, but %s stays %d", old, now, o.name, old)
				p.Hint = fmt.Sprintf("if it counts these pods, set it to %d too", now)
			case isStateful && old > 1 && listsPods(o.value, e.after.ID.Name, old):
				p.Harmful = now < old // new pods may join through the old ones
				p.Problem = fmt.Sprintf("replicas go from %d to %d, but %s still lists %d pods", old, now, o.name, old)
				p.Hint = "list the pods that there will be"
			default:
				continue
			}
			problems, seen = append(problems, p), append(seen, o.name)
		}
	}
	return problems
}

// listsPods reports whether text names the first count pods of a StatefulSet, and not the next.
func listsPods(text, name string, count int) bool {
	for i := range count + 1 {
		if strings.Contains(text, name+"-"+strconv.Itoa(i)) != (i < count) {
			return false
		}
	}
	return true
}

// checkSingleWriters finds pods that come to share a claim which only one node, or one pod, can mount.
func checkSingleWriters(e edit) (problems []Problem) {
	isScaled := e.after.Replicas() > 1 && e.before.Replicas() <= 1
	startsToOverlap := overlapsInRollout(e.after) && !overlapsInRollout(e.before)
	for i, volume := range e.after.Pod().Get("volumes").Items() {
		name := claimOf(volume)
		hasIt := func(old *tree.Value) bool { return claimOf(old) == name }
		isNew := e.after.Replicas() > 1 && !slices.ContainsFunc(e.before.Pod().Get("volumes").Items(), hasIt)
		if name == "" || !isScaled && !isNew && !startsToOverlap {
			continue
		}
		p := Problem{Path: replicasPath, Hint: "keep one replica, or give the claim ReadWriteMany"}
		sharers := fmt.Sprintf("%d replicas", e.after.Replicas())
		switch {
		case isNew:
			p.Path = e.after.PodPath("volumes").Index(i)
		case !isScaled:
			sharers, p.Path, p.Hint = "the old and the new pod of a rollout", tree.Keys("spec", "strategy"), "keep the vendor's strategy"
		}
		claims := e.release.claims.find(e.after.ID.Namespace, name)
		if len(claims) == 0 {
			p.Problem = fmt.Sprintf("%s share the claim %s, which is not in the release and may not allow that", sharers, name)
			problems = append(problems, p)
			continue
		}
		switch modes := claims[len(claims)-1].Get("spec", "accessModes").Texts(); {
		case slices.Equal(modes, []string{"ReadWriteOncePod"}):
			p.Problem = fmt.Sprintf("%s share the ReadWriteOncePod claim %s, so only one of them can start", sharers, name)
		case slices.Equal(modes, []string{"ReadWriteOnce"}) && !staysOnOneNode(e.after):
			p.Problem = fmt.Sprintf("%s share the ReadWriteOnce claim %s, so a pod on another node cannot start", sharers, name)
		default:
			continue
		}
		p.Harmful = true
		problems = append(problems, p)
	}
	return problems
}

func claimOf(volume *tree.Value) string {
	return volume.Get("persistentVolumeClaim", "claimName").Text()
}

// overlapsInRollout reports whether a new pod starts before an old one has gone.
func overlapsInRollout(w kube.Workload) bool {
	strategy := w.Value.Get("spec", "strategy")
	surge := strings.TrimSuffix(strategy.Get("rollingUpdate", "maxSurge").Text(), "%")
	return w.Builtin == "Deployment" && strategy.Get("type").Text() != "Recreate" && surge != "0"
}

func staysOnOneNode(w kube.Workload) bool {
	const host = "kubernetes.io/hostname"
	together := w.Pod().Get("affinity", "podAffinity", "requiredDuringSchedulingIgnoredDuringExecution")
	return w.Pod().Get("nodeName").Text() != "" || w.Pod().Get("nodeSelector", host) != nil || together.Find("topologyKey", host) >= 0
}
