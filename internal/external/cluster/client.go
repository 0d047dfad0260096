// Package cluster reads a live cluster. It sends only GET requests.
package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/rest"

	"refit/internal/parallel"
)

const (
	// DefaultTimeout applies when a Config sets none.
	DefaultTimeout = 30 * time.Second
	// longestWait bounds what the time-out does not count: a login, and the pauses that Retry-After asks for.
	longestWait = 5 * time.Minute

	pageSize       = 500
	maxAnswerBytes = 256 << 20
)

// Config names a cluster as kubectl's flags do.
type Config struct {
	// Kubeconfig is a file. Without it, $KUBECONFIG or else ~/.kube/config is read.
	Kubeconfig string
	// Context defaults to the kubeconfig's current one.
	Context string
	// Timeout bounds each request, from when it has its credentials.
	Timeout time.Duration
	// Alternative, unless "", is what the user can do without a cluster. Errors offer it.
	Alternative string
}

// Client reads one cluster. It sends only GET requests, never prompts, and is safe for concurrent use.
// What the server refuses comes back as a [*StatusError]. No error holds a credential.
type Client struct {
	// Context is the name of the kubeconfig context.
	Context string
	// Namespace is the context's, or else "default".
	Namespace string

	rest    *rest.RESTClient
	timeout time.Duration
	// name introduces the cluster in errors.
	name        string
	secrets     secrets
	alternative alternative
	// These hold the answers of discovery, by path.
	versions  parallel.Answers[string, version.Info]
	groups    parallel.Answers[string, metav1.APIGroupList]
	resources parallel.Answers[string, metav1.APIResourceList]
}

// Get returns one object as JSON. A kind without a version is read in the one that the server prefers,
// and a cluster-wide kind ignores namespace. An object or a kind that is not there gives [IsNotFound].
func (c *Client) Get(ctx context.Context, kind schema.GroupVersionKind, namespace, name string) (json.RawMessage, error) {
	resource, err := c.Resource(ctx, kind)
	if err != nil {
		return nil, err
	}
	var object json.RawMessage
	err = c.read(ctx, c.request(resource, namespace).Name(name), "get", resource.Name, &object)
	return object, err
}

// Query narrows a list. Its zero value lists all namespaces.
type Query struct {
	Namespace                    string
	LabelSelector, FieldSelector string
	// MetadataOnly has the server leave out all but each object's metadata.
	MetadataOnly bool
}

// List calls visit for each object of a resource, page by page, so that only one page is in memory.
// The items of a built-in kind come without apiVersion and kind.
func List[T any](ctx context.Context, c *Client, resource Resource, query Query, visit func(*T) error) error {
	for token := ""; ; {
		request := c.request(resource, query.Namespace).Param("limit", strconv.Itoa(pageSize))
		for name, value := range map[string]string{"continue": token, "labelSelector": query.LabelSelector, "fieldSelector": query.FieldSelector} {
			if value != "" {
				request.Param(name, value)
			}
		}
		if query.MetadataOnly {
			request.SetHeader("Accept", "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1, application/json")
		}
		var page struct {
			Kind     string
			Metadata metav1.ListMeta
			Items    []T
		}
		if err := c.read(ctx, request, "list", resource.Name, &page); err != nil {
			return err
		}
		if !strings.HasSuffix(page.Kind, "List") {
			return c.errorf("the answer is not a list of %s; %s", resource.Name, hintNotKubernetes)
		}
		for i := range page.Items {
			if err := visit(&page.Items[i]); err != nil {
				return err
			}
		}
		switch page.Metadata.Continue {
		case "":
			return nil
		case token:
			return c.errorf("the server sends the same page of %s again; %s", resource.Name, c.alternative.after(hintNotKubernetes))
		}
		token = page.Metadata.Continue
	}
}

func (c *Client) request(resource Resource, namespace string) *rest.Request {
	return c.rest.Get().AbsPath(pathOf(resource.GroupVersion())).
		NamespaceIfScoped(namespace, resource.Namespaced && namespace != "").Resource(resource.Name)
}

// read decodes the answer to a request, which client-go repeats for as long as the server says Retry-After.
func (c *Client) read(ctx context.Context, request *rest.Request, verb, resource string, answer any) error {
	bounded, cancel := context.WithTimeout(ctx, c.timeout+longestWait)
	defer cancel()
	type result struct {
		body []byte
		err  error
	}
	// client-go waits for a credential plugin whatever the context says, so the request has its own goroutine.
	done := make(chan result, 1)
	go func() {
		body, err := download(bounded, request)
		done <- result{body, err}
	}()
	var r result
	select {
	case r = <-done:
	case <-bounded.Done():
	}
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("%s: %w", c.name, ctx.Err())
	case bounded.Err() != nil:
		return c.errorf("waited %s for a login or for a busy server; check that `kubectl get nodes` works", longestWait)
	case r.err != nil:
		return c.explain(r.err, verb, resource)
	case json.Unmarshal(r.body, answer) != nil:
		return c.errorf("the answer about %s is not what the API defines; %s", resource, hintNotKubernetes)
	}
	return nil
}

func download(ctx context.Context, request *rest.Request) ([]byte, error) {
	stream, err := request.Stream(ctx)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	body, err := io.ReadAll(io.LimitReader(stream, maxAnswerBytes+1))
	if len(body) > maxAnswerBytes {
		return nil, errors.New("one answer is over " + strconv.Itoa(maxAnswerBytes>>20) + " MiB")
	}
	return body, err
}
