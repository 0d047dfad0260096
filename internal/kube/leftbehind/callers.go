package leftbehind

import (
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// Call is a Service on which the API server itself depends.
type Call struct {
	Service kube.ID
	// Harmful is set unless the API server carries on without an answer.
	Harmful bool
	// Consequence says what happens if nothing answers.
	Consequence string
}

// MayCall reports, by its identity and text, whether an object could make the API server call a Service.
func MayCall(id kube.ID, text string) bool {
	return id.HasKind("APIService.apiregistration.k8s.io") || isWebhookConfiguration(id) ||
		id.HasKind("CustomResourceDefinition.apiextensions.k8s.io") && kube.MayHaveConversionWebhook(text)
}

func isWebhookConfiguration(id kube.ID) bool {
	return id.Group == "admissionregistration.k8s.io" && strings.HasSuffix(id.Kind, "WebhookConfiguration")
}

// CallsOf returns the Services behind a webhook configuration, an APIService, or a CRD's conversion.
func CallsOf(object *tree.Value) (calls []Call) {
	id := kube.IDOf(object)
	add := func(service *tree.Value, harmful bool, consequence string) {
		call := Call{
			Service:     kube.ID{Kind: "Service", Namespace: service.Get("namespace").Text(), Name: service.Get("name").Text()},
			Harmful:     harmful,
			Consequence: id.Kind + " " + id.Name + " " + consequence,
		}
		if call.Service.Name != "" && !slices.Contains(calls, call) {
			calls = append(calls, call)
		}
	}
	for _, webhook := range object.Get("webhooks").Items() {
		if kube.FailsClosed(object, webhook) {
			add(webhook.Get("clientConfig", "service"), true, "fails closed, so the requests that it matches are refused")
		} else {
			add(webhook.Get("clientConfig", "service"), false, "is skipped where it fails open")
		}
	}
	add(object.Get("spec", "service"), true, "is unavailable, which breaks API discovery and keeps namespaces from being deleted")
	for _, config := range []tree.Path{tree.Keys("webhook", "clientConfig"), tree.Keys("webhookClientConfig")} {
		add(object.Get("spec", "conversion").At(config).Get("service"), object.Get("spec", "versions").Len() > 1, "cannot convert between versions")
	}
	return calls
}
