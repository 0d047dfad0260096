package cases

import (
	"fmt"
	"strings"
	"testing"
)

// policy returns an overlay with no source. Its rules start on line 3.
func policy(rules string) string { return "apiVersion: refit/v1\nkind: Overlay\n" + rules + "\n" }

func extending(tb testing.TB, release, shared, own string) *Case {
	tb.Helper()
	return New(tb, Files{"release.yaml": release, "policy.yaml": policy(shared), "refit.yaml": Overlay("extends: [policy.yaml]\n" + own)})
}

func TestExtendsAppliesInOrder(t *testing.T) {
	add := func(key string) string {
		return fmt.Sprintf("workloads: [{name: web, tolerations: [{key: %s, operator: Exists}], labels: {last: %[1]s}}]", key)
	}
	c := New(t, Files{
		"app/release.yaml":   Workload{Name: "web"}.YAML(),
		"app/refit.yaml":     Overlay("extends: [../shared/a.yaml, ../shared/b.yaml]\n" + add("own") + "\nprofiles: {prod: {" + add("own-prod") + "}}"),
		"shared/a.yaml":      policy("extends: deep/c.yaml\nsource: nowhere.yaml\n" + add("a") + "\nprofiles: {prod: {" + add("a-prod") + "}}"),
		"shared/b.yaml":      "\ufeff" + strings.ReplaceAll(policy("extends: [./deep/../deep/c.yaml]\n"+add("b")+"\nprofiles: {edge: {"+add("b-edge")+"}}"), "\n", "\r\n"),
		"shared/deep/c.yaml": policy(add("c")),
	})
	for profile, want := range map[string]string{"prod": "c a b own a-prod own-prod", "edge": "c a b own b-edge", "edge,prod": "c a b own b-edge a-prod own-prod"} {
		web := c.Run("render", "-f", "app/refit.yaml", "-p", profile, "--strict").WantStatus(0).Object("Deployment", "web")
		var keys []string
		for _, toleration := range web.Get("spec", "template", "spec", "tolerations").Items() {
			keys = append(keys, toleration.Get("key").Text())
		}
		if got := strings.Join(keys, " "); got != want || web.Get("metadata", "labels", "last").Text() != keys[len(keys)-1] {
			t.Errorf("%s: got %s, want %s, in %s", profile, got, want, web)
		}
	}
}

func TestExtendsCombinesTheOtherKeys(t *testing.T) {
	row := func(field string) string {
		return "kinds: [{kind: Cache.example.com, at: spec, component: server, nodeSelector: " + field + "}]\n"
	}
	c := New(t, Files{
		"app/release.yaml": Release(Workload{Name: "web"}.YAML(), "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: peers}\ndata: {url: web.shop.svc}",
			"apiVersion: example.com/v1\nkind: Cache\nmetadata: {name: cache, namespace: shop}\nspec: {size: 1}"),
		"app/refit.yaml": Overlay("extends: ../policy.yaml\nnamespace: mine\nnamespaces: {shop: store}"),
		"nodes.yaml":     oneSmallNode,
		"policy.yaml": policy("nodes: nodes.yaml\nallow: [namespace-left]\nnamespace: theirs\nnamespaces: {shop: mall, other: elsewhere}\n" + row("where") +
			"workloads: [{name: '*', kind: '*', nodeSelector: {kubernetes.io/os: linux}}]"),
	})
	render := func() Result { return c.Run("render", "-f", "app/refit.yaml", "--strict").WantStatus(0) }
	WantValue(t, render().Object("Cache", "cache").Get("spec", "where"), "{kubernetes.io/os: linux}")
	WantValue(t, render().Object("Deployment", "web").Get("metadata", "namespace"), "store")
	WantValue(t, render().Object("ConfigMap", "peers").Get("metadata", "namespace"), "mine")
	c.Run("check", "-f", "app/refit.yaml", "--format", "json").WantStdout(`"small"`)
	c.Write("app/refit.yaml", c.Read("app/refit.yaml")+row("placed"))
	WantValue(t, render().Object("Cache", "cache").Get("spec"), "{size: 1, placed: {kubernetes.io/os: linux}}")
}

func TestSharedRulesMayMatchNothing(t *testing.T) {
	const rules = `workloads:
  - {name: elsewhere, replicas: 2}
  - name: "*"
    except: [absent]
    remove: [nodeSelector.gone]
    imageMirrors: {quay.io: mirror.example.com, registry.example.com: mirror.example.com}
    containers: [{name: sidecar, imagePullPolicy: Always}]
objects: [{kind: ConfigMap, name: absent, drop: true}]`
	release := Workload{Name: "web"}.YAML()
	extending(t, release, rules, "").Findings("check").WantNone(Finding{})
	extending(t, release, "", rules).Findings("check").WantCount(4, Finding{Code: "no-match", File: "refit.yaml"})
}

func TestAFindingIsInTheFileThatItIsAbout(t *testing.T) {
	c := extending(t, Release(Workload{Name: "web"}.YAML(), Workload{Name: "api"}.YAML()),
		"# the company's\n\nworkloads:\n  - name: web\n    replicas: -1", "workloads: [{name: api, replicas: -2}]")
	found := c.Findings("check")
	found.Want(Finding{Code: "invalid", Target: "Deployment/shop/web", File: "policy.yaml", Line: 7})
	found.Want(Finding{Code: "invalid", Target: "Deployment/shop/api", File: "refit.yaml", Line: 5})
}

func TestExtendsRefusesBadInput(t *testing.T) {
	chain, many := Files{}, Files{}
	for i := range 20 {
		chain[fmt.Sprintf("%d.yaml", i)] = policy(fmt.Sprintf("extends: %d.yaml", i+1))
	}
	var names []string
	for i := range 100 {
		name := fmt.Sprintf("%d.yaml", i)
		many[name], names = policy(""), append(names, name)
	}
	chain["policy.yaml"], many["policy.yaml"] = policy("extends: 0.yaml"), policy("extends: ["+strings.Join(names, ", ")+"]")
	for name, test := range map[string]struct {
		files Files
		want  []string
	}{
		"missing":    {Files{"policy.yaml": policy("extends:\n  - base.yaml")}, []string{"policy.yaml:4:", "cannot extend base.yaml"}},
		"cycle":      {Files{"policy.yaml": policy("extends: b.yaml"), "b.yaml": policy("extends: ./policy.yaml")}, []string{"b.yaml:3:", "policy.yaml extends b.yaml extends policy.yaml"}},
		"back to it": {Files{"policy.yaml": policy("extends: refit.yaml")}, []string{"policy.yaml:3:", "refit.yaml extends policy.yaml extends refit.yaml"}},
		"misspelt":   {Files{"policy.yaml": policy("workload: []")}, []string{"policy.yaml:3:", `unknown key "workload"`}},
		"a release":  {Files{"policy.yaml": Workload{Name: "web"}.YAML()}, []string{"policy.yaml:2:", "not an overlay"}},
		"a folder":   {Files{"policy.yaml/a.yaml": policy("")}, []string{"refit.yaml:4:", "not a file"}},
		"a URL":      {Files{"policy.yaml": policy("extends: https://example.com/policy.yaml")}, []string{"policy.yaml:3:", "not URLs"}},
		"too deep":   {chain, []string{"more than 16 files deep"}},
		"too many":   {many, []string{"policy.yaml:3:", "more than 100 files"}},
	} {
		t.Run(name, func(t *testing.T) {
			test.files["release.yaml"], test.files["refit.yaml"] = Workload{Name: "web"}.YAML(), Overlay("extends: [policy.yaml]")
			New(t, test.files).Run("render").WantStatus(2).WantStderr(test.want...)
		})
	}
}

func TestNoOutputOverwritesASharedFile(t *testing.T) {
	c := extending(t, Workload{Name: "web"}.YAML(), "workloads: [{name: web, replicas: 2}]", "")
	before := c.Read("policy.yaml")
	for _, command := range []string{"render -o", "check -o", "upgrade -o", "post-render --locked < release.yaml --report"} {
		if result := c.Shell("refit " + command + " ./policy.yaml"); result.Status == 0 || c.Read("policy.yaml") != before {
			t.Fatalf("the policy is overwritten by %s", result)
		}
	}
}

func TestExtendsInPipelines(t *testing.T) {
	c := extending(t, Workload{Name: "web"}.YAML(), "workloads: [{name: web, replicas: 7}]", "")
	c.Shell("refit post-render < release.yaml").WantStatus(0).WantStdout("replicas: 7")
	c.Write("list.yaml", "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nfunctionConfig: {apiVersion: refit/v1, kind: Overlay, extends: [policy.yaml]}\nitems:\n  -\n"+
		indent(c.Read("release.yaml"), 4))
	c.Shell("refit fn < list.yaml").WantStatus(0).WantStdout("replicas: 7")
	c.Write("policy.yaml", policy("workloads: [{name: web, replicas: -7}]"))
	c.Shell("refit fn < list.yaml").WantStatus(1).WantStderr("policy.yaml:3:").WantStdout("file: policy.yaml")
}

// renamedRelease has web and api, and then the same with web under another name, or else with another name for its container.
func renamedRelease(ofContainer bool) (old, next string) {
	web, api := Workload{Name: "web", Container: "args: [--serve]"}.YAML(), Workload{Kind: "DaemonSet", Name: "api"}.YAML()
	if ofContainer {
		return Release(web, api), Release(strings.Replace(web, "name: main", "name: server", 1), api)
	}
	return Release(web, api), Release(strings.Replace(web, "name: web", "name: web-server", 1), api)
}

func TestUpgradeCopiesASharedRuleThatLosesItsName(t *testing.T) {
	for name, test := range map[string]struct {
		ofContainer  bool
		shared, want string
	}{
		"a workload":  {false, "workloads: [{name: '*', replicas: 2}, {name: web, replicas: 3, labels: {v: 1.10}}]", "name: web-server"},
		"a profile":   {false, "profiles: {prod: {workloads: [{name: web, replicas: 3}]}}", "prod:"},
		"a patch":     {false, "objects: [{kind: Deployment, name: web, patch: {spec: {minReadySeconds: 9}}}]", "minReadySeconds: 9"},
		"a container": {true, "workloads: [{name: '*', labels: {team: a}, containers: [{name: main, imagePullPolicy: Always}]}]", "name: server"},
	} {
		t.Run(name, func(t *testing.T) {
			old, next := renamedRelease(test.ofContainer)
			c := extending(t, old, test.shared, "profiles: {prod: {}}").Lock()
			c.Write("release.yaml", next)
			followed := c.Run("render", "-p", "prod").WantStatus(0).WantStderr("is shared", "into refit.yaml").Stdout
			c.Run("upgrade").WantStatus(0).WantStdout("Wrote refit.yaml")
			if after := c.Run("render", "-p", "prod", "--strict").WantStatus(0).Stdout; after != followed || after == next {
				t.Errorf("the result was\n%s\nand is\n%s", followed, after)
			}
			if own := c.Read("refit.yaml"); c.Read("policy.yaml") != policy(test.shared) || !strings.Contains(own, test.want) || strings.Contains(own, "team") {
				t.Errorf("want the policy as it was, and just what it lost in\n%s", own)
			}
		})
	}
}

func TestUpgradeStopsWhereOnlyTheSharedFileCanChange(t *testing.T) {
	for name, test := range map[string]struct{ shared, mended string }{
		"an exception": {"{name: '*', except: [web], labels: {pool: infra}}", "{name: '*', except: [web, web-server], labels: {pool: infra}}"},
		"a later rule": {"{name: web, replicas: 3}\n  - {name: '*', replicas: 2}", "{name: web, replicas: 3}\n  - {name: web-server, replicas: 3}\n  - {name: '*', replicas: 2}"},
	} {
		t.Run(name, func(t *testing.T) {
			old, next := renamedRelease(false)
			c := extending(t, old, "workloads:\n  - "+test.shared, "").Lock()
			c.Write("release.yaml", next)
			followed, locked, own := c.Run("render").WantStatus(0).Stdout, c.Read("refit.lock"), c.Read("refit.yaml")
			c.Run("upgrade", "--format", "json").WantStatus(1).Findings().Want(Finding{Code: "refused", File: "policy.yaml", Line: 4}, "web is now web-server")
			if c.Read("refit.lock") != locked {
				t.Fatal("the lock has moved on")
			}
			c.Write("policy.yaml", policy("workloads:\n  - "+test.mended))
			c.Run("upgrade").WantStatus(0)
			if c.Run("render", "--strict").WantStatus(0).Stdout != followed || c.Read("refit.yaml") != own {
				t.Errorf("the result has changed, or the overlay:\n%s", c.Read("refit.yaml"))
			}
		})
	}
}

func TestASharedRuleWhoseWorkloadIsGone(t *testing.T) {
	old, _ := renamedRelease(false)
	twin := func(name string) string {
		return strings.Replace(Workload{Name: "web", Container: "args: [--serve]"}.YAML(), "name: web", "name: "+name, 1)
	}
	api := Workload{Kind: "DaemonSet", Name: "api"}.YAML()
	upgradeTo := func(next string) *Case {
		c := extending(t, old, "workloads: [{name: web, replicas: 3}]", "").Lock()
		c.Write("release.yaml", next)
		return c
	}
	split := Release(twin("web-a"), twin("web-b"), api)
	c := upgradeTo(split)
	c.Run("upgrade", "--format", "json").WantStatus(1).Findings().Want(Finding{Severity: "error", File: "policy.yaml", Line: 3}, "--rename")
	c.Run("upgrade", "--rename", "web=web-b").WantStatus(0)
	WantValue(t, c.Run("render", "--strict").WantStatus(0).Object("Deployment", "web-b").Get("spec", "replicas"), "3")

	c = upgradeTo(split)
	c.Run("upgrade", "--drop", "web", "--format", "json").WantStatus(0).Findings().Want(Finding{Code: "removed", Target: "Deployment/shop/web"})
	c.Run("render", "--strict").WantStatus(0).WantNowhere("replicas")

	upgradeTo(api).Findings("upgrade").Want(Finding{Code: "removed", Severity: "note"}, "policy.yaml:3", "names it")
}

func TestASharedRuleWhoseObjectIsGone(t *testing.T) {
	release := func(name string) string {
		return Release(Workload{Name: "web"}.YAML(), "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: "+name+"}")
	}
	for _, rule := range []string{"name: demo, drop: true", "name: demo, patch: {data: {a: b}}", "name: '*', except: [demo], drop: true"} {
		c := extending(t, release("demo"), "objects: [{kind: Secret, name: absent, drop: true}, {kind: ConfigMap, "+rule+"}]", "").Lock()
		c.Write("release.yaml", release("sample"))
		found := c.Findings("upgrade")
		found.Want(Finding{Code: "no-match", Severity: "warning", Target: "ConfigMap//demo", File: "policy.yaml", Line: 3})
		found.WantCount(1, Finding{Code: "no-match"})
	}
}
