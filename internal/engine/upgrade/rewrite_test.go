package upgrade_test

import (
	"fmt"
	"strings"
	"testing"

	"refit/internal/engine"
	"refit/internal/engine/upgrade"
	"refit/internal/finding"
	"refit/internal/kube"
)

// part is a container that can be told under any name by its image and flag.
func part(name, role string, cpu int) string {
	return fmt.Sprintf(`{name: %s, image: "example.com/%s/part:1", args: [--%[2]s], resources: {limits: {cpu: %d}}}`, name, role, cpu)
}

func deployment(name string, containers ...string) string {
	return workload("Deployment", "shop", name, append([]string{part("main", name, 1)}, containers...)...)
}

func lockedOn(t *testing.T, old, next, rules string) engine.Input {
	t.Helper()
	overlay := parseOverlay(t, rules)
	return engine.Input{Release: parse(t, next), Overlay: overlay, Lock: upgrade.NewLock(parse(t, old), overlay)}
}

func TestTheFormOfARewrite(t *testing.T) {
	proxy, gateway := part("proxy", "proxy", 1), part("gateway", "proxy", 1)
	api, web := deployment("api", proxy), deployment("web", proxy)
	agent := func(container string) string { return workload("DaemonSet", "shop", "agent", container) }
	webWithGateway := deployment("web", proxy, part("gateway", "edge", 1))
	const rule = "workloads:\n  - name: '*' # all\n    replicas: 2\n    containers:\n      - {name: proxy, image: {tag: 1.10}}\n"
	const patch = "objects:\n  - kind: Deployment\n    name: '*'\n    patch: {spec: {template: {spec: {containers: [{name: proxy, image: ours}]}}}}\n"
	for name, c := range map[string]struct {
		old, next, rules string
		decisions        []upgrade.Decision
		want             []string
	}{
		"renamed everywhere":   {api + web, deployment("api", gateway) + deployment("web", gateway), rule, nil, []string{strings.Replace(rule, "proxy", "gateway", 1)}},
		"renamed in one":       {api + web, deployment("api", gateway) + web, rule, nil, []string{"# all", "name: proxy", "name: gateway", `"1.10"`}},
		"the name is taken":    {api + webWithGateway, deployment("api", gateway) + webWithGateway, rule, nil, []string{"# all\n    except:", "- name: api\n    replicas: 2", "name: gateway"}},
		"an exact name fails":  {agent(proxy) + webWithGateway, agent(gateway) + webWithGateway, rule, nil, []string{"except:", "agen[t]", "name: gateway"}},
		"a patch":              {api + web, deployment("api", gateway) + web, patch, nil, []string{"except:", "name: proxy", "name: api", "name: gateway"}},
		"others use the rule":  {api + web, deployment("api") + web, rule, []upgrade.Decision{{Old: "api#proxy"}}, []string{rule}},
		"each is settled":      {api + web, deployment("api") + deployment("web", part("edge", "edge", 1)), rule, []upgrade.Decision{{Old: "web#proxy", New: "web#edge"}, {Old: "api#proxy"}}, []string{"containers:\n      - {name: edge,"}},
		"a namesake's is kept": {api + workload("DaemonSet", "mail", "api", part("a", "agent", 1)) + web, api + web, "workloads:\n  - {name: api, kind: DaemonSet, schedulerName: a}\n  - {name: '*', kind: Deployment, except: api, replicas: 2}\n", []upgrade.Decision{{Old: "DaemonSet/mail/api"}}, []string{"workloads:\n  - {name: '*', kind: Deployment, except: api,"}},
	} {
		t.Run(name, func(t *testing.T) {
			planned, err := upgrade.Plan(lockedOn(t, c.old, c.next, c.rules), c.decisions, nil)
			if err != nil || finding.Fails(planned.Findings, false) {
				t.Fatal(err, planned)
			}
			rest, found := planned.Overlay.Text(), false
			t.Log(rest)
			for _, want := range c.want {
				if _, rest, found = strings.Cut(rest, want); !found {
					t.Fatalf("no %q in its place", want)
				}
			}
		})
	}
}

func TestARewriteThatWouldChangeMoreIsRefused(t *testing.T) {
	// The exception's new name would also keep the mirror from a ConfigMap, which no rule can give it back.
	const config = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: api-server, namespace: shop}, data: {image: 'example.com/helper/part:1'}}\n"
	api, web := deployment("api"), deployment("web")
	in := lockedOn(t, api+web+config, strings.Replace(api, "name: api,", "name: api-server,", 1)+web+config,
		"workloads: [{name: '*', kind: '*', except: [api], imageMirrors: {example.com: mirror.example.com}}]")
	planned, err := upgrade.Plan(in, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	if f := planned.Findings[0]; f.Code != finding.Refused || f.Target.Kind != "ConfigMap" || planned.Overlay != in.Overlay {
		t.Errorf("%s, and:\n%s", f.Message(), planned.Overlay.Text())
	}
}

func TestTakingTheVendorsValueReachesOneContainer(t *testing.T) {
	web := deployment("web", part("proxy", "proxy", 1))
	in := lockedOn(t, deployment("api", part("proxy", "proxy", 1))+web, deployment("api", part("proxy", "proxy", 5))+web, `workloads:
  - name: "*"
    nodeSelector: {pool: infra}
    containers:
      - {name: "*", resources: {limits: {cpu: 7, memory: 1Gi}}}
  - name: api
    containers:
      - {name: proxy, resources: {limits: {cpu: 8}}}
`)
	pending, err := upgrade.Review(in)
	if err != nil || len(pending) != 1 {
		t.Fatal(pending, err)
	}
	settled, err := upgrade.Settle(in, pending[0], finding.TakeVendors, kube.ID{})
	if err != nil {
		t.Fatal(err)
	}
	t.Log(settled.Overlay.Text())
	was, is := renderAll(t, in).results[0].Manifest(), renderAll(t, settled).results[0].Manifest()
	if want := strings.Replace(was, "cpu: 8", "cpu: 5", 1); is != want || is == was {
		t.Errorf("the result is\n%s\nwant\n%s", is, want)
	}
}

func TestASaveKeepsTheLockThatARuleFollows(t *testing.T) {
	api := deployment("api")
	in := lockedOn(t, api, strings.Replace(api, "name: api,", "name: api-server,", 1), "workloads: [{name: api, replicas: 2, allow: [renamed]}]")
	if saved, err := upgrade.LockToSave(in); err != nil || saved != in.Lock {
		t.Errorf("the lock moves on, and the rule is left with the old name (%v)", err)
	}
}
