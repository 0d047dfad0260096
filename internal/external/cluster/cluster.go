// Package cluster reads a live cluster. It sends only GET requests.
package cluster

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"refit/internal/kube"
	"refit/internal/kube/placement"
)

// Cluster is what a live cluster showed.
type Cluster struct {
	// Context is the kubeconfig context that was read.
	Context                         string
	Nodes                           *placement.Nodes
	PriorityClasses, RuntimeClasses Classes
	// Version is the API server's, or 0 if it would not say.
	Version kube.Version
}

// Classes is the cluster's objects of one kind.
type Classes struct {
	// Names is sorted.
	Names []string
	// Unknown says why the cluster would not list them, and is "" if it did.
	Unknown string
}

// Lacks reports whether the cluster is known to have no class of that name.
func (c Classes) Lacks(name string) bool { return c.Unknown == "" && !slices.Contains(c.Names, name) }

// Read lists a cluster's nodes and classes.
func Read(ctx context.Context, config Config) (*Cluster, error) {
	c, err := Connect(config)
	if err != nil {
		return nil, err
	}
	var nodes []corev1.Node
	err = List(ctx, c, Resource{GroupVersionKind: corev1.SchemeGroupVersion.WithKind("Node"), Name: "nodes"}, Query{}, func(n *corev1.Node) error {
		nodes = append(nodes, *n)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(nodes) == 0 {
		return nil, c.errorf("the cluster has no nodes; check that this is the context you meant")
	}
	running, _ := c.Version(ctx) // some proxies hide it, and the nodes then tell
	cluster := &Cluster{Context: c.Context, Nodes: placement.NewNodes(nodes), Version: kube.ParseVersion(running)}
	if cluster.PriorityClasses, err = c.classes(ctx, "scheduling.k8s.io", "priorityclasses"); err != nil {
		return nil, err
	}
	if cluster.RuntimeClasses, err = c.classes(ctx, "node.k8s.io", "runtimeclasses"); err != nil {
		return nil, err
	}
	return cluster, nil
}

func (c *Client) classes(ctx context.Context, group, name string) (Classes, error) {
	var classes Classes
	resource := Resource{GroupVersionKind: schema.GroupVersionKind{Group: group, Version: "v1"}, Name: name}
	err := List(ctx, c, resource, Query{MetadataOnly: true}, func(object *metav1.PartialObjectMetadata) error {
		classes.Names = append(classes.Names, object.Name)
		return nil
	})
	if IsForbidden(err) || IsNotFound(err) {
		return Classes{Unknown: strings.TrimPrefix(err.Error(), c.name+": ")}, nil
	}
	slices.Sort(classes.Names)
	return classes, err
}
