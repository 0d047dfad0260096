package assess

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/text/textfmt"
)

// All advice to delete an object is worded here, so that none is given without its consequence or a safe form.

// lossOf says what goes with an object of each kind, where that is more than the object.
var lossOf = map[string]string{
	"CustomResourceDefinition": "that deletes every object of its kind, so check that none is left",
	"Namespace":                "that deletes everything in it, so check that it is empty",
	"PersistentVolumeClaim":    "that can erase its volume, so save the data first",
	"PersistentVolume":         "that can erase its disk, so save the data first",
	"StatefulSet":              "that stops its pods, and under whenDeleted: Delete erases their claims, so save any data first",
	"Secret":                   "that loses whatever was written to it in the cluster",
}

// outageOf says what is missing between deleting an object of each kind and creating it again.
var outageOf = map[string]string{
	"Deployment":            "its pods are down until you apply",
	"ReplicaSet":            "its pods are down until you apply",
	"ReplicationController": "its pods are down until you apply",
	"DaemonSet":             "its pods are down on every node until you apply",
	"Service":               "it gets new addresses, and a new load balancer if it has one",
}

// withDelete gives f a hint to delete an object, with the command and with what else that would destroy.
// id is the identity in the cluster. Most callers want [Release.withLeftover] or [withRecreate].
func withDelete(f finding.Finding, hint string, id kube.ID) finding.Finding {
	loss := lossOf[id.Kind]
	if !id.IsBuiltin() {
		loss = "its operator may then delete all that it made for it, data included"
	}
	return withCommand(f, hint, loss, id)
}

func withCommand(f finding.Finding, hint, caveat string, id kube.ID, flags ...string) finding.Finding {
	if f.Hint = hint; caveat != "" {
		f.Hint += " (" + caveat + ")"
	}
	f.Command, f.Deletes = kubectl("delete", id, flags...), id
	return f
}

// kubectl returns a command for one object of a cluster. verb and flags go in as they are.
func kubectl(verb string, id kube.ID, flags ...string) string {
	words := []string{"kubectl", verb, textfmt.ShellWord(strings.ToLower(id.FullKind()) + "/" + id.Name)}
	if id.Namespace != "" {
		words = append(words, "-n", textfmt.ShellWord(id.Namespace))
	}
	return strings.Join(append(words, flags...), " ")
}

// withRecreate gives f the advice to delete an object so that it can be applied again, since a cluster
// refuses to change the given field, such as "selector". id is the identity in the cluster.
func withRecreate(f finding.Finding, id kube.ID, field string) finding.Finding {
	const hint = "delete the old one first"
	if !id.IsBuiltin() {
		return withDelete(f, hint, id)
	}
	if id.Kind == "StatefulSet" {
		caveat := map[string]string{
			"selector":             "pods that the new selector misses then have to be deleted one by one",
			"volumeClaimTemplates": "claims that exist do not change, so edit those by hand",
		}[field]
		return withCommand(f, hint+", and keep its pods and claims", caveat, id, "--cascade=orphan")
	}
	if outage := outageOf[id.Kind]; outage != "" {
		return withCommand(f, hint, outage, id)
	}
	return withDelete(f, hint, id)
}

// withLeftover gives f a hint to delete an object of the locked release, by its identity there, that this release lacks.
// It returns f as it is, and false, if nothing is left over: the overlay kept the object out of the cluster,
// the result still needs it, or Helm deletes it.
func (r *Release) withLeftover(c *Context, f finding.Finding, hint string, locked kube.ID) (finding.Finding, bool) {
	id, wasApplied := asApplied(c, locked)
	result := r.byName()
	if c.ByHelm || !wasApplied || slices.Contains(result[id.Name], id) || r.stillNeeds(c, id) {
		return f, false
	}
	// kubectl fills in a namespace that is not stated, so these two may be one object.
	mayBeSame := func(other kube.ID) bool {
		return other.Kind == id.Kind && other.Group == id.Group && (other.Namespace == "" || id.Namespace == "")
	}
	if i := slices.IndexFunc(result[id.Name], mayBeSame); i >= 0 {
		stated := id.Namespace + result[id.Name][i].Namespace
		f.Hint = fmt.Sprintf(
			"only one release states its namespace, so unless you apply the other to %s too, the old one stays and has to be deleted", stated)
		return f, true
	}
	return withDelete(f, hint, id), true
}

// withLeftoverWorkload is [Release.withLeftover] for a workload, whose API group an older lock may lack.
func (r *Release) withLeftoverWorkload(c *Context, f finding.Finding, hint string, locked kube.ID) (finding.Finding, bool) {
	f, isLeft := r.withLeftover(c, f, hint, locked)
	if isLeft && locked.IsBuiltin() && kube.BuiltinLayout(locked.Group, locked.Kind) == nil {
		// To kubectl, the bare kind means Kubernetes' own.
		f.Hint, f.Command = fmt.Sprintf("%s (it is a custom %s; kubectl api-resources shows its API group)", hint, locked.Kind), ""
	}
	return f, isLeft
}

// asApplied returns the identity that the overlay gives one of the locked objects, and false if it drops the object.
func asApplied(c *Context, locked kube.ID) (kube.ID, bool) {
	id := locked
	for _, section := range c.Matches.Sections {
		for _, rule := range section.Objects {
			switch {
			case !rule.Matches(locked) || rule.Excepts(locked.Name):
			case rule.Drop:
				return id, false
			default:
				metadata := rule.PatchFor(nil).Get("metadata")
				if name := metadata.Get("name").Text(); name != "" {
					id.Name = name
				}
				if namespace := metadata.Get("namespace").Text(); namespace != "" {
					id.Namespace = namespace
				}
			}
		}
	}
	return inCluster(c, c.Plan.Moves.Apply(id)), true
}

// inCluster takes the namespace from a cluster-wide object. Vendors often state one, and the API server ignores it.
func inCluster(c *Context, id kube.ID) kube.ID {
	if id.Namespace != "" && c.Plan.Moves.IsClusterWide(id) {
		id.Namespace = ""
	}
	return id
}

// stillNeeds reports whether the result has objects that would go, or lose their data, with a Namespace, a CRD or a claim.
func (r *Release) stillNeeds(c *Context, id kube.ID) bool {
	holds := func(fits func(kube.ID) bool) bool {
		for _, ids := range r.byName() {
			if slices.ContainsFunc(ids, fits) {
				return true
			}
		}
		return false
	}
	switch {
	case id.HasKind("Namespace."):
		return holds(func(other kube.ID) bool { return other.Namespace == id.Name })
	case id.HasKind("CustomResourceDefinition.apiextensions.k8s.io"):
		plural, group, _ := strings.Cut(id.Name, ".")
		return holds(func(other kube.ID) bool {
			stem := kube.PluralStem(other.Kind)
			return other.Group == group && strings.HasPrefix(plural, stem) && len(plural) <= len(stem)+len("ies")
		})
	case id.HasKind("PersistentVolumeClaim."):
		return slices.ContainsFunc(c.Release.Workloads(), func(w *release.Workload) bool { return mountsClaim(w, id.Name) })
	}
	return false
}

func mountsClaim(w *release.Workload, claim string) bool {
	if !strings.Contains(w.Object.Document.Body, claim) {
		return false
	}
	for _, volume := range w.Parse().Pod().Get("volumes").Items() {
		if volume.Get("persistentVolumeClaim", "claimName").Text() == claim {
			return true
		}
	}
	return false
}
