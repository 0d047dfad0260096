package cases_test

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"refit/internal/test/cases"
	"refit/internal/test/testenv"
)

func TestSharedAdvice(t *testing.T) {
	last := func(t *testing.T, name string) cases.Result { return cases.Shared(t, name).RunListed()[1] }
	last(t, "advice-deletes-live-workload").WantNowhere("kubectl delete")
	last(t, "advice-deletes-data").WantStdout("--cascade=orphan", "from 1Gi to 2Gi").WantNowhere("sha256")
	last(t, "advice-omits-group").WantStdout("kubectl delete service.serving.knative.dev/hello")
}

// afterUpgrade locks old, and returns the findings about next.
func afterUpgrade(t *testing.T, old, next, rules string, flags ...string) cases.Findings {
	t.Helper()
	c := cases.With(t, old, rules).Lock()
	c.Write("next.yaml", next)
	return c.Findings(append([]string{"upgrade", "next.yaml", "--dry-run"}, flags...)...)
}

func TestAdviceNamesOnlyWhatIsLeftOver(t *testing.T) {
	cart, other := cases.Workload{Name: "cart", Container: "args: [--cart]"}.YAML(), cases.Workload{Name: "mail"}.YAML()
	renamed := strings.Replace(cart, "name: cart", "name: cart-api", 1)
	deletion := cases.Finding{Message: "kubectl delete"}
	afterUpgrade(t, cart, renamed, "").Want(deletion, "deployment/cart -n shop")
	for name, c := range map[string]struct{ old, next, rules string }{
		"a patch keeps the old name": {cart, renamed, "objects: [{kind: Deployment, name: 'cart*', patch: {metadata: {name: cart}}}]"},
		"a patch names both":         {cart, renamed, "objects: [{kind: Deployment, name: cart, patch: {metadata: {name: ours}}}]"},
		"it was never applied":       {cases.Release(cart, other), other, "objects: [{kind: Deployment, name: cart, drop: true, optional: true}]"},
		"a namespace is first given": {strings.Replace(cart, "  namespace: shop\n", "", 1), cart, ""},
	} {
		t.Run(name, func(t *testing.T) { afterUpgrade(t, c.old, c.next, c.rules).WantNone(deletion) })
	}
	t.Run("a rename by hand", func(t *testing.T) {
		found := afterUpgrade(t, cart, other, "objects: [{kind: Deployment, name: cart, patch: {metadata: {name: cart}}}]", "--rename", "cart=mail")
		found.Want(cases.Finding{Code: "renamed"}, "as you said")
		found.WantNone(deletion)
	})
}

func claimTemplates(size, more string) string {
	return "[{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], " + more + "resources: {requests: {storage: " + size + "}}}}]"
}

func database(claims string) string {
	return cases.Workload{Kind: "StatefulSet", Name: "db", Spec: "serviceName: db\nvolumeClaimTemplates: " + claims}.YAML()
}

func TestAdviceKeepsAStatefulSetsData(t *testing.T) {
	old, immutable := database(claimTemplates("1Gi", "")), cases.Finding{Code: "immutable"}
	afterUpgrade(t, old, database(claimTemplates("1Gi", "storageClassName: fast, ")), "").
		Want(immutable, "storageClassName of data from none to fast", "--cascade=orphan")
	afterUpgrade(t, old, database(claimTemplates("1024Mi", "volumeMode: Filesystem, ")), "").WantNone(immutable)
	afterUpgrade(t, old, cases.Workload{Name: "web", Container: "args: [--web]"}.YAML(), "").
		Want(cases.Finding{Message: "kubectl delete statefulset/db"}, "erases their claims")
	cases.With(t, old, "objects: [{kind: StatefulSet, name: db, patch: {spec: {serviceName: ours}}}]").Findings("check").Want(immutable, "--cascade=orphan")
}

func TestALockWithHashedClaimsStillCompares(t *testing.T) {
	claims := claimTemplates("1Gi", "")
	c := cases.With(t, database(claims), "").Lock()
	sum := sha256.Sum256([]byte(testenv.Value(t, claims).Canonical()))
	values := regexp.MustCompile(`(?m)^( +)volumeClaimTemplates:.*\n(?: {4}[- ].*\n)*`)
	hashed := values.ReplaceAllString(c.Read("refit.lock"), fmt.Sprintf("${1}volumeClaimTemplates: sha256:%x\n", sum[:8]))
	if hashed == c.Read("refit.lock") {
		t.Fatalf("no claim templates in:\n%s", hashed)
	}
	c.Write("refit.lock", hashed)
	c.Write("same.yaml", "# next\n"+database(claims))
	c.Findings("check", "same.yaml").WantQuiet()
	c.Write("larger.yaml", database(claimTemplates("5Gi", "")))
	c.Findings("check", "larger.yaml").Want(cases.Finding{Code: "immutable"}, "5Gi", "--cascade=orphan")
}
