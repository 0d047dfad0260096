package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"refit/internal/engine"
	"refit/internal/engine/upgrade"
	"refit/internal/kube/release"
	"refit/internal/yaml/yamledit"
)

func TestParsesDoNotGrowWithProfiles(t *testing.T) {
	const count = 400 // enough that the release keeps no parse
	oldText, newText := controllers(t, count, ""), controllers(t, count, "-api")
	for _, profiles := range []int{0, 4} {
		body := `workloads: [{name: "*", ` + infraRule + `, containers: [{name: driver, resources: {limits: {memory: 1Gi}}}]}]` + "\nprofiles:\n  empty: {}\n"
		for i := range profiles {
			body += fmt.Sprintf("  p%d: {workloads: [{name: '*', replicas: %d}]}\n", i, i+1)
		}
		overlay := parseOverlay(t, body)
		locked := upgrade.NewLock(parseRelease(t, oldText), overlay)
		parsesOf := func(job func(engine.Input)) int {
			before := yamledit.Parses()
			job(engine.Input{Release: parseRelease(t, newText), Overlay: overlay, Lock: locked})
			return yamledit.Parses() - before
		}
		if n := parsesOf(func(in engine.Input) { render(t, in.Release, in.Overlay) }); n > 2*count {
			t.Errorf("with %d profiles, render parses %d workloads %d times", profiles, count, n)
		}
		if n := parsesOf(func(in engine.Input) { plan(t, in) }); n > 3*count {
			t.Errorf("with %d profiles, upgrade parses %d workloads %d times", profiles, count, n)
		}
	}
}

func TestAServiceOfTheUsersCostsNoParseOfAWorkload(t *testing.T) {
	const count = 400
	const rules = `workloads: [{name: "*", replicas: 2}]`
	parsesOf := func(body string) int {
		current, overlay := parseRelease(t, controllers(t, count, "")), parseOverlay(t, body)
		before := yamledit.Parses()
		apply(t, engine.Input{Release: current, Overlay: overlay})
		return yamledit.Parses() - before
	}
	service := "\nadd: [{apiVersion: v1, kind: Service, metadata: {name: mine}, spec: {selector: {a: b}, ports: [{port: 80, targetPort: web}]}}]"
	if more := parsesOf(rules+service) - parsesOf(rules); more > 10 {
		t.Errorf("the Service costs %d parses, with %d workloads", more, count)
	}
}

func TestAProofParsesOnlyWhatARewriteCouldChange(t *testing.T) {
	const count = 400
	oldText := controllers(t, count, "")
	newText := strings.Replace(controllers(t, count, "-api"), "- name: driver\n", "- name: plugin\n", count/10)
	overlay := parseOverlay(t, `workloads: [{name: "*", except: [service-100], containers: [{name: driver, imagePullPolicy: Never}]}, {name: service-110, replicas: 3}]`)
	in := lockedOn(t, parseRelease(t, oldText), parseRelease(t, newText), overlay)
	before := yamledit.Parses()
	planned := plan(t, in)
	if n := yamledit.Parses() - before; n > 2*count+count/5 || !strings.Contains(planned.Overlay.Text(), "plugin") {
		t.Errorf("upgrade parses %d workloads %d times, and gives:\n%s", count, n, planned.Overlay.Text())
	}
}

func TestOwnObjectsAreEditedButNotLocked(t *testing.T) {
	vendor := release.File{Name: "vendor.yaml", Text: workload("Deployment", "web", "", "")}
	both, err := release.Parse(vendor, release.File{Name: "mine.yaml", Text: workload("Deployment", "mine", "", ""), Own: true})
	if err != nil {
		t.Fatal(err)
	}
	overlay := parseOverlay(t, `workloads: [{name: "*", schedulerName: fast}]`)
	in := lockedOn(t, parseRelease(t, vendor.Text), both, overlay)
	in.Locked = true
	result := apply(t, in)
	requireFindings(t, result.Findings)
	if n := strings.Count(result.Manifest(), "schedulerName: fast"); n != 2 {
		t.Errorf("the rule reached %d workloads:\n%s", n, result.Manifest())
	}
	if !strings.Contains(result.Diff(), "+{apiVersion: apps/v1, kind: Deployment, metadata: {name: mine") {
		t.Errorf("the diff does not show the object as new:\n%s", result.Diff())
	}
	if got := plan(t, in).Lock.Text(); got != in.Lock.Text() {
		t.Errorf("the lock changed:\n%s", got)
	}
}

func TestAnObjectMayHaveSeveralPodSlots(t *testing.T) {
	pod := "{template: {spec: {containers: [{name: main, image: app:1}]}}}"
	current := parseRelease(t, "{apiVersion: example.com/v1, kind: Farm, metadata: {name: a}, spec: {head: "+pod+", workers: ["+pod+", "+pod+"]}}")
	if n := len(current.Objects()[0].Workloads); n != 3 || len(current.Workloads()) != 0 {
		t.Errorf("%d slots, and %d workloads", n, len(current.Workloads()))
	}
}

func TestDisruptionBudgetsSeeTheFinishedRelease(t *testing.T) {
	budget := func(minAvailable string) string {
		return "---\n{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: keep, namespace: ns}, spec: {minAvailable: " + minAvailable + ", selector: {}}}\n"
	}
	web, api := workload("Deployment", "web", "replicas: 3", ""), workload("Deployment", "api", "replicas: 2", "")
	for name, c := range map[string]struct {
		release, overlay string
		want             []string
	}{
		"too few":          {web + budget("2"), "workloads: [{name: web, replicas: 1}]", []string{"suspect…minAvailable 2, which 1 replica can never satisfy"}},
		"none to spare":    {web + budget("2"), "workloads: [{name: web, replicas: 2}]", []string{"suspect…with 2 replicas it lets no pod be evicted"}},
		"a percentage":     {web + budget("50%"), "workloads: [{name: web, replicas: 1}]", []string{"suspect…minAvailable 50%"}},
		"the vendor's own": {web + budget("3"), "workloads: [{name: web, schedulerName: s}]", nil},
		"a sibling helps":  {web + api + budget("2"), "workloads: [{name: web, replicas: 1}]", nil},
		"both shrink":      {web + api + budget("2"), "workloads: [{name: '*', replicas: 1}]", []string{"suspect Deployment/ns/web", "suspect Deployment/ns/api"}},
		"a sibling goes":   {web + api + budget("3"), "objects: [{kind: Deployment, name: api, drop: true}]", []string{"suspect Deployment/ns/web"}},
		"the budget goes":  {web + budget("2"), "workloads: [{name: web, replicas: 1}]\nobjects: [{kind: PodDisruptionBudget, name: keep, drop: true}]", nil},
	} {
		t.Run(name, func(t *testing.T) {
			requireFindings(t, render(t, parseRelease(t, c.release), parseOverlay(t, c.overlay)).Findings, c.want...)
		})
	}
}
