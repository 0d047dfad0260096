package assess

import (
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/reference"
	"refit/internal/kube/release"
	"refit/internal/text/textfmt"
)

// neededByPods are the kinds without which a pod that names one cannot start.
var neededByPods = []string{"ConfigMap", "PersistentVolumeClaim", "PriorityClass", "RuntimeClass", "Secret", "ServiceAccount"}

// checkDroppedNeeds reports a dropped object that pods still name. People drop one to bring their own,
// so that is a warning only where the cluster is known to lack it.
func checkDroppedNeeds(c *Context, r *Release) (found []finding.Finding) {
	for _, s := range r.Summaries {
		id := s.Source.ID
		if !s.Dropped || !id.IsBuiltin() || !slices.Contains(neededByPods, id.Kind) || isClustersOwn(id) {
			continue
		}
		applied := inCluster(c, c.Plan.Moves.Apply(id))
		users := usersOf(c, id)
		if len(users) == 0 || slices.Contains(r.byName()[id.Name], applied) {
			continue
		}
		f := leftBehind(id, false, "it is dropped, but "+textfmt.Join(users, "and", 3)+" cannot start without it")
		if c.Cluster != nil && c.Cluster.known.Lacks(id.Kind, applied.Namespace, id.Name) {
			f = f.As(finding.Warning).WithDetail("%s does not have it", c.Cluster.Name)
		} else if c.Cluster != nil && c.Cluster.known.Knows(id.Kind, applied.Namespace) {
			continue
		}
		found = append(found, f.WithHint("create your own, or keep the vendor's").At("", dropOrigin(c, s.Source)))
	}
	return found
}

// usersOf returns the workloads of the result whose pods name an object of the vendor's, other than as optional.
func usersOf(c *Context, id kube.ID) (users []string) {
	for _, object := range c.Release.Objects() {
		if len(object.Workloads) > 0 && strings.Contains(object.Document.Body, id.Name) && needs(c, object, id) {
			users = append(users, object.ID.String())
		}
	}
	return users
}

func needs(c *Context, object *release.Object, id kube.ID) bool {
	value := c.Plan.Object(object, object.Parse()).Unmoved
	return slices.ContainsFunc(reference.In(value, func(name string) bool { return name == id.Name }), func(r reference.Reference) bool {
		// A flag or variable names what the program reads for itself, and may do without.
		last := r.Path[len(r.Path)-1]
		return r.Fits(id) && !last.IsIndex && last.Key != "value" && !value.At(r.Path[:len(r.Path)-1]).Get("optional").IsTrue()
	})
}
