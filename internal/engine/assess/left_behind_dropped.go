package assess

import (
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/reference"
	"refit/internal/kube/release"
	"refit/internal/parallel"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// neededByPods are the kinds without which a pod that names one cannot start.
var neededByPods = []string{"ConfigMap", "PersistentVolumeClaim", "PriorityClass", "RuntimeClass", "Secret", "ServiceAccount"}

// checkDroppedNeeds reports a dropped object that pods still name. People drop one to bring their own,
// so that is a warning only where the cluster is known to lack it.
func checkDroppedNeeds(c *Context, r *Release) (found []finding.Finding) {
	var dropped []*release.Object
	isDropped := map[string]bool{}
	for _, s := range r.Summaries {
		if id := s.Source.ID; s.Dropped && id.IsBuiltin() && slices.Contains(neededByPods, id.Kind) && !isClustersOwn(id) {
			dropped, isDropped[id.Name] = append(dropped, s.Source), true
		}
	}
	if len(dropped) == 0 {
		return nil
	}
	needs := needsOfPods(c, isDropped)
	for _, object := range dropped {
		id, applied := object.ID, inCluster(c, c.Plan.Moves.Apply(object.ID))
		users := needs.usersOf(inCluster(c, id))
		if len(users) == 0 || slices.Contains(r.byName()[id.Name], applied) {
			continue
		}
		f := leftBehind(id, false, "it is dropped, but "+textfmt.Join(users, "and", 3)+" cannot start without it")
		if c.Cluster != nil && c.Cluster.known.Lacks(id.Kind, applied.Namespace, id.Name) {
			f = f.As(finding.Warning).WithDetail("%s does not have it", c.Cluster.Name)
		} else if c.Cluster != nil && c.Cluster.known.Knows(id.Kind, applied.Namespace) {
			continue
		}
		found = append(found, f.WithHint("create your own, or keep the vendor's").At("", dropOrigin(c, object)))
	}
	return found
}

// need is a workload's reference to something that its pods cannot start without.
type need struct {
	reference.Reference
	user kube.ID
}

// podNeeds holds each need under its name, and again under its namespace and name.
type podNeeds map[string][]need

func needsOfPods(c *Context, isWanted map[string]bool) podNeeds {
	objects, needs := c.Release.Objects(), podNeeds{}
	for i, references := range parallel.Map(objects, func(o *release.Object) []reference.Reference { return requiredBy(c, o, isWanted) }) {
		for _, r := range references {
			for _, key := range []string{r.Name, r.Namespace + "/" + r.Name} {
				needs[key] = append(needs[key], need{r, objects[i].ID})
			}
		}
	}
	return needs
}

func requiredBy(c *Context, object *release.Object, isWanted map[string]bool) []reference.Reference {
	if len(object.Workloads) == 0 {
		return nil
	}
	value := c.Plan.Object(object, object.Parse()).Unmoved
	return slices.DeleteFunc(reference.In(value, func(name string) bool { return isWanted[name] }), func(r reference.Reference) bool {
		// A program may do without what its flags and variables name, and a pull without its secret.
		last, holder := r.Path[len(r.Path)-1], r.Path[:len(r.Path)-1]
		isForPulls := slices.ContainsFunc(holder, func(step tree.Step) bool { return step.Key == "imagePullSecrets" })
		return last.IsIndex || last.Key == "value" || isForPulls || value.At(holder).Get("optional").IsTrue()
	})
}

func (n podNeeds) usersOf(id kube.ID) (users []string) {
	candidates := n[id.Name]
	if id.Namespace != "" {
		candidates = slices.Concat(n[id.Namespace+"/"+id.Name], n["/"+id.Name])
	}
	for _, candidate := range candidates {
		if candidate.Fits(id) {
			users = append(users, candidate.user.String())
		}
	}
	return slices.Compact(users)
}
