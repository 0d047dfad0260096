package live

import (
	"fmt"
	"strings"
	"testing"

	"refit/internal/test/testenv"
	"refit/internal/yaml/tree"
)

func TestWhatTheRecordsSayOfAnEdit(t *testing.T) {
	const (
		workload   = "apiVersion: apps/v1, kind: Deployment, "
		service    = "apiVersion: v1, kind: Service, "
		secret     = "apiVersion: v1, kind: Secret, "
		custom     = "apiVersion: example.com/v1, kind: Queue, "
		binding    = "apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, "
		clientSide = "manager: kubectl-client-side-apply, operation: Update, "
		serverSide = "manager: kubectl, operation: Apply, "
		patch      = "manager: kubectl-patch, operation: Update, "
		other      = `fieldsV1: {"f:other": {}}`
		key        = `fieldsV1: {"f:data": {"f:a": {}}}`
		replicas   = `fieldsV1: {"f:spec": {"f:replicas": {}}}`
	)
	for _, c := range []struct {
		name, kind, wanted, applied, live, managers, edits, changes string
	}{
		{"scaled to zero", workload, "spec: {replicas: 2}", "spec: {replicas: 2}", "spec: {replicas: 0}", "{" + clientSide + other + "}",
			"0 (a hand edit)", "spec.replicas undone"},
		{"scaled to zero, server-side", workload, "spec: {replicas: 2}", "", "spec: {replicas: 0}", "{" + serverSide + other + "}",
			"0 (a hand edit)", "spec.replicas undone"},
		{"scaled to zero from the default", workload, "spec: {}", "spec: {}", "spec: {replicas: 0}", "{" + clientSide + other + "}",
			"0 (a hand edit)", ""},
		{"an edited kubectl get, replaced", workload, "spec: {replicas: 2}", "metadata: {uid: u}, spec: {replicas: 3}", "spec: {replicas: 3}",
			"{" + clientSide + other + "}, {manager: kubectl-replace, " + replicas + "}", "3 (a hand edit by kubectl-replace)", "spec.replicas undone"},
		{"a kubectl get, applied", service, "spec: {}", "metadata: {uid: u}, spec: {clusterIP: 10.0.0.1, clusterIPs: [10.0.0.1]}",
			"spec: {clusterIP: 10.0.0.1, clusterIPs: [10.0.0.1]}", "{" + clientSide + other + "}", "", ""},
		{"a Secret's key deleted", secret, "data: {a: YQ==, b: Yg==}", "data: {a: YQ==, b: Yg==}", "data: {a: YQ==}", "{" + clientSide + other + "}",
			" (a hand edit)", "data.b undone"},
		{"a Secret's key changed, and no managers", secret, "data: {a: YQ==}", "data: {a: YQ==}", "data: {a: Yg==}", "",
			"(hidden) (a hand edit)", "data.a"},
		{"a Secret's key applied", secret, "data: {a: YQ==}", "data: {a: Yg==}", "data: {a: Yg==}", "{" + clientSide + key + "}",
			"(hidden) (installed that way by kubectl-client-side-apply)", "data.a"},
		{"an empty Secret that a program filled", secret, "data: {}", "", "data: {a: YQ==}", "{manager: rotator, " + key + "}", "", ""},
		{"all fields taken from a server-side apply", binding, "subjects: [{kind: User, name: b}]", "", "subjects: [{kind: User, name: a, apiGroup: rbac.authorization.k8s.io}]",
			"{" + patch + `fieldsV1: {"f:subjects": {}}}`, "[{apiGroup: rbac.authorization.k8s.io, kind: User, name: a}] (a hand edit by kubectl-patch)", "subjects undone conflict"},
		{"client-side after server-side", workload, "spec: {replicas: 2}", "spec: {replicas: 3}", "spec: {replicas: 3}",
			"{" + serverSide + "time: '2026-01-01T00:00:00Z', " + other + "}, {" + clientSide + "time: '2026-02-01T00:00:00Z', " + replicas + "}",
			"3 (installed that way by kubectl-client-side-apply)", "spec.replicas"},
		{"in a list that is owned whole", custom, "spec: {topics: [{size: 1}]}", "", "spec: {topics: [{size: 2}]}",
			"{" + serverSide + other + "}, {" + patch + `fieldsV1: {"f:spec": {"f:topics": {}}}}`,
			"2 (perhaps a hand edit by kubectl-patch)", "spec.topics[0].size undone conflict"},
	} {
		value := func(fields string) *tree.Value {
			return testenv.Value(t, "{"+c.kind+fields+"}").Set(tree.Keys("metadata", "name"), tree.NewString("a"))
		}
		live := value(c.live).Set(tree.Keys("metadata", "managedFields"), testenv.Value(t, "{all: ["+c.managers+"]}").Get("all"))
		if c.applied != "" {
			live = live.Set(tree.Keys("metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"), tree.NewString(value(c.applied).String()))
		}
		var edits, changes []string
		_, found := Object{Value: live}.Edits(value(c.wanted))
		for _, edit := range found {
			edits = append(edits, fmt.Sprintf("%s (%s)", edit.New, edit.Author()))
		}
		for _, change := range (Object{Value: live}).Apply(value(c.wanted)).Changes {
			if changes = append(changes, change.Field); change.IsHandEdit {
				changes = append(changes, "undone")
			}
			if change.Conflicts {
				changes = append(changes, "conflict")
			}
		}
		if got := strings.Join(edits, "; "); got != c.edits {
			t.Errorf("%s: the edits are %q", c.name, got)
		}
		if got := strings.Join(changes, " "); got != c.changes {
			t.Errorf("%s: the changes are %q", c.name, got)
		}
	}
}

func TestAChangeHasItsValuesInFull(t *testing.T) {
	long := strings.Repeat("a", 300)
	if got := words(Object{Value: deployment(t, "{}")}.Apply(deployment(t, "{hostname: "+long+"}")).Changes); !strings.HasSuffix(got, long) {
		t.Errorf("got %s", got)
	}
}
