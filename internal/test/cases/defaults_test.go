package cases

import "testing"

func TestDefaultsSeeTheFinishedRelease(t *testing.T) {
	c := With(t, Release(
		Workload{Name: "web", Container: "envFrom: [{prefix: APP_, configMapRef: {name: web}}]"}.YAML(),
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: web, namespace: shop}, data: {LEVEL: debug}}",
		"{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, namespace: shop}, spec: {maxReplicas: 5, scaleTargetRef: {kind: Deployment, name: web}}}",
	), `workloads:
  - name: "*"
    podSecurity: restricted
    defaults: {replicas: 2, schedulerName: slow}
    containers: [{name: "*", defaults: {env: [{name: APP_LEVEL, value: info}]}}]
objects:
  - {kind: Deployment, name: web, patch: {spec: {template: {spec: {schedulerName: fast, containers: [{name: tunnel, image: "tunnel:1"}]}}}}}
namespaces: {shop: store}
`)
	spec := c.Run("render").WantStatus(0).WantStderr("HorizontalPodAutoscaler web").Object("Deployment", "web").Get("spec")
	pod := spec.Get("template", "spec")
	if spec.Get("replicas") != nil || pod.Get("containers").Item(0).Get("env") != nil {
		t.Errorf("a default took the place of the autoscaler or the ConfigMap: %s", spec)
	}
	WantValue(t, pod.Get("schedulerName"), "fast")
	WantValue(t, pod.Get("containers").Item(1),
		`{name: tunnel, image: "tunnel:1", env: [{name: APP_LEVEL, value: info}], securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}`)
}

func TestTheVendorsLaterValueWinsOverADefault(t *testing.T) {
	c := With(t, Workload{Name: "web", Pod: "priorityClassName: gold"}.YAML(), `workloads:
  - name: "*"
    defaults: {priorityClassName: addons}
    containers:
      - name: "*"
        defaults: {resources: {requests: {cpu: 50m, memory: 64Mi}}, env: [{name: TZ, value: UTC}], securityContext: {runAsUser: 9}}
`).Lock()
	c.Findings("check").WantCount(0, Finding{})
	c.Write("release.yaml", Workload{Name: "web", Pod: "securityContext: {runAsUser: 7}", Container: "env: [{name: TZ, value: Europe/Oslo}]\nresources: {limits: {memory: 1Gi}}"}.YAML())
	for _, command := range []string{"check", "upgrade"} {
		found := c.Findings(command)
		found.Want(Finding{Code: "vendor-changed", Setting: "resources.limits.memory"}, "1Gi, which wins over your default")
		found.Want(Finding{Code: "vendor-changed", Setting: "env.TZ"}, "wins")
		found.Want(Finding{Code: "vendor-changed", Setting: "podSecurityContext.runAsUser"}, "wins")
		found.Want(Finding{Code: "vendor-changed", Setting: "priorityClassName"}, "your default applies")
		found.WantCount(4, Finding{})
		found.WantQuiet()
	}
	c.Findings("check").WantCount(0, Finding{})
	c.Run("diff").WantChanges("-resources: {limits: {memory: 1Gi}}", "+resources: {limits: {memory: 1Gi}, requests: {cpu: 50m}}", "+priorityClassName: addons")
}

func TestADefaultGivesWayToALimitRange(t *testing.T) {
	const rules = `namespaces: {shop: store}
workloads: [{name: "*", containers: [{name: "*", defaults: {resources: {requests: {cpu: 50m, memory: 64Mi}, limits: {memory: 256Mi}}}}]}]`
	for _, test := range []struct{ namespace, gives, container, want string }{
		{"shop", "default: {memory: 2Gi}, defaultRequest: {memory: 1Gi}", "", "{requests: {cpu: 50m}}"},
		{"shop", "defaultRequest: {memory: 1Gi}", "", "{requests: {cpu: 50m}}"},
		{"shop", "default: {memory: 2Gi}", "resources: {requests: {memory: 8Mi}}", "{requests: {memory: 8Mi, cpu: 50m}}"},
		{"shop", "defaultRequest: {memory: 1Gi}", "resources: {requests: {memory: 8Mi}}", "{requests: {memory: 8Mi, cpu: 50m}, limits: {memory: 256Mi}}"},
		{"mail", "default: {memory: 2Gi}", "", "{requests: {cpu: 50m, memory: 64Mi}, limits: {memory: 256Mi}}"},
	} {
		limits := "{apiVersion: v1, kind: LimitRange, metadata: {name: a, namespace: " + test.namespace + "}, spec: {limits: [{type: Container, " + test.gives + "}]}}"
		web := With(t, Release(limits, Workload{Name: "web", Container: test.container}.YAML()), rules).Run("render").WantStatus(0).Object("Deployment", "web")
		WantValue(t, web.Get("spec", "template", "spec", "containers").Item(0).Get("resources"), test.want)
	}
}

func TestADefaultCanNarrowADaemonSet(t *testing.T) {
	c := With(t, Workload{Kind: "DaemonSet", Name: "agent"}.YAML(), `workloads: [{name: "*", defaults: {nodeSelector: {pool: infra}}}]`)
	c.Findings("check").Want(Finding{Code: "daemonset-narrowed"})
}

func TestMistakenDefaults(t *testing.T) {
	for defaults, hint := range map[string]string{
		"{podSecurity: restricted}":    "move it out of defaults",
		"{containers: [{name: main}]}": "inside the container's rule",
		"{resources: {}}":              "put it under containers",
		"{priorityClasName: a}":        `did you mean "priorityClassName"`,
		"{replicas: many}":             "whole number",
	} {
		With(t, Workload{Name: "web"}.YAML(), "workloads: [{name: web, defaults: "+defaults+"}]").Run("render").WantStatus(2).WantStderr("refit.yaml:4", hint)
	}
}
