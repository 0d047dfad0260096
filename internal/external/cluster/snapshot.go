package cluster

import (
	"context"
	"encoding/json"
	"slices"

	"refit/internal/kube/snapshot"
)

// Snapshot reads what checks need to know of the cluster. A kind that the user may not list is named in it, and is no error.
func (c *Client) Snapshot(ctx context.Context) (*snapshot.Snapshot, error) {
	s := &snapshot.Snapshot{}
	var err error
	if s.APIs, err = c.servedKinds(ctx); err != nil && !IsForbidden(err) && !IsNotFound(err) {
		return nil, err
	}
	s.Kubernetes, _ = c.Version(ctx) // some proxies hide it, and the nodes then tell
	for _, kind := range snapshot.Kinds() {
		resource := Resource{GroupVersionKind: kind.WithVersion("v1"), Name: kind.Resource}
		apiVersion := resource.GroupVersion().String()
		if serves, known := s.Serves(apiVersion, kind.Kind); known && !serves {
			continue
		}
		query := Query{MetadataOnly: kind.IsMetadataOnly()}
		if kind.Kind == "Pod" {
			query.FieldSelector = "status.phase!=Succeeded,status.phase!=Failed"
		}
		switch err := List(ctx, c, resource, query, c.adder(s, kind)); {
		case err == nil:
			s.Listed = append(s.Listed, kind.Kind)
		case IsForbidden(err):
			s.Forbidden = append(s.Forbidden, kind.Kind)
		case !IsNotFound(err) || kind.Kind == "Node":
			return nil, err
		}
	}
	return s, nil
}

func (c *Client) adder(s *snapshot.Snapshot, kind snapshot.Kind) func(*json.RawMessage) error {
	return func(item *json.RawMessage) error {
		if err := s.AddJSON(kind, kind.WithVersion("v1").GroupVersion().String(), *item); err != nil {
			return c.errorf("%v", err)
		}
		return nil
	}
}

// namespaceKinds are those that say something if they are known for one namespace only, as pods do not.
var namespaceKinds = []string{"Namespace", "LimitRange", "ResourceQuota", "ConfigMap"}

// ReadNamespace adds to a snapshot what the user may read in one namespace, though not across the cluster.
func (c *Client) ReadNamespace(ctx context.Context, s *snapshot.Snapshot, namespace string) error {
	for _, kind := range snapshot.Kinds() {
		if !slices.Contains(namespaceKinds, kind.Kind) || !slices.Contains(s.Forbidden, kind.Kind) || s.Knows(kind.Kind, namespace) {
			continue
		}
		resource, add := Resource{GroupVersionKind: kind.WithVersion("v1"), Name: kind.Resource, Namespaced: kind.Kind != "Namespace"}, c.adder(s, kind)
		var err error
		if resource.Namespaced {
			err = List(ctx, c, resource, Query{Namespace: namespace, MetadataOnly: kind.IsMetadataOnly()}, add)
		} else {
			// A role in a namespace can allow a get of that Namespace, but no list.
			var object json.RawMessage
			if err = c.read(ctx, c.request(resource, "").Name(namespace), "get", resource.Name, &object); err == nil {
				err = add(&object)
			}
		}
		if err == nil {
			s.MarkRead(kind.Kind, namespace)
		} else if !IsForbidden(err) && !IsNotFound(err) {
			return err
		}
	}
	return nil
}
