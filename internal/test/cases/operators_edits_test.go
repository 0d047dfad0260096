package cases

import "testing"

func TestAPatchThatMakesAComponentInvalid(t *testing.T) {
	patched := func(release, kind, spec string) *Case {
		return With(t, release, "objects: [{kind: "+kind+", name: x, patch: {spec: "+spec+"}}]")
	}
	prometheus := func(spec string) string { return custom("monitoring.coreos.com/v1", "Prometheus", "x", spec) }
	sized := prometheus("{resources: {requests: {memory: 400Mi}}}")
	for _, spec := range []string{"{resources: {limits: {memory: 200Mi}}}", "{tolerations: [{key: a, operator: exists}]}"} {
		patched(sized, "Prometheus", spec).Run("render").WantStatus(1).WantStderr("error [invalid]")
	}
	for name, c := range map[string]*Case{
		"the vendor's fault": patched(prometheus("{tolerations: [{key: a, operator: exists}]}"), "Prometheus", "{replicas: 2}"),
		"the operator's container": patched(sized, "Prometheus",
			"{containers: [{name: config-reloader, volumeMounts: [{name: config, mountPath: /c}], startupProbe: {failureThreshold: 9}}]}"),
		"a placeholder": patched(custom("argoproj.io/v1alpha1", "Workflow", "x", "{templates: [{name: a, container: {image: app:1}}]}"),
			"Workflow", `{nodeSelector: {pool: "{{workflow.parameters.pool}}"}}`),
		"no limit":           patched(custom("acid.zalan.do/v1", "postgresql", "x", "{resources: {requests: {cpu: 100m}}}"), "postgresql", `{resources: {limits: {cpu: "0"}}}`),
		"the operator's key": patched(custom("example.com/v1", "Farm", "x", "{web: {template: "+workerPod+"}}"), "Farm", "{web: {template: {spec: {drain: true}}}}"),
	} {
		if found := c.Findings("check"); len(found.Matching(Finding{Severity: "note"})) != len(found.List) {
			t.Errorf("%s: %s", name, found)
		}
	}
}

func TestAPoolsResourcesReplaceItsKafkas(t *testing.T) {
	check := func(kafka, pool string) Findings {
		release := Release(custom("kafka.strimzi.io/v1beta2", "Kafka", "k", "{kafka: "+kafka+"}"), custom("kafka.strimzi.io/v1beta2", "KafkaNodePool", "p", pool))
		return With(t, release, `workloads: [{name: p, containers: [{name: "*", resources: {limits: {cpu: 2}}}]}]`).Findings("check")
	}
	const sized = "{resources: {limits: {memory: 8Gi}}}"
	check(sized, "{}").Want(Finding{Code: "default-replaced", Severity: "warning", Setting: "resources"})
	check(sized, sized).WantCount(0, Finding{})
	check("{}", "{}").WantCount(0, Finding{})
}

func TestAContainerThatAPatchAddsToAComponentMayHaveJVMOptions(t *testing.T) {
	worker := func(containers string) string {
		return "{worker: {template: {spec: {containers: [" + containers + "]}}}}"
	}
	const main = "{name: main, image: example.com/a:1}"
	patch := "objects: [{kind: Search, name: s, patch: {spec: " + worker(main+", {name: side, image: example.com/b:1, javaOpts: -Xmx1g}") + "}}]"
	With(t, custom("example.com/v1", "Search", "s", worker(main)), patch).Run("render").WantStatus(0).WantStdout("javaOpts")
}

func TestAHeapBesideAComponentsLimit(t *testing.T) {
	kafka := custom("kafka.strimzi.io/v1beta2", "Kafka", "k",
		"{kafka: {replicas: 3, jvmOptions: {-Xmx: 4g}, resources: {limits: {memory: 8Gi}}}, entityOperator: {topicOperator: {jvmOptions: {-Xmx: 1g}}, userOperator: {}}}")
	check := func(rules string) Findings { return With(t, kafka, rules).Findings("check") }
	patch := func(block string) string {
		return "objects: [{kind: Kafka, name: k, patch: {spec: {kafka: " + block + "}}}]"
	}
	const lowered = `workloads: [{name: k, containers: [{name: "*", resources: {limits: {memory: 3Gi}}}]}]` + "\n"
	check(lowered).Want(Finding{Code: "left-behind", Severity: "warning"}, "-Xmx4g is above the memory limit of 3Gi")
	check(lowered+patch("{jvmOptions: {-Xmx: 2g}}")).WantCount(0, Finding{})
	check(patch("{jvmOptions: {-Xmx: 9g}}")).Want(Finding{Code: "left-behind", Severity: "warning"}, "-Xmx9g")
	check("workloads: [{name: k, component: entityOperator, containers: [{name: '*', resources: {limits: {memory: 512Mi}}}]}]").WantCount(1, Finding{Code: "left-behind"})
}

func TestReplicasBesideAComponentsAutoscaler(t *testing.T) {
	const bounds = "{minReplicas: 5, maxReplicas: 10}"
	check := func(release, rule string) Findings {
		return With(t, release, "workloads: [{name: x, "+rule+"}]").Findings("check")
	}
	envoy := custom("gateway.envoyproxy.io/v1alpha1", "EnvoyProxy", "x", "{provider: {type: Kubernetes, kubernetes: {envoyHpa: "+bounds+"}}}")
	check(envoy, "replicas: 3").Want(Finding{Code: "suspect"}, "below its envoyHpa.minReplicas")
	check(envoy, "replicas: 6").Want(Finding{Code: "left-behind", Severity: "note"}, "envoyHpa decides")
	collector := custom("opentelemetry.io/v1beta1", "OpenTelemetryCollector", "x", "{autoscaler: "+bounds+", targetAllocator: {enabled: true}}")
	check(collector, "component: collector, replicas: 11").Want(Finding{Code: "suspect"}, "above its autoscaler.maxReplicas")
	check(collector, "component: targetAllocator, replicas: 2").WantCount(0, Finding{})
}

func TestResourcesThatOthersOverride(t *testing.T) {
	const sized = "{limits: {memory: 8Gi}}"
	ceph := custom("ceph.rook.io/v1", "CephCluster", "c",
		"{resources: {osd: "+sized+", osd-ssd: "+sized+", mgr: "+sized+"}, storage: {nodes: [{name: a}, {name: b, resources: "+sized+"}]}}")
	check := func(setting string) Findings {
		return With(t, ceph, "workloads: [{name: c, "+setting+"}]").Findings("check")
	}
	found := check(memoryLimit)
	found.WantCount(1, Finding{})
	found.Want(Finding{Code: "left-behind", Severity: "note"}, "by spec.resources.osd-ssd and spec.storage.nodes[1].resources first")
	check(myTaint).WantNone(Finding{Code: "left-behind"})
}

func TestAMisspeltSettingUnderOverriddenByIsNamed(t *testing.T) {
	With(t, Workload{Name: "web"}.YAML(), "kinds: [{kind: Db, at: spec, overriddenBy: {resourcez: zones}}]").Run("check").WantStatus(2).WantStderr(`did you mean "resources"`)
}
