package testenv

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/yaml"

	"refit/internal/kube"
	"refit/internal/yaml/tree"
)

// Objects reads a manifest with kubectl's own decoder, as a second opinion on refit's.
// A List gives its items.
func Objects(tb testing.TB, manifest []byte) []*tree.Value {
	tb.Helper()
	var objects []*tree.Value
	decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(manifest), 4096)
	for {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return objects
		} else if err != nil {
			tb.Fatalf("kubectl could not read this: %v", err)
		}
		if len(raw) == 0 {
			continue
		}
		value, err := tree.FromJSON(raw)
		if err != nil {
			tb.Fatal(err)
		}
		if strings.HasSuffix(value.Get("kind").Text(), "List") && value.Get("items") != nil {
			objects = append(objects, value.Get("items").Items()...)
		} else if !value.IsUnset() {
			objects = append(objects, value)
		}
	}
}

// Workloads returns the workloads among a manifest's [Objects].
func Workloads(tb testing.TB, manifest []byte) []kube.Workload {
	tb.Helper()
	var workloads []kube.Workload
	for _, object := range Objects(tb, manifest) {
		if workload, ok := kube.AsWorkload(object); ok {
			workloads = append(workloads, workload)
		}
	}
	return workloads
}
