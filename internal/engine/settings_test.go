package engine_test

import (
	"cmp"
	"strconv"
	"strings"
	"testing"

	"refit/internal/config/setting"
	"refit/internal/engine"
	"refit/internal/finding"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// settingCase applies one rule to one workload. Fields are in flow style, without their braces.
type settingCase struct {
	name, kind string
	// spec, pod and main are the vendor's fields of the workload, its pod and its container.
	spec, pod, main string
	// rule holds the workload's settings, and inMain the container's.
	rule, inMain string
	// The wanted fields are the vendor's unless given; "-" means none.
	wantSpec, wantPod, wantMain string
	findings                    []string
}

func (c settingCase) manifest(spec, pod, main string) string {
	orNone := func(fields string) string { return strings.TrimPrefix(fields, "-") }
	if !strings.Contains(main, "image:") {
		main = "image: app:1, " + orNone(main)
	}
	return workload(cmp.Or(c.kind, "Deployment"), "app", orNone(spec), "containers: [{name: main, "+main+"}], "+orNone(pod))
}

func (c settingCase) overlay() string {
	rule := c.rule
	if c.inMain != "" {
		rule = "containers: [{name: main, " + c.inMain + "}], " + rule
	}
	return "workloads: [{name: app, " + rule + "}]\n"
}

func (c settingCase) run(t *testing.T) {
	overlay := parseOverlay(t, c.overlay())
	result := apply(t, engine.Input{Release: parseRelease(t, c.manifest(c.spec, c.pod, c.main)), Overlay: overlay})
	requireFindings(t, result.Findings, c.findings...)
	if finding.Fails(result.Findings, false) {
		return
	}
	want := testenv.Objects(t, []byte(c.manifest(cmp.Or(c.wantSpec, c.spec), cmp.Or(c.wantPod, c.pod), cmp.Or(c.wantMain, c.main))))[0]
	if got := testenv.Objects(t, []byte(result.Manifest()))[0]; !tree.Equal(got, want) {
		t.Errorf("got  %s\nwant %s", got.Get("spec").Canonical(), want.Get("spec").Canonical())
	}
	if again := render(t, parseRelease(t, result.Manifest()), overlay); again.Manifest() != result.Manifest() {
		t.Errorf("a second run changed it:\n%s", again.Diff())
	}
}

func nodeTerms(terms ...string) string {
	return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [" +
		strings.Join(terms, "]}, {matchExpressions: [") + "]}]}}}"
}

func manyTerms(prefix string, count int) string {
	terms := make([]string, count)
	for i := range terms {
		terms[i] = has(prefix + strconv.Itoa(i))
	}
	return nodeTerms(terms...)
}

func has(keys ...string) string {
	return "{key: " + strings.Join(keys, ", operator: Exists}, {key: ") + ", operator: Exists}"
}

const (
	role     = "node-role.kubernetes.io/"
	ownPods  = "labelSelector: {matchLabels: {app: app}}"
	byHost   = "topologyKey: kubernetes.io/hostname"
	apart    = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{" + byHost + ", " + ownPods + "}]}}"
	roleTols = "{key: " + role + "control-plane, operator: Exists, effect: NoSchedule}, {key: " + role + "controlplane, operator: Exists, effect: NoSchedule}, " +
		"{key: " + role + "master, operator: Exists, effect: NoSchedule}, {key: " + role + "etcd, operator: Exists}, {key: CriticalAddonsOnly, operator: Exists}"
	canRoll = "strategy: {rollingUpdate: {maxUnavailable: 1}}"
)

var anyRole = nodeTerms(has(role+"control-plane"), has(role+"controlplane"), has(role+"master"))

var settingCases = []settingCase{
	{name: "scalars replace", spec: "replicas: 3", pod: "priorityClassName: a",
		rule: "replicas: 0, priorityClassName: b, runtimeClassName: kata, schedulerName: 007, preemptionPolicy: PreemptLowerPriority", inMain: "imagePullPolicy: Never",
		wantSpec: "replicas: 0", wantPod: `priorityClassName: b, runtimeClassName: kata, schedulerName: "007", preemptionPolicy: PreemptLowerPriority`, wantMain: "imagePullPolicy: Never"},
	{name: "strings are taken as typed", pod: "nodeSelector: {a: b}", rule: "nodeSelector: {gpu: true, v: 1.10, mode: 0755, on: yes}",
		wantPod: `nodeSelector: {a: b, gpu: "true", v: "1.10", mode: "0755", "on": "yes"}`},
	{name: "a kind that lacks the setting", kind: "DaemonSet", rule: "replicas: 2", findings: []string{"error invalid…a DaemonSet has no replicas"}},
	{name: "an empty value is reported", pod: "tolerations: [{key: a}]", rule: "tolerations: []", findings: []string{"no-effect…remove: [tolerations]"}},

	{name: "tolerations are added or updated", pod: "tolerations: [{key: a, value: x, effect: NoExecute, tolerationSeconds: 5}, {key: a, value: z}]",
		rule:    "tolerations: [{key: a, operator: Equal, value: x, effect: NoExecute, tolerationSeconds: 9}, {key: a, operator: Equal, value: z}, {key: b}]",
		wantPod: "tolerations: [{key: a, value: x, effect: NoExecute, tolerationSeconds: 9}, {key: a, value: z}, {key: b}]"},
	{name: "remove and set replace, in place", pod: "tolerations: [{key: a, value: x}, {key: b}]",
		rule: "remove: [tolerations.a], tolerations: [{key: a, value: z}, {key: c}]", wantPod: "tolerations: [{key: b}, {key: a, value: z}, {key: c}]"},
	{name: "pull secrets are added by name", pod: "imagePullSecrets: [{name: a}]", rule: "imagePullSecrets: [{name: b}, {name: a}]", wantPod: "imagePullSecrets: [{name: a}, {name: b}]"},
	{name: "a removal prunes its parents", pod: "nodeSelector: {a.b/c.d: x}", main: "resources: {limits: {nvidia.com/gpu: 1}}",
		rule: "remove: [nodeSelector.a.b/c.d]", inMain: "remove: [resources.limits.nvidia.com/gpu]", wantPod: "-", wantMain: "-"},
	{name: "a removal that finds nothing", main: "env: [{name: LOG_LEVEL}]", inMain: "remove: [env.LOGLEVEL]", findings: []string{"warning no-effect…did you mean env.LOG_LEVEL?"}},

	{name: "node terms are ANDed", pod: nodeTerms(has("a"), has("b")), rule: nodeTerms(has("c"), has("d")), wantPod: nodeTerms(has("a", "c"), has("a", "d"), has("b", "c"), has("b", "d"))},
	{name: "equal node terms change nothing", pod: nodeTerms(has("a"), has("b")), rule: nodeTerms(has("b"), has("a"))},
	{name: "redundant node terms go", pod: nodeTerms(has("a"), has("b")), rule: nodeTerms(has("a")), wantPod: nodeTerms(has("a"))},
	{name: "a product of node terms that explodes", pod: manyTerms("a", 17), rule: manyTerms("b", 17), findings: []string{"error refused…more than 256"}},
	{name: "an emptied node term frees all nodes", pod: nodeTerms(has("a"), has("a", "b")), rule: "remove: [affinity.nodeAffinity.a]", wantPod: "-"},
	{name: "a key leaves every node term", pod: nodeTerms(has("a", "c"), has("b", "c")),
		rule: "remove: [affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms.c]", wantPod: nodeTerms(has("a"), has("b"))},
	{name: "anti-affinity means its own pods", rule: strings.Replace(apart, ", "+ownPods, "", 1), wantPod: apart},
	{name: "spread merges by key and mode", pod: "topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {}}]",
		rule: "topologySpreadConstraints: [{maxSkew: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}, {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]",
		wantPod: "topologySpreadConstraints: [{maxSkew: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {}}, " +
			"{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, " + ownPods + "}]"},
	{name: "loosening the OS is an error", pod: "nodeSelector: {kubernetes.io/os: linux}", rule: "remove: [nodeSelector]", findings: []string{"error platform-widened…allow: [platform-widened]"}},
	{name: "unless it is allowed", pod: "nodeSelector: {kubernetes.io/os: linux}", rule: "remove: [nodeSelector], allow: [platform-widened]", wantPod: "-"},

	{name: "equal quantities are no change", main: `resources: {requests: {cpu: 500m, memory: 1024Mi}}`, inMain: "resources: {requests: {cpu: 0.5, memory: 1Gi}, limits: {cpu: 2}}",
		wantMain: "resources: {requests: {cpu: 500m, memory: 1024Mi}, limits: {cpu: 2}}"},
	{name: "a request above the limit", main: "resources: {limits: {memory: 1Gi}}", inMain: "resources: {requests: {memory: 2Gi}}", findings: []string{"refit.yaml:3…error invalid Deployment/ns/app#main resources.requests.memory"}},
	{name: "millibytes", inMain: "resources: {limits: {memory: 256m}}", wantMain: "resources: {limits: {memory: 256m}}", findings: []string{"warning suspect…256Mi"}},
	{name: "the vendor's own fault never blocks", pod: "tolerations: [{operator: Equal}]", rule: "replicas: 2", wantSpec: "replicas: 2", findings: []string{"release.yaml:…warning invalid…vendor's file"}},

	{name: "Recreate drops rollingUpdate", spec: "strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}", rule: "strategy: {type: Recreate}", wantSpec: "strategy: {type: Recreate}"},
	{name: "rollingUpdate drops OnDelete", kind: "DaemonSet", spec: "updateStrategy: {type: OnDelete}", rule: "strategy: {rollingUpdate: {maxUnavailable: 10%}}",
		wantSpec: "updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 10%}}"},
	{name: "security contexts merge deeply", pod: "securityContext: {fsGroup: 1, seccompProfile: {type: Localhost, localhostProfile: p}}", main: "securityContext: {capabilities: {add: [KILL, CHOWN], drop: [ALL]}}",
		rule: "podSecurityContext: {runAsUser: 7, seccompProfile: {type: RuntimeDefault}}", inMain: "remove: [securityContext.capabilities.add.KILL], securityContext: {capabilities: {add: [BPF, CHOWN]}}",
		wantPod: "securityContext: {fsGroup: 1, runAsUser: 7, seccompProfile: {type: RuntimeDefault}}", wantMain: "securityContext: {capabilities: {add: [CHOWN, BPF], drop: [ALL]}}"},
	{name: "a pod label that the selector needs", rule: "podLabels: {app: other}", findings: []string{"error invalid…podLabels"}},

	{name: "a repository keeps the tag", main: "image: a/b:1@sha256:" + digest, inMain: "image: {repository: m.example.com:5000/b}", wantMain: "image: m.example.com:5000/b:1@sha256:" + digest},
	{name: "a tag drops the digest", main: "image: b:1@sha256:" + digest, inMain: "image: {tag: 1.10}", wantMain: "image: b:1.10", findings: []string{"note side-effect…digest"}},
	{name: "a whole image", inMain: "image: other:2", wantMain: "image: other:2"},
	{name: "an env entry is replaced whole", main: "env: [{name: A, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}, {name: B, value: $(A)}]",
		inMain: "remove: [env.A], env: [{name: A, value: 1}, {name: C, value: true}]", wantMain: `env: [{name: A, value: "1"}, {name: B, value: $(A)}, {name: C, value: "true"}]`},

	{name: "flags merge by name", main: `command: [run, -v, "2"], args: [--a=1, --quiet, serve]`, inMain: "args: [--v=4, --a, 2, --quiet=false, --new]",
		wantMain: `command: [run, --v=4], args: [--a, "2", --quiet=false, serve, --new]`, findings: []string{`note side-effect…"serve" stays`, "note suspect…--new comes after"}},
	{name: "a doubtful value is reported", main: "args: [--verbose, serve, --tls, auto]", inMain: "args: [--verbose=2, --tls=false]", wantMain: "args: [--verbose=2, --tls=false]", findings: []string{`"serve" went too`}},
	{name: "a new flag goes before --", main: "args: [--a=1, --, file]", inMain: "args: [--v=4]", wantMain: "args: [--a=1, --v=4, --, file]"},
	{name: "the last flag goes", main: "args: [--a=1]", inMain: "remove: [args.--a]", wantMain: "-", findings: []string{"warning suspect…CMD applies again"}},
	{name: "a script without the flag is left alone", main: "command: [sh, -c, run]", inMain: "remove: [args.--v]", findings: []string{"no-effect"}},
	{name: "a variable goes above its use", main: "env: [{name: URL, value: a}]", inMain: "env: [{name: HOST, value: h}, {name: URL, value: $(HOST)}]", wantMain: "env: [{name: HOST, value: h}, {name: URL, value: $(HOST)}]"},
	{name: "also after a removal", main: "env: [{name: URL, value: a}]", inMain: "remove: [env.URL], env: [{name: HOST, value: h}, {name: URL, value: $(HOST)}]", wantMain: "env: [{name: HOST, value: h}, {name: URL, value: $(HOST)}]"},
	{name: "a variable in use is removed", main: "args: [--url=$(A)], env: [{name: A}]", inMain: "remove: [env.A]", wantMain: "args: [--url=$(A)]", findings: []string{"warning suspect…$(A) is used"}},
	{name: "a time limit survives", pod: "tolerations: [{key: a, effect: NoExecute, tolerationSeconds: 5}]", rule: "tolerations: [{key: a, effect: NoExecute}]", findings: []string{"passed-over…remove: [tolerations.a]"}},
	{name: "a later tag drops an earlier digest", main: "image: b:1", inMain: "image: {digest: sha256:" + digest + "}}, {name: main, image: {tag: 2}", wantMain: "image: b:2", findings: []string{"side-effect"}},
	{name: "a flag is removed", main: "command: [run, --v=2], args: [--a]", inMain: "remove: [args.--v, args.--a]", wantMain: "command: [run]"},
	{name: "a repeated flag is refused", main: "args: [--op=a, --op=b]", inMain: "args: [--op=c]", findings: []string{"error refused…remove: [args.--op]"}},
	{name: "and that fix works", main: "args: [--op=a, --op=b, --z]", inMain: "remove: [args.--op], args: [--op=c, --op=d, --y]", wantMain: "args: [--z, --op=c, --op=d, --y]"},
	{name: "flags under a shell are refused", main: "command: [/bin/sh, -ec, run]", inMain: "args: [--v=4]", findings: []string{"error refused…shell script"}},
	{name: "flags that replace CMD", inMain: "args: [--v=4]", wantMain: "args: [--v=4]", findings: []string{"warning suspect…CMD"}},

	{name: "a host folder moves", pod: "volumes: [{name: v, hostPath: {path: /a/b}}]", main: "args: [--dir=/a/c, --other=/ab]", rule: "hostPaths: {/a/: /a/new}",
		wantPod: "volumes: [{name: v, hostPath: {path: /a/new/b}}]", wantMain: "args: [--dir=/a/new/c, --other=/ab]"},

	{name: "restricted fills in", pod: "securityContext: {runAsUser: 7}", main: "securityContext: {capabilities: {add: [NET_BIND_SERVICE], drop: [KILL]}}", rule: "podSecurity: restricted",
		wantPod:  "securityContext: {runAsUser: 7, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}",
		wantMain: "securityContext: {capabilities: {add: [NET_BIND_SERVICE], drop: [KILL, ALL]}, allowPrivilegeEscalation: false}"},
	{name: "restricted keeps what is enough", rule: "podSecurity: restricted",
		main: "securityContext: {runAsNonRoot: true, seccompProfile: {type: Localhost, localhostProfile: p}, capabilities: {drop: [ALL]}, allowPrivilegeEscalation: false}"},
	{name: "restricted on Windows", pod: "os: {name: windows}", rule: "podSecurity: restricted", wantPod: "os: {name: windows}, securityContext: {runAsNonRoot: true}", findings: []string{"note side-effect…runAsUser"}},
	{name: "restricted takes nothing away", main: "securityContext: {runAsUser: 0, allowPrivilegeEscalation: true}", rule: "podSecurity: restricted",
		findings: []string{"note passed-over…allowPrivilegeEscalation != false and runAsUser=0"}},
	{name: "a budget that would block drains", rule: "disruptionBudget: {minAvailable: 1}", findings: []string{"note passed-over…block every drain"}},
	{name: "baseline only looks", pod: "hostPID: true", rule: "podSecurity: baseline", findings: []string{"note passed-over…host namespaces"}},

	{name: "portable from a selector", pod: "nodeSelector: {" + role + `master: ""}`, rule: "controlPlane: portable", wantPod: anyRole + ", tolerations: [" + roleTols + "]"},
	{name: "portable from an affinity", pod: nodeTerms(has("a", role+"master")) + ", tolerations: [{operator: Exists}]", rule: "controlPlane: portable",
		wantPod: nodeTerms(has("a", role+"control-plane"), has("a", role+"controlplane"), has("a", role+"master")) + ", tolerations: [{operator: Exists}]"},
	{name: "portable leaves others alone", rule: "controlPlane: portable", findings: []string{"note passed-over"}},
	{name: "pin", rule: "controlPlane: pin", wantPod: anyRole + ", tolerations: [" + roleTols + "]"},
	{name: "unpin", pod: anyRole + ", nodeSelector: {a: b, " + role + `control-plane: ""}`, rule: "controlPlane: unpin", wantPod: "nodeSelector: {a: b}"},

	{name: "high", rule: "availability: high", wantSpec: "replicas: 2, " + canRoll,
		wantPod: "topologySpreadConstraints: [{maxSkew: 1, " + byHost + ", whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honor, matchLabelKeys: [pod-template-hash], " + ownPods + "}]"},
	{name: "high keeps what is enough", spec: "replicas: 4", pod: apart, rule: "availability: high"},
	{name: "high passes over Recreate", spec: "strategy: {type: Recreate}", rule: "availability: high", findings: []string{"passed-over…Recreate"}},
	{name: "high passes over a claim", pod: "volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]", rule: "availability: high", findings: []string{"passed-over…volume claim"}},
	{name: "high passes over 0", spec: "replicas: 0", rule: "availability: high", findings: []string{"passed-over…0 replicas"}},
	{name: "single", spec: "replicas: 3", pod: apart, main: "ports: [{containerPort: 1, hostPort: 1}]", rule: "availability: single", wantSpec: "replicas: 1, " + canRoll, wantPod: "-"},
	{name: "single passes over a StatefulSet", kind: "StatefulSet", spec: "replicas: 3", rule: "availability: single", findings: []string{"passed-over…StatefulSet"}},
	{name: "per-node needs nodes", rule: "replicas: per-node", findings: []string{"error needs-nodes"}},

	{name: "proxy", main: "env: [{name: no_proxy, value: 'a, b'}]", rule: "proxy: {https: 'http://proxy.example.com', noProxy: 'b,c'}",
		wantMain: "env: [{name: no_proxy, value: 'a,b,c'}, {name: HTTPS_PROXY, value: 'http://proxy.example.com'}, {name: https_proxy, value: 'http://proxy.example.com'}, {name: NO_PROXY, value: 'a,b,c'}]"},
	{name: "a bundle as a file", rule: "caBundle: {configMap: ca, key: k, mountPath: /etc/ca.pem}",
		wantPod: "volumes: [{name: refit-ca-bundle, configMap: {name: ca, items: [{key: k, path: k}]}}]", wantMain: "volumeMounts: [{name: refit-ca-bundle, mountPath: /etc/ca.pem, subPath: k, readOnly: true}]"},
	{name: "a bundle on a taken path", pod: "volumes: [{name: v}]", main: "volumeMounts: [{name: v, mountPath: /certs/}]", rule: "caBundle: {configMap: ca, mountPath: /certs}", findings: []string{"error refused…another mountPath"}},
	{name: "a hash of nothing at hand", main: "envFrom: [{secretRef: {name: s}}]", rule: "configHash: true", findings: []string{"passed-over…Secret s"}},
	{name: "mirrors", main: "image: redis:7, args: [--helper-image, 'org/helper:1', --addr=redis:6379, --x=quay.io/org/x:1], env: [{name: A, value: quay.io/organ/a:1}, {name: B, value: m.example.com/hub/b:1}]",
		rule: "imageMirrors: {docker.io: m.example.com/hub, quay.io/org/: m.example.com/quay}",
		wantMain: "image: m.example.com/hub/library/redis:7, args: [--helper-image, 'm.example.com/hub/org/helper:1', --addr=redis:6379, --x=m.example.com/quay/x:1], " +
			"env: [{name: A, value: quay.io/organ/a:1}, {name: B, value: m.example.com/hub/b:1}]",
		findings: []string{"note unmirrored…quay.io/organ/a:1"}},
	{name: "a mirror under its own prefix", main: "image: quay.io/a/b:1", rule: "imageMirrors: {quay.io: quay.io/mirror}", wantMain: "image: quay.io/mirror/a/b:1"},
	{name: "mirrors come after the image", inMain: "image: quay.io/b:1", rule: "imageMirrors: {quay.io: m.example.com}", wantMain: "image: m.example.com/b:1"},
}

const digest = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

func TestSettings(t *testing.T) {
	for _, c := range settingCases {
		t.Run(c.name, c.run)
	}
}

func TestMetadataSettings(t *testing.T) {
	overlay := parseOverlay(t, "workloads: [{name: app, labels: {a: 1}, annotations: {b: 2}, podLabels: {c: 3}, podAnnotations: {d: 4}}]")
	got := testenv.Objects(t, []byte(render(t, parseRelease(t, workload("Deployment", "app", "", "")), overlay).Manifest()))[0]
	want := testenv.Value(t, `[{name: app, namespace: ns, labels: {a: "1"}, annotations: {b: "2"}}, {labels: {app: app, c: "3"}, annotations: {d: "4"}}, {matchLabels: {app: app}}]`)
	if parts := tree.NewList(got.Get("metadata"), got.Get("spec", "template", "metadata"), got.Get("spec", "selector")); !tree.Equal(parts, want) {
		t.Errorf("got %s", parts)
	}
}

func TestEverySettingHasACase(t *testing.T) {
	var tried strings.Builder
	for _, c := range settingCases {
		tried.WriteString(c.overlay())
	}
	for _, s := range append(setting.All(false), setting.All(true)...) {
		if s.Group != setting.Metadata && !strings.Contains(tried.String(), " "+s.Key+":") {
			t.Errorf("add a case for %s to settingCases", s.Key)
		}
	}
}
