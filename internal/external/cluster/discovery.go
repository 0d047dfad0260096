package cluster

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
)

// client-go's discovery package would link, and initialise, the types of every API group.

// Resource is a kind as one version of the API serves it.
type Resource struct {
	schema.GroupVersionKind
	// Name is the plural that URLs and roles use.
	Name       string
	Namespaced bool
}

func pathOf(api schema.GroupVersion) string {
	if api.Group == "" {
		return "/api/" + api.Version
	}
	return "/apis/" + api.String()
}

// discover asks for a path once in the client's life.
func discover[T any](ctx context.Context, c *Client, path string) (T, error) {
	ask, _ := c.discovered.LoadOrStore(path, sync.OnceValues(func() (T, error) {
		var answer T
		err := c.read(ctx, c.rest.Get().AbsPath(path), "get", path, &answer)
		return answer, err
	}))
	return ask.(func() (T, error))()
}

// Version returns the minor version that the server behaves as, such as "1.34".
func (c *Client) Version(ctx context.Context) (string, error) {
	info, err := discover[version.Info](ctx, c, "/version")
	major, minor := info.Major, info.Minor
	if info.EmulationMinor != "" {
		major, minor = info.EmulationMajor, info.EmulationMinor
	}
	if err != nil || minor == "" {
		return "", err
	}
	return major + "." + strings.TrimSuffix(minor, "+"), nil
}

// APIs returns every version of every group that the server has, each group's preferred one first.
func (c *Client) APIs(ctx context.Context) ([]schema.GroupVersion, error) {
	list, err := discover[metav1.APIGroupList](ctx, c, "/apis")
	if err != nil {
		return nil, err
	}
	apis := []schema.GroupVersion{{Version: "v1"}}
	for _, group := range list.Groups {
		for _, v := range group.Versions {
			apis = append(apis, schema.GroupVersion{Group: group.Name, Version: v.Version})
		}
	}
	return apis, nil
}

// Resources returns what one version of a group serves, without subresources.
func (c *Client) Resources(ctx context.Context, api schema.GroupVersion) ([]Resource, error) {
	list, err := discover[metav1.APIResourceList](ctx, c, pathOf(api))
	var resources []Resource
	for _, r := range list.APIResources {
		if !strings.Contains(r.Name, "/") {
			resources = append(resources, Resource{api.WithKind(r.Kind), r.Name, r.Namespaced})
		}
	}
	return resources, err
}

// Resource finds a kind, in its most preferred version if it states none. One that is not served gives [IsNotFound].
func (c *Client) Resource(ctx context.Context, kind schema.GroupVersionKind) (Resource, error) {
	apis, err := c.APIs(ctx)
	if err != nil {
		return Resource{}, err
	}
	for _, api := range apis {
		if api.Group != kind.Group || kind.Version != "" && api.Version != kind.Version {
			continue
		}
		resources, err := c.Resources(ctx, api)
		if err != nil {
			return Resource{}, err
		}
		if i := slices.IndexFunc(resources, func(r Resource) bool { return r.Kind == kind.Kind }); i >= 0 {
			return resources[i], nil
		}
	}
	return Resource{}, &StatusError{
		Code: http.StatusNotFound, Verb: "get", Resource: c.secrets.redact(kind.GroupKind().String()),
		Message: "the server does not serve that kind or version", cluster: c.name,
	}
}
