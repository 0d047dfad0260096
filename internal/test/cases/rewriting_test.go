package cases_test

import (
	"strings"
	"testing"

	"refit/internal/test/cases"
)

func TestSharedRewriting(t *testing.T) {
	for _, name := range []string{"rewrite-glob-patch", "rewrite-glob-rule"} {
		if results := cases.Shared(t, name).RunListed(); results[3].WantStatus(0).Stdout != results[1].WantStatus(0).Stdout {
			t.Errorf("%s gives\n%s\nand then\n%s", name, results[1], results[3])
		}
	}
	cases.Shared(t, "rewrite-glob-drop").RunListed()[2].WantStatus(0).WantStdout("mirror.example.com/proxy:1")
	cases.Shared(t, "rename-leaves-objects-glob").RunListed()[1].WantStdout("warning", "x-debug-a", "no longer drops it").WantNowhere("kubectl delete")
	cases.Shared(t, "source-left-behind").RunListed()[2].WantStatus(2).WantStderr("roll that back")
}

func TestARenameThatChangesAGlobsReachIsAWarning(t *testing.T) {
	old := cases.Release(cases.Workload{Name: "cart", Container: "args: [--cart]"}.YAML(), cases.Workload{Name: "catalog"}.YAML(), cases.Workload{Name: "shop-mail"}.YAML())
	next := strings.Replace(old, "name: cart", "name: shop-cart", 1)
	for rules, want := range map[string]string{
		"objects: [{kind: Deployment, name: 'ca*', patch: {spec: {paused: true}}}]": "no longer patches it",
		"objects: [{kind: Deployment, name: 'shop-*', drop: true}]":                 "now drops it",
		"workloads: [{name: '*', except: ['shop-*'], replicas: 2}]":                 "no longer reaches it",
	} {
		afterUpgrade(t, old, next, rules).Want(cases.Finding{Code: "renamed", Severity: "warning"}, want)
	}
	afterUpgrade(t, old, next, "objects: [{kind: Deployment, name: '*', except: cart, patch: {spec: {paused: true}}}]").WantNone(cases.Finding{Message: "check the glob"})
}
