package export

import (
	"slices"
	"strings"

	"refit/internal/app/report"
	"refit/internal/engine"
	"refit/internal/external/safefile"
	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
	"refit/internal/yaml/yamledit"
)

// terraform writes each object anew, so that yamldecode meets no alias, repeated key or octal number.
func terraform(result *engine.Result) product {
	objects := objectsOf(result)
	manifests, taken := map[string]string{}, uniqueNames{}
	var withStatus, homeless, respelt []string
	for _, o := range objects {
		id := identityOf(o.value)
		key := taken.claim(id.String(), "#")
		manifests[key] = yamledit.Format(o.value.With("status", nil))
		if o.value.Get("status") != nil {
			withStatus = append(withStatus, key)
		}
		if id.Namespace == "" && !kube.IsClusterScoped(id.Kind) && !strings.Contains(id.Kind, ".") {
			homeless = append(homeless, key)
		}
		respelt = append(respelt, respellings(o.value)...)
	}
	slices.Sort(respelt)
	return product{
		files:   []safefile.File{file("", report.Encode(manifests))},
		content: textfmt.Count(len(objects), "object"),
		notes: slices.Concat(
			note("left out the status of %s, which kubernetes_manifest refuses", withStatus),
			note("kubernetes_manifest needs a namespace on %s, so give the overlay the key namespace", homeless),
			note("an apply fails on a quantity that the server respells, so write %s", slices.Compact(respelt)),
		),
	}
}

// respellings lists the quantities of a workload's containers that the API server writes another way.
func respellings(value *tree.Value) []string {
	workload, ok := kube.AsWorkload(value)
	if !ok {
		return nil
	}
	var found []string
	for _, container := range workload.Containers() {
		resources := container.Value.Get("resources")
		for _, field := range slices.Concat(resources.Get("requests").Fields(), resources.Get("limits").Fields()) {
			if quantity, ok := apitypes.ParseQuantity(field.Value); ok && quantity.String() != field.Value.Text() {
				found = append(found, field.Value.Text()+" as "+quantity.String())
			}
		}
	}
	return found
}
