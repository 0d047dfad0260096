package scheduler

import (
	"net/http"
	"testing"
	"time"

	"refit/internal/yaml/tree"
)

const (
	// patience allows for a machine that is busy with other tests.
	patience     = 2 * time.Minute
	pollInterval = 15 * time.Millisecond
)

// must makes a request that has to succeed.
func (c *Cluster) must(tb testing.TB, method, path string, body *tree.Value) *tree.Value {
	tb.Helper()
	code, answer := c.Request(tb, method, path, body)
	if code >= http.StatusMultipleChoices {
		tb.Fatalf("%s %s: %s\n%s", method, path, answer.Get("message").Text(), body)
	}
	return answer
}

// ensure creates an object unless it is there.
func (c *Cluster) ensure(tb testing.TB, path string, object *tree.Value) {
	tb.Helper()
	if code, answer := c.Request(tb, http.MethodPost, path, object); code != http.StatusCreated && code != http.StatusConflict {
		tb.Fatalf("POST %s: %s", path, answer.Get("message").Text())
	}
}

// await polls until pending, which says what is still missing, returns "".
func await(tb testing.TB, pending func() string) {
	tb.Helper()
	deadline := time.Now().Add(patience)
	for missing := pending(); missing != ""; missing = pending() {
		if time.Now().After(deadline) {
			tb.Fatalf("gave up waiting for %s", missing)
		}
		time.Sleep(pollInterval)
	}
}

func named(name string) *tree.Value {
	return tree.NewMap().With("metadata", tree.NewStringMap("name", name))
}
