package engine_test

import (
	"testing"

	"refit/internal/config/lock"
	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/engine/upgrade"
	"refit/internal/finding"
	"refit/internal/test/testenv"
)

// fuzzSeeds have the keys that settingCases lack.
var fuzzSeeds = []string{
	"extends: [policy.yaml]\ntags: https://example.com/acme/db\npools: [{name: gpu, labels: {pool: gpu}}]\nkinds: [{kind: Db, at: 'spec.pools[name=*]', replicas: size}]\n",
	"add: [{apiVersion: v1, kind: ConfigMap, metadata: {name: own}}]\n",
	"workloads: [{name: '*', kind: '*', imageMirrors: {'*': m.example.com}, proxy: {https: 'http://p.example.com:1'}, caBundle: {configMap: ca}}]\n",
	"workloads: [{name: app, podSecurity: baseline, configHash: true, hostPaths: {/var/lib/kubelet: /k}, defaults: {priorityClassName: a}}]\n",
	"workloads: [{name: app, availability: high, disruptionBudget: {maxUnavailable: 1}, containers: [{name: main, args: ['--gates+=A=true']}]}]\n",
}

// FuzzOverlay holds any overlay that parses to the engine's laws.
func FuzzOverlay(f *testing.F) {
	for _, c := range settingCases {
		f.Add(rules.New("").Text() + c.overlay())
	}
	f.Add(parseOverlay(f, sampleRules).Text())
	for _, body := range fuzzSeeds {
		f.Add(parseOverlay(f, body).Text())
	}
	f.Add(string(testenv.Read(f, testenv.Root("testdata", "compat", "v1", "refit.yaml"))))
	vendor := sample(f, "v1").Files()[0].Text + workload("Deployment", "app", "", anyRole+", containers: [{name: main, image: a:1, args: [--v, '2']}]")
	current, cluster := parseRelease(f, vendor), readCluster(f, testenv.Root("testdata", "nodes.yaml"))
	f.Fuzz(func(t *testing.T, text string) {
		overlay, err := rules.Parse("refit.yaml", text)
		if err != nil {
			return
		}
		if overlay.Text() != text {
			t.Fatalf("it reads back as %q", overlay.Text())
		}
		if _, err := lock.Parse("refit.lock", upgrade.NewLock(current, overlay).Text()); err != nil {
			t.Fatalf("its lock cannot be read: %v", err)
		}
		result, err := engine.Apply(engine.Input{Release: current, Overlay: overlay, Cluster: cluster})
		if err != nil || finding.Fails(result.Findings, false) || len(result.Release.Objects()) > len(current.Objects()) || len(overlay.Base.Objects)+overlay.Base.Namespaces.Len() > 0 {
			return
		}
		again := apply(t, engine.Input{Release: parseRelease(t, result.Manifest()), Overlay: overlay, Cluster: cluster})
		if again.Manifest() != result.Manifest() {
			t.Fatalf("a second run changed it:\n%s", again.Diff())
		}
	})
}

// FuzzLock holds any lock that parses to surviving its file, an upgrade and a review.
func FuzzLock(f *testing.F) {
	overlay, current := parseOverlay(f, sampleRules), sample(f, "v2")
	f.Add(upgrade.NewLock(sample(f, "v1"), overlay).Text())
	f.Add(string(testenv.Read(f, testenv.Root("testdata", "compat", "v1", "refit.lock"))))
	f.Fuzz(func(t *testing.T, text string) {
		locked, err := lock.Parse("refit.lock", text)
		if err != nil {
			return
		}
		again, err := lock.Parse("refit.lock", locked.Text())
		if err != nil || again.Text() != locked.Text() {
			t.Fatalf("it does not survive its file: %v\n%s", err, locked.Text())
		}
		in := engine.Input{Release: current, Overlay: overlay, Lock: locked}
		plan(t, in)
		pending, _ := upgrade.Review(in)
		for _, f := range pending {
			if f.Acceptance() != "" {
				if _, err := accept(in, f); err != nil {
					t.Fatalf("%s cannot be accepted: %v", f.Code, err)
				}
			}
		}
	})
}
