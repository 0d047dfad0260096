package engine_test

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/engine/drift"
	"refit/internal/engine/upgrade"
	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/release"
	"refit/internal/test/testenv"
)

// lockedOn returns the input for current with a lock of old that has been through its file.
func lockedOn(t testing.TB, old, current *release.Release, overlay *rules.Overlay) engine.Input {
	t.Helper()
	locked, err := lock.Parse("refit.lock", upgrade.NewLock(old, overlay).Text())
	if err != nil {
		t.Fatal(err)
	}
	return engine.Input{Release: current, Overlay: overlay, Lock: locked}
}

func plan(t testing.TB, in engine.Input, decisions ...upgrade.Decision) *upgrade.Upgrade {
	t.Helper()
	planned, err := upgrade.Plan(in, decisions, nil)
	if err != nil {
		t.Fatal(err)
	}
	return planned
}

func corpusRelease(t testing.TB, project, version string) *release.Release {
	t.Helper()
	return readRelease(t, testenv.Shared(t, "releases", project, version+".yaml"))
}

func TestListenerFollowsItsRenames(t *testing.T) {
	after := testenv.Shared(t, "releases", "listener-operator", "after.yaml")
	in := lockedOn(t, corpusRelease(t, "listener-operator", "before"), readRelease(t, after), scenario(t, "listener.yaml"))
	followed := apply(t, in)
	if finding.Fails(followed.Findings, false) || len(followed.Renames) != 4 || !strings.Contains(describe(followed.Findings), "kubectl delete deployment/testing-listener-operator-deployment") {
		t.Fatalf("%d renames, and:\n%s", len(followed.Renames), describe(followed.Findings))
	}
	requireObjects(t, after, followed, listenerEdit("csi-controller-service", "csi-node-service"))

	planned := plan(t, in)
	settled := apply(t, engine.Input{Release: in.Release, Overlay: planned.Overlay, Lock: planned.Lock, Locked: true})
	if requireFindings(t, settled.Findings); settled.Manifest() != followed.Manifest() || !strings.HasPrefix(planned.Overlay.Text(), "# For releases") {
		t.Errorf("the upgraded overlay means something else, or lost its comment:\n%s", planned.Overlay.Text())
	}
}

func TestVSphereAdoptsOrMovesThePin(t *testing.T) {
	old, current := corpusRelease(t, "vsphere-csi", "v3.1.1"), corpusRelease(t, "vsphere-csi", "v3.3.1")
	planned := plan(t, lockedOn(t, old, current, scenario(t, "vsphere.yaml")))
	if requireFindings(t, planned.Findings, "note adopted"); planned.Rules[0].Status != upgrade.Adopted {
		t.Errorf("the rule is %s", planned.Rules[0].Status)
	}
	removal := parseOverlay(t, "workloads: [{name: vsphere-csi-controller, remove: [nodeSelector]}]")
	requireFindings(t, apply(t, lockedOn(t, old, current, removal)).Findings, "warning vendor-changed…moved its pin from the nodeSelector into the affinity", "no-effect")
	portable := parseOverlay(t, "workloads: [{name: vsphere-csi-controller, controlPlane: portable}]")
	requireFindings(t, apply(t, lockedOn(t, old, current, portable)).Findings, "note adopted")
}

func TestRoutineReleasesRaiseNoWarning(t *testing.T) {
	overlay := parseOverlay(t, `workloads: [{name: "*", optional: true, tolerations: [{key: dedicated}], imageMirrors: {quay.io: m.example.com}, containers: [{name: "*", resources: {limits: {ephemeral-storage: 9Gi}}}]}]`)
	version := func(file string) (numbers []int) {
		for part := range strings.SplitSeq(strings.Trim(filepath.Base(file), "v.yaml"), ".") {
			n, _ := strconv.Atoi(part)
			numbers = append(numbers, n)
		}
		return numbers
	}
	routine := 0
	for _, project := range testenv.SharedGlob(t, "releases/*") {
		files, _ := filepath.Glob(filepath.Join(project, "*.yaml"))
		slices.SortFunc(files, func(a, b string) int { return slices.Compare(version(a), version(b)) })
		for i := 1; i < len(files); i++ {
			planned := plan(t, lockedOn(t, readRelease(t, files[i-1]), readRelease(t, files[i]), overlay))
			onlyImages := !slices.ContainsFunc(planned.Changes, func(c drift.Change) bool { return c.Setting != "image" })
			news := slices.DeleteFunc(planned.Findings, func(f finding.Finding) bool { return f.Code == finding.Invalid || f.Code == finding.Immutable })
			gainsPower := slices.ContainsFunc(news, func(f finding.Finding) bool { return f.Code == finding.RBACWidened || f.Code == finding.PrivilegeAdded })
			if onlyImages && !gainsPower && len(planned.Renames)+len(planned.Added)+len(planned.Removed) == 0 {
				if routine++; finding.Fails(news, true) {
					t.Errorf("%s:\n%s", files[i], describe(news))
				}
			}
		}
	}
	if routine < 30 {
		t.Errorf("only %d routine releases were tried", routine)
	}
}

func TestDrift(t *testing.T) {
	app := func(spec, pod, main string) string {
		return workload("Deployment", "app", spec, "containers: [{name: main, "+main+"}], "+pod)
	}
	plain := app("", "", "image: a:1")
	for name, c := range map[string]struct {
		old, now, rule string
		findings       []string
	}{
		"an overridden value":    {app("replicas: 1", "", "image: a:1"), app("replicas: 2", "", "image: a:1"), "replicas: 5", []string{"vendor-changed…replicas…from 1 to 2, and yours is 5"}},
		"a pin":                  {app("replicas: 1", "", "image: a:1"), app("replicas: 2", "", "image: a:1"), "replicas: 1", []string{"vendor-changed"}},
		"a value now mine":       {plain, app("replicas: 5", "", "image: a:1"), "replicas: 5", []string{"note adopted"}},
		"a value left alone":     {plain, app("replicas: 2", "nodeSelector: {a: b}", "image: a:2"), "priorityClassName: x", nil},
		"a respelt quantity":     {app("", "", "image: a:1, resources: {limits: {cpu: 1}}"), app("", "", "image: a:1, resources: {limits: {cpu: 1000m}}"), "containers: [{name: main, resources: {limits: {cpu: 2}}}]", nil},
		"a new default":          {plain, app("", "", "image: a:1, env: [{name: A, value: x}]"), "containers: [{name: main, env: [{name: A, value: z}]}]", []string{"vendor-changed…env.A…from none to some text, and you set your own"}},
		"a hidden value":         {app("", "", "image: a:1, args: [--key=a]"), app("", "", "image: a:1, args: [--key=b]"), "containers: [{name: main, args: [--key=c]}]", []string{"vendor-changed…changed its text"}},
		"a removal adopted":      {app("", "", "image: a:1, env: [{name: A}]"), plain, "containers: [{name: main, remove: [env.A]}]", []string{"note adopted"}},
		"a tag under a mirror":   {plain, app("", "", "image: a:2"), "containers: [{name: main, image: {repository: m/a}}]", nil},
		"a pinned tag":           {plain, app("", "", "image: a:2"), "containers: [{name: main, image: {tag: 1}}]", []string{"vendor-changed…image.tag"}},
		"an overridden selector": {app("", "nodeSelector: {a: b}", "image: a:1"), app("", "nodeSelector: {a: c}", "image: a:1"), "nodeSelector: {a: z}", []string{"vendor-changed…nodeSelector.a…from b to c"}},
		"placement beside mine":  {plain, app("", "nodeSelector: {a: b}", "image: a:1"), "tolerations: [{key: t}]", []string{"vendor-changed…placement…added nodeSelector a=b"}},
		"an allowed change":      {plain, app("replicas: 2", "", "image: a:1"), "replicas: 5, allow: [vendor-changed]", nil},
		"a new selector":         {plain, strings.ReplaceAll(plain, "{app: app}", "{name: app}"), "replicas: 2", []string{"warning immutable…kubectl delete deployment/app -n ns"}},
		"a new workload":         {plain, plain + workload("Deployment", "more", "", ""), "replicas: 2", []string{"warning added Deployment/ns/more"}},
		"a new container":        {plain, app("", "", "image: a:1}, {name: more, image: m:1"), "containers: [{name: '*', imagePullPolicy: Never}]", []string{"note added Deployment/ns/app#more"}},
		"a workload gone":        {plain + workload("Deployment", "old", "", "containers: [{name: o, image: o:1}]"), plain, "replicas: 2", []string{"note removed…kubectl delete deployment/old"}},
		"a setting the new kind lacks": {plain, strings.Replace(plain, "Deployment", "DaemonSet", 1), "kind: Deployment, replicas: 2",
			[]string{"error invalid DaemonSet/ns/app replicas", "warning renamed…kubectl delete deployment/app"}},
	} {
		t.Run(name, func(t *testing.T) {
			in := lockedOn(t, parseRelease(t, c.old), parseRelease(t, c.now), parseOverlay(t, "workloads: [{name: app, "+c.rule+"}]"))
			requireFindings(t, apply(t, in).Findings, c.findings...)
			if !finding.Fails(apply(t, in).Findings, false) {
				requireReviewEnds(t, in, accept)
			}
		})
	}
}

// requireReviewEnds settles findings one at a time. Until the last, a save must keep the old digest.
func requireReviewEnds(t *testing.T, in engine.Input, settle func(engine.Input, finding.Finding) (engine.Input, error)) engine.Input {
	t.Helper()
	for range 20 {
		pending, err := upgrade.Review(in)
		if err != nil {
			t.Fatal(err)
		}
		if saved, _ := upgrade.LockToSave(in); (saved.Digest == in.Release.Digest()) != (len(pending) == 0) {
			t.Fatalf("with %d findings to review, a save locks %s", len(pending), saved.Digest)
		}
		if len(pending) == 0 {
			return in
		}
		if in, err = settle(in, pending[0]); err != nil {
			t.Fatal(err)
		}
		if in.Lock, err = lock.Parse("refit.lock", in.Lock.Text()); err != nil {
			t.Fatal(err)
		}
	}
	pending, _ := upgrade.Review(in)
	t.Fatalf("the review never ends:\n%s", describe(pending))
	return in
}

func sample(t testing.TB, version string) *release.Release {
	t.Helper()
	return readRelease(t, testenv.Root("testdata", "driver-"+version+".yaml"))
}

const sampleRules = `workloads:
  - name: "*"
    except: [pebble-node] # it must run everywhere
    nodeSelector: {pool: infra}
  - name: pebble-controller
    containers:
      - name: driver
        resources: {limits: {memory: 1Gi}}
objects:
  - {kind: DaemonSet, name: pebble-node, patch: {spec: {minReadySeconds: 5}}}
profiles:
  edge:
    workloads:
      - name: pebble-node # small nodes
        priorityClassName: low
`

func TestUpgradeWritesARenameEverywhere(t *testing.T) {
	in := lockedOn(t, sample(t, "v1"), sample(t, "v2"), parseOverlay(t, sampleRules))
	want := parseOverlay(t, strings.ReplaceAll(sampleRules, "pebble-node", "pebble-node-plugin")).Text()
	planned := plan(t, in)
	requireFindings(t, planned.Findings, "renamed", "added…resizer", "vendor-changed…128Mi to 192Mi")
	if planned.Overlay.Text() != want {
		t.Errorf("upgrade gives:\n%s", planned.Overlay.Text())
	}
	if reviewed := requireReviewEnds(t, in, accept); reviewed.Overlay.Text() != want {
		t.Errorf("a review gives:\n%s", reviewed.Overlay.Text())
	}
	// A crash between the two writes leaves the new overlay beside the old lock.
	in.Overlay = planned.Overlay
	if again := plan(t, in); finding.Fails(again.Findings, false) || again.Overlay.Text() != want || again.Lock.Text() != planned.Lock.Text() {
		t.Errorf("after a crash:\n%s", describe(again.Findings))
	}
}

func TestTakingTheVendorsValueDeletesMine(t *testing.T) {
	in := requireReviewEnds(t, lockedOn(t, sample(t, "v1"), sample(t, "v2"), parseOverlay(t, sampleRules)), func(in engine.Input, f finding.Finding) (engine.Input, error) {
		if f.Code == finding.VendorChanged {
			return upgrade.Settle(in, f, finding.TakeVendors, kube.ID{})
		}
		return accept(in, f)
	})
	if strings.Contains(in.Overlay.Text(), "pebble-controller") {
		t.Errorf("the emptied rule stays:\n%s", in.Overlay.Text())
	}
}

func TestAContainerRenamedInOnlySomeOfAGlobsWorkloads(t *testing.T) {
	pair := func(second string) *release.Release {
		return parseRelease(t, workload("Deployment", "a", "", "containers: [{name: main, image: org/a:1}]")+
			workload("Deployment", "b", "", "containers: [{name: "+second+", image: org/b:1, args: [--b]}]"))
	}
	in := lockedOn(t, pair("main"), pair("server"), parseOverlay(t, "workloads:\n  - name: '*'\n    containers: [{name: main, imagePullPolicy: Never}]\n"))
	followed, planned := apply(t, in), plan(t, in)
	if got := render(t, in.Release, planned.Overlay).Manifest(); got != followed.Manifest() || strings.Count(got, "Never") != 2 {
		t.Errorf("the rewritten overlay means something else:\n%s", planned.Overlay.Text())
	}
}

func TestAnUnmatchedWorkloadIsSettledByHand(t *testing.T) {
	twin := func(name string) string {
		return workload("Deployment", name, "", "containers: [{name: main, image: org/api:1}]")
	}
	in := lockedOn(t, parseRelease(t, twin("api")), parseRelease(t, twin("api-east")+twin("api-west")), parseOverlay(t, "workloads:\n  - name: api # mine\n    replicas: 2\n"))
	unsettled := plan(t, in)
	requireFindings(t, unsettled.Findings, "error ambiguous Deployment/ns/api…--rename Deployment/ns/api=Deployment/ns/api-…--drop Deployment/ns/api", "added", "added")
	for decision, want := range map[upgrade.Decision]string{
		{Old: "Deployment/ns/api", New: "Deployment/ns/api-west"}: "workloads:\n  - name: api-west # mine\n    replicas: 2\n",
		{Old: "api", New: "api-east"}:                             "workloads:\n  - name: api-east # mine\n    replicas: 2\n",
		{Old: "api", New: ""}:                                     "",
	} {
		if planned := plan(t, in, decision); finding.Fails(planned.Findings, false) || planned.Overlay.Text() != parseOverlay(t, want).Text() {
			t.Errorf("%v gives:\n%s%s", decision, planned.Overlay.Text(), describe(planned.Findings))
		}
	}
	for decision, want := range map[upgrade.Decision]string{
		{Old: "api", New: "api-wets"}: `did you mean "api-west"?`, {Old: "apo", New: "api-west"}: "neither the lock nor a rule", {Old: "api-east", New: ""}: "still in the release", {Old: "apo", New: ""}: "no rule names it",
	} {
		if _, err := upgrade.Plan(in, []upgrade.Decision{decision}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want %q", decision, err, want)
		}
	}
	in.Lock = nil
	if planned := plan(t, in, upgrade.Decision{Old: "api", New: "api-west"}); finding.Fails(planned.Findings, false) {
		t.Errorf("without a lock:\n%s", describe(planned.Findings))
	}
}

func TestALockHoldsNoSecrets(t *testing.T) {
	current := parseRelease(t, workload("Deployment", "app", "", "containers: [{name: main, image: a:1, args: [--token=hunter2], env: [{name: DB_PASSWORD, value: hunter2}, {name: B, value: hunter2}, {name: URL, value: 'db://u:hunter2@db'}]}]")+
		"---\n{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {k: hunter2}}\n")
	overlay := parseOverlay(t, "workloads: [{name: app, containers: [{name: main, args: [--token=x], env: [{name: DB_PASSWORD, value: x}, {name: URL, value: x}]}]}]\nobjects: [{kind: Secret, name: s, patch: {stringData: {k: x}}}]")
	if text := upgrade.NewLock(current, overlay).Text(); strings.Contains(text, "hunter2") {
		t.Errorf("the lock holds a secret:\n%s", text)
	}
}

func TestAPatchFollowsARenamedContainer(t *testing.T) {
	app := func(containers string) *release.Release {
		return parseRelease(t, workload("Deployment", "app", "", "containers: [{name: main, image: org/a:1}, "+containers+"]"))
	}
	old := app("{name: proxy, image: org/proxy:1, args: [--listen]}")
	for _, entry := range []string{"{name: proxy, image: mine:1}", "{name: proxy, $patch: delete}"} {
		rule := "objects: [{kind: Deployment, name: app, patch: {spec: {template: {spec: {containers: [" + entry + "]}}}}}]\n"
		in := lockedOn(t, old, app("{name: gateway, image: org/proxy:1, args: [--listen]}"), parseOverlay(t, rule))
		followed := apply(t, in)
		if requireFindings(t, followed.Findings, "warning renamed…#gateway"); strings.Contains(followed.Manifest(), "proxy") {
			t.Errorf("the patch missed its container:\n%s", followed.Manifest())
		}
		if got := plan(t, in).Overlay.Text(); got != parseOverlay(t, strings.Replace(rule, "proxy", "gateway", 1)).Text() {
			t.Errorf("upgrade gives:\n%s", got)
		}
	}
	in := lockedOn(t, old, app(""), parseOverlay(t, "objects: [{kind: Deployment, name: app, patch: {spec: {template: {spec: {containers: [{name: proxy, image: mine:1}]}}}}}]\n"))
	requireFindings(t, apply(t, in).Findings, "error no-match…--drop Deployment/ns/app#proxy")
	if got := plan(t, in, upgrade.Decision{Old: "app#proxy"}).Overlay.Text(); got != parseOverlay(t, "").Text() {
		t.Errorf("--drop leaves:\n%s", got)
	}
}

func TestDriftInWhatARuleReaches(t *testing.T) {
	api, other := workload("Deployment", "api", "", ""), workload("Deployment", "other", "", "containers: [{name: o, image: o:1}]")
	for name, c := range map[string]struct{ now, overlay, want string }{
		"a label":                {strings.Replace(api, "labels: {app: api}}", "labels: {app: api, tier: new}}", 1), "workloads: [{name: '*', optional: true, matchLabels: {tier: old}, replicas: 2}]", "warning vendor-changed…podLabels.tier…no longer reaches"},
		"an exception":           {strings.Replace(api, "name: api,", "name: server-api,", 1), "workloads: [{name: '*', except: ['api*'], replicas: 2}]", "warning renamed…check the glob"},
		"a namespace moved back": {strings.Replace(api, "namespace: ns", "namespace: new", 1), "namespaces: {new: ns}", "note renamed"},
	} {
		t.Run(name, func(t *testing.T) {
			old := strings.Replace(api, "labels: {app: api}}", "labels: {app: api, tier: old}}", 1)
			in := lockedOn(t, parseRelease(t, old+other), parseRelease(t, c.now+other), parseOverlay(t, c.overlay))
			found := apply(t, in).Findings
			if requireFindings(t, found, c.want); found[0].Severity == finding.Note && strings.Contains(found[0].Message(), "kubectl delete") {
				t.Errorf("it would have the live workload deleted: %s", found[0].Message())
			}
			requireReviewEnds(t, in, accept)
		})
	}
}

func accept(in engine.Input, f finding.Finding) (engine.Input, error) {
	return upgrade.Settle(in, f, f.Acceptance(), kube.ID{})
}
