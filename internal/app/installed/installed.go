// Package installed finds the objects of a release in a cluster, or in what kubectl get printed of one.
package installed

import (
	"context"
	"sync"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/live"
	"refit/internal/kube/release"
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

// Each is for work that waits on a cluster. It returns the results in order, or the first error.
func Each[In, Out any](ctx context.Context, inputs []In, work func(context.Context, In) (Out, error)) ([]Out, error) {
	const atOnce = 8
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	results, turns := make([]Out, len(inputs)), make(chan struct{}, atOnce)
	var workers sync.WaitGroup
	for i := 0; i < len(inputs) && ctx.Err() == nil; i++ {
		turns <- struct{}{}
		workers.Go(func() {
			var err error
			if results[i], err = work(ctx, inputs[i]); err != nil {
				stop(err)
			}
			<-turns
		})
	}
	workers.Wait()
	return results, context.Cause(ctx)
}

// IsNamed is false for an object with only a generateName, which nothing can look up.
func IsNamed(object *tree.Value) bool { return object.Get("metadata", "name").Text() != "" }
