package overlay_test

import (
	"strings"
	"testing"

	"refit/overlay"
)

func TestApplyAddsInlineObjectsAndReadsNoFile(t *testing.T) {
	apply := func(entry string) (*overlay.Result, error) {
		o := must(overlay.Parse("refit.yaml", []byte("apiVersion: refit/v1\nkind: Overlay\nadd: ["+entry+"]\n")))
		return o.Apply(sample("driver-v1.yaml"), overlay.Options{})
	}
	if result := must(apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: mine}}")); !strings.Contains(string(result.Manifest), "  name: mine\n") {
		t.Errorf("the object is missing from:\n%s", result.Manifest)
	}
	if _, err := apply("mine.yaml"); err == nil || !strings.Contains(err.Error(), "refit.yaml:3") || !strings.Contains(err.Error(), "inline") {
		t.Errorf("a path gives %v", err)
	}
}
