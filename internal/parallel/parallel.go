// Package parallel spreads independent work over the processors, and does shared work once.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns work's result for each input, in order. A panic in work reaches the caller.
func Map[In, Out any](inputs []In, work func(In) Out) []Out {
	results := make([]Out, len(inputs))
	var next atomic.Int64
	drain := func() {
		for i := next.Add(1) - 1; i < int64(len(inputs)); i = next.Add(1) - 1 {
			results[i] = work(inputs[i])
		}
	}
	var helpers sync.WaitGroup
	var panicked atomic.Pointer[any]
	for range min(runtime.GOMAXPROCS(0), len(inputs)) - 1 {
		helpers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					panicked.Store(&cause)
				}
			}()
			drain()
		})
	}
	drain()
	helpers.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(*cause)
	}
	return results
}

// MapInRuns is [Map] for work that hands something on from one input to the next. Each run of neighbours starts from a zero State.
func MapInRuns[State, In, Out any](inputs []In, work func(*State, In) Out) []Out {
	length := min(len(inputs)/32+1, 32) // a few inputs are still spread out
	results, starts := make([]Out, len(inputs)), make([]int, 0, len(inputs)/length+1)
	for start := 0; start < len(inputs); start += length {
		starts = append(starts, start)
	}
	Map(starts, func(start int) struct{} {
		var state State
		for i := start; i < min(start+length, len(inputs)); i++ {
			results[i] = work(&state, inputs[i])
		}
		return struct{}{}
	})
	return results
}
