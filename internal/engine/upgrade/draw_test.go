package upgrade_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"refit/internal/config/rules"
	"refit/internal/engine"
	"refit/internal/kube/release"
)

// draw makes releases and overlays from few names, so that old and new ones often collide.
type draw struct{ *rand.Rand }

func (d draw) oneOf(choices ...string) string { return choices[d.IntN(len(choices))] }
func (d draw) oneIn(n int) bool               { return d.IntN(n) == 0 }

// pair returns a release and its next, in which some workloads and containers are renamed, changed or gone.
func (d draw) pair() (old, next string) {
	workloadNames, containerNames := []string{"api", "web", "agent", "api-server"}, []string{"main", "proxy", "gateway", "log"}
	taken := map[string]bool{}
	identity := func() (kind, namespace, name string) {
		for {
			kind, namespace, name = d.oneOf("Deployment", "Deployment", "DaemonSet"), d.oneOf("shop", "shop", "mail"), d.oneOf(workloadNames...)
			if !taken[kind+namespace+name] {
				taken[kind+namespace+name] = true
				return kind, namespace, name
			}
		}
	}
	for i := range 2 + d.IntN(3) {
		var was, is []string
		names := slices.Clone(containerNames)
		d.Shuffle(len(names), func(a, b int) { names[a], names[b] = names[b], names[a] })
		for j := range 2 {
			container := func(name, cpu string) string {
				return fmt.Sprintf(`{name: %s, image: "example.com/%c%c/part:1", args: [--%[2]c%[3]c], resources: {limits: {cpu: %s}}}`, name, 'a'+i, 'p'+j, cpu)
			}
			was = append(was, container(names[j], "1"))
			if j == 0 || !d.oneIn(6) {
				is = append(is, container(d.oneOf(names[j], names[j], names[j+2]), d.oneOf("1", "1", "1", "5")))
			}
		}
		kind, namespace, name := identity()
		old += workload(kind, namespace, name, was...)
		if d.oneIn(3) {
			kind, namespace, name = identity()
		}
		next += workload(kind, namespace, name, is...)
	}
	return old, next
}

func workload(kind, namespace, name string, containers ...string) string {
	return fmt.Sprintf("---\n{apiVersion: apps/v1, kind: %s, metadata: {name: %s, namespace: %s}, spec: {selector: {matchLabels: {app: %[2]s}},\n"+
		"  template: {metadata: {labels: {app: %[2]s}}, spec: {containers: [%[4]s]}}}}\n", kind, name, namespace, strings.Join(containers, ",\n    "))
}

// overlay returns one that applies to the release without an error, in each profile.
func (d draw) overlay(t testing.TB, r *release.Release) *rules.Overlay {
	for range 20 {
		text := d.section(r, "")
		if d.oneIn(3) {
			text += "profiles:\n  edge:\n" + d.section(r, "    ")
		}
		if overlay := parseOverlay(t, text); renderAll(t, engine.Input{Release: r, Overlay: overlay}).errors == 0 {
			return overlay
		}
	}
	return rules.New("refit.yaml")
}

func (d draw) section(r *release.Release, indent string) string {
	some := func() *release.Workload { return r.Workloads()[d.IntN(len(r.Workloads()))] }
	text := indent + "workloads:\n"
	for range 1 + d.IntN(2) {
		text += indent + "  - " + d.workloadRule(some(), some()) + "\n"
	}
	if d.oneIn(2) {
		w := some()
		containers := w.Parse().Containers()
		container := containers[d.IntN(len(containers))]
		patch := fmt.Sprintf("[{name: %s, image: 'example.com/ours:1', env: [{name: V, value: 1.10}]}]", container.Name)
		for _, step := range slices.Backward(container.Path()[:len(container.Path())-1]) {
			patch = "{" + step.Key + ": " + patch + "}"
		}
		text += fmt.Sprintf("%[1]sobjects:\n%[1]s  - {kind: %s, %s, patch: %s}\n", indent, w.ID.Kind, d.selector(w, some()), patch)
	}
	return text
}

// selector picks w, and may leave out other.
func (d draw) selector(w, other *release.Workload) string {
	switch {
	case d.oneIn(4):
		return "name: " + w.ID.Name + d.oneOf("", fmt.Sprintf(", namespace: %q", w.ID.Namespace))
	case d.oneIn(3):
		return `name: "*", except: ` + d.oneOf(other.ID.Name, "["+other.ID.Name+"]")
	}
	return fmt.Sprintf("name: %q", d.oneOf("*", "*", "*", w.ID.Name[:1]+"*"))
}

func (d draw) workloadRule(w, other *release.Workload) string {
	containers := w.Parse().Containers()
	some := func() string { return containers[d.IntN(len(containers))].Name }
	var inner []string
	for range 1 + d.IntN(3) {
		selector := d.oneOf("name: "+some(), "name: "+some(), `name: "*"`, `name: "*", except: [`+some()+"]")
		inner = append(inner, "{"+selector+", "+d.oneOf(
			"resources: {limits: {cpu: 7}}", "resources: {limits: {cpu: 8}}", "image: {repository: other.example.com/ours, tag: 1.10}",
			"remove: [resources.limits.cpu]", "env: [{name: V, value: 010}]",
		)+"}")
	}
	setting := d.oneOf("", "", "replicas: 2, ", "availability: high, ", "imageMirrors: {other.example.com: mirror.example.com}, ", "podLabels: {v: 1.10}, ")
	return "{" + d.selector(w, other) + ", " + setting + "containers: [" + strings.Join(inner, ", ") + "]}"
}
