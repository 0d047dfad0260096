package placement

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestPoolsNameEachSetOfNodesOnce(t *testing.T) {
	dedicated := corev1.Taint{Key: "dedicated", Value: "infra", Effect: corev1.TaintEffectNoSchedule}
	cordon := corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}
	member := func(name, pool string, taints ...corev1.Taint) corev1.Node {
		labels := map[string]string{corev1.LabelHostname: name, corev1.LabelOSStable: "linux", "pool": pool, "example.com/group": pool}
		return corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}, Spec: corev1.NodeSpec{Taints: taints}}
	}
	nodes := NewNodes([]corev1.Node{
		member("a", "apps", dedicated), member("b", "apps"), member("c", "infra", cordon, dedicated), member("d", "infra", cordon, dedicated),
	})
	want := []Pool{{"pool", "infra", []string{"c", "d"}, []corev1.Taint{dedicated}}, {"pool", "apps", []string{"a", "b"}, nil}}
	if got := nodes.Pools(); fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheControlPlaneGoesByThatRole(t *testing.T) {
	const role = "node-role.kubernetes.io/"
	server := map[string]string{role + "control-plane": "true", role + "etcd": "true", role + "master": "true"}
	nodes := NewNodes([]corev1.Node{{ObjectMeta: metav1.ObjectMeta{Name: "server", Labels: server}}, {ObjectMeta: metav1.ObjectMeta{Name: "agent"}}})
	if got := nodes.Pools(); len(got) != 1 || got[0].Key != role+"control-plane" {
		t.Errorf("got %v", got)
	}
}
