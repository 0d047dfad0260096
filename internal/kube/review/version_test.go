package review

import (
	"slices"
	"testing"

	"refit/internal/kube"
	"refit/internal/kube/rename"
)

func TestTheMainTagDoesNotDependOnTheOrder(t *testing.T) {
	run := func(name, image string) *rename.Fingerprint {
		return &rename.Fingerprint{ID: kube.ID{Name: name}, Containers: []rename.Container{{Image: "example.com/" + image}}}
	}
	workloads := []*rename.Fingerprint{run("kube-board", "kube-proxy:v1.0.0"), run("kubernetes-board", "board:v4.0.0"), run("kubernetes-board-x", "kube-proxy:v1.0.0")}
	for range workloads {
		if got := MainTag(workloads); got != "v4.0.0" {
			t.Errorf("with %s first, got %q", workloads[0].ID.Name, got)
		}
		workloads = slices.Concat(workloads[1:], workloads[:1])
	}
}
