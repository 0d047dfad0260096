package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"refit/internal/engine"
	"refit/internal/kube/slot"
)

func TestTooManyComponentsAreRefused(t *testing.T) {
	var pools strings.Builder
	for i := range slot.MaxComponents + 1 {
		fmt.Fprintf(&pools, "{name: p%d}, ", i)
	}
	result := apply(t, engine.Input{
		Release: parseRelease(t, "apiVersion: example.com/v1\nkind: Db\nmetadata: {name: a}\nspec: {pools: ["+pools.String()+"]}\n"),
		Overlay: parseOverlay(t, "kinds: [{kind: Db, at: 'spec.pools[name=*]'}]\n"),
	})
	if got := describe(result.Findings); !strings.Contains(got, "limit of 1000 components") {
		t.Errorf("got %s", got)
	}
}
