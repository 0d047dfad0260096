package overlays

const (
	requiredTerms = "{nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: "
	digest        = "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
)

// samples holds values for each setting, as YAML. Many use keys that vendors use too, so that they collide.
var samples = map[string][]string{
	"controlPlane": {"portable", "pin", "unpin"},
	"nodeSelector": {"{pool: infra}", "{kubernetes.io/os: linux, example.com/fast: 'true'}", "{node-role.kubernetes.io/control-plane: ''}", "{tier: '1.10'}"},
	"tolerations": {
		"[{key: dedicated, value: infra, effect: NoSchedule}]",
		"[{key: dedicated, operator: Equal, value: batch}, {key: CriticalAddonsOnly, operator: Exists}]",
		"[{operator: Exists}]",
		"[{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 30}]",
		"[{key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}]",
	},
	"affinity": {
		requiredTerms + "[{matchExpressions: [{key: zone, operator: In, values: [a, b]}]}]}}}",
		requiredTerms + "[{matchExpressions: [{key: pool, operator: Exists}]}, {matchExpressions: [{key: spot, operator: DoesNotExist}]}]}}}",
		"{nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 10, preference: {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}}]}}",
		"{podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]}}",
		"{podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 50, podAffinityTerm: {topologyKey: topology.kubernetes.io/zone}}]}}",
		"{podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: cache}}, namespaceSelector: {}}]}}",
	},
	"topologySpreadConstraints": {
		"[{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}]",
		"[{maxSkew: 2, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: cache}}}]",
	},
	"availability":      {"high", "single"},
	"disruptionBudget":  {"{maxUnavailable: 1}", "{minAvailable: 50%}"},
	"replicas":          {"0", "1", "3"},
	"strategy":          {"{type: Recreate}", "{type: OnDelete}", "{rollingUpdate: {maxUnavailable: 50%}}", "{type: RollingUpdate, rollingUpdate: {maxUnavailable: 2}}"},
	"priorityClassName": {"system-cluster-critical", "batch-low"},
	"preemptionPolicy":  {"Never", "PreemptLowerPriority"},
	"runtimeClassName":  {"gvisor"},
	"schedulerName":     {"packer", "default-scheduler"},
	"resources": {
		"{requests: {cpu: 5m}}", "{limits: {memory: 8Gi}}", "{requests: {cpu: 0.5, memory: 256Mi}, limits: {cpu: 2, memory: 1Gi}}",
		"{limits: {example.com/gpu: 1}}",
	},
	"image":            {"registry.example.com/team/app:v9", "{tag: '1.10'}", "{repository: registry.example.com/app}", "{digest: '" + digest + "'}"},
	"imagePullPolicy":  {"Always", "IfNotPresent"},
	"imagePullSecrets": {"[{name: registry}]", "[{name: mirror}, {name: registry}]"},
	"imageMirrors": {
		"{docker.io: mirror.example.com/hub}",
		"{quay.io: mirror.example.com/quay, registry.k8s.io: mirror.example.com/k8s, ghcr.io: mirror.example.com/gh}",
	},
	"env": {
		"[{name: LOG_LEVEL, value: debug}]", "[{name: DEBUG, value: 'true'}, {name: EMPTY, value: ''}]",
		"[{name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.uid}}}]", `[{name: BANNER, value: "a: b\n# c\n"}]`,
		"[{name: BASE, value: /srv}, {name: CACHE, value: $(BASE)/cache}]",
	},
	"args":        {"[--v=4]", "[--leader-elect=false, --workers, '8']", "[--verbose]"},
	"proxy":       {"{https: 'http://proxy.example.com:3128', noProxy: [.svc, 10.0.0.0/8]}", "{http: 'http://proxy.example.com:3128'}", "{exemptCluster: true}"},
	"caBundle":    {"{configMap: trust}", "{configMap: trust, key: roots.pem, mountPath: /etc/trust, trust: [curl, python]}"},
	"hostPaths":   {"{/var/lib/kubelet: /data/kubelet}", "{/run: /run/k3s, /etc/cni: /opt/cni/etc}"},
	"podSecurity": {"baseline", "restricted"},
	"configHash":  {"true"},
	"podSecurityContext": {
		"{runAsNonRoot: true, fsGroup: 2000}", "{seccompProfile: {type: RuntimeDefault}}", "{supplementalGroups: [44, 1000]}",
		"{sysctls: [{name: net.ipv4.tcp_syncookies, value: '1'}]}",
	},
	"securityContext": {
		"{readOnlyRootFilesystem: false}", "{runAsUser: 0}", "{capabilities: {add: [NET_ADMIN], drop: [ALL]}}",
		"{seccompProfile: {type: Localhost, localhostProfile: audit.json}}",
	},
	"labels":         {"{team: storage}", "{app.kubernetes.io/version: '2'}"},
	"annotations":    {"{example.com/owner: 'on'}", `{example.com/note: "two\nlines"}`},
	"podLabels":      {"{cost-centre: '0755'}"},
	"podAnnotations": {"{prometheus.io/scrape: 'false'}", "{example.com/config: '{\"a\": 1}'}"},
}

// objectPatches fit any object, and podPatches any pod's spec.
var (
	objectPatches = []string{
		"{metadata: {labels: {example.com/tier: gold}}}", "{metadata: {annotations: null}}", "{metadata: {finalizers: [example.com/keep]}}",
	}
	podPatches = []string{
		"{terminationGracePeriodSeconds: 7}", "{volumes: [{name: scratch-space, emptyDir: {}}]}", "{serviceAccountName: null}",
		"{containers: [{name: log-shipper, image: 'registry.example.com/shipper:1'}]}",
	}
)
