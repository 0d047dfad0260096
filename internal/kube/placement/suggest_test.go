package placement

import (
	"slices"
	"strings"
	"testing"

	"refit/internal/kube"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// applier stands in for the overlay engine, with just enough of each setting for these tests.
func applier(t *testing.T, w kube.Workload) func(*tree.Value) (kube.Workload, bool) {
	return func(rule *tree.Value) (kube.Workload, bool) {
		edited, pod := w, w.Pod()
		for _, path := range rule.Get("remove").Texts() {
			pod = pod.Prune(tree.Keys(strings.SplitN(path, ".", 2)...), 0)
		}
		for _, field := range rule.With("remove", nil).Fields() {
			switch field.Key {
			case "controlPlane":
				pod = pod.Prune(tree.Keys("nodeSelector", kube.ControlPlaneLabels[0]), 0)
				if field.Value.Text() == "portable" {
					pod = combine(combine(pod, testenv.Value(t, portablePin())), testenv.Value(t, rancherTolerations))
				}
			case "availability":
				edited, pod = edited.Set(tree.Keys("spec", "replicas"), tree.NewInt(1)), pod.Prune(tree.Keys("affinity", "podAntiAffinity"), 0)
			case "replicas":
				edited = edited.Set(tree.Keys("spec", "replicas"), field.Value)
			case "strategy":
				edited = edited.Set(tree.Keys("spec", w.StrategyKey), field.Value)
			case "topologySpreadConstraints":
				pod = pod.With(field.Key, field.Value)
			default:
				pod = combine(pod, tree.NewMap(field))
			}
		}
		return edited.Set(w.PodPath(), pod), true
	}
}

func checkFix(t *testing.T, w kube.Workload, nodes *Nodes, want string) {
	t.Helper()
	fix, found := Suggest(w, nodes, applier(t, w))
	if found != (want != "") || found && (fix.Summary == "" || !tree.Equal(fix.Rule, testenv.Value(t, "{"+want+"}"))) {
		t.Errorf("got %s (%s), want {%s}", fix.Rule, fix.Summary, want)
	}
}

func TestSuggest(t *testing.T) {
	const (
		infra   = `tolerations: [{key: dedicated, value: infra, effect: NoSchedule}]`
		rolling = `strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}`
		anew    = `remove: [affinity.nodeAffinity], `
	)
	onLinux := in("kubernetes.io/os", "linux")
	for name, c := range map[string]struct {
		workload kube.Workload
		want     string
	}{
		"nothing is wrong":              {deployment(t, 2, general), ""},
		"the missing toleration":        {deployment(t, 1, `nodeSelector: {pool: infra}`), infra},
		"the real value":                {deployment(t, 1, `nodeSelector: {pool: General}`), general},
		"a label that no node has":      {deployment(t, 1, linuxOnly, `nodeSelector: {disk: ssd}`), `remove: [nodeSelector.disk]`},
		"the real value in an affinity": {deployment(t, 1, require(in("pool", "edges"))), anew + require(in("pool", "edges, edge"))},
		"an affinity keeps its OS":      {deployment(t, 1, require(onLinux+","+in("disk", "ssd"))), anew + require(onLinux)},
		"a whole affinity":              {deployment(t, 1, general, require(in("disk", "ssd"))), anew},
		"a spread over tainted nodes":   {deployment(t, 4, general, spread(hostname, 1)), spread(hostname, 1, `nodeTaintsPolicy: Honor`)},
		"a spread over too few zones": {
			deployment(t, 4, general, spread(zone, 1, `minDomains: 3`)),
			`remove: [topologySpreadConstraints], ` + strings.Replace(spread(zone, 1), "DoNotSchedule", "ScheduleAnyway", 1),
		},
		"fewer replicas that still roll": {deployment(t, 4, general, avoid(hostname)), `replicas: 3, ` + rolling},
		"a deadlock":                     {deployment(t, 3, general, avoid(hostname)), rolling},
		"Windows":                        {deployment(t, 1), linuxOnly},
		"a DaemonSet for no node":        {build(t, "DaemonSet", "", `nodeSelector: {pool: infra}`), infra},
		"never a cordon":                 {deployment(t, 1, require(`{key: rank, operator: DoesNotExist}`), general), ""},
		"never the architecture":         {deployment(t, 1, `nodeSelector: {kubernetes.io/arch: s390x}`), ""},
		"never the requests":             {deployment(t, 1, requesting("cpu: 64")), ""},
	} {
		t.Run(name, func(t *testing.T) { checkFix(t, c.workload, mixedNodes(t), c.want) })
	}
}

func TestSuggestForAVendorsPin(t *testing.T) {
	workloads := testenv.Workloads(t, testenv.Read(t, testenv.Shared(t, "releases", "vsphere-csi", "v3.1.1.yaml")))
	controller := workloads[slices.IndexFunc(workloads, func(w kube.Workload) bool { return !w.IsDaemonSet() })]
	for name, want := range map[string]string{
		"kubeadm-ha":  "",
		"rke1":        "controlPlane: portable",
		"rke2":        "controlPlane: portable",
		"managed":     "controlPlane: unpin, " + linuxOnly,
		"single-node": "availability: single",
	} {
		t.Run(name, func(t *testing.T) { checkFix(t, controller, parse(t, inventory(t, name)), want) })
	}
}

func TestSuggestPassesOverARuleThatFails(t *testing.T) {
	w := deployment(t, 2, onA1, avoid(hostname))
	fix, _ := Suggest(w, mixedNodes(t), func(rule *tree.Value) (kube.Workload, bool) {
		edited, _ := applier(t, w)(rule)
		return edited, rule.Get("availability") == nil
	})
	if want := "set replicas: 1, and roll with maxSurge: 0 and maxUnavailable: 1"; fix.Summary != want {
		t.Errorf("got %q, want %q", fix.Summary, want)
	}
}
