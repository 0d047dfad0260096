package assess

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/reference"
	"refit/internal/kube/relocate"
	"refit/internal/kube/review"
	"refit/internal/kube/validate"
	"refit/internal/parallel"
	"refit/internal/text/textfmt"
)

// holdsData reports whether deleting an object can destroy more than the release can bring back. No command is given for those, unless the user asks.
func holdsData(p *pair) bool {
	kinds := []string{"CustomResourceDefinition", "Namespace", "PersistentVolume", "PersistentVolumeClaim"}
	if !p.id.IsBuiltin() {
		return p.old.OwnsData || !slices.Contains(statelessKinds, p.id.GroupKind())
	}
	return p.old.OwnsData || slices.Contains(kinds, p.id.Kind)
}

// statelessKinds are the custom kinds that are safe to delete. With any other, its operator may delete a pool, a topic or a database.
var statelessKinds = strings.Fields(`
	PodMonitor.monitoring.coreos.com Probe.monitoring.coreos.com PrometheusRule.monitoring.coreos.com ServiceMonitor.monitoring.coreos.com
	Certificate.cert-manager.io ClusterIssuer.cert-manager.io Issuer.cert-manager.io
	GRPCRoute.gateway.networking.k8s.io HTTPRoute.gateway.networking.k8s.io ReferenceGrant.gateway.networking.k8s.io
	Rollout.argoproj.io SecurityContextConstraints.security.openshift.io VerticalPodAutoscaler.autoscaling.k8s.io`)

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
		case p.old.IsGenerated, c.isWithheld(p.id):
			continue
		case c.ByHelm:
			f.Problem = "it is gone from the chart"
		case isClustersOwn(p.applied):
			f = f.WithHint("keep it, since it is a part of Kubernetes")
		case p.id.HasKind("PodSecurityPolicy.policy") && validate.NotServed("policy/v1beta1", p.id.Kind, c.Kubernetes) != nil:
			f.Problem = "it is gone from the release, and Kubernetes no longer has its kind" // so kubectl would stop at it
		case len(users[p.applied]) > 0:
			f = f.WithHint("keep it, since %s still needs it", textfmt.Join(users[p.applied], "and", 2))
		case !isLeft:
			f = f.WithHint("keep it, since the result still needs it")
		case holdsData(p):
			f.Hint = "if you are sure, " + advised.Hint
			c.addToCleanup(p, advised)
		default:
			f = advised
			c.addToCleanup(p, advised)
		}
		if harm := c.harmOf(p); harm != "" && !c.ByHelm {
			f = f.As(finding.Warning).WithDetail("%s", harm)
		}
		c.review.Gone = append(c.review.Gone, Gone{Leftover{p.id, p.applied, holdsData(p)}, f})
		if p.old.Template == "" {
			found = append(found, f.WithActions(finding.TakeNote))
		}
	}
	slices.SortStableFunc(c.review.Cleanup, func(a, b Leftover) int { return cmp.Compare(a.Step(), b.Step()) })
	return found
}

func (c *comparison) addToCleanup(p *pair, advised finding.Finding) {
	if advised.Command != "" {
		c.review.Cleanup = append(c.review.Cleanup, Leftover{p.id, p.applied, holdsData(p)})
	}
}

// Step says when to delete the object. Each step has to end before the next begins: first goes what calls
// pods, then what has finalizers that need them, then the pods, and last what they use.
func (l Leftover) Step() int {
	last := []string{"PersistentVolumeClaim", "PersistentVolume", "Namespace"}
	switch id := l.ID; {
	case id.Group == "admissionregistration.k8s.io" || id.Group == "apiregistration.k8s.io":
		return 0
	case !id.IsBuiltin():
		return 1
	case id.Kind == "CustomResourceDefinition":
		return 2
	}
	return 4 + slices.Index(last, l.ID.Kind)
}

// isClustersOwn reports whether every cluster has an object, so that a release can only have amended it.
func isClustersOwn(id kube.ID) bool {
	switch id.GroupKind() {
	case "Namespace.":
		return id.Name == "default" || relocate.IsSystem(id.Name)
	case "ServiceAccount.":
		return id.Name == "default"
	case "ClusterRole.rbac.authorization.k8s.io":
		return slices.Contains([]string{"cluster-admin", "admin", "edit", "view"}, id.Name)
	}
	return false
}

// isWithheld reports whether a locked object may be absent only because Helm keeps it from a post-renderer.
func (c *Context) isWithheld(locked kube.ID) bool {
	if !c.ByHelm {
		return false
	}
	if facts := c.History.LockedFacts()[locked.Object()]; facts != nil {
		return facts.IsHelmHook || locked.Kind == "CustomResourceDefinition"
	}
	return locked.Kind == "Job" || locked.Kind == "Pod"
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

// users maps each leftover that the result refers to, by its identity in the cluster, to the objects that do so.
// A Namespace or a CRD has the users of the leftovers that would go with it.
func (c *comparison) users() map[kube.ID][]string {
	users, named := map[kube.ID][]string{}, map[string][]kube.ID{}
	for _, p := range c.gone {
		if p.old.Template == "" {
			named[p.applied.Name] = append(named[p.applied.Name], p.applied)
		}
	}
	references := parallel.Map(c.pairs, func(p *pair) []reference.Reference {
		if p.summary.facts != nil {
			return p.summary.references
		}
		return referencesTo(c.History.LostNames(), p.source, p.source.Parse)
	})
	for i, p := range c.pairs {
		uses := append(review.Object{ID: p.applied, Facts: p.now}.Uses(c.Plan.Moves.Apply), p.summary.uses...)
		for _, r := range references[i] {
			uses = append(uses, slices.DeleteFunc(slices.Clone(named[r.Name]), func(id kube.ID) bool { return !r.Fits(id) })...)
		}
		for _, id := range uses {
			if used := c.byID[id]; used != nil && used.now == nil {
				users[id] = slices.Compact(append(users[id], p.id.String()))
			}
		}
	}
	for _, id := range slices.SortedFunc(maps.Keys(users), kube.Compare) {
		for _, p := range c.gone {
			isItsNamespace := p.applied == kube.ID{Kind: "Namespace", Name: id.Namespace}
			if isItsNamespace || len(p.old.Versions) > 0 && (review.Object{ID: p.id, Facts: p.old}).Defines(id) {
				users[p.applied] = slices.Compact(append(users[p.applied], users[id]...))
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
