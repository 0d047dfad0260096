package relocate

import (
	"maps"
	"path"
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// Scope says whether the objects of a kind lie in a namespace.
type Scope uint8

// The scopes. A kind counts as namespaced where nothing says otherwise, since the API server ignores
// the namespace of a cluster-wide object.
const (
	Namespaced Scope = iota
	ClusterWide
	// ClusterWideByName is a guess from the kind's name alone.
	ClusterWideByName
)

// knownScopes holds globs of common kinds whose CRDs come with another release, or with the cluster.
var knownScopes = []struct {
	scope Scope
	kinds string
}{
	{ClusterWide, "ClusterIssuer.cert-manager.io Bundle.trust.cert-manager.io Cluster*.external-secrets.io Cluster*.kyverno.io Cluster*.keda.sh " +
		"GatewayClass.gateway.networking.k8s.io *Class.*snapshot.storage.k8s.io *Content.*snapshot.storage.k8s.io " +
		"SecurityContextConstraints.security.openshift.io Console*.console.openshift.io *.config.openshift.io " +
		"*.constraints.gatekeeper.sh *.templates.gatekeeper.sh *.mutations.gatekeeper.sh *.karpenter.sh *.karpenter.k8s.aws " +
		"CiliumClusterwide*.cilium.io *.operator.tigera.io *.pkg.crossplane.io *.apiextensions.crossplane.io " +
		"*.kustomize.config.k8s.io *.refit"}, // these two are for no cluster
	{Namespaced, "ClusterServiceVersion.operators.coreos.com *cluster.x-k8s.io ClusterFlow.logging.banzaicloud.io ClusterOutput.logging.banzaicloud.io"},
}

// ScopeOf returns the scope of an object's kind: by Kubernetes, by a CRD in the release, by
// another object of the kind that states a namespace, and last by the kind's name.
func (s *Survey) ScopeOf(id kube.ID) Scope {
	if id.IsBuiltin() {
		if kube.IsClusterScoped(id.Kind) {
			return ClusterWide
		}
		return Namespaced
	}
	if scope, known := s.scopes()[id.GroupKind()]; known {
		return scope
	}
	return scopeByName(id)
}

func scopeByName(id kube.ID) Scope {
	for _, row := range knownScopes {
		for glob := range strings.FieldsSeq(row.kinds) {
			if matches, _ := path.Match(glob, id.GroupKind()); matches {
				return row.scope
			}
		}
	}
	if strings.HasPrefix(id.Kind, "Cluster") && id.Kind != "Cluster" || strings.HasSuffix(id.Kind, "Class") {
		return ClusterWideByName
	}
	return Namespaced
}

// readScopes reads only the CRDs of groups that have an object with no namespace.
func (s *Survey) readScopes() map[string]Scope {
	scopes, inDoubt := map[string]Scope{}, map[string]bool{}
	for _, o := range s.release.Objects() {
		if o.ID.IsBuiltin() {
			continue
		}
		kind := o.ID.GroupKind()
		if _, seen := scopes[kind]; !seen {
			scopes[kind] = scopeByName(o.ID)
		}
		if o.ID.Namespace == "" {
			inDoubt[o.ID.Group] = true
		} else if scopes[kind] == ClusterWideByName {
			scopes[kind] = Namespaced
		}
	}
	maps.Copy(scopes, s.readDefinedScopes(func(group string) bool { return inDoubt[group] }))
	return scopes
}

// readDefinedScopes returns the scopes that the release's CRDs give the kinds of some groups.
func (s *Survey) readDefinedScopes(isWanted func(group string) bool) map[string]Scope {
	scopes := map[string]Scope{}
	for _, o := range s.release.Objects() {
		if _, group, _ := strings.Cut(o.ID.Name, "."); isWanted(group) && o.ID.HasKind("CustomResourceDefinition.apiextensions.k8s.io") {
			spec, scope := definitionOf(o), Namespaced
			if spec.Get("scope").Text() == "Cluster" {
				scope = ClusterWide
			}
			scopes[spec.Get("names", "kind").Text()+"."+group] = scope
		}
	}
	return scopes
}

// IsClusterWide reports whether a kind is known to be so, whatever namespace its objects state.
func (s *Survey) IsClusterWide(id kube.ID) bool {
	if id.IsBuiltin() {
		return kube.IsClusterScoped(id.Kind)
	}
	if scope, isDefined := s.definedScopes()[id.GroupKind()]; isDefined {
		return scope == ClusterWide
	}
	return scopeByName(id) == ClusterWide
}

// definitionOf returns the names and scope of a CRD, without parsing its schemas where it can.
func definitionOf(crd *release.Object) *tree.Value {
	if len(crd.Path) == 0 {
		if value, skimmed := yamledit.Skim(crd.Document.Body, yamledit.Selection{"spec": {"names": nil, "scope": nil}}); skimmed {
			return value.Get("spec")
		}
	}
	return crd.Parse().Get("spec")
}

func (s *Survey) findUnstated() []*release.Object {
	return slices.DeleteFunc(slices.Clone(s.release.Objects()), func(o *release.Object) bool { return !s.IsUnstated(o.ID) })
}

// IsUnstated reports whether an object is of a namespaced kind, and states no namespace.
func (s *Survey) IsUnstated(id kube.ID) bool {
	return id.Namespace == "" && s.ScopeOf(id) == Namespaced
}
