package export

import (
	"slices"

	"refit/internal/app/report"
	"refit/internal/engine"
	"refit/internal/external/safefile"
	"refit/internal/kube"
	"refit/internal/kube/stored"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// terraform writes each object anew, so that yamldecode meets no alias, repeated key or octal
// number, and the provider gets back from the server just what it sent.
func terraform(result *engine.Result) product {
	objects := objectsOf(result)
	scopes := definedScopes(objects)
	manifests, taken := map[string]string{}, uniqueNames{}
	var withStatus, homeless, expiring []string
	for _, o := range objects {
		id, value := kube.IDOf(o.value), o.value.With("status", nil)
		key := taken.claim(identityOf(o.value).String(), "#")
		if o.value.Get("status") != nil {
			withStatus = append(withStatus, key)
		}
		if scope := scopes[id.GroupKind()]; scope == "Cluster" || id.IsBuiltin() && kube.IsClusterScoped(id.Kind) {
			// The server ignores this namespace, and the provider refuses it.
			value = value.Set(tree.Keys("metadata", "namespace"), nil)
		} else if id.Namespace == "" && (scope != "" || id.IsBuiltin()) {
			homeless = append(homeless, key)
		}
		if id.FullKind() == "Job" && !value.Get("spec", "ttlSecondsAfterFinished").IsUnset() {
			expiring = append(expiring, key)
		}
		manifests[key] = yamledit.Format(stored.Form(value))
	}
	return product{
		files:   []safefile.File{file("", report.Encode(manifests))},
		content: textfmt.Count(len(objects), "object"),
		notes: slices.Concat(
			note("left out the status of %s, which kubernetes_manifest refuses", withStatus),
			note("kubernetes_manifest needs a namespace on %s, so give the overlay the key namespace", homeless),
			note("each apply will run %s again, since the cluster deletes a finished Job, so patch spec.ttlSecondsAfterFinished to null", expiring),
		),
	}
}

// definedScopes maps each kind that a CRD among the objects defines to Cluster or Namespaced.
func definedScopes(objects []object) map[string]string {
	scopes := map[string]string{}
	for _, o := range objects {
		if spec := o.value.Get("spec"); identityOf(o.value).Kind == "CustomResourceDefinition" {
			scopes[kube.ID{Kind: spec.Get("names", "kind").Text(), Group: spec.Get("group").Text()}.GroupKind()] = spec.Get("scope").Text()
		}
	}
	return scopes
}
