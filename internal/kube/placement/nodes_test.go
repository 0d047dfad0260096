package placement

import (
	"reflect"
	"slices"
	"testing"
)

func TestTopology(t *testing.T) {
	for name, want := range map[string]string{"single-node": "single", "managed": "external", "kubeadm-ha": "ha", "rke1": "ha", "rke2": "ha"} {
		if got := parse(t, inventory(t, name)).Topology(); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}

func TestLabelsAndTaints(t *testing.T) {
	nodes := mixedNodes(t)
	if got := nodes.Labels()["pool"]; !slices.Equal(got, []string{"desktop", "edge", "general", "infra"}) {
		t.Errorf("pools are %v", got)
	}
	var got []string
	for _, taint := range nodes.Taints() {
		got = append(got, taint.ToString())
	}
	want := []string{"CriticalAddonsOnly=true:NoExecute", "dedicated=infra:NoSchedule", "node.kubernetes.io/unschedulable:NoSchedule", "slow:PreferNoSchedule"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("taints are %v", got)
	}
}
