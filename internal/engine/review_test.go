package engine_test

import (
	"strings"
	"testing"

	"refit/internal/engine/upgrade"
	"refit/internal/finding"
)

func TestEveryFindingOfAReviewCanBeSettled(t *testing.T) {
	const rbac = "---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: "
	release := func(name, pod, resources, rest string) string {
		return workload("Deployment", name, "", "serviceAccountName: "+name+", "+pod) +
			rbac + "Role, metadata: {name: r, namespace: ns}, rules: [{apiGroups: [''], verbs: [get], resources: [" + resources + "]}]}\n" +
			rbac + "RoleBinding, metadata: {name: b, namespace: ns}, roleRef: {kind: Role, name: r}, subjects: [{kind: ServiceAccount, name: " + name + "}]}\n" + rest
	}
	class := "---\n{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: c}, handler: a}\n"
	old := release("api", "hostPID: true", "pods", class+"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: gone, namespace: ns}}\n")
	next := release("api-server", "hostPID: true, hostIPC: true", "pods, nodes", strings.Replace(class, "handler: a", "handler: b", 1))
	in := lockedOn(t, parseRelease(t, old), parseRelease(t, next), parseOverlay(t, "workloads: [{name: api, replicas: 2}]"))
	rest := []string{"warning immutable", "warning privilege-added…it gains hostIPC;", "note removed", "note rbac-widened…takes over from ServiceAccount/ns/api, and may also get nodes in ns"}
	pending, _ := upgrade.Review(in)
	requireFindings(t, pending, append([]string{"warning renamed"}, rest...)...)

	// To follow the rename changes nothing of what is said about the others, and each goes alone.
	for i := range pending {
		in, _ = accept(in, pending[i])
		left, _ := upgrade.Review(in)
		if requireFindings(t, left, rest[i:]...); i == 3 {
			later := in
			later.Release = parseRelease(t, strings.Replace(next, "hostIPC: true", "hostIPC: true, hostNetwork: true", 1))
			if again, _ := upgrade.Review(later); len(again) == 0 || again[0].Code != finding.PrivilegeAdded {
				t.Errorf("accepting one release accepted another:\n%s", describe(again))
			}
		}
	}
	requireReviewEnds(t, lockedOn(t, parseRelease(t, old), parseRelease(t, next), parseOverlay(t, "")), accept)
	if saved, _ := upgrade.LockToSave(in); strings.Contains(saved.Text(), "reviewed:") || strings.Contains(saved.Text(), "renamedFrom") {
		t.Errorf("the finished review stays in the lock:\n%s", saved.Text())
	}
}

func TestAPatchThatBlanksAKindDoesNotStopTheReview(t *testing.T) {
	const (
		definition = "---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}}\n"
		gadget     = "---\n{apiVersion: example.com/v1, kind: Gadget, metadata: {name: g}}\n"
	)
	overlay := parseOverlay(t, `objects: [{kind: Gadget, name: g, patch: {kind: ""}}]`)
	result := apply(t, lockedOn(t, parseRelease(t, definition+gadget), parseRelease(t, gadget), overlay))
	if got := describe(result.Findings); !strings.Contains(got, "removed CustomResourceDefinition//widgets.example.com") {
		t.Errorf("got findings:\n%s", got)
	}
}

func TestTwoLostObjectsThatWereMovedOntoEachOtherAreReportedAlikeEachTime(t *testing.T) {
	web := workload("Deployment", "web", "", "")
	old := web
	for _, namespace := range []string{"a", "b", "c"} {
		old += "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: " + namespace + "}}\n"
	}
	overlay := parseOverlay(t, "namespaces: {a: ns, b: ns, c: ns}")
	in := lockedOn(t, parseRelease(t, old), parseRelease(t, web), overlay)
	for range 20 {
		pending, _ := upgrade.Review(in)
		requireFindings(t, pending, "note removed ConfigMap/a/settings")
	}
}
