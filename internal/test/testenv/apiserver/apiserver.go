// Package apiserver asks a real API server for its verdict on objects, and makes up
// settings, sound and faulty, to ask about.
package apiserver

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"refit/internal/kube"
	"refit/internal/test/testenv/controlplane"
	"refit/internal/yaml/tree"
)

// Server is an API server on loopback that lives as long as a test.
type Server struct {
	*controlplane.ControlPlane
}

// Verdict is the server's answer to a request to create an object.
type Verdict struct {
	Accepted bool
	// Message says why the object was refused.
	Message string
	// Stored is an accepted object, with its defaults and without what the server dropped.
	Stored *tree.Value
}

// Start starts a server with an empty cluster, or skips the test if it cannot.
func Start(tb testing.TB) *Server {
	tb.Helper()
	// A pod is refused until its namespace has a default service account.
	return StartWith(tb, controlplane.Options{Controllers: []string{"serviceaccount"}})
}

// StartWith is like [Start], for a control plane of the test's own choosing.
func StartWith(tb testing.TB, options controlplane.Options) *Server {
	tb.Helper()
	return &Server{controlplane.Start(tb, options)}
}

// DryRun asks, with strict field validation, whether the server would create object.
// Its namespace, "default" if it names none, must exist.
func (s *Server) DryRun(tb testing.TB, object *tree.Value) Verdict {
	tb.Helper()
	return s.post(tb, object, "&dryRun=All")
}

// Create stores an object, such as a Namespace or a PriorityClass, that later verdicts depend on.
func (s *Server) Create(tb testing.TB, object *tree.Value) {
	tb.Helper()
	if verdict := s.post(tb, object, ""); !verdict.Accepted {
		tb.Fatalf("creating %s: %s", kube.IDOf(object), verdict.Message)
	}
}

// Get returns the JSON document at a path such as /version.
func (s *Server) Get(tb testing.TB, path string) *tree.Value {
	tb.Helper()
	status, answer := s.Request(tb, http.MethodGet, path, nil)
	if status != http.StatusOK {
		tb.Fatalf("GET %s: status %d: %s", path, status, answer)
	}
	return answer
}

// PodOf returns a Pod made from a workload's template.
func PodOf(w kube.Workload) *tree.Value {
	pod := w.Value.At(w.Template).With("apiVersion", tree.NewString("v1")).With("kind", tree.NewString("Pod"))
	for _, key := range []string{"name", "namespace"} {
		pod = pod.Set(tree.Keys("metadata", key), w.Value.Get("metadata", key))
	}
	return pod
}

func (s *Server) post(tb testing.TB, object *tree.Value, options string) Verdict {
	tb.Helper()
	status, answer := s.Request(tb, http.MethodPost, collectionOf(object)+"?fieldValidation=Strict"+options, object)
	if status == http.StatusNotFound || status == http.StatusUnauthorized {
		tb.Fatalf("no verdict on %s: status %d: %s", kube.IDOf(object), status, answer)
	}
	if status != http.StatusCreated {
		return Verdict{Message: answer.Get("message").Text()}
	}
	return Verdict{Accepted: true, Stored: answer}
}

func collectionOf(object *tree.Value) string {
	id, apiVersion := kube.IDOf(object), object.Get("apiVersion").Text()
	path := "/apis/" + apiVersion
	if kube.GroupOf(object) == "" {
		path = "/api/" + apiVersion
	}
	switch {
	case id.Kind == "Namespace" || id.Kind == "CSIDriver" || strings.HasSuffix(id.Kind, "Class") || strings.HasPrefix(id.Kind, "Cluster"):
	case id.Namespace == "":
		path += "/namespaces/default"
	default:
		path += "/namespaces/" + id.Namespace
	}
	resource, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(apiVersion, id.Kind))
	return path + "/" + resource.Resource
}

// Request makes one request, whose body may be nil, and returns its status code and answer.
func (s *Server) Request(tb testing.TB, method, path string, body *tree.Value) (int, *tree.Value) {
	tb.Helper()
	var content io.Reader
	if body != nil {
		content = strings.NewReader(body.String())
	}
	request, err := http.NewRequest(method, s.URL+path, content)
	if err != nil {
		tb.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := s.Client.Do(request)
	if err != nil {
		tb.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		tb.Fatal(err)
	}
	answer, err := tree.FromJSON(data)
	if err != nil {
		tb.Fatalf("%s %s: %v in %q", method, path, err, data)
	}
	return response.StatusCode, answer
}
