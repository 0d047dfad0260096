package assess

import (
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/kube/validate"
	"refit/internal/yaml/tree"
)

// checkAPIVersions finds objects that the cluster has no API for.
func checkAPIVersions(c *Context, r *Release) (found []finding.Finding) {
	isServed := map[[2]string]bool{}
	for object := range r.kept() {
		apiVersion, kind := object.APIVersion, object.ID.Kind
		if s := r.summaryOf[object]; s != nil {
			apiVersion, kind = s.apiVersion, s.kind
		}
		if isServed[[2]string{apiVersion, kind}] || !c.ValidateAll && !c.History.Differs() && !c.Matches.Reaches(object) {
			continue
		}
		unserved := c.notServed(apiVersion, kind)
		if unserved == nil {
			isServed[[2]string{apiVersion, kind}] = true
			continue
		}
		f := finding.New(finding.APIVersionNotServed, object.ID, "%s", unserved.Problem).WithHint("%s", unserved.Hint)
		if unserved.IsOptIn {
			f = f.As(finding.Note)
		}
		if patch := lastPatch(c, object); apiVersion != object.APIVersion && !patch.IsZero() {
			f = f.At("apiVersion", patch.Key("patch", "apiVersion"))
		} else {
			f = f.In("apiVersion", object.Locate(object.Document.Parse(), tree.Keys("apiVersion")))
		}
		found = append(found, f)
	}
	return found
}

// notServed asks the cluster's own list of APIs, where there is one, and else refit's table.
func (c *Context) notServed(apiVersion, kind string) *validate.Unserved {
	byTable := validate.NotServed(apiVersion, kind, c.Kubernetes)
	if c.Cluster == nil || c.Kubernetes != c.Cluster.Version() && byTable != nil {
		return byTable
	}
	group, _, _ := strings.Cut(apiVersion, "/")
	switch serves, known := c.Cluster.known.Serves(apiVersion, kind); {
	case !known:
		return byTable
	case serves:
		return nil
	case byTable != nil && !byTable.IsOptIn:
		return byTable
	case c.definedAPIs()[group], c.Kubernetes != c.Cluster.Version() && kube.IsBuiltinGroup(group):
		return nil
	case byTable != nil:
		return &validate.Unserved{
			Problem: c.Cluster.Name + " does not serve this kind in " + apiVersion,
			Hint:    "turn it on with the API server's --runtime-config, or drop the object",
		}
	}
	return &validate.Unserved{
		Problem: c.Cluster.Name + " does not serve this kind in " + apiVersion + ", and the release does not define it",
		Hint:    "install its CustomResourceDefinition first, or drop the object",
	}
}

// groupsDefinedBy returns the API groups that a release adds to a cluster.
func groupsDefinedBy(current *release.Release) map[string]bool {
	groups := map[string]bool{}
	for _, o := range current.Objects() {
		if _, group, _ := strings.Cut(o.ID.Name, "."); o.ID.Kind == "CustomResourceDefinition" || o.ID.Kind == "APIService" {
			groups[group] = true
		}
	}
	return groups
}
