package engine_test

import (
	"testing"

	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

func TestDefaults(t *testing.T) {
	const amounts = "defaults: {resources: {requests: {cpu: 50m, memory: 64Mi}, limits: {memory: 128Mi}}}"
	for _, c := range []settingCase{
		{name: "all gaps", inMain: amounts, wantMain: "resources: {requests: {cpu: 50m, memory: 64Mi}, limits: {memory: 128Mi}}"},
		{name: "a limit rises to the request", main: "resources: {requests: {memory: 1Gi}}", inMain: amounts,
			wantMain: "resources: {requests: {cpu: 50m, memory: 1Gi}, limits: {memory: 1Gi}}"},
		{name: "a limit implies its request", main: "resources: {limits: {cpu: 10m, memory: 1Gi}}", inMain: amounts},
		{name: "the later default counts", inMain: amounts + "}, {name: main, defaults: {resources: {requests: {memory: 200Mi}}}",
			wantMain: "resources: {requests: {cpu: 50m, memory: 200Mi}, limits: {memory: 200Mi}}"},
		{name: "any rule wins", rule: "schedulerName: a}, {name: app, defaults: {schedulerName: b}", wantPod: "schedulerName: a"},
		{name: "key by key", pod: `priorityClassName: "", schedulerName: a, nodeSelector: {a: ""}, tolerations: [{key: a, value: x}]`,
			rule:    "defaults: {priorityClassName: p, schedulerName: b, nodeSelector: {a: b, c: d}, tolerations: [{key: a, value: z}, {key: b}]}",
			wantPod: `priorityClassName: p, schedulerName: a, nodeSelector: {a: "", c: d}, tolerations: [{key: a, value: x}, {key: b}]`},
		{name: "variables and flags", main: `env: [{name: A}], command: [run, -v, "2"]`, inMain: "defaults: {env: [{name: A, value: 1}, {name: B, value: 2}], args: [--v=4, --x, 5]}",
			wantMain: `env: [{name: A}, {name: B, value: "2"}], command: [run, -v, "2"], args: [--x, "5"]`},
		{name: "node terms are one key", pod: nodeTerms(has("a")), rule: "defaults: {" + nodeTerms(has("b")) + "}"},
		{name: "a list and the pod's context count", pod: "securityContext: {runAsUser: 7}", main: "securityContext: {capabilities: {drop: [KILL]}}",
			inMain:   "defaults: {securityContext: {runAsUser: 9, runAsGroup: 9, capabilities: {drop: [ALL]}}}",
			wantMain: "securityContext: {capabilities: {drop: [KILL]}, runAsGroup: 9}"},
		{name: "a strategy's type stays", spec: "strategy: {type: Recreate}", rule: "defaults: {" + canRoll + "}"},
		{name: "a kind that lacks it", kind: "DaemonSet", rule: "defaults: {replicas: 2}"},
		{name: "single is a count", rule: "availability: single, defaults: {replicas: 2}"},
		{name: "valid only together", kind: "DaemonSet", rule: "defaults: {strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}",
			wantSpec: "updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}"},
		{name: "a conflict is left out", main: "securityContext: {privileged: true}", inMain: "defaults: {securityContext: {allowPrivilegeEscalation: false, runAsGroup: 9}}",
			wantMain: "securityContext: {privileged: true, runAsGroup: 9}", findings: []string{"note passed-over…securityContext.allowPrivilegeEscalation…left out"}},
		{name: "no flag replaces CMD", inMain: "defaults: {args: [--v=4]}", findings: []string{"note passed-over…CMD"}},
		{name: "a mistake is an error", rule: "defaults: {priorityClassName: Not_Valid}", findings: []string{"refit.yaml:3…error invalid…priorityClassName"}},
	} {
		t.Run(c.name, c.run)
	}
}

func TestAPolicyOfDefaultsOnlyAddsToRealReleases(t *testing.T) {
	overlay := parseOverlay(t, `workloads: [{name: "*", optional: true, podSecurity: restricted, defaults: {priorityClassName: addons, replicas: 2},
  containers: [{name: "*", defaults: {resources: {requests: {cpu: 50m, memory: 64Mi}, limits: {memory: 128Mi}}, securityContext: {runAsUser: 9}}}]}]`)
	for _, folder := range []string{"csi-driver-nfs", "ingress-nginx", "metallb", "online-boutique", "vsphere-csi"} {
		files := testenv.SharedGlob(t, "releases/"+folder+"/*.yaml")
		text := testenv.Read(t, files[len(files)-1])
		manifest := render(t, parseRelease(t, string(text)), overlay).Manifest()
		if again := render(t, parseRelease(t, manifest), overlay); again.Manifest() != manifest {
			t.Errorf("%s: a second run changed it:\n%s", folder, again.Diff())
		}
		results := testenv.Workloads(t, []byte(manifest))
		for i, vendor := range testenv.Workloads(t, text) {
			vendor.Value.Walk(func(path tree.Path, value *tree.Value) bool {
				if value.Text() != "" && !tree.Equal(value, results[i].Value.At(path)) {
					t.Errorf("%s: %s has changed", vendor.ID, path)
				}
				return true
			})
			for _, c := range results[i].Containers() {
				if amounts := c.Value.Get("resources"); amounts.Get("requests", "cpu") == nil && amounts.Get("limits", "cpu") == nil {
					t.Errorf("%s requests no CPU", vendor.ID.In(c.Name))
				}
			}
		}
	}
}
