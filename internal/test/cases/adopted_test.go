package cases

import "testing"

func TestAnAdoptedPlacementSaysWhatIsStillNeeded(t *testing.T) {
	upgrade := func(rule, before, after string) Findings {
		c := With(t, Workload{Name: "web", Pod: before}.YAML(), "workloads: [{name: web, "+rule+"}]")
		c.Run("upgrade").WantStatus(0)
		c.Write("next.yaml", Workload{Name: "web", Pod: after}.YAML())
		return c.Findings("check", "next.yaml")
	}
	adopted := Finding{Code: "adopted"}
	const pool, tolerate = "nodeSelector: {pool: infra}", "tolerations: [{key: dedicated, operator: Exists}]"
	upgrade(pool, "", pool).Want(adopted, "has made your edit itself", "you can delete")
	upgrade(pool+", "+tolerate, "", pool).Want(adopted, "a part of your edit", "delete only")
	const pin = `nodeSelector: {node-role.kubernetes.io/control-plane: ""}`
	upgrade("controlPlane: portable", pin, pin+"\ntolerations: [{key: CriticalAddonsOnly, operator: Exists}]").Want(adopted, "a part of your edit", "keep the rule")
}

func TestABudgetThatMovesWithItsWorkloadBlocksNoEviction(t *testing.T) {
	web := Workload{Name: "web", Spec: "replicas: 3"}
	c := With(t, web.YAML(), "workloads: [{name: web, disruptionBudget: {maxUnavailable: 1}}]")
	c.Run("upgrade").WantStatus(0)
	web.Namespace = "store"
	c.Write("next.yaml", web.YAML())
	c.Run("upgrade", "--dry-run", "next.yaml").WantStdout("the earlier one stays in shop").WantNowhere("cannot be evicted")
}
