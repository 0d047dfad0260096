package cases

import "testing"

const oneSmallNode = `apiVersion: v1
kind: Node
metadata: {name: small, labels: {kubernetes.io/os: linux}}
status: {allocatable: {cpu: "1", memory: 1Gi, pods: "110"}}
`

func TestAllow(t *testing.T) {
	release := Release(Workload{Name: "web"}.YAML(), Workload{Name: "api"}.YAML(), Workload{Kind: "DaemonSet", Name: "agent"}.YAML(),
		"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: peers, namespace: shop}\ndata: {url: web.shop.svc}")
	const onGPUs = "{name: web, nodeSelector: {pool: gpu}}, {name: api, nodeSelector: {pool: gpu}"
	for name, test := range map[string]struct {
		rules, code   string
		count, status int
	}{
		"a note":                        {`workloads: [{name: "*", availability: high}]`, "passed-over", 2, 0},
		"a note, in its rule":           {`workloads: [{name: "*", availability: high, allow: passed-over}]`, "passed-over", 0, 0},
		"a note, at the top level":      {"allow: [passed-over]\nworkloads: [{name: '*', availability: high}]", "passed-over", 0, 0},
		"a mention in a ConfigMap":      {"namespaces: {shop: store}", "namespace-left", 1, 1},
		"a mention, at the top level":   {"namespaces: {shop: store}\nallow: namespace-left", "namespace-left", 0, 0},
		"a mention, in a rule for all":  {"namespaces: {shop: store}\nworkloads: [{name: '*', allow: namespace-left}]", "namespace-left", 0, 0},
		"a mention, in a profile":       {"profiles: {moved: {namespaces: {shop: store}, allow: namespace-left}}", "namespace-left", 0, 0},
		"not in another profile":        {"profiles: {moved: {namespaces: {shop: store}}, other: {allow: namespace-left}}", "namespace-left", 1, 1},
		"unschedulable, for one":        {"workloads: [" + onGPUs + ", allow: unschedulable}]", "unschedulable", 1, 1},
		"unschedulable, for all":        {"allow: unschedulable\nworkloads: [" + onGPUs + "}]", "unschedulable", 0, 0},
		"never the overlay's own fault": {"allow: invalid\nworkloads: [{name: web, replicas: -1}]", "invalid", 1, 1},
	} {
		t.Run(name, func(t *testing.T) {
			c := With(t, release, "nodes: nodes.yaml\n"+test.rules)
			c.Write("nodes.yaml", oneSmallNode)
			c.Run("check", "--strict", "--format", "json").WantStatus(test.status).Findings().WantCount(test.count, Finding{Code: test.code})
		})
	}
	With(t, release, "allow: [refused]").Run("check").WantStatus(2).WantStderr("refit.yaml:4:", `"refused" is an error that cannot be allowed`)
}
