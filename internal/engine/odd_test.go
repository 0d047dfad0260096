package engine_test

import (
	"strings"
	"testing"

	"refit/internal/config/lock"
	"refit/internal/engine"
	"refit/internal/engine/upgrade"
	"refit/internal/finding"
	"refit/internal/kube"
)

func configMap(name, namespace string) string {
	return "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + ", namespace: " + namespace + "}}\n"
}

func custom(group, kind, fields string) string {
	return "---\n{apiVersion: " + group + "/v1, kind: " + kind + ", metadata: {name: web, namespace: ns}, " + fields + "}\n"
}

// sinceLock returns the input for a release, with the saved lock of an earlier one.
func sinceLock(t *testing.T, earlier, current, body string) engine.Input {
	t.Helper()
	overlay := parseOverlay(t, body)
	locked, err := lock.Parse("refit.lock", upgrade.NewLock(parseRelease(t, earlier), overlay).Text())
	if err != nil {
		t.Fatal(err)
	}
	return engine.Input{Release: parseRelease(t, current), Overlay: overlay, Lock: locked}
}

func TestObjectsThatEndUpWithOneIdentityAreReported(t *testing.T) {
	twoPlaces := configMap("conf", "a") + configMap("conf", "b")
	generated := strings.ReplaceAll(twoPlaces, "{name:", "{generateName:")
	rename := "objects: [{kind: ConfigMap, name: two, patch: {metadata: {name: one}}}]"
	for _, c := range []struct {
		release, overlay string
		want             []string
	}{
		{twoPlaces, "namespaces: {a: b}", []string{"refit.yaml:3…warning suspect ConfigMap/a/conf…both come out as ConfigMap/b/conf"}},
		{twoPlaces, "namespaces: {a: c, b: c}", []string{"warning suspect ConfigMap/b/conf…ConfigMap/a/conf…ConfigMap/c/conf"}},
		{configMap("one", "a") + configMap("two", "a"), rename, []string{"refit.yaml:3…warning suspect ConfigMap/a/two…ConfigMap/a/one"}},
		{twoPlaces, "namespaces: {a: b, b: a}", nil},
		{twoPlaces, "namespaces: {a: b}\nobjects: [{kind: ConfigMap, name: conf, namespace: b, drop: true}]", nil},
		{generated, "namespaces: {a: b}", nil},
		{configMap("conf", "a") + configMap("conf", "a"), "namespaces: {a: b}", nil},
		{custom("a.example.com", "Gateway", "") + custom("b.example.com", "Gateway", ""), "namespaces: {ns: b}", nil},
	} {
		requireFindings(t, render(t, parseRelease(t, c.release), parseOverlay(t, c.overlay)).Findings, c.want...)
	}
}

func TestPodsThatLeaveTheirServiceAreReported(t *testing.T) {
	service := func(name, namespace string) string {
		return "---\n{apiVersion: v1, kind: Service, metadata: {name: " + name + ", namespace: " + namespace + "},\n" +
			" spec: {selector: {app: web, tier: front}, ports: [{port: 80}]}}\n"
	}
	web := strings.Replace(workload("Deployment", "web", "", ""), "{labels: {", "{labels: {tier: front, team: a, ", 1)
	current := parseRelease(t, web+service("entry", "ns")+service("entry2", "elsewhere"))
	const change = "workloads: [{name: web, podLabels: {tier: back}}]\n"
	lost := []string{"refit.yaml:3…warning suspect Deployment/ns/web podLabels.tier…Service entry selects tier=front"}
	for overlay, want := range map[string][]string{
		change: lost,
		"workloads: [{name: web, remove: [podLabels.tier]}]":                                        lost,
		"workloads: [{name: web, podLabels: {team: b, more: c}}]":                                   nil,
		change + "objects: [{kind: Service, name: entry, drop: true}]":                              nil,
		change + "objects: [{kind: Service, name: entry, patch: {spec: {selector: {tier: back}}}}]": nil,
	} {
		requireFindings(t, render(t, current, parseOverlay(t, overlay)).Findings, want...)
	}
}

func TestAWorkloadIsToldFromItsNamesakeInAnotherGroup(t *testing.T) {
	namesake := custom("example.com", "Deployment", "spec: {}")
	both := workload("Deployment", "web", "", "") + namesake
	requireFindings(t, apply(t, sinceLock(t, namesake, both, "")).Findings, "release.yaml:2…warning added Deployment/ns/web")
	allowed := parseOverlay(t, "workloads: [{name: web, remove: [nodeSelector], allow: [no-effect]}]")
	requireFindings(t, render(t, parseRelease(t, both), allowed).Findings)
}

func TestTheLockOfNamesakesIsDeterministic(t *testing.T) {
	current := parseRelease(t, custom("a.example.com", "Gateway", "size: 1")+custom("b.example.com", "Gateway", "size: 2"))
	overlay := parseOverlay(t, `objects: [{kind: Gateway, name: "*", patch: {size: 3}}]`)
	first := upgrade.NewLock(current, overlay).Text()
	for range 100 {
		if again := upgrade.NewLock(current, overlay).Text(); again != first {
			t.Fatalf("one lock is\n%s\nand another\n%s", first, again)
		}
	}
}

func TestALockedNameMayHoldANumberSign(t *testing.T) {
	role := func(size string) string {
		return strings.Replace(custom("example.com", "Role", "size: "+size), "web", `"team#1"`, 1)
	}
	in := sinceLock(t, role("1"), role("2"), `objects: [{kind: Role, name: "team#1", patch: {size: 3}}]`)
	requireFindings(t, apply(t, in).Findings, "warning vendor-changed…from 1 to 2")
}

func TestAPatchedFieldNamedPlacementCanBeAccepted(t *testing.T) {
	policy := func(placement string) string { return custom("example.com", "Policy", "placement: "+placement) }
	in := sinceLock(t, policy("a"), policy("b"), "objects: [{kind: Policy, name: web, patch: {placement: c}}]")
	found := apply(t, in).Findings
	requireFindings(t, found, "warning vendor-changed…placement…changed its text")
	accepted, err := accept(in, found[0])
	if err != nil {
		t.Fatal(err)
	}
	requireFindings(t, apply(t, accepted).Findings)
	taken, err := upgrade.Settle(in, found[0], finding.TakeVendors, kube.ID{})
	if err != nil || len(taken.Overlay.Base.Objects) > 0 {
		t.Errorf("got %v, and the overlay\n%s", err, taken.Overlay.Text())
	}
}

func TestANewContainerThatARuleExceptsIsNotReached(t *testing.T) {
	withSidecar := workload("Deployment", "web", "", "containers: [{name: main, image: app:1}, {name: sidecar, image: s:1}]")
	in := sinceLock(t, workload("Deployment", "web", "", ""), withSidecar,
		`workloads: [{name: web, containers: [{name: "*", except: ["side*"], imagePullPolicy: Always}]}]`)
	requireFindings(t, apply(t, in).Findings, "warning added Deployment/ns/web#sidecar…no rule reaches it")
}

func TestAnImmutableEditNamesItsField(t *testing.T) {
	current := parseRelease(t, workload("StatefulSet", "db", "serviceName: a", ""))
	overlay := parseOverlay(t, "objects: [{kind: StatefulSet, name: db, patch: {spec: {serviceName: b}}}]")
	requireFindings(t, render(t, current, overlay).Findings, "warning immutable StatefulSet/ns/db spec.serviceName")
}

func TestANamelessVariableIsTheVendorsFault(t *testing.T) {
	pod := `containers: [{name: main, image: app:1, env: [{name: A, value: a}, {name: B, value: b}, {value: "$(A)"}]}]`
	overlay := parseOverlay(t, "workloads: [{name: web, containers: [{name: main, remove: [env.B]}]}]")
	requireFindings(t, render(t, parseRelease(t, workload("Deployment", "web", "", pod)), overlay).Findings, "warning invalid…in the vendor's file")
}

func TestAnyMalformedWorkloadCanBeUpgradedTo(t *testing.T) {
	releases := []string{"---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: ns}}\n"}
	for _, containers := range []string{"null", "[]", "[null, 1]", "[{image: a}]", "[{name: a, image: 1}, {name: a}]", "[{name: main, image: app:1}]"} {
		releases = append(releases, workload("Deployment", "web", "", "containers: "+containers), workload("Deployment", "web2", "", "containers: "+containers))
	}
	releases = append(releases, releases[len(releases)-1]+releases[len(releases)-1])
	overlay := `workloads: [{name: "*", availability: high, controlPlane: pin, proxy: {http: "http://example.com"}, caBundle: {configMap: ca},
  configHash: true, imageMirrors: {docker.io: example.com}, containers: [{name: "*", image: {tag: b}, args: [--v=2], remove: [env.A]}]}]
objects: [{kind: Deployment, name: "*", patch: {kind: StatefulSet, metadata: {name: other}}}]`
	for _, earlier := range releases {
		for _, current := range releases {
			if _, err := lock.Parse("refit.lock", plan(t, sinceLock(t, earlier, current, overlay)).Lock.Text()); err != nil {
				t.Errorf("from %s to %s: %v", earlier, current, err)
			}
		}
	}
}

func TestAPatchOfTheKindIsJudgedAsTheNewKind(t *testing.T) {
	current := parseRelease(t, workload("Deployment", "web", "", ""))
	for kind, fails := range map[string]bool{"apiVersion: apps/v1, kind: DaemonSet": false, "apiVersion: batch/v1, kind: Job": true} {
		found := apply(t, engine.Input{Release: current, Overlay: parseOverlay(t, "objects: [{kind: Deployment, name: web, patch: {"+kind+"}}]")}).Findings
		if strings.Contains(describe(found), "error invalid") != fails {
			t.Errorf("%s gives:\n%s", kind, describe(found))
		}
	}
}
