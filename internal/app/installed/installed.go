// Package installed finds the objects of a release in a cluster, or in what kubectl get printed of one.
package installed

import (
	"context"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/live"
	"refit/internal/kube/release"
	"refit/internal/parallel"
	"refit/internal/yaml/tree"
)

// State is what a look for an object found.
type State uint8

// The states.
const (
	Present State = iota
	Absent
	// NotServed is for an apiVersion that the cluster lacks. The object may be there in another.
	NotServed
	// Unknown is for an object that the user may not get, or that a saved file does not show.
	Unknown
)

// Found is one object of a release where it is installed. Its Value is nil unless it is there.
type Found struct {
	live.Object
	State State
	// ID has the namespace that the object is in, or would go to.
	ID kube.ID
}

// Source is a cluster, or a saved part of one. It is safe for concurrent use.
type Source interface {
	Name() string
	// Find looks for an object of a release, which is to have the given value.
	Find(ctx context.Context, source *release.Object, wanted *tree.Value) (Found, error)
	// Moves maps the vendor's namespaces to others, if the release is installed there.
	Moves(vendor *release.Release) map[string]string
	// Gaps says what the looks so far could not see.
	Gaps() []finding.Finding
}

// IsNamed is false for an object with only a generateName, which nothing can look up.
func IsNamed(object *tree.Value) bool { return object.Get("metadata", "name").Text() != "" }

// Each is [parallel.Requests] at a pace that suits an API server.
func Each[In, Out any](ctx context.Context, inputs []In, work func(context.Context, In) (Out, error)) ([]Out, error) {
	const atOnce = 8
	return parallel.Requests(ctx, atOnce, inputs, work)
}
