package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	pageSize = 500
	// A busy API server asks its clients to come back later.
	mostAttempts = 4
	// maxStatusBytes bounds how much of an error response is read.
	maxStatusBytes = 64 << 10
)

type client struct {
	http   *http.Client
	server *url.URL
	// name introduces the cluster in errors.
	context, name string
	secrets       secrets
}

type page[T any] struct {
	Kind     string
	Metadata metav1.ListMeta
	Items    []T
}

// list reads every page of a cluster-wide resource.
func list[T any](ctx context.Context, c *client, api, resource string) ([]T, error) {
	var items []T
	address := c.server.JoinPath(api, resource)
	query := url.Values{"limit": {strconv.Itoa(pageSize)}}
	for {
		address.RawQuery = query.Encode()
		next, err := readPage[T](ctx, c, address, resource)
		if err != nil {
			return nil, err
		}
		items = append(items, next.Items...)
		switch token := next.Metadata.Continue; token {
		case "":
			return items, nil
		case query.Get("continue"):
			return nil, fmt.Errorf("the server sends the same page of %s again; %s", resource, hintByFile)
		default:
			query.Set("continue", token)
		}
	}
}

func readPage[T any](ctx context.Context, c *client, address *url.URL, resource string) (page[T], error) {
	var p page[T]
	response, err := c.get(ctx, address)
	if err != nil {
		return p, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		var status metav1.Status
		_ = json.NewDecoder(io.LimitReader(response.Body, maxStatusBytes)).Decode(&status) // a proxy's error is not a Status
		return p, &statusError{resource: resource, code: response.StatusCode, message: status.Message}
	}
	if json.NewDecoder(response.Body).Decode(&p) != nil || !strings.HasSuffix(p.Kind, "List") {
		return p, fmt.Errorf("the answer is not a whole list of %s; check that the context's server is a Kubernetes API server", resource)
	}
	return p, nil
}

func (c *client) get(ctx context.Context, address *url.URL) (*http.Response, error) {
	for attempt := 1; ; attempt++ {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
		if err != nil {
			return nil, err
		}
		request.Header.Set("Accept", "application/json")
		response, err := c.http.Do(request)
		if err != nil || response.StatusCode != http.StatusTooManyRequests || attempt == mostAttempts {
			return response, err
		}
		response.Body.Close()
		seconds, err := strconv.Atoi(response.Header.Get("Retry-After"))
		if err != nil {
			seconds = 1
		}
		select {
		case <-time.After(time.Duration(seconds) * time.Second):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
