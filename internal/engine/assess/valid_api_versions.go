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
		if f := unknownKind(c, object, apiVersion, kind); f != nil {
			found = append(found, f...)
			continue
		}
		if isServed[[2]string{apiVersion, kind}] || !c.ValidateAll && !c.History.Differs() && !c.Matches.Reaches(object) && !object.IsOwn() {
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

// unknownKind refuses a kind that the user wrote, and that its built-in API lacks. A vendor's may be for another distribution.
func unknownKind(c *Context, object *release.Object, apiVersion, kind string) []finding.Finding {
	if !object.IsOwn() && kind == object.ID.Kind {
		return nil
	}
	unknown := validate.UnknownKind(apiVersion, kind, c.Kubernetes)
	if group, _, _ := strings.Cut(apiVersion, "/"); unknown == nil || c.definedAPIs()[group] {
		return nil
	}
	if c.Cluster != nil {
		if serves, _ := c.Cluster.known.Serves(apiVersion, kind); serves {
			return nil
		}
	}
	f := finding.New(finding.Invalid, object.ID, "%s", unknown.Problem).WithHint("%s", unknown.Hint)
	if kind != object.ID.Kind {
		return one(f.At("kind", lastPatch(c, object).Key("patch", "kind")))
	}
	return one(f.In("kind", object.Locate(object.Document.Parse(), tree.Keys("kind"))))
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
