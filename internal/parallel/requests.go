package parallel

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"
)

// Requests is [Map] for work that waits on a server, with at most atOnce under way. The first error ends it, with no results.
func Requests[In, Out any](ctx context.Context, atOnce int, inputs []In, work func(context.Context, In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(inputs))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i := 0; i < len(inputs) && running.Err() == nil; i++ {
		group.Go(func() (err error) {
			results[i], err = work(running, inputs[i])
			return err
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	return results, nil
}

// Answers is a [Memo] for requests that may fail. It keeps an error too.
type Answers[K comparable, V any] struct{ memo Memo[K, answer[V]] }

type answer[V any] struct {
	value V
	err   error
}

// Get returns the answer for a key. Only the first call for that key runs ask.
func (a *Answers[K, V]) Get(key K, ask func() (V, error)) (V, error) {
	kept := a.memo.Get(key, func() answer[V] {
		value, err := ask()
		return answer[V]{value, err}
	})
	return kept.value, kept.err
}
