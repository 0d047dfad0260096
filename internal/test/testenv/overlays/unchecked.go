package overlays

import (
	"math/rand/v2"
	"testing"

	"refit/internal/config/rules"
	"refit/internal/kube/release"
	"refit/internal/yaml/tree"
)

// Unchecked draws one overlay without asking the engine whether it applies to r.
func Unchecked(tb testing.TB, r *release.Release, seed uint64) *tree.Value {
	tb.Helper()
	return generator{TB: tb, Rand: rand.New(rand.NewPCG(seed, 0)), release: r}.fill(rules.New("").Value(), Everything)
}
