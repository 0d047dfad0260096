package cases

import (
	"strings"
	"testing"
)

const (
	everyComponent = `workloads: [{name: "*", kind: "*", ` + myTaint + "}]\n"
	memoryLimit    = `containers: [{name: "*", resources: {limits: {memory: 3Gi}}}]`
)

func TestTemplatesThatRulesReachNeedNoRow(t *testing.T) {
	for _, spec := range []string{
		"{tasks: [{name: a, template: POD}, {name: b, template: POD}]}", "{group: {leaderTemplate: POD, workerTemplate: POD}}",
		"{checks: [{job: {spec: {template: POD}}}]}",
	} {
		farm := custom("example.com/v1", "Farm", "f", strings.ReplaceAll(spec, "POD", workerPod))
		With(t, farm, everyComponent).Findings("check").WantCount(0, Finding{})
	}
	half := custom("example.com/v1", "Farm", "f", "{a: {template: "+workerPod+"}, b: {template: {spec: {containers: [{name: main}]}}}}")
	With(t, half, everyComponent).Findings("check").Want(Finding{Code: "embedded-pod"}, "more pods", "[{kind: Farm.example.com, at: spec.b, template: template, container: main}]")
}

func TestPatternsAndSidecarsAreNoPods(t *testing.T) {
	policy := custom("kyverno.io/v1", "Policy", "p", "{rules: [{name: a, validate: {pattern: "+workerPod+"}}, {name: b, mutate: {patchStrategicMerge: {spec: {template: "+workerPod+"}}}}]}")
	tenant := custom("example.com/v1", "Tenant", "t", "{sideCars: {containers: [{name: log, image: log:1}], volumes: []}}")
	c := With(t, Release(web, policy, tenant), everyComponent)
	c.Run("render").WantStatus(0).WantStdout(policy, tenant)
	found := c.Findings("check")
	found.WantCount(1, Finding{})
	found.Want(Finding{Code: "embedded-pod", Target: "Tenant/shop/t"}, "sidecars: containers")
}

func TestOfferedRowsReachEveryBlock(t *testing.T) {
	for spec, blocks := range map[string]int{
		"{solvers: [{http: {podTemplate: {spec: {tolerations: []}}}}, {http: {podTemplate: {spec: {tolerations: []}}}}]}": 2,
		"{east: {web: {tolerations: []}}, west: {web: {tolerations: []}}}":                                                2,
		"{sets: [{name: a, count: 1}, {name: b, podTemplate: {spec: {containers: [{name: main}]}}}]}":                     2,
		"{run: {podTemplate: {nodeSelector: {a: b}}}}":                                                                    1,
	} {
		c := With(t, Release(web, custom("example.com/v1", "Farm", "f", spec)), everyComponent)
		_, offered, _ := strings.Cut(c.Findings("check").Want(Finding{Code: "embedded-pod"}).Message, "overlay: ")
		c.Write("refit.yaml", Overlay(everyComponent+offered))
		if got := c.Run("render").Object("Farm", "f").String(); strings.Count(got, "mine") != blocks {
			t.Errorf("with %s the result is %s", offered, got)
		}
		c.Findings("check").WantCount(0, Finding{})
	}
}

func TestPatchesThatSwitchComponents(t *testing.T) {
	kafka := func(spec string) string { return custom("kafka.strimzi.io/v1", "Kafka", "k", spec) }
	const rules = "workloads: [{name: k, defaults: {schedulerName: a}}]\nobjects: [{kind: Kafka, name: k, patch: {spec: {cruiseControl: VALUE}}}]"
	c := With(t, kafka("{kafka: {}, cruiseControl: {}}"), strings.Replace(rules, "VALUE", "null", 1))
	WantValue(t, c.Run("render").Object("Kafka", "k").Get("spec"), "{kafka: {template: {pod: {schedulerName: a}}}}")
	c.Run("list", "-f", "refit.yaml").WantNowhere("cruiseControl")

	With(t, kafka("{kafka: {}}"), strings.Replace(rules, "VALUE", "{}", 1)).Findings("check").
		Want(Finding{Code: "passed-over", Target: "Kafka/shop/k/cruiseControl"}, "a patch adds")
}

func TestAWrongRowOverwritesNothing(t *testing.T) {
	const spec = `{nodeSelector: "all()", size: big, resources: [pods], extra: 3}`
	const row = "kinds: [{kind: Pool, at: spec, replicas: size, resources: resources, tolerations: extra.tolerations}, {kind: Pool, at: spec.extra}]\n"
	c := With(t, custom("example.com/v1", "Pool", "p", spec), row+`workloads: [{name: "*", kind: Pool, nodeSelector: {a: b}, replicas: 2, `+myTaint+", "+memoryLimit+"}]")
	c.Run("diff").WantChanges()
	for _, want := range []string{"spec.nodeSelector is a string", "spec.size is a string", "spec.resources is a list", "spec.extra is a number"} {
		c.Run("check").WantStdout(want)
	}
	With(t, Release(web, shelf), "kinds: [{kind: Shelf, at: spec.brokr}]\n"+everyComponent).Findings("check").Want(Finding{Target: "Shelf/shop/top"}, "spec.brokr")
}

func TestEveryPathOfARowIsChecked(t *testing.T) {
	for keys, want := range map[string]string{
		"requires: {.: a}": "not a path", "containers: [.]": "not a path", "template: '. | .'": "not a path", "inherits: {image: 'a[b'}": "not a path",
		"template: '{}', component: '{}', each: ['']": "not a path", "resources: 'a[name=b].c[0]'": "position", "resources: 'containers[name=*].resources'": "only at",
	} {
		With(t, shelf, "kinds: [{kind: Shelf, at: spec, "+keys+"}]\n"+everyComponent).Run("render").WantStatus(2).WantStderr("refit.yaml:4", want)
	}
}

func TestLayoutsThatOperatorsAlsoTake(t *testing.T) {
	const limit, taint = "{limits: {memory: 3Gi}}", "[{key: mine, operator: Exists}]"
	for _, test := range []struct{ apiVersion, kind, spec, setting, path, want string }{
		{"monitoring.coreos.com/v1", "Prometheus", "{containers: [{name: prometheus, resources: {limits: {memory: 1Gi}}}]}", memoryLimit, "", "{containers: [{name: prometheus, resources: " + limit + "}]}"},
		{"operator.tigera.io/v1", "Installation", "{componentResources: [{componentName: Node, resourceRequirements: {requests: {cpu: 1}}}]}", memoryLimit,
			"calicoNodeDaemonSet.spec.template.spec.containers[0].resources", "{requests: {cpu: 1}, limits: {memory: 3Gi}}"},
		{"flink.apache.org/v1beta1", "FlinkDeployment", "{jobManager: {resource: {memory: 2048m}}}", memoryLimit, "jobManager", "{resource: {memory: 2048m}}"},
		{"kafka.strimzi.io/v1beta2", "Kafka", "{zookeeper: {replicas: 3}}", myTaint, "zookeeper.template.pod.tolerations", taint},
		{"argoproj.io/v1alpha1", "CronWorkflow", "{workflowSpec: {workflowTemplateRef: {name: a}}}", myTaint, "workflowSpec.tolerations", taint},
		{"argoproj.io/v1alpha1", "Workflow", "{templates: [{name: a, resource: {action: get}}]}", myTaint, "templates[0].tolerations", taint},
		{"operator.knative.dev/v1beta1", "KnativeServing", "{workloads: [{name: net-controller}]}", myTaint, "workloads[0].tolerations", taint},
		{"ray.io/v1", "RayCluster", "{headGroupSpec: {template: " + workerPod + "}, workerGroupSpecs: [{groupName: head, template: " + workerPod + "}]}", myTaint,
			"workerGroupSpecs[0].template.spec.tolerations", taint},
	} {
		got := specOf(t, custom(test.apiVersion, test.kind, "x", test.spec), `workloads: [{name: "*", kind: "*", `+test.setting+"}]", test.kind, "x")
		WantValue(t, got.At(pathOf(test.path)), test.want)
	}
}

func TestAPoolsTemplateReplacesItsKafkas(t *testing.T) {
	pool := func(spec string) string { return custom("kafka.strimzi.io/v1", "KafkaNodePool", "p", spec) }
	kafka := func(spec string) string { return custom("kafka.strimzi.io/v1", "Kafka", "k", "{kafka: "+spec+"}") }
	const placed = "{template: {pod: {schedulerName: a}}}"
	With(t, Release(kafka(placed), pool("{}")), everyComponent).Findings("check").Want(Finding{Code: "default-replaced", Severity: "warning"})
	With(t, Release(kafka("{}"), pool("{}")), everyComponent+"objects: [{kind: Kafka, name: k, patch: {spec: {kafka: "+placed+"}}}]").Findings("check").Want(Finding{Code: "default-replaced"})
	With(t, pool("{}"), everyComponent).Findings("check").Want(Finding{Code: "side-effect", Severity: "note"})
	With(t, Release(kafka("{}"), pool("{}")), everyComponent).Findings("check").WantCount(0, Finding{})
	With(t, Release(kafka(placed), pool(placed)), everyComponent).Findings("check").WantCount(0, Finding{})
}

func TestImagesThatTheOperatorChooses(t *testing.T) {
	With(t, custom("monitoring.coreos.com/v1", "Prometheus", "m", "{}"), "workloads: [{name: m, containers: [{name: prometheus, image: {tag: v3}}]}]").
		Run("render").WantStatus(1).WantStderr("give the whole image")
	flow := custom("argoproj.io/v1alpha1", "Workflow", "w", `{templates: [{name: a, container: {image: "{{inputs.parameters.image}}"}}]}`)
	With(t, flow, everyComponent).Findings("check").WantCount(0, Finding{})
}

func TestTheCRDsRefusalPointsAtItsSetting(t *testing.T) {
	rules := "kinds: [{kind: Shelf, at: spec, replicas: replicas}]\nworkloads:\n  - name: '*'\n    kind: '*'\n    replicas: 0\n    podLabels: {a: b}\n"
	With(t, Release(shelfCRD, shelf), rules).Run("render").WantStatus(1).WantStderr("refit.yaml:8:5: error")
}

func TestKindsOfOneNameInTwoGroups(t *testing.T) {
	job := custom("batch/v1", "Job", "x", "{template: {spec: {restartPolicy: Never, containers: [{name: a, image: a:1}]}}}")
	other := custom("batch.example.com/v1", "Job", "x", "{tasks: [{name: a, template: "+workerPod+"}]}")
	With(t, Release(job, other), "workloads: [{name: x, kind: Job, "+myTaint+"}]").Run("render").WantStatus(0).WantStdout(other, "mine")
	With(t, Release(job, other), `workloads: [{name: "*", kind: Job, `+myTaint+"}]").Run("render").WantStdout(other).WantStderr("kind Job.batch.example.com")
	With(t, other, "workloads: [{name: x, kind: Job, "+myTaint+"}]").Run("render").WantStatus(0).WantStdout("mine")

	east, west := custom("east.example.com/v1", "Farm", "f", "{size: 1}"), custom("west.example.com/v1", "Farm", "f", "{size: 1}")
	c := New(t, Files{"a.yaml": Release(web, east, west), "b.yaml": Release(web, east, strings.Replace(west, "size: 1", "size: 2", 1)), "c.yaml": Release(web, east)})
	c.Run("capture", "a.yaml", "b.yaml", "--strict").WantStatus(0).WantStdout("kind: Farm.west.example.com")
	c.Run("compare", "a.yaml", "c.yaml").WantStdout("Farm.west.example.com/shop/f")
}

func TestKeysAreNamedOnlyForVersionsThatReadThem(t *testing.T) {
	for key, count := range map[string]int{"ROOK_CSI_ENABLE_RBD": 1, "ROOK_LOG_LEVEL": 0} {
		config := "{apiVersion: v1, kind: ConfigMap, metadata: {name: rook-ceph-operator-config, namespace: shop}, data: {" + key + ": a}}\n"
		With(t, Release(Workload{Name: "rook-ceph-operator"}.YAML(), config), everyComponent).Findings("check").WantCount(count, Finding{Code: "operator-pods"})
	}
}
