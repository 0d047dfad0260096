package assess

import (
	"cmp"
	"slices"

	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/review"
	"refit/internal/kube/validate"
	"refit/internal/text/textfmt"
)

// holdsData reports whether deleting an object can destroy more than the release can bring back. No command is given for those.
func holdsData(p *pair) bool {
	kinds := []string{"CustomResourceDefinition", "Namespace", "PersistentVolume", "PersistentVolumeClaim"}
	return p.old.OwnsData || p.id.IsBuiltin() && slices.Contains(kinds, p.id.Kind)
}

// checkLeftovers reports the objects that only the locked release has, and gathers those that are safe to delete.
// Workloads have their findings from [checkRemoved] and [checkRenamed].
func checkLeftovers(c *comparison) (found []finding.Finding) {
	if len(c.gone) == 0 {
		return nil
	}
	users := c.users()
	for _, p := range c.gone {
		f := finding.New(finding.Removed, p.id, "it is gone from the release, but stays in the cluster")
		advised, isLeft := c.result.withLeftover(c.Context, f, "delete it", p.id)
		switch {
		case p.old.IsGenerated:
			continue
		case p.id.HasKind("PodSecurityPolicy.policy") && validate.NotServed("policy/v1beta1", p.id.Kind, c.Kubernetes) != nil:
			f.Problem = "it is gone from the release, and Kubernetes no longer has its kind" // so kubectl would stop at it
		case len(users[p.applied]) > 0:
			f = f.WithHint("keep it, since %s still needs it", textfmt.Join(users[p.applied], "and", 2))
		case !isLeft:
			f = f.WithHint("keep it, since the result still needs it")
		case holdsData(p):
			f.Hint = "if you are sure, " + advised.Hint
		default:
			if f = advised; f.Command != "" {
				c.review.Cleanup = append(c.review.Cleanup, Leftover{p.id, p.applied})
			}
		}
		if harm := c.harmOf(p); harm != "" {
			f = f.As(finding.Warning).WithDetail("%s", harm)
		}
		c.review.Gone = append(c.review.Gone, Gone{Leftover{p.id, p.applied}, f})
		if p.old.Template == "" {
			found = append(found, f.WithActions(finding.TakeNote))
		}
	}
	slices.SortStableFunc(c.review.Cleanup, func(a, b Leftover) int { return cmp.Compare(deleteOrder(a.ID), deleteOrder(b.ID)) })
	return found
}

// deleteOrder puts first what calls pods, and then the custom resources whose finalizers need them.
func deleteOrder(id kube.ID) int {
	switch {
	case id.Group == "admissionregistration.k8s.io" || id.Group == "apiregistration.k8s.io":
		return 0
	case !id.IsBuiltin():
		return 1
	}
	return 2
}

// harmOf says how an object that is left behind breaks the cluster, or returns "".
func (c *comparison) harmOf(p *pair) string {
	switch {
	case slices.ContainsFunc(p.old.Webhooks, func(w review.Webhook) bool { return w.FailsClosed }):
		return "its webhooks fail closed, so the cluster refuses what they cover once nothing answers them"
	case p.old.Service == "":
		return ""
	case p.id.Kind == "APIService":
		return "once nothing answers it, API discovery fails and no namespace can be deleted"
	}
	return "once nothing answers its conversion webhook, its objects cannot be read"
}

// users maps each object that the result refers to, by its identity in the cluster, to the objects that do so.
func (c *comparison) users() map[kube.ID][]string {
	users := map[kube.ID][]string{}
	for _, p := range c.pairs {
		for _, id := range append(review.Object{ID: p.applied, Facts: p.now}.Uses(c.Plan.Moves.Apply), p.summary.uses...) {
			if used := c.byID[id]; used != nil && used.now == nil {
				users[id] = slices.Compact(append(users[id], p.id.String()))
			}
		}
	}
	return users
}

// usedBy returns the ConfigMaps, Secrets and classes that a workload's pods need.
func usedBy(w kube.Workload) (ids []kube.ID) {
	for _, id := range setting.ConfigsUsedBy(w) {
		ids = append(ids, id)
	}
	for _, secret := range w.Pod().Get("imagePullSecrets").Items() {
		ids = append(ids, kube.ID{Kind: "Secret", Namespace: w.ID.Namespace, Name: secret.Get("name").Text()})
	}
	for _, class := range [][2]string{{"PriorityClass", "priorityClassName"}, {"RuntimeClass", "runtimeClassName"}} {
		if name := w.Pod().Get(class[1]).Text(); name != "" {
			ids = append(ids, kube.ID{Group: kube.BuiltinGroup(class[0]), Kind: class[0], Name: name})
		}
	}
	return ids
}
