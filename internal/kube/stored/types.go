package stored

import (
	"reflect"

	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

// k8s.io/api has no CRD or APIService, and their own modules bring a whole API server.
// These types hold just the fields in which the server respells something.
type (
	apiService struct {
		Spec struct {
			CABundle              []byte `json:"caBundle,omitempty"`
			InsecureSkipTLSVerify bool   `json:"insecureSkipTLSVerify,omitempty"`
		} `json:"spec"`
	}

	definition struct {
		Spec struct {
			PreserveUnknownFields bool        `json:"preserveUnknownFields,omitempty"`
			Names                 names       `json:"names,omitempty"`
			Conversion            *conversion `json:"conversion,omitempty"`
			Versions              []version   `json:"versions,omitempty"`
		} `json:"spec"`
	}

	names struct {
		Singular   string   `json:"singular,omitempty"`
		ListKind   string   `json:"listKind,omitempty"`
		ShortNames []string `json:"shortNames,omitempty"`
		Categories []string `json:"categories,omitempty"`
	}

	conversion struct {
		Webhook *struct {
			ClientConfig *struct {
				CABundle []byte `json:"caBundle,omitempty"`
			} `json:"clientConfig"`
		} `json:"webhook"`
	}

	version struct {
		Deprecated               bool       `json:"deprecated,omitempty"`
		AdditionalPrinterColumns []column   `json:"additionalPrinterColumns,omitempty"`
		SelectableFields         []struct{} `json:"selectableFields,omitempty"`
		Subresources             *struct{}  `json:"subresources,omitempty"`
		Schema                   *struct {
			Root *schema `json:"openAPIV3Schema"`
		} `json:"schema"`
	}

	column struct {
		Description string `json:"description,omitempty"`
		Format      string `json:"format,omitempty"`
		Priority    int    `json:"priority,omitempty"`
	}

	schema struct {
		Description          string            `json:"description,omitempty"`
		Format               string            `json:"format,omitempty"`
		Pattern              string            `json:"pattern,omitempty"`
		Title                string            `json:"title,omitempty"`
		Type                 string            `json:"type,omitempty"`
		ExclusiveMaximum     bool              `json:"exclusiveMaximum,omitempty"`
		ExclusiveMinimum     bool              `json:"exclusiveMinimum,omitempty"`
		Nullable             bool              `json:"nullable,omitempty"`
		UniqueItems          bool              `json:"uniqueItems,omitempty"`
		EmbeddedResource     bool              `json:"x-kubernetes-embedded-resource,omitempty"`
		IntOrString          bool              `json:"x-kubernetes-int-or-string,omitempty"`
		Required             []string          `json:"required,omitempty"`
		ListMapKeys          []string          `json:"x-kubernetes-list-map-keys,omitempty"`
		Validations          []struct{}        `json:"x-kubernetes-validations,omitempty"`
		Default              *verbatim         `json:"default,omitempty"`
		Example              *verbatim         `json:"example,omitempty"`
		Enum                 []verbatim        `json:"enum,omitempty"`
		AdditionalProperties *schema           `json:"additionalProperties,omitempty"`
		Items                *schema           `json:"items,omitempty"`
		Not                  *schema           `json:"not,omitempty"`
		AllOf                []schema          `json:"allOf,omitempty"`
		AnyOf                []schema          `json:"anyOf,omitempty"`
		OneOf                []schema          `json:"oneOf,omitempty"`
		Properties           map[string]schema `json:"properties,omitempty"`
	}

	// verbatim is any JSON value, which the server keeps whole.
	verbatim struct{}
)

var verbatimType = reflect.TypeFor[verbatim]()

// typeOf is nil for a custom resource.
func typeOf(object *tree.Value) reflect.Type {
	if t := apitypes.TypeOf(object); t != nil {
		return t
	}
	switch kube.IDOf(object).FullKind() {
	case "CustomResourceDefinition":
		return reflect.TypeFor[definition]()
	case "APIService":
		return reflect.TypeFor[apiService]()
	}
	return nil
}
