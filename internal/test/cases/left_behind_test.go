package cases

import (
	"strings"
	"testing"
)

func TestLeftBehindCases(t *testing.T) {
	for name, part := range map[string]string{
		"heap-above-memory-limit":            "-Xmx1g is above",
		"port-flag-leaves-probe":             "9443 stays in the containerPort and the readinessProbe",
		"replica-count-repeated-in-env":      "SHARDER_REPLICAS stays 1",
		"kubelet-dir-half-moved":             "hostPaths: {/var/lib/kubelet: /data/kubelet}",
		"host-network-loses-cluster-dns":     "dnsPolicy",
		"replicas-share-single-writer-claim": "ReadWriteOnce",
		"resources-under-resizer":            "resizer overwrites",
		"webhook-left-without-backend":       "fails closed",
		"old-and-new-role-label":             "must have both",
	} {
		t.Run(name, func(t *testing.T) {
			found := Shared(t, name).Findings("check")
			found.Want(Finding{Code: "left-behind", Severity: "warning", File: "refit.yaml"}, part)
			found.WantCount(1, Finding{})
		})
	}
	t.Run("glob-lowers-vendor", func(t *testing.T) {
		Shared(t, "glob-lowers-vendor").Findings("check").WantCount(2, Finding{Code: "lowered", Severity: "note", Message: "defaults"})
	})
}

func TestWebhooksWithoutPods(t *testing.T) {
	const service = "{apiVersion: v1, kind: Service, metadata: {name: gate, namespace: shop}, spec: {selector: {tier: gate}, ports: [{port: 443}]}}"
	const target = "{name: gate, namespace: shop}"
	backend := func(name string) string {
		return strings.Replace(Workload{Name: name}.YAML(), "      labels:\n", "      labels:\n        tier: gate\n", 1)
	}
	webhook := func(policy string) string {
		return "{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: hook}, " +
			"webhooks: [{name: a.example.com, clientConfig: {service: " + target + "}, " + policy + "}]}"
	}
	const stop = "workloads: [{name: gate, replicas: 0}]\n"
	for name, c := range map[string]struct{ other, rules, severity, part string }{
		"scaled to zero":  {webhook(""), stop + "namespaces: {shop: store}", "warning", "fails closed"},
		"unlabelled":      {webhook(""), "workloads: [{name: gate, remove: [podLabels.tier]}]", "warning", "no pods"},
		"it fails open":   {webhook("failurePolicy: Ignore"), stop, "note", "is skipped"},
		"no Service":      {webhook(""), "objects: [{kind: Service, name: gate, drop: true}]", "warning", "is dropped"},
		"a new selector":  {webhook(""), "objects: [{kind: Service, name: gate, patch: {spec: {selector: {tier: other}}}}]", "warning", "no pods"},
		"a narrower one":  {webhook(""), "objects: [{kind: Service, name: gate, patch: {spec: {selector: {app: gate}}}}]", "", ""},
		"dropped as well": {webhook(""), stop + "objects: [{kind: MutatingWebhookConfiguration, name: hook, drop: true}]", "", ""},
		"another serves":  {webhook("") + "\n---\n" + backend("spare"), stop, "", ""},
		"an APIService":   {"{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.example.com}, spec: {service: " + target + "}}", stop, "warning", "API discovery"},
		"a conversion": {"{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: as.example.com}, " +
			"spec: {versions: [{name: v1}, {name: v2}], conversion: {webhook: {clientConfig: {service: " + target + "}}}}}", stop, "warning", "cannot convert"},
	} {
		t.Run(name, func(t *testing.T) {
			found := With(t, Release(backend("gate"), service, c.other), c.rules).Findings("check")
			if c.severity == "" {
				found.WantNone(Finding{Code: "left-behind"})
				return
			}
			found.Want(Finding{Code: "left-behind", Severity: c.severity, File: "refit.yaml"}, c.part)
		})
	}
}

func TestOnlyAGlobWithTheLastWordLowers(t *testing.T) {
	release := Release(
		Workload{Name: "big", Pod: "priorityClassName: gold", Container: "resources: {requests: {cpu: 1}}"}.YAML(),
		Workload{Name: "capped", Pod: "priorityClassName: unknown", Container: "resources: {limits: {cpu: 1}}"}.YAML(),
		Workload{Name: "small", Container: "resources: {requests: {cpu: 5m}}"}.YAML(),
		Workload{Name: "named", Container: "resources: {requests: {cpu: 1}}"}.YAML(),
		"{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: gold}, value: 9}",
		"{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: tin}, value: 1}",
	)
	found := With(t, release, `workloads:
  - {name: "*", priorityClassName: tin, containers: [{name: "*", resources: {requests: {cpu: 50m}}}]}
  - {name: named, containers: [{name: main, resources: {requests: {cpu: 50m}}}]}
`).Findings("check")
	found.Want(Finding{Code: "lowered", Target: "Deployment/shop/big", Setting: "priorityClassName"})
	found.Want(Finding{Code: "lowered", Target: "Deployment/shop/big#main"})
	found.Want(Finding{Code: "lowered", Target: "Deployment/shop/capped#main"})
	found.WantCount(3, Finding{})
}

func TestHostPaths(t *testing.T) {
	release := Release(
		Workload{Kind: "DaemonSet", Name: "disk", Pod: "volumes: [{name: pods, hostPath: {path: /var/lib/kubelet/pods}}]"}.YAML(),
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: disk}, data: {root: /var/lib/kubelet}}",
	)
	found := With(t, release, `workloads: [{name: "*", hostPaths: {/var/lib/kubelet: /k, /var/lib/kublet: /j}}]`).Findings("check")
	found.Want(Finding{Code: "no-effect", Setting: "hostPaths./var/lib/kublet"})
	found.Want(Finding{Code: "passed-over", Target: "ConfigMap//disk"}, "data.root")
	found.WantCount(2, Finding{})

	for value, problem := range map[string]string{"{kubelet: /k}": "absolute path", "{/a: /}": "absolute path", "{/a: /b/c, /b: /d}": "moves too"} {
		With(t, release, "workloads: [{name: disk, hostPaths: "+value+"}]").Run("render").WantStatus(2).WantStderr("refit.yaml:4", problem)
	}
}

func TestANewImageLeavesAStatedVersionBehind(t *testing.T) {
	const prometheus = "apiVersion: monitoring.coreos.com/v1\nkind: Prometheus\nmetadata: {name: main}\nspec: {version: 3.5.0, image: 'example.com/prometheus:v3.5.0'}\n"
	withImage := func(image, more string) Findings {
		return With(t, prometheus, "workloads: [{name: main, containers: [{name: prometheus, image: "+image+"}]}]\n"+more).Findings("check")
	}
	withImage("{tag: v2.55.1}", "").Want(Finding{Code: "left-behind", Severity: "note", File: "refit.yaml"}, "spec.version still says 3.5.0")
	withImage("{tag: v2.55.1}", "objects: [{kind: Prometheus, name: main, patch: {spec: {version: 2.55.1}}}]").WantQuiet()
	withImage("{tag: v3.5.0-distroless}", "").WantQuiet()
	withImage("{repository: mirror.example.com/prometheus}", "").WantQuiet()
}

func TestADroppedObjectThatPodsNeed(t *testing.T) {
	release := Release(
		Workload{Name: "web", Pod: "serviceAccountName: robot\nvolumes: [{name: a, configMap: {name: needed}}, {name: b, configMap: {name: spare, optional: true}}]"}.YAML(),
		"{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot, namespace: shop}}",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: needed, namespace: shop}}",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: spare, namespace: shop}}")
	const drops = "objects: [{kind: [ConfigMap, ServiceAccount], name: '*', drop: true}"
	found := With(t, release, drops+"]").Findings("check")
	found.WantCount(2, Finding{Code: "left-behind", Severity: "note", Message: "Deployment/shop/web cannot start"})
	found.WantNone(Finding{Target: "ConfigMap/shop/spare"})
	With(t, release, drops+", {kind: Deployment, name: web, drop: true}]").Findings("check").WantNone(Finding{Code: "left-behind"})

	c := With(t, release, drops+"]")
	c.Write("cluster.yaml", "{apiVersion: v1, kind: Node, metadata: {name: a}}\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: other, namespace: shop}}\n")
	c.Findings("check", "--nodes", "cluster.yaml").Want(Finding{Code: "left-behind", Severity: "warning", Target: "ConfigMap/shop/needed"}, "does not have it")
}

func TestAPatchThatOverridesARuleIsPointedOut(t *testing.T) {
	patched := func(spec string) Findings {
		return With(t, Workload{Name: "web"}.YAML(), "workloads: [{name: web, replicas: 3}]\nobjects: [{kind: Deployment, name: web, patch: {spec: {"+spec+"}}}]").Findings("check")
	}
	patched("replicas: 5").Want(Finding{Code: "no-effect", Severity: "note", Setting: "replicas"}, "a patch under objects overrides")
	patched("replicas: 3, minReadySeconds: 5").WantQuiet()
}
