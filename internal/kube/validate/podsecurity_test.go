package validate

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"refit/internal/kube"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

const (
	hardenedPod       = "securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}"
	hardenedContainer = "image: app, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}"
	deploymentKind    = "apiVersion: apps/v1, kind: Deployment"
)

// podSecurityProblems validates a pod spec in a namespace that enforces "level" or "level:version".
func podSecurityProblems(t *testing.T, kind, namespace, enforced, spec string) []Problem {
	t.Helper()
	level, version, isPinned := strings.Cut(enforced, ":")
	labels := "pod-security.kubernetes.io/enforce: " + level
	if isPinned {
		labels += ", pod-security.kubernetes.io/enforce-version: " + version
	}
	release := releaseOf(t, "{apiVersion: v1, kind: Namespace, metadata: {name: "+namespace+", labels: {"+labels+"}}}")
	w, ok := kube.AsWorkload(testenv.Value(t, "{"+kind+", metadata: {name: web, namespace: "+namespace+"}, spec: {"+
		"selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {"+spec+"}}}}"))
	if !ok {
		t.Fatal("not a workload")
	}
	return slices.DeleteFunc(Workload(w, release), func(p Problem) bool { return !strings.HasPrefix(p.Problem, "Pod Security") })
}

func TestPodSecurity(t *testing.T) {
	plain, hardened := inMain("image: app"), hardenedPod+", "+inMain(hardenedContainer)
	sysctl := func(name string) string {
		return plain + ", securityContext: {sysctls: [{name: " + name + ", value: '1'}]}"
	}
	probe := inMain("image: app, livenessProbe: {tcpSocket: {host: example.com, port: 80}}")
	const forbiddenSysctl = "suspect securityContext.sysctls: Pod Security violation: forbidden sysctls"
	for _, lines := range [][]string{
		{"privileged", plain + ", hostPID: true"},
		{"'${LEVEL}'", plain + ", hostPID: true"},
		{"baseline", plain + ", hostPID: false"},
		{"baseline", plain + ", hostPID: true, hostIPC: true",
			"suspect hostPID: Pod Security violation: host namespaces (hostPID=true), so no Pod can be created; namespace shop enforces baseline:latest;",
			"suspect hostIPC:"},
		{"baseline", plain + ", volumes: [{name: a, nfs: {server: example.com, path: /}}, {name: b, hostPath: {path: /}}]", "suspect volumes[1]:"},
		{"restricted", hardened + ", volumes: [{name: a}, {name: b, nfs: {server: example.com, path: /}}]", "suspect volumes[1]:"},
		{"restricted", hardened + ", initContainers: [{name: setup, image: app}]",
			"suspect initContainers[0].securityContext.allowPrivilegeEscalation:", "suspect initContainers[0].securityContext.capabilities:"},
		{"restricted", plain + ", os: {name: windows}", "suspect securityContext.runAsNonRoot:"},

		{"baseline", probe, "suspect containers[0]: Pod Security violation: probe or lifecycle host"},
		{"baseline:v1.34", probe, "suspect containers[0]:"},
		{"baseline:v1.33", probe},
		{"baseline:v1.29", sysctl("net.ipv4.tcp_keepalive_time")},
		{"baseline:v1.28", sysctl("net.ipv4.tcp_keepalive_time"), forbiddenSysctl},
		{"restricted:v1.7", plain + ", securityContext: {runAsNonRoot: true}"},
		// Kubernetes 1.35 allows this, and the reference version does not.
		{"baseline:latest", "hostUsers: false, " + inMain("image: app, securityContext: {procMount: Unmasked}"), "suspect securityContext.procMount:"},
	} {
		t.Run(lines[0]+" "+lines[1], func(t *testing.T) {
			expect(t, podSecurityProblems(t, deploymentKind, "shop", lines[0], lines[1]), lines[2:]...)
		})
	}
}

func TestPodSecurityLetsAControllerFillInFields(t *testing.T) {
	const custom = "apiVersion: example.com/v1, kind: Service"
	expect(t, podSecurityProblems(t, custom, "shop", "restricted", inMain("image: app")))
	expect(t, podSecurityProblems(t, custom, "shop", "restricted", inMain("image: app, securityContext: {capabilities: {add: [KILL]}}")),
		"suspect securityContext.capabilities:")
}

func TestPodSecurityProblemOutlastsOtherChanges(t *testing.T) {
	const privileged = "image: app, securityContext: {privileged: true}"
	before := podSecurityProblems(t, deploymentKind, "vendor", "baseline", "containers: [{name: main, "+privileged+"}, {name: log, "+privileged+"}]")
	after := podSecurityProblems(t, deploymentKind, "shop", "restricted:v1.30", "containers: [{name: main, "+privileged+"}, {name: log, image: app}]")
	if len(before) != 2 || before[0].Problem != after[0].Problem {
		t.Errorf("before: %v\nafter: %v", before, after)
	}
}

// The reasons are the library's words, which a new version may change.
func TestEveryMappedReasonOccurs(t *testing.T) {
	const spec = `securityContext: {sysctls: [{name: vm.swappiness, value: "1"}], appArmorProfile: {type: Unconfined}},
		containers: [{name: main, image: app, ports: [{containerPort: 80, hostPort: 80}], securityContext: {
		privileged: true, procMount: Unmasked, runAsUser: 0, capabilities: {add: [BPF]}, seLinuxOptions: {user: root},
		appArmorProfile: {type: Other}, windowsOptions: {hostProcess: true}}}]`
	problems := slices.Concat(podSecurityProblems(t, deploymentKind, "shop", "baseline", spec), podSecurityProblems(t, deploymentKind, "shop", "restricted", spec))
	for _, reason := range slices.Sorted(maps.Keys(fieldOfReason)) {
		want := tree.Keys(fieldOfReason[reason]...).String()
		if !slices.ContainsFunc(problems, func(p Problem) bool {
			return strings.Contains(p.Problem, " "+reason+" (") && strings.HasSuffix(p.Path.String(), want)
		}) {
			t.Errorf("no violation has the reason %q", reason)
		}
	}
}
