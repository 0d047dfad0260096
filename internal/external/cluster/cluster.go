// Package cluster reads from a live cluster what placement needs. It sends only GET requests.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"refit/internal/kube/placement"
)

// DefaultTimeout applies when a Config sets none.
const DefaultTimeout = 30 * time.Second

// Config names a cluster as kubectl's flags do.
type Config struct {
	// Kubeconfig is a file. Without it, $KUBECONFIG or else ~/.kube/config is read.
	Kubeconfig string
	// Context defaults to the kubeconfig's current one.
	Context string
	// Timeout bounds the whole read, a credential plugin included.
	Timeout time.Duration
}

// Cluster is what a live cluster showed.
type Cluster struct {
	// Context is the kubeconfig context that was read.
	Context                         string
	Nodes                           *placement.Nodes
	PriorityClasses, RuntimeClasses Classes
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

// Read lists a cluster's nodes and classes. It never prompts, and its errors hold no credentials.
func Read(ctx context.Context, config Config) (*Cluster, error) {
	c, err := connect(config)
	if err != nil {
		return nil, err
	}
	timeout := cmp.Or(config.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	// client-go waits for a credential plugin whatever the context says, so the read runs in its own goroutine.
	var cluster *Cluster
	done := make(chan error, 1)
	go func() {
		var err error
		cluster, err = c.read(ctx)
		done <- err
	}()
	select {
	case err = <-done:
	case <-ctx.Done():
		err = ctx.Err()
	}
	switch {
	case err == nil:
		return cluster, nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, fmt.Errorf("%s: timed out after %s; %s", c.name, timeout, hintUnreachable)
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s: %w", c.name, ctx.Err())
	}
	return nil, fmt.Errorf("%s: %s", c.name, c.secrets.redact(explain(err)))
}

func (c *client) read(ctx context.Context) (*Cluster, error) {
	nodes, err := list[corev1.Node](ctx, c, "/api/v1", "nodes")
	if err != nil {
		return nil, err
	}
	if len(nodes) == 0 {
		return nil, errors.New("the cluster has no nodes; check that this is the context you meant")
	}
	cluster := &Cluster{Context: c.context, Nodes: placement.NewNodes(nodes)}
	if cluster.PriorityClasses, err = c.classes(ctx, "/apis/scheduling.k8s.io/v1", "priorityclasses"); err != nil {
		return nil, err
	}
	if cluster.RuntimeClasses, err = c.classes(ctx, "/apis/node.k8s.io/v1", "runtimeclasses"); err != nil {
		return nil, err
	}
	return cluster, nil
}

func (c *client) classes(ctx context.Context, api, resource string) (Classes, error) {
	objects, err := list[metav1.PartialObjectMetadata](ctx, c, api, resource)
	if status := (*statusError)(nil); errors.As(err, &status) && status.isAboutResource() {
		return Classes{Unknown: c.secrets.redact(status.Error())}, nil
	}
	var classes Classes
	for _, object := range objects {
		classes.Names = append(classes.Names, object.Name)
	}
	slices.Sort(classes.Names)
	return classes, err
}
