package reference

import (
	"slices"
	"testing"

	"refit/internal/kube"
	"refit/internal/kube/release"
)

func TestWhatNamesAnObject(t *testing.T) {
	// Each spec is of an object in shop, and leads to shop/web of the given kind, or of none.
	for spec, want := range map[string]string{
		"tls: [{secretName: web}]":                            "Secret",
		"imagePullSecrets: [{name: web}]":                     "Secret",
		"from: {configMapKeyRef: {name: web, key: a}}":        "ConfigMap",
		"backend: {service: {name: web}}":                     "Service",
		"backendRefs: [{name: web}]":                          "Service",
		"serviceAccountName: web":                             "ServiceAccount",
		"ingressClassName: web":                               "IngressClass",
		"claimName: web":                                      "PersistentVolumeClaim",
		"issuerRef: {kind: Issuer, name: web}":                "Issuer",
		"args: [--configmap=$(POD_NAMESPACE)/web]":            "ConfigMap",
		"args: [--tls-secret, shop/web]":                      "Secret",
		"env: [{name: CONFIG_MAP_NAME, value: web}]":          "ConfigMap",
		"url: https://web.shop.svc.cluster.local:443/a":       "Service",
		"url: https://web.other.svc":                          "",
		"secretRef: {name: web, namespace: other}":            "",
		"args: [--secret=other/web]":                          "",
		"selector: {service: web}":                            "",
		"containers: [{name: web, image: example.com/a/web}]": "",
		"rules: [{resourceNames: [web]}]":                     "",
	} {
		parsed, err := release.Parse(release.File{Text: "apiVersion: example.com/v1\nkind: Secret\nmetadata: {name: web, namespace: shop}\nspec:\n  " + spec})
		if err != nil {
			t.Fatal(err)
		}
		found := In(parsed.Objects()[0].Parse(), func(name string) bool { return name == "web" })
		for _, kind := range []string{"Secret", "ConfigMap", "Service", "ServiceAccount", "IngressClass", "PersistentVolumeClaim", "Issuer"} {
			fits := slices.ContainsFunc(found, func(r Reference) bool { return r.Fits(kube.ID{Kind: kind, Namespace: "shop", Name: "web"}) })
			if fits != (kind == want) {
				t.Errorf("%s leads to a %s: %t", spec, kind, fits)
			}
		}
	}
}
