package parallel

import (
	"slices"
	"sync/atomic"
	"testing"
)

func TestMemoComputesEachKeyOnce(t *testing.T) {
	var memo Memo[string, int]
	var calls atomic.Int64
	lengths := Map([]string{"a", "bb", "a", "", "bb", ""}, func(key string) int {
		return memo.Get(key, func() int {
			calls.Add(1)
			return len(key)
		})
	})
	if !slices.Equal(lengths, []int{1, 2, 1, 0, 2, 0}) || calls.Load() != 3 {
		t.Errorf("got %v in %d calls", lengths, calls.Load())
	}
}
