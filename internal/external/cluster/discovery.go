package cluster

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"refit/internal/parallel"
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
func discover[T any](ctx context.Context, c *Client, known *parallel.Answers[string, T], path string) (T, error) {
	return known.Get(path, func() (answer T, err error) {
		err = c.read(ctx, c.rest.Get().AbsPath(path), "get", path, &answer)
		return answer, err
	})
}

// Version returns the minor version that the server behaves as, such as "1.34".
func (c *Client) Version(ctx context.Context) (string, error) {
	info, err := discover(ctx, c, &c.versions, "/version")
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
	list, err := discover(ctx, c, &c.groups, "/apis")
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
	list, err := discover(ctx, c, &c.resources, pathOf(api))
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

// servedKinds returns the kinds of each apiVersion. One that fails has none, as when an aggregated API is down.
func (c *Client) servedKinds(ctx context.Context) (map[string][]string, error) {
	apis, err := c.APIs(ctx)
	if len(apis) < 2 { // no API server has just the core group
		return nil, err
	}
	const atOnce = 16
	kinds, err := parallel.Requests(ctx, atOnce, apis, func(ctx context.Context, api schema.GroupVersion) (names []string, _ error) {
		resources, _ := c.Resources(ctx, api)
		for _, resource := range resources {
			names = append(names, resource.Kind)
		}
		slices.Sort(names)
		return names, nil
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.name, err)
	}
	served := map[string][]string{}
	for i, api := range apis {
		served[api.String()] = kinds[i]
	}
	return served, nil
}
