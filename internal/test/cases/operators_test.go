package cases

import (
	"strings"
	"testing"

	"refit/internal/yaml/tree"
)

func custom(apiVersion, kind, name, spec string) string {
	return "apiVersion: " + apiVersion + "\nkind: " + kind + "\nmetadata: {name: " + name + ", namespace: shop}\nspec: " + spec + "\n"
}

var (
	metrics = custom("monitoring.coreos.com/v1", "Prometheus", "main", "{image: example.com/metrics:1, replicas: 2}")
	web     = Workload{Name: "web"}.YAML()
)

const (
	workerPod = "{spec: {containers: [{name: worker, image: example.com/worker:1, args: [--queue=a, --threads=2]}]}}"
	myTaint   = "tolerations: [{key: mine, operator: Exists}]"
)

// shelfCRD defaults its tolerations, and knows no other pod setting.
const shelfCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: shelves.example.com}
spec:
  group: example.com
  names: {kind: Shelf, plural: shelves}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-validations: [{rule: "!has(self.mode) || self.replicas > 1", message: a mode needs two replicas}]
              properties:
                replicas: {type: integer, minimum: 1}
                mode: {type: string, enum: [fast, safe]}
                cache: {x-kubernetes-int-or-string: true, pattern: "^[0-9]+([KMGTPE]i|[kMGTPE])?$"}
                tolerations:
                  type: array
                  default: [{key: shelf, operator: Exists}]
                  items: {type: object, properties: {key: {type: string}, operator: {type: string}, tolerationSeconds: {type: integer}}}
`

var shelf = custom("example.com/v1", "Shelf", "top", "{replicas: 1}")

func specOf(t *testing.T, release, rules, kind, name string) *tree.Value {
	t.Helper()
	return With(t, release, rules).Run("render").WantStatus(0).Object(kind, name).Get("spec")
}

func TestSharedOperatorCases(t *testing.T) {
	Shared(t, "custom-resource-pods-skipped").Findings("check").Want(Finding{Severity: "note", Target: "TimeSeries/acme/main"}, "seems to make pods", "kinds: [")
	Shared(t, "operator-made-pods-unmentioned").Findings("check").Want(Finding{Severity: "note", Target: "Deployment/acme/disk-boss"}, "pods of its own")
}

func TestARuleWithoutAKindPassesOverComponents(t *testing.T) {
	c := With(t, Release(web, metrics), `workloads: [{name: "*", `+myTaint+`}]`)
	WantValue(t, c.Run("render").Object("Prometheus", "main").Get("spec"), "{image: example.com/metrics:1, replicas: 2}")
	found := c.Findings("check")
	found.WantCount(1, Finding{})
	found.Want(Finding{Severity: "note", File: "refit.yaml"}, "Prometheus/shop/main", `kind: "*"`)
}

func TestOperatorsDefaultsSurvive(t *testing.T) {
	rules := `workloads: [{name: "*", kind: "*", ` + myTaint + `}]`
	t.Run("from the table", func(t *testing.T) {
		got := specOf(t, custom("nvidia.com/v1", "ClusterPolicy", "gpu", "{}"), rules, "ClusterPolicy", "gpu")
		WantValue(t, got, "{daemonsets: {tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}, {key: mine, operator: Exists}]}}")
	})
	t.Run("from the CRD", func(t *testing.T) {
		got := specOf(t, Release(shelfCRD, shelf), "kinds: [{kind: Shelf, at: spec}]\n"+rules, "Shelf", "top")
		WantValue(t, got.Get("tolerations"), "[{key: shelf, operator: Exists}, {key: mine, operator: Exists}]")
	})
	t.Run("inherited", func(t *testing.T) {
		flow := custom("argoproj.io/v1alpha1", "Workflow", "w", "{tolerations: [{key: all}], templates: [{name: a, container: {image: a:1}}]}")
		WantValue(t, specOf(t, flow, rules, "Workflow", "w").Get("templates").Item(0).Get("tolerations"), "[{key: all}, {key: mine, operator: Exists}]")
	})
	t.Run("added by the operator", func(t *testing.T) {
		ceph := custom("ceph.rook.io/v1", "CephCluster", "c", "{placement: {all: {tolerations: [{key: all}]}}}")
		WantValue(t, specOf(t, ceph, rules, "CephCluster", "c").Get("placement", "mon"), "{tolerations: [{key: mine, operator: Exists}]}")
		With(t, ceph, "workloads: [{name: c, component: mon, remove: [tolerations.all]}]").Findings("check").Want(Finding{Code: "no-effect"}, "inherits")
	})
	t.Run("unless removed", func(t *testing.T) {
		got := specOf(t, custom("falcon.crowdstrike.com/v1alpha1", "FalconNodeSensor", "s", "{}"), "workloads: [{name: s, remove: [tolerations]}]", "FalconNodeSensor", "s")
		WantValue(t, got, "{node: {tolerations: []}}")
	})
	t.Run("or there is a warning", func(t *testing.T) {
		With(t, custom("operator.knative.dev/v1beta1", "KnativeServing", "k", "{}"), rules).Findings("check").Want(Finding{Code: "default-replaced", Severity: "warning"})
	})
}

func TestASelectorBecomesAffinity(t *testing.T) {
	rules := "workloads: [{name: db, nodeSelector: {pool: a}}, {name: db, nodeSelector: {pool: b}}]"
	c := With(t, custom("acid.zalan.do/v1", "postgresql", "db", "{numberOfInstances: 1}"), rules)
	first := c.Run("render")
	WantValue(t, first.Object("postgresql", "db").Get("spec", "nodeAffinity"),
		"{requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: In, values: [b]}]}]}}")
	c.Write("release.yaml", first.Stdout)
	c.Run("diff").WantStatus(0).WantChanges()
}

func TestASettingThatAComponentLacks(t *testing.T) {
	ceph := custom("ceph.rook.io/v1", "CephCluster", "c", "{}")
	for rule, severity := range map[string]string{
		"{name: c, component: crashcollector, ": "error", `{name: "*", component: crashcollector, `: "note", `{name: c, component: "crash*", `: "note", "{name: c, ": "note",
	} {
		With(t, ceph, "workloads: ["+rule+myTaint+"}]").Findings("check").Want(Finding{Severity: severity, Target: "CephCluster/shop/c/crashcollector"}, "tolerations")
	}
	With(t, custom("acid.zalan.do/v1", "postgresql", "db", "{}"), `workloads: [{name: db, containers: [{name: "*", resources: {limits: {ephemeral-storage: 1Gi}}}]}]`).
		Findings("check").Want(Finding{Severity: "error"}, "resources.limits.ephemeral-storage")
	With(t, ceph, "workloads: [{name: c, component: mon, proxy: {http: 'http://proxy.example.com'}}]").Findings("check").Want(Finding{Severity: "error"}, "env")
}

func TestSharedFields(t *testing.T) {
	rules := `workloads:
  - {name: gpu, priorityClassName: low}
  - {name: gpu, component: driver, priorityClassName: high}
  - {name: gpu, component: toolkit, containers: [{name: "*", imagePullPolicy: Always}]}
`
	c := With(t, custom("nvidia.com/v1", "ClusterPolicy", "gpu", "{}"), rules)
	WantValue(t, c.Run("render").Object("ClusterPolicy", "gpu").Get("spec", "daemonsets"), "{priorityClassName: high}")
	found := c.Findings("check")
	found.WantCount(1, Finding{})
	found.Want(Finding{Code: "side-effect", Target: "ClusterPolicy/shop/gpu/driver"}, "toolkit", "spec.daemonsets.priorityClassName")
}

func TestWholeTemplatesTakeEverySetting(t *testing.T) {
	farm := custom("example.com/v1", "Farm", "f", "{pools: [{name: slow, template: "+workerPod+"}, {name: fast, replicas: 1, template: "+workerPod+"}]}")
	rules := "workloads: [{name: f, component: fast, replicas: 3, podLabels: {a: b}, containers: [{name: worker, args: [--threads=8], image: {tag: '2'}}]}]"
	WantValue(t, specOf(t, farm, rules, "Farm", "f").Get("pools"), "[{name: slow, template: "+workerPod+"}, {name: fast, replicas: 3, template: "+
		"{metadata: {labels: {a: b}}, spec: {containers: [{name: worker, image: example.com/worker:2, args: [--queue=a, --threads=8]}]}}}]")
}

func TestTheOfferedRowCanBePasted(t *testing.T) {
	rules := `workloads: [{name: "*", kind: "*", replicas: 2}]` + "\n"
	c := With(t, Release(web, shelfCRD, shelf), rules)
	_, offered, _ := strings.Cut(c.Findings("check").Want(Finding{Code: "embedded-pod", Target: "Shelf/shop/top"}).Message, "overlay: ")
	c.Write("refit.yaml", Overlay(rules+offered))
	WantValue(t, c.Run("render").Object("Shelf", "top").Get("spec"), "{replicas: 2}")
	c.Findings("check").WantCount(0, Finding{})
	c.Run("list", "-f", "refit.yaml").WantStdout("Shelf/shop/top/shelf")
}

func TestMistakesInARow(t *testing.T) {
	for row, want := range map[string]string{
		"{kind: A, at: spec, lacks: [nodeSelecter]}": `did you mean "nodeSelector"`, "{kind: A}": "no at", "{kind: A, at: spec, replica: n}": `"replicas"`,
		"{kind: A, at: 'spec.pools[0]'}": "[name=*]", "{kind: A, at: 'spec[a'}": "not a path", "{kind: A, at: spec, each: [a]}": "{}",
	} {
		With(t, web, "kinds: ["+row+"]").Run("render").WantStatus(2).WantStderr("refit.yaml:4", want)
	}
}

func TestTheCRDChecksAPatch(t *testing.T) {
	check := func(spec string) Findings {
		return With(t, Release(shelfCRD, shelf), "objects: [{kind: Shelf, name: top, patch: {spec: "+spec+"}}]").Findings("check")
	}
	for spec, want := range map[string]string{
		"{replicsa: 2}": `did you mean "replicas"`, "{replicas: two}": "integer", "{replicas: 0}": "minimum", "{cache: 200MB}": "not a quantity", "{mode: quick}": "does not allow",
	} {
		check(spec).Want(Finding{Code: "invalid", Severity: "error", File: "refit.yaml"}, want)
	}
	check("{cache: 200Mi}").WantQuiet()
	check("{mode: safe}").Want(Finding{Code: "passed-over"}, "a mode needs two replicas")
}

func TestCaptureSaysComponentsInSettings(t *testing.T) {
	cluster := func(spec string) string { return custom("postgresql.cnpg.io/v1", "Cluster", "db", spec) }
	c := New(t, Files{"a.yaml": cluster("{instances: 1}"), "b.yaml": cluster("{instances: 3, affinity: {nodeSelector: {pool: db}}}")})
	c.Run("capture", "a.yaml", "b.yaml", "--strict").WantStatus(0).WantStdout("component: instances", "replicas: 3", "pool: db").WantNowhere("patch")
}

func TestComponentsArePlaced(t *testing.T) {
	c := With(t, metrics, "workloads: [{name: main, nodeSelector: {pool: none}}]")
	c.Write("nodes.yaml", "{apiVersion: v1, kind: Node, metadata: {name: a, labels: {kubernetes.io/os: linux}}}")
	c.Run("check", "--nodes", "nodes.yaml").WantStatus(1).WantStdout("Prometheus/shop/main/prometheus", "config-reloader")
}

func TestAWorkloadThatMakesPods(t *testing.T) {
	const rbac = `{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r, namespace: shop}, rules: [{apiGroups: [batch], resources: [jobs], verbs: [VERB]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: r, namespace: shop}, roleRef: {kind: Role, name: r}, subjects: [{kind: ServiceAccount, name: default, namespace: shop}]}
`
	for verb, count := range map[string]int{"create": 1, "list": 0} {
		With(t, Release(web, strings.Replace(rbac, "VERB", verb, 1)), "workloads: [{name: web, "+myTaint+"}]").Findings("check").WantCount(count, Finding{Code: "operator-pods"})
	}
	// A subject that states no namespace is in its binding's.
	unstated := strings.NewReplacer("VERB", "create", "name: default, namespace: shop", "name: default").Replace(rbac)
	With(t, Release(web, unstated), "workloads: [{name: web, "+myTaint+"}]").Findings("check").WantCount(1, Finding{Code: "operator-pods"})
	config := "{apiVersion: v1, kind: ConfigMap, metadata: {name: longhorn-default-setting, namespace: shop}}\n"
	With(t, Release(Workload{Name: "longhorn-manager"}.YAML(), config), `workloads: [{name: "*", `+myTaint+"}]").Run("render").WantStderr("taint-toleration")
}

func TestComponentsInTheLock(t *testing.T) {
	farm := func(object, pool, memory string) string {
		pod := strings.Replace(workerPod, "args:", "resources: {limits: {memory: "+memory+"}}, args:", 1)
		return custom("example.com/v1", "Farm", object, "{pools: [{name: "+pool+", template: "+pod+"}]}")
	}
	const rules = "workloads: [{name: orders, kind: Farm, component: queue-workers, containers: [{name: worker, resources: {limits: {memory: 4Gi}}}]}]"
	upgraded := func(next string) (*Case, Findings) {
		c := With(t, farm("orders", "queue-workers", "1Gi"), rules).Lock()
		c.Write("release.yaml", next)
		c.Run("render").WantStatus(0).WantStdout("4Gi")
		found := c.Findings("upgrade")
		c.Run("render", "--locked", "--strict").WantStatus(0).WantStdout("4Gi")
		return c, found
	}
	_, found := upgraded(farm("orders", "queue-workers", "2Gi"))
	found.Want(Finding{Code: "vendor-changed", Target: "Farm/shop/orders/queue-workers#worker"}, "1Gi to 2Gi")

	c, found := upgraded(farm("orders", "workers", "1Gi"))
	found.Want(Finding{Code: "renamed", Target: "Farm/shop/orders/workers"}, "it was queue-workers")
	if !strings.Contains(c.Read("refit.yaml"), "component: workers") {
		t.Errorf("the overlay is\n%s", c.Read("refit.yaml"))
	}
	if c, _ = upgraded(farm("orders-v2", "queue-workers", "1Gi")); !strings.Contains(c.Read("refit.yaml"), "name: orders-v2") {
		t.Errorf("the overlay is\n%s", c.Read("refit.yaml"))
	}
}
func TestDroppingAComponentKeepsItsSiblingsRules(t *testing.T) {
	kafka := func(spec string) string { return custom("kafka.strimzi.io/v1", "Kafka", "k", spec) }
	c := With(t, kafka("{kafka: {}, cruiseControl: {}}"), "workloads:\n  - {name: k, component: cruiseControl, schedulerName: a}\n  - {name: k, schedulerName: b}\n").Lock()
	c.Write("release.yaml", kafka("{kafka: {}}"))
	c.Findings("upgrade").Want(Finding{Code: "no-match"}, "--drop Kafka.kafka.strimzi.io/shop/k/cruiseControl")
	c.Run("upgrade", "--drop", "Kafka.kafka.strimzi.io/shop/k/cruiseControl").WantStatus(0)
	if got := c.Read("refit.yaml"); got != Overlay("workloads:\n  - {name: k, schedulerName: b}\n") {
		t.Errorf("the overlay is\n%s", got)
	}
}

func TestReplicasOutsideAComponentsBounds(t *testing.T) {
	const cluster = `apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train}
spec:
  workerGroupSpecs:
    - {groupName: gpu, replicas: 2, minReplicas: 1, maxReplicas: 3, template: {spec: {containers: [{name: ray, image: "example.com/ray:1"}]}}}
`
	scaled := func(count, more string) Findings {
		return With(t, cluster, "workloads: [{kind: RayCluster, name: train, component: gpu, replicas: "+count+"}]\n"+more).Findings("check")
	}
	scaled("4", "").Want(Finding{Code: "suspect", Severity: "warning", File: "refit.yaml"}, "runs only 3")
	scaled("0", "").Want(Finding{Code: "suspect"}, "below its minReplicas")
	scaled("3", "").WantQuiet()
	scaled("4", "objects: [{kind: RayCluster, name: train, patch: {spec: {workerGroupSpecs: [{$patch: merge, $key: groupName}, {groupName: gpu, maxReplicas: 4}]}}}]").WantQuiet()
}
