package assess

import (
	"cmp"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/placement"
	"refit/internal/yaml/tree"
)

// checkAPIVersions finds objects that the cluster has no API for.
func checkAPIVersions(c *Context, r *Release) (found []finding.Finding) {
	for object := range r.kept() {
		apiVersion, kind := object.APIVersion, object.ID.Kind
		if s := r.summaryOf[object]; s != nil {
			apiVersion, kind = s.apiVersion, s.kind
		}
		if !c.ValidateAll && !c.History.Differs() && !c.Matches.Reaches(object) {
			continue
		}
		unserved := c.notServed(apiVersion, kind)
		if unserved == nil {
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

// Version returns the version of Kubernetes that a cluster runs, or 0 if that is not known. c may be nil.
func (c *Cluster) Version() kube.Version {
	if c == nil {
		return 0
	}
	return cmp.Or(kube.ParseVersion(c.known.Kubernetes), cmp.Or(c.Nodes, &placement.Nodes{}).Version())
}

func checkClusterVersion(c *Context, _ *Release) []finding.Finding {
	running := c.Cluster.Version()
	if running == 0 || running == running.NearestKnown() || c.statedVersion() != 0 {
		return nil
	}
	f := finding.New(finding.PassedOver, kube.ID{}, "%s is of Kubernetes %s, and this refit knows %s to %s, so fields are judged by %s",
		c.Cluster.Name, running, kube.OldestVersion, kube.NewestVersion, running.NearestKnown())
	return one(f.WithHint("kubectl apply --dry-run=server gives the cluster's own verdict"))
}
