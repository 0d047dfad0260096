package leftbehind_test

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"refit/internal/kube"
	"refit/internal/kube/leftbehind"
	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

// example is a workload in which «OLD|NEW» marks each edit. Fields are in flow style, without their braces.
type example struct {
	kind, spec, pod, main, sidecar string
	// others are more objects of the release.
	others []string
	// want is "warning" or "note", a colon, and a part of the one problem. It is "" for none.
	want string
}

var editMark = regexp.MustCompile(`«(.*?)\|(.*?)»`)

func (e example) workload(t *testing.T, side string) kube.Workload {
	text := fmt.Sprintf("{apiVersion: apps/v1, kind: %s, metadata: {name: store, namespace: ns}, spec: {template: {metadata: {labels: {app: store}}, "+
		"spec: {containers: [{name: main, %s}, {name: helper, %s}], %s}}, %s}}", cmp.Or(e.kind, "Deployment"), e.main, e.sidecar, e.pod, e.spec)
	w, _ := kube.AsWorkload(testenv.Value(t, editMark.ReplaceAllString(text, side)))
	return w
}

func run(t *testing.T, examples map[string]example) {
	for name, e := range examples {
		t.Run(name, func(t *testing.T) {
			release := leftbehind.NewRelease(func(kind string) (objects []*tree.Value) {
				for _, text := range e.others {
					objects = append(objects, testenv.Value(t, text))
				}
				return slices.DeleteFunc(objects, func(object *tree.Value) bool { return !kube.IDOf(object).HasKind(kind) })
			})
			after := e.workload(t, "$2")
			got := leftbehind.Find(e.workload(t, "$1"), after, release)
			severity, part, _ := strings.Cut(e.want, ": ")
			if e.want == "" && len(got) > 0 || e.want != "" && (len(got) != 1 || got[0].Harmful != (severity == "warning") || !strings.Contains(got[0].Problem, part)) {
				t.Errorf("got %+v, want %q", got, e.want)
			}
			if same := leftbehind.Find(e.workload(t, "$2"), after, release); len(same) > 0 {
				t.Errorf("without an edit: %+v", same)
			}
		})
	}
}

func TestMemorySizes(t *testing.T) {
	const halved = "resources: {limits: {memory: «2Gi|1Gi»}}, "
	run(t, map[string]example{
		"in a script":        {main: halved + `command: [sh, -c, "exec java -XX:MaxHeapSize=1500M -jar a.jar"]`, want: "warning: -XX:MaxHeapSize=1500M is above the memory limit of 1Gi"},
		"no room beside it":  {main: halved + "args: [-Xmx1024m, -jar]", want: "warning: -Xmx1024m takes all of"},
		"before a class":     {main: halved + "args: [-Xmx1500m, com.example.Main]", want: "warning: -Xmx1500m is above"},
		"the later counts":   {main: halved + "env: [{name: JAVA_TOOL_OPTIONS, value: -Xmx1500m}], args: [«|-Xmx700m»]"},
		"Node":               {main: halved + "env: [{name: NODE_OPTIONS, value: --max-old-space-size=1536}]", want: "warning: --max-old-space-size=1536"},
		"Go":                 {main: halved + "env: [{name: GOMEMLIMIT, value: 1800MiB}]", want: "warning: GOMEMLIMIT=1800MiB"},
		"Go may take it all": {main: halved + "env: [{name: GOMEMLIMIT, value: 1GiB}]"},
		".NET":               {main: halved + `env: [{name: DOTNET_GCHeapHardLimit, value: "0x60000000"}]`, want: "warning: 0x60000000"},
		"Redis":              {main: halved + "args: [--maxmemory, 1500mb]", want: "warning: --maxmemory=1500mb"},
		"it still fits":      {main: halved + "args: [-Xmx512m]"},
		"a raised heap":      {main: "resources: {limits: {memory: 1Gi}}, args: [-Xmx«512m|2g»]", want: "warning: -Xmx2g"},
		"a first limit":      {main: "args: [-Xmx2g], «|resources: {limits: {memory: 1Gi}}»", want: "warning: -Xmx2g"},
		"the pod's limit":    {pod: halved, main: "args: [-Xmx1500m]", want: "warning: -Xmx1500m"},
		"the vendor's flaw":  {main: "resources: {limits: {memory: «512Mi|1Gi»}}, args: [-Xmx2g]"},
	})
}

func TestPorts(t *testing.T) {
	const moved = `args: ["--bind=:«8080|9090»"], `
	service := func(selector, port string) []string {
		return []string{"{apiVersion: v1, kind: Service, metadata: {name: front}, spec: {selector: {app: " + selector + "}, ports: [{" + port + "}]}}"}
	}
	run(t, map[string]example{
		"a probe":             {main: moved + "livenessProbe: {tcpSocket: {port: 8080}}", want: "warning: 8080 stays in the livenessProbe"},
		"a probe's command":   {main: `env: [{name: PORT, value: "«8080|9090»"}], startupProbe: {exec: {command: [curl, "localhost:8080/up"]}}`, want: "warning: startupProbe"},
		"served by a sidecar": {main: "livenessProbe: {httpGet: {port: 9808}}", sidecar: `args: [--health-port, "«9808|9809»"]`, want: "warning: livenessProbe"},
		"a proxy":             {main: moved, sidecar: `args: ["--upstream=http://127.0.0.1:8080/"]`, want: "warning: stays in --upstream"},
		"a Service":           {main: moved, others: service("store", "port: 8080"), want: "warning: Service front"},
		"another's Service":   {main: moved, others: service("other", "port: 8080")},
		"only declared":       {main: moved + "ports: [{containerPort: 8080}]", want: "note: the containerPort"},
		"all moved":           {main: moved + "ports: [{name: web, containerPort: «8080|9090»}], livenessProbe: {httpGet: {port: web}}", others: service("store", "port: 8080, targetPort: web")},
		"the flag stays":      {main: "args: [--port=8080], ports: [{name: web, containerPort: «8080|9090»}]", want: "warning: the port web moves from 8080 to 9090, but 8080 stays in --port"},
		"a remote port":       {main: `args: ["--db=db:«8080|9090»"], livenessProbe: {httpGet: {port: 8080}}`},
		"no port":             {main: "args: [--report-every=«8080|9090»], livenessProbe: {httpGet: {port: 8080}}"},
		"still listening":     {main: "args: [--port=8080, --peer-port=«8080|9090»], livenessProbe: {httpGet: {port: 8080}}"},
	})
}

func TestNewHealthPorts(t *testing.T) {
	const probed = "ports: [{name: up, containerPort: 8081}], livenessProbe: {httpGet: {port: up}}, "
	run(t, map[string]example{
		"a flag":           {main: probed + "args: [«|--healthz-port=9091»]", want: "warning: --healthz-port gives the port 9091, but leaves the livenessProbe on 8081"},
		"a variable":       {main: probed + `env: [«|{name: PROBE_ADDR, value: ":9091"}»]`, want: "warning: PROBE_ADDR"},
		"still listening":  {main: probed + "args: [--port=8081, «|--health-port=9091»]", want: "note: --health-port"},
		"the default":      {main: probed + "args: [«|--health-port=8081»]"},
		"one probe moves":  {main: probed + "args: [«|--readiness-port=9091»], readinessProbe: {tcpSocket: {port: «8081|9091»}}"},
		"another's probe":  {main: probed + "args: [«|--health-port=9091»]", sidecar: "livenessProbe: {tcpSocket: {port: 9091}}"},
		"no probe":         {main: "args: [«|--health-port=9091»]"},
		"no port":          {main: probed + "args: [«|--probe-timeout=30»]"},
		"not about health": {main: probed + "args: [«|--metrics-port=9091»]"},
		"of a backend":     {main: probed + "args: [«|--backend-health-port=9091»]", want: "note: --backend-health-port"},
	})
}

func TestReplicas(t *testing.T) {
	const scaled, claimed = "replicas: «1|2»", "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}], "
	claim := func(modes string) []string {
		return []string{"{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: ns}, spec: {accessModes: [" + modes + "]}}"}
	}
	run(t, map[string]example{
		"a flag":             {kind: "StatefulSet", spec: "replicas: «3|5»", main: `args: [-bootstrap-expect, "3"]`, want: "warning: -bootstrap-expect stays 3"},
		"in a Deployment":    {spec: scaled, main: "args: [--store-replicas=1]", want: "note: --store-replicas stays 1"},
		"of something else":  {kind: "StatefulSet", spec: scaled, main: `env: [{name: INDEX_REPLICAS, value: "1"}]`, want: "note: INDEX_REPLICAS"},
		"changed along":      {kind: "StatefulSet", spec: scaled, main: "args: [--replicas=«1|2», --min-replicas=1, --v=1]"},
		"switched off":       {kind: "StatefulSet", spec: "replicas: «1|0»", main: "args: [--replicas=1]"},
		"a list of peers":    {kind: "StatefulSet", spec: "replicas: «3|1»", main: `args: ["--peers=store-0.s,store-1.s,store-2.s"]`, want: "warning: still lists 3 pods"},
		"one writer":         {spec: scaled, pod: claimed, others: claim("ReadWriteOnce"), want: "warning: 2 replicas share the ReadWriteOnce claim data"},
		"many writers":       {spec: scaled, pod: claimed, others: claim("ReadWriteOnce, ReadWriteMany")},
		"on one node":        {spec: scaled, pod: claimed + "nodeName: a", others: claim("ReadWriteOnce")},
		"one pod":            {spec: scaled, pod: claimed + "nodeName: a", others: claim("ReadWriteOncePod"), want: "warning: only one of them"},
		"an unknown claim":   {spec: scaled, pod: claimed, want: "note: not in the release"},
		"the vendor shares":  {spec: "replicas: «2|3»", pod: claimed, others: claim("ReadWriteOnce")},
		"a new claim":        {spec: "replicas: 2", pod: "«|" + claimed + "»", others: claim("ReadWriteOnce"), want: "warning: ReadWriteOnce"},
		"a rolling strategy": {spec: "strategy: {type: «Recreate|RollingUpdate»}", pod: claimed, others: claim("ReadWriteOnce"), want: "warning: rollout"},
	})
}

func TestHost(t *testing.T) {
	const joins = "hostNetwork: «false|true», "
	volume := func(name, path string) string { return "{name: " + name + ", hostPath: {path: " + path + "}}, " }
	run(t, map[string]example{
		"another volume": {pod: "volumes: [" + volume("a", "«/var/lib|/k0s»/kubelet/pods") + volume("b", "/var/lib/kubelet/plugins") + volume("c", "/var/lib/cni") + "]",
			want: "warning: /var/lib/kubelet moves to /k0s/kubelet, but is still used by volume b"},
		"the kubelet's mount": {pod: "volumes: [" + volume("a", "«/var/lib|/k0s»/kubelet") + "]", main: "volumeMounts: [{name: a, mountPath: /var/lib/kubelet}]", want: "warning: the mount of a"},
		"a data folder":       {pod: "volumes: [" + volume("a", "«/srv|/mnt»") + "]", main: "volumeMounts: [{name: a, mountPath: /srv}], args: [--dir=/srv/a]"},
		"a short name": {pod: joins, main: `args: ["--cache=cache:6379"]`, others: []string{"{apiVersion: v1, kind: Service, metadata: {name: cache, namespace: ns}}"},
			want: "warning: does not know cache"},
		"a full name":       {pod: joins, main: `args: ["https://db.data.svc.cluster.local"]`, want: "warning: db.data.svc.cluster.local"},
		"no Service":        {pod: joins, main: `args: ["https://example.com"]`, want: "note: the node's DNS"},
		"a matching policy": {pod: joins + "«|dnsPolicy: ClusterFirstWithHostNet»", main: "args: [db.data.svc]"},
	})
}

func TestResizers(t *testing.T) {
	const raised = "resources: {requests: {cpu: «10m|50m»}}"
	autoscaler := func(spec string) []string {
		return []string{"{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: fit, namespace: ns}, spec: {targetRef: {kind: Deployment, name: store}, " + spec + "}}"}
	}
	run(t, map[string]example{
		"a nanny":            {main: raised, sidecar: "command: [/pod_nanny, --container=main]", want: "warning: helper overwrites"},
		"its flags move too": {main: raised, sidecar: "command: [/pod_nanny, --container=main, --cpu=«10m|50m»]"},
		"a volume resizer":   {main: raised, sidecar: "image: csi-resizer"},
		"an open amount":     {main: "«|resources: {requests: {cpu: 1}}»", others: autoscaler(""), want: "note: VerticalPodAutoscaler fit"},
		"an autoscaler":      {main: raised, others: autoscaler(""), want: "warning: VerticalPodAutoscaler fit"},
		"it only recommends": {main: raised, others: autoscaler(`updatePolicy: {updateMode: "Off"}`)},
		"not this container": {main: raised, others: autoscaler(`resourcePolicy: {containerPolicies: [{containerName: "*"}, {containerName: main, mode: "Off"}]}`)},
		"not this resource":  {main: raised, others: autoscaler(`resourcePolicy: {containerPolicies: [{containerName: "*", controlledResources: [memory]}]}`)},
	})
}

func TestControlPlaneLabels(t *testing.T) {
	const role = kube.RolePrefix
	terms := func(roles ...string) (text string) {
		for _, name := range roles {
			text += "{matchExpressions: [{key: " + role + name + ", operator: Exists}]}, "
		}
		return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + text + "]}}}, "
	}
	const selects = "«|nodeSelector: {" + role + `control-plane: ""}»`
	run(t, map[string]example{
		"beside an affinity": {pod: terms("master") + selects, want: "warning: must have both"},
		"either will do":     {pod: terms("master", "control-plane") + selects},
		"the old toleration": {pod: "nodeSelector: {" + role + `«master|control-plane»: ""}, tolerations: [{key: ` + role + "master}]", want: "warning: tolerates only"},
	})
}
