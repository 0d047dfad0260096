package assess

import (
	"maps"
	"slices"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/relocate"
	"refit/internal/text/textfmt"
)

// checkOrder reports a Namespace that comes after objects in it, or that neither the release nor the cluster has. Nothing
// else that kubectl apply can create in one go is refused for its place, but for a bare Pod: a controller tries again until
// what its pods need is there.
func checkOrder(c *Context, r *Release) (found []finding.Finding) {
	if !c.CheckOrder {
		return nil
	}
	apply := relocate.NewFirstApply()
	for object, id := range r.kept() {
		if early := apply.Create(id); early > 0 {
			f := finding.New(finding.ApplyOrder, object.ID, "it comes after %s in it, which a first kubectl apply would fail to create", textfmt.Count(early, "object"))
			found = append(found, f.WithHint("use refit render --apply-order").In("", object.Locate(object.Document.Parse(), nil)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(apply.Homeless)) {
		if c.Cluster != nil && c.Cluster.known.Lacks("Namespace", "", name) {
			f := finding.New(finding.ApplyOrder, kube.ID{Kind: "Namespace", Name: name}, "neither %s nor the release has it, so kubectl apply would fail for the %s in it",
				c.Cluster.Name, textfmt.Count(apply.Homeless[name], "object"))
			found = append(found, f.WithHint("create it first, or put it under add"))
		}
	}
	return found
}
