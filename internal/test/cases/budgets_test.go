package cases

import (
	"fmt"
	"strings"
	"testing"
)

func vendorsBudget(name, spec string) string {
	return fmt.Sprintf("apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata:\n  name: %s\n  namespace: shop\nspec:\n  %s\n", name, strings.ReplaceAll(spec, "\n", "\n  "))
}

func TestABudgetKeepsItsMeaning(t *testing.T) {
	web := Workload{Name: "web", Spec: "replicas: 2"}.YAML()
	c := With(t, web, "workloads: [{name: web, disruptionBudget: {maxUnavailable: 1}}]\nnamespaces: {shop: store}").Lock()
	c.Run("diff").WantStdout("+kind: PodDisruptionBudget")
	WantValue(t, c.Run("render").Object("PodDisruptionBudget", "web"),
		"{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web, namespace: store}, spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}}")

	c.Write("release.yaml", strings.ReplaceAll(web, "app: web", "tier: front"))
	WantValue(t, c.Run("render").Object("PodDisruptionBudget", "web").Get("spec", "selector"), "{matchLabels: {tier: front}}")

	c.Write("release.yaml", Release(web, vendorsBudget("keep-web", "minAvailable: 2\nselector: {matchLabels: {app: web}} # theirs")))
	rendered := c.Run("render").WantStdout("# theirs").WantStderr("kubectl delete --ignore-not-found poddisruptionbudget/web -n store")
	wantKinds(t, rendered, "Deployment PodDisruptionBudget")
	WantValue(t, rendered.Object("PodDisruptionBudget", "keep-web").Get("spec"), "{maxUnavailable: 1, selector: {matchLabels: {app: web}}}")

	c.Lock().Write("release.yaml", strings.Replace(c.Read("release.yaml"), "web:1.0", "web:1.1", 1))
	c.Findings("upgrade").WantQuiet()
}

func TestWhereABudgetIsPassedOver(t *testing.T) {
	web, api := Workload{Name: "web", Spec: "replicas: 2"}.YAML(), Workload{Name: "api", Spec: "replicas: 2"}.YAML()
	twin := strings.ReplaceAll(api, "app: api", "app: web")
	scaler := "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, namespace: shop}, spec: {minReplicas: 3, maxReplicas: 9, scaleTargetRef: {kind: Deployment, name: web}}}"
	const one, all = "{name: web, disruptionBudget: {minAvailable: 1}}", `{name: "*", disruptionBudget: {minAvailable: 1}}`
	for name, test := range map[string]struct {
		release, rules string
		budgets        []string
		note           string
	}{
		"one replica":      {web, one + ", {name: web, replicas: 1}", nil, "minAvailable 1 with 1 replica would block every drain"},
		"a percentage":     {web, "{name: web, disruptionBudget: {minAvailable: 51%}}", nil, "would block every drain"},
		"none unavailable": {web, "{name: web, disruptionBudget: {maxUnavailable: 0}}", nil, "would block every drain"},
		"raised first":     {Workload{Name: "web"}.YAML(), one + ", {name: web, availability: high}", []string{"web"}, ""},
		"the later rule":   {web, "{name: web, disruptionBudget: {maxUnavailable: 0}}, " + one, []string{"web"}, ""},
		"autoscaled":       {Release(Workload{Name: "web"}.YAML(), scaler), one, []string{"web"}, ""},
		"a DaemonSet":      {Release(web, Workload{Kind: "DaemonSet", Name: "agent"}.YAML()), all, []string{"web"}, ""},
		"a name is taken":  {Release(web, vendorsBudget("web", "minAvailable: 1\nselector: {matchLabels: {app: other}}")), one, []string{"web", "web-deployment"}, ""},
		"one selector":     {Release(web, twin), all, []string{"web"}, ""},
		"a shared budget":  {Release(web, api, vendorsBudget("both", "minAvailable: 3\nselector: {}")), one, []string{"both"}, "also selects the pods of Deployment/shop/api"},
		"a wide selector": {
			Release(web, strings.Replace(api, "        app: api", "        app: web\n        part: api", 1), vendorsBudget("api", "minAvailable: 1\nselector: {matchLabels: {part: api}}")),
			one, []string{"api"}, "a pod with two budgets cannot be evicted",
		},
	} {
		t.Run(name, func(t *testing.T) {
			rendered := With(t, test.release, "workloads: ["+test.rules+"]").Run("render", "--strict").WantStatus(0).WantStderr(test.note)
			for _, budget := range test.budgets {
				rendered.Object("PodDisruptionBudget", budget)
			}
			if strings.Count(rendered.Stdout, "kind: PodDisruptionBudget") != len(test.budgets) || test.note == "" && strings.Contains(rendered.Stderr, "disruptionBudget") {
				t.Errorf("want the budgets %q from %s", test.budgets, rendered)
			}
		})
	}
}

func TestRulesAndChecksSeeABudget(t *testing.T) {
	c := With(t, Release(Workload{Name: "web", Spec: "replicas: 2"}.YAML(), Workload{Kind: "DaemonSet", Name: "agent"}.YAML()), `workloads: [{name: web, disruptionBudget: {minAvailable: 1}}]
profiles:
  single: {workloads: [{name: web, replicas: 1}]}
  strict: {objects: [{kind: PodDisruptionBudget, name: web, patch: {spec: {minAvailable: 2}}}]}
  dropped: {objects: [{kind: PodDisruptionBudget, name: "*", drop: true}]}
  agent: {workloads: [{name: agent, disruptionBudget: {maxUnavailable: 1}}]}
  frozen: {add: [{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: own, namespace: shop}, spec: {maxUnavailable: 0, selector: {}}}], workloads: [{name: web, replicas: 1}]}`)
	found := c.Findings("check")
	found.Want(Finding{Code: "passed-over", Profile: "single", Line: 4})
	found.Want(Finding{Code: "suspect", Profile: "strict", Line: 7}, "node drains will hang")
	found.Want(Finding{Code: "no-effect", Profile: "dropped", Line: 4})
	found.Want(Finding{Code: "invalid", Profile: "agent"}, "a DaemonSet has no disruptionBudget")
	found.Want(Finding{Code: "suspect", Profile: "frozen", Line: 10}, "maxUnavailable 0")

	for value, problem := range map[string]string{"{}": "neither", "{minAvailable: 1, maxUnavailable: 1}": "both", "{minAvailable: -1}": "cannot be", "{maxUnavailable: 120%}": "cannot be"} {
		c.Write("refit.yaml", Overlay("workloads: [{name: web, disruptionBudget: "+value+"}]"))
		c.Run("render").WantStatus(2).WantStderr("refit.yaml:4", problem)
	}
}

func TestASharedBudgetPassesOverWhatCannotHaveOne(t *testing.T) {
	prometheus := "{apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: main, namespace: shop}, spec: {replicas: 2}}"
	c := With(t, Release(Workload{Kind: "DaemonSet", Name: "agent"}.YAML(), prometheus), "extends: policy.yaml")
	c.Write("policy.yaml", "apiVersion: refit/v1\nkind: Overlay\nworkloads: [{name: '*', kind: '*', disruptionBudget: {maxUnavailable: 1}}]\n")
	wantKinds(t, c.Run("render", "--strict").WantStderr("only its operator knows"), "DaemonSet Prometheus")
}
