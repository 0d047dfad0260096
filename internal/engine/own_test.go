package engine_test

import (
	"fmt"
	"slices"
	"testing"

	"refit/internal/engine"
	"refit/internal/kube/release"
)

func TestAnEditorKeepsOnlyTheParsesOfRecentAdditions(t *testing.T) {
	in := engine.Input{Release: parseRelease(t, "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n")}
	add := func(n int) *release.Document {
		in.Overlay = parseOverlay(t, fmt.Sprintf("add: [{apiVersion: v1, kind: ConfigMap, metadata: {name: c%d}}]\n", n))
		in.Previous = apply(t, in)
		objects := in.Previous.Release.Objects()
		return objects[slices.IndexFunc(objects, (*release.Object).IsOwn)].Document
	}
	first := add(0)
	if add(1); add(0) != first {
		t.Error("a recent addition is parsed again")
	}
	for n := range 40 {
		add(n + 1)
	}
	if add(0) == first {
		t.Error("the first addition is still held after 40 others")
	}
}
