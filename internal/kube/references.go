package kube

import (
	"cmp"
	"strings"

	"refit/internal/yaml/tree"
)

// The functions here read how one object calls on another.

// FailsClosed reports whether the API server refuses a request that a webhook of a configuration does not answer.
func FailsClosed(configuration, webhook *tree.Value) bool {
	policy := webhook.Get("failurePolicy").Text()
	return policy == "Fail" || policy == "" && !strings.HasSuffix(configuration.Get("apiVersion").Text(), "/v1beta1")
}

// MayHaveConversionWebhook goes by a CRD's text, which spares a parse. The key is clientConfig or, in v1beta1, webhookClientConfig.
func MayHaveConversionWebhook(text string) bool { return strings.Contains(text, "lientConfig") }

// SubjectsOf returns the subjects of a binding. Only a ServiceAccount has a namespace, which is the binding's unless stated.
func SubjectsOf(binding *tree.Value) (subjects []ID) {
	for _, subject := range binding.Get("subjects").Items() {
		id := ID{Kind: subject.Get("kind").Text(), Name: subject.Get("name").Text()}
		if id.Kind == "ServiceAccount" {
			id.Namespace = cmp.Or(subject.Get("namespace").Text(), binding.Get("metadata", "namespace").Text())
		}
		subjects = append(subjects, id)
	}
	return subjects
}
